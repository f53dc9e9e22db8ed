"""The Messages API with Claude's own computer tool, in the newest form that the model takes."""

import re
from functools import cached_property
from typing import Any

from trueaim.plugin.anthropic import ComputerTool, ComputerToolset, Version
from trueaim.plugin.content import source_blocks
from trueaim.plugin.conversations import Conversation, Setup, Turn
from trueaim.plugin.extras import needs
from trueaim.plugin.history import keep_latest_images

with needs("anthropic"):
    from anthropic import Anthropic, omit
    from anthropic.tools import ToolError

MAX_TOKENS = 8192
NOT_EXECUTED = "Not executed: an earlier computer action in this turn failed."
"""The API's own wording."""
OLDER: dict[Version, str] = {
    "computer_20251124": r"opus-4-[567]\b|sonnet-4-6\b",
    "computer_20250124": r"(sonnet|haiku)-4-5\b",
}


class Talk(Conversation):
    key = "ANTHROPIC_API_KEY"

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        version = next((v for v, models in OLDER.items() if re.search(models, setup.model)), None)
        self._tool = (
            ComputerTool(setup.desktop, version, actions=setup.actions)
            if version
            # The desktop's own policy decides what a person must approve.
            else ComputerToolset(setup.desktop, actions=setup.actions, confirm=lambda _: True)
        )
        first = source_blocks([setup.task, self._tool.native.first_look()])
        self._messages: list[Any] = [{"role": "user", "content": first}]
        self._calls: list[Any] = []

    @cached_property
    def _client(self) -> Anthropic:
        return Anthropic(base_url=self._setup.base_url, api_key=self._setup.api_key)

    def ask(self) -> Turn:
        tool = self._tool
        self._messages = keep_latest_images(self._messages)
        reply = self._client.beta.messages.create(
            model=self._setup.model,
            max_tokens=MAX_TOKENS,
            system=tool.instructions,
            tools=[tool.to_dict()],
            messages=self._messages,
            betas=[*tool.betas] if isinstance(tool, ComputerTool) else omit,
        )
        self._messages.append({"role": "assistant", "content": reply.content})
        self._calls = [block for block in reply.content if block.type == "tool_use"]
        text = "\n".join(block.text for block in reply.content if block.type == "text")
        return Turn.of(text, calls=self._calls, whole=reply.stop_reason in ("end_turn", "tool_use"))

    def act(self) -> None:
        results: list[Any] = []
        for call in self._calls:
            halted = results and results[-1].get("is_error")
            results.append(_result(call, NOT_EXECUTED, True) if halted else self._run(call))
        self._messages.append({"role": "user", "content": results})

    def _run(self, call: Any) -> Any:
        if isinstance(self._tool, ComputerTool) and call.name == self._tool.name:
            try:
                return _result(call, self._tool.call(call.input, self._calls), False)
            except ToolError as error:
                return _result(call, error.content, True)
        if isinstance(self._tool, ComputerToolset) and call.toolset_name == "computer":
            return self._tool.tool_result(call, self._calls)
        return _result(call, "There is no such tool.", True)


def _result(call: Any, content: Any, is_error: bool) -> dict[str, Any]:
    family = {"toolset_name": call.toolset_name} if call.toolset_name else {}
    block = {"type": "tool_result", "tool_use_id": call.id, "content": content}
    return block | family | {"is_error": is_error}
