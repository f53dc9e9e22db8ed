"""The Responses API with OpenAI's own computer tool. The server holds the history."""

from functools import cached_property
from typing import Any

from trueaim.plugin.conversations import Conversation, Setup, Turn
from trueaim.plugin.extras import needs
from trueaim.plugin.openai import Computer, input_blocks

with needs("openai"):
    from openai import OpenAI, omit


class Talk(Conversation):
    key = "OPENAI_API_KEY"

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._computer = Computer(setup.desktop, confirm=setup.confirm, actions=setup.actions)
        first = input_blocks([setup.task, self._computer.native.first_look()])
        self._input: list[Any] = [{"role": "user", "content": first}]
        self._response: Any = None

    @cached_property
    def _client(self) -> OpenAI:
        return OpenAI(base_url=self._setup.base_url, api_key=self._setup.api_key)

    def ask(self) -> Turn:
        self._response = response = self._client.responses.create(
            model=self._setup.model,
            instructions=self._computer.instructions,
            tools=self._computer.tool_params,
            input=self._input,
            previous_response_id=self._response.id if self._response else omit,
        )
        if response.error:
            raise RuntimeError(response.error.message)
        calls = [item for item in response.output if item.type.endswith("_call")]
        whole = response.status in ("completed", None)
        return Turn.of(response.output_text, calls=calls, whole=whole)

    def act(self) -> None:
        self._input = self._computer.respond(self._response.output)
