import base64
import copy
import pickle

import pytest
from google.genai import types
from langchain_core.messages import ToolMessage

from tests.plugin.scripted import size
from trueaim.plugin.history import keep_latest_images


def anthropic(mark):
    image = {"type": "image", "source": {"type": "base64", "data": mark}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": [image]}
    return {"role": "user", "content": [result]}


def chat(mark):
    return {"role": "user", "content": [{"type": "image_url", "image_url": {"url": mark}}]}


def responses(mark):
    return {"type": "function_call_output", "output": [{"type": "input_image", "image_url": mark}]}


def computer(mark):
    output = {"type": "computer_screenshot", "image_url": mark}
    return {"type": "computer_call_output", "call_id": "c", "output": output}


def gemini(mark):
    return types.Content(parts=[types.Part.from_bytes(data=mark.encode(), mime_type="image/png")])


def gemini_response(mark):
    part = types.FunctionResponsePart.from_bytes(data=mark.encode(), mime_type="image/png")
    response = types.FunctionResponse(name="click", response={"output": "ok"}, parts=[part])
    return types.Content(parts=[types.Part(function_response=response)])


def gemini_json(mark):
    part = {"inlineData": {"mimeType": "image/png", "data": mark}}
    return {"parts": [{"functionResponse": {"name": "click", "parts": [part]}}]}


def langchain(mark):
    return ToolMessage([{"type": "image", "base64": mark}], tool_call_id="c")


def kept(history):
    return [number for number in range(5) if b"PIC%d" % number in pickle.dumps(history)]


@pytest.mark.parametrize(
    "message",
    [anthropic, chat, responses, computer, gemini, gemini_response, gemini_json, langchain],
)
@pytest.mark.parametrize(("keep", "expected"), [(0, []), (2, [3, 4]), (9, [0, 1, 2, 3, 4])])
def test_only_the_latest_images_stay_and_the_input_is_untouched(message, keep, expected):
    history = [message(f"PIC{number}") for number in range(5)]
    before = copy.deepcopy(history)
    pruned = keep_latest_images(history, keep)
    assert kept(pruned) == expected
    assert [type(item) for item in pruned] == [type(item) for item in history]
    assert history == before
    assert pruned is not history
    assert keep_latest_images(pruned, keep) == pruned


def test_nothing_before_a_thinking_block_is_edited():
    thought = {"role": "assistant", "content": [{"type": "thinking", "signature": "s"}]}
    history = [anthropic("PIC0"), thought, anthropic("PIC1"), anthropic("PIC2")]
    assert kept(keep_latest_images(history, 1)) == [0, 2]


def test_a_computer_output_still_holds_an_image():
    [item] = keep_latest_images([computer("PIC0")], 0)
    assert size(base64.b64decode(item["output"]["image_url"].partition(",")[2])) == (1, 1)


def test_a_calls_arguments_and_other_media_are_not_images():
    call = {"content": [{"type": "tool_use", "input": {"type": "image", "content": "x"}}]}
    audio = types.Part.from_bytes(data=b"x", mime_type="audio/wav")
    assert keep_latest_images([call, audio, "text"], 0) == [call, audio, "text"]
