"""OpenAI's own computer tool, for openai-agents and for the Responses API.

The reply to a batch of actions is one screenshot, with no room for text. So verdicts, errors and
close-ups follow it in a message of their own.
"""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from trueaim.errors import BadInput, Reason, Refused
from trueaim.loop.desktop import Ask, Desktop
from trueaim.plugin.content import NOT_THE_USER, Block, data_url, encoded, marked
from trueaim.plugin.extras import needs
from trueaim.plugin.native import ZOOM, Native, Settings, zoom_definition
from trueaim.plugin.notice import with_notice
from trueaim.plugin.openai_functions import FUNCTIONS
from trueaim.plugin.tools import as_mapping
from trueaim.plugin.vendor_checks import approved
from trueaim.protocol.messages import Result

with needs("openai"):
    import agents
    from agents.run_config import CallModelData, ModelInputData

LONGEST_EDGE = 1600
"""A square of this side is 2500 patches, beyond which some models get a shrunken image."""
Keys = list[str] | None


class Computer(agents.Computer):
    """`confirm` puts a safety check to a person. By default they are asked on the terminal."""

    def __init__(
        self, desktop: Desktop, *, confirm: Ask | None = None, **settings: Unpack[Settings]
    ) -> None:
        self.native = Native(desktop, FUNCTIONS, longest_edge=LONGEST_EDGE, **settings)
        self.instructions, self._confirm = self.native.instructions, confirm
        self._error: str | None = None
        self._reply = object()
        self._unsent: list[Block] = []
        self._reports: dict[str, Any] | None = None
        """Each call's report. None until something is known to deliver them."""

    # The Responses API

    @property
    def tool_params(self) -> list[Any]:
        """The `tools` of a request."""
        zoom = [{"type": "function", "strict": False, **zoom_definition()}]
        return [{"type": "computer"}, *(zoom if ZOOM in self.native.functions else [])]

    def respond(self, output: Iterable[Any]) -> list[Any]:
        """Runs the calls in one response's `output`, and returns the next request's input items.

        Raises `Refused` if a person declines a safety check, as the API then takes no reply.
        """
        replies: list[Any] = []
        self._reports = {}
        try:
            for item in map(as_mapping, output):
                if item.get("type") == "computer_call":
                    replies.append(self._batch(item))
                elif item.get("type") == "function_call" and item.get("name") == ZOOM:
                    zoomed = input_blocks(self._zoom(item.get("arguments")))
                    reply = {"type": "function_call_output", "output": zoomed}
                    replies.append(reply | {"call_id": item["call_id"]})
        finally:
            self._end_batch()
            report = self._report()
        return replies + report

    # openai-agents

    @property
    def tools(self) -> list[agents.Tool]:
        """For `Agent(tools=...)`: the computer with its safety checks, and a zoom."""

        async def zoom(_: object, arguments: str) -> list[Any]:
            return [
                agents.ToolOutputText(text=block)
                if isinstance(block, str)
                else agents.ToolOutputImage(image_url=data_url(block.png))
                for block in self._zoom(arguments)
            ]

        def check(data: Any) -> bool:
            return self._approved(as_mapping(data.safety_check))

        tools: list[agents.Tool] = [agents.ComputerTool(self, on_safety_check=check)]
        if ZOOM in self.native.functions:
            name, description, parameters = zoom_definition().values()
            tools.append(agents.FunctionTool(name, description, parameters, zoom))
        return tools

    def add_reports(self, data: CallModelData[Any]) -> ModelInputData:
        """For `RunConfig(call_model_input_filter=...)`: sends each batch's report after it."""
        self._end_batch()
        items: list[Any] = data.model_data.input
        calls = [item["call_id"] for item in items if item.get("type") == "computer_call_output"]
        known = self._reports or {}
        self._reports = {call: known[call] for call in calls if call in known}
        if (report := self._report()) and calls:
            self._reports[calls[-1]] = report
        reported: list[Any] = []
        due: list[Any] = []
        for item in items:
            # A report waits until every call of its turn has been answered.
            if not str(item.get("type")).endswith("_output"):
                reported += due
                due = []
            reported.append(item)
            if item.get("type") == "computer_call_output":
                due += self._reports.get(item["call_id"], [])
        return ModelInputData(input=reported + due, instructions=data.model_data.instructions)

    def screenshot(self) -> str:
        image = encoded(self._look())
        # The SDK does not say where a batch ends, and one may hold a screenshot. But it runs a
        # batch without yielding, so the event loop's next turn comes after it.
        try:
            asyncio.get_running_loop().call_soon(self._end_batch)
        except RuntimeError:
            self._end_batch()
        return image

    def click(self, x: int, y: int, button: str = "left", *, keys: Keys = None) -> None:
        self._act("click", {"x": x, "y": y, "button": button, "keys": keys})

    def double_click(self, x: int, y: int, *, keys: Keys = None) -> None:
        self._act("double_click", {"x": x, "y": y, "keys": keys})

    def move(self, x: int, y: int, *, keys: Keys = None) -> None:
        self._act("move", {"x": x, "y": y, "keys": keys})

    def drag(self, path: list[tuple[int, int]], *, keys: Keys = None) -> None:
        self._act("drag", {"path": [{"x": x, "y": y} for x, y in path], "keys": keys})

    def scroll(self, x: int, y: int, scroll_x: int, scroll_y: int, *, keys: Keys = None) -> None:
        travel = {"scroll_x": scroll_x, "scroll_y": scroll_y}
        self._act("scroll", {"x": x, "y": y, **travel, "keys": keys})

    def type(self, text: str) -> None:
        self._act("type", {"text": text})

    def keypress(self, keys: list[str]) -> None:
        self._act("keypress", {"keys": keys})

    def wait(self) -> None:
        self._act("wait", {})

    def _batch(self, call: Mapping[str, Any]) -> dict[str, Any]:
        checks = [dict(check) for check in call.get("pending_safety_checks") or ()]
        if not all(map(self._approved, checks)):
            raise Refused(
                Reason.DECLINED, "OpenAI's safety check was not approved, so nothing was done."
            )
        actions = call.get("actions") or ([call["action"]] if call.get("action") else [])
        if call.get("status", "completed") != "completed":
            self.native.begin(self._reply)
            self._note(
                self.native.reject(BadInput("The call was cut short, so none of it was run."))
            )
            actions = []
        for action in map(dict, actions):
            # The batch ends with a screenshot anyway, but the first gives coordinates their scale.
            if (name := action.pop("type", None)) != "screenshot" or not self.native.anchor:
                self._act(name, action)
        url = data_url(self._look())
        return {
            "type": "computer_call_output",
            "call_id": call["call_id"],
            "output": {"type": "computer_screenshot", "image_url": url, "detail": "original"},
            **({"acknowledged_safety_checks": checks} if checks else {}),
        }

    def _act(self, name: object, arguments: Mapping[str, Any]) -> None:
        self._note(self.native.call(name, arguments, self._reply))

    def _note(self, result: Result) -> None:
        # The batch's own screenshot stands in for the fresh one that a refusal brings.
        close_ups = [frame for frame in result.frames if frame.kind != "screenshot"]
        result = marked(result.model_copy(update={"frames": close_ups}))
        blocks = list(filter(None, result.blocks()))
        # A long batch after a surprise would say the same many times.
        if result.refusal != Reason.SKIPPED or self._unsent[-1:] != blocks:
            self._unsent += blocks
        if result.refusal:
            self._error = self._error or result.text

    def _look(self) -> bytes:
        self.native.begin(self._reply)
        result = self.native.look()
        self._note(result)
        self.native.show(result.frames)
        png = result.frame.png if result.frame else b""
        if self._error and (self._reports is None or not png):
            return with_notice(png, self._error)
        return png

    def _zoom(self, arguments: Any) -> Iterable[Block]:
        return marked(self.native.call(ZOOM, arguments, self._reply)).blocks()

    def _end_batch(self) -> None:
        self._error, self._reply = None, object()
        if self._reports is None:
            self._unsent = []

    def _report(self) -> list[Any]:
        blocks, self._unsent = self._unsent, []
        content = input_blocks([NOT_THE_USER, *blocks])
        return [{"role": "user", "content": content}] if blocks else []

    def _approved(self, check: Mapping[str, Any]) -> bool:
        return approved(self._confirm, "OpenAI", check.get("message") or check.get("code"))


def input_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [
        {"type": "input_text", "text": block}
        if isinstance(block, str)
        else {"type": "input_image", "image_url": data_url(block.png), "detail": "auto"}
        for block in blocks
    ]
