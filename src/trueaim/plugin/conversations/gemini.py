"""The Gemini API with its own computer tool."""

from functools import cached_property
from typing import Any

from trueaim.plugin.conversations import Conversation, Setup, Turn
from trueaim.plugin.extras import needs
from trueaim.plugin.gemini import Computer
from trueaim.plugin.history import keep_latest_images

with needs("gemini"):
    from google.genai import Client, types


class Talk(Conversation):
    key = "GEMINI_API_KEY"

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._computer = Computer(setup.desktop, confirm=setup.confirm, actions=setup.actions)
        first = [types.Part(text=setup.task), self._computer.screenshot()]
        self._contents: list[Any] = [types.Content(role="user", parts=first)]
        self._calls: list[types.FunctionCall] = []

    @cached_property
    def _client(self) -> Client:
        # This SDK makes no retries unless it is asked to.
        retries = types.HttpRetryOptions(attempts=3)
        http = types.HttpOptions(base_url=self._setup.base_url, retry_options=retries)
        return Client(api_key=self._setup.api_key, http_options=http)

    def ask(self) -> Turn:
        self._contents = keep_latest_images(self._contents)
        config = types.GenerateContentConfig(
            system_instruction=self._computer.instructions,
            tools=self._computer.tools,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        response = self._client.models.generate_content(
            model=self._setup.model, contents=self._contents, config=config
        )
        candidate = response.candidates[0] if response.candidates else None
        if not (candidate and candidate.content):
            return Turn("", "cut short")
        self._contents.append(candidate.content)
        self._calls = response.function_calls or []
        text = "".join(p.text or "" for p in candidate.content.parts or () if not p.thought)
        whole = candidate.finish_reason in (types.FinishReason.STOP, None)
        return Turn.of(text, calls=self._calls, whole=whole)

    def act(self) -> None:
        parts = self._computer.respond_all(self._calls)
        self._contents.append(types.Content(role="user", parts=parts))
