"""Gemini's own computer tool, in its desktop environment. Positions are thousandths."""

from collections.abc import Collection, Iterable
from typing import Any

from trueaim.aim.frames import Frame
from trueaim.loop.desktop import Desktop
from trueaim.loop.messages import Result
from trueaim.plugin.content import SKIPPED, refusal
from trueaim.plugin.extras import needs
from trueaim.plugin.gemini_functions import FUNCTIONS
from trueaim.plugin.native import ZOOM, Native, zoom_definition
from trueaim.plugin.safety import Confirm, approved

with needs("gemini"):
    from google.genai import types


class Computer:
    """`confirm` puts a safety decision to a person. By default they are asked on the terminal."""

    def __init__(
        self,
        desktop: Desktop,
        *,
        confirm: Confirm | None = None,
        display: int = 1,
        close_ups: bool = True,
        actions: Collection[str] | None = None,
    ) -> None:
        self.native = Native(
            desktop, FUNCTIONS, grid="1000", display=display, close_ups=close_ups, actions=actions
        )
        self.instructions, self._confirm = self.native.instructions, confirm

    @property
    def tools(self) -> list[Any]:
        """For `GenerateContentConfig(tools=...)`: the computer, and a zoom."""
        use = types.ComputerUse(
            environment=types.Environment.ENVIRONMENT_DESKTOP,
            excluded_predefined_functions=[n for n in self.native.withheld if n != ZOOM] or None,
        )
        tools = [types.Tool(computer_use=use)]
        if ZOOM in self.native.functions:
            tools.append(types.Tool.model_validate({"function_declarations": [zoom_definition()]}))
        return tools

    def screenshot(self) -> types.Part:
        """For the first message. Raises `Refused` if the desktop cannot be seen."""
        return types.Part.from_bytes(data=self.native.first_look().png, mime_type="image/png")

    def respond(self, call: types.FunctionCall) -> types.FunctionResponse:
        """Runs a reply's only call."""
        return self._respond([call])[0]

    def respond_all(self, calls: Iterable[types.FunctionCall]) -> list[types.Part]:
        """Runs a reply's calls in order, and returns the next message. A refusal stops the rest."""
        return [types.Part(function_response=response) for response in self._respond(calls)]

    def _respond(self, calls: Iterable[types.FunctionCall]) -> list[types.FunctionResponse]:
        if self.native.anchor is None:
            # Thousandths need no picture to give them a scale, so the first action may be a click.
            self.native.show(self.native.look().frames)
        responses, halted = [], False
        sent: list[Frame] = []
        for call in calls:
            result, safety = self._run(call, halted)
            halted = bool(result.refusal)
            text, frames = result.text, result.frames
            if not any(frame.kind in ("screenshot", "zoom") for frame in frames):
                look = self.native.look()
                text, frames = f"{text} {look.text}".strip(), [*frames, *look.frames]
            sent += frames
            said = {"error" if result.refusal else "output": text or "Done."}
            responses.append(
                types.FunctionResponse(
                    id=call.id,
                    name=call.name,
                    response=said | {"images": [frame.caption for frame in frames]} | safety,
                    parts=[
                        types.FunctionResponsePart.from_bytes(data=frame.png, mime_type="image/png")
                        for frame in frames
                    ],
                )
            )
        self.native.show(sent)
        return responses

    def _run(self, call: types.FunctionCall, halted: bool) -> tuple[Result, dict[str, Any]]:
        """The result, and the acknowledgement that Gemini requires of every flagged call."""
        arguments = dict(call.args or {})
        arguments.pop("intent", None)
        decision = arguments.pop("safety_decision", None)
        withheld = {} if decision is None else {"safety_acknowledgement": False}
        if halted:
            return refusal("skipped", SKIPPED), withheld
        match decision:
            case None | {"decision": "regular" | "allowed"}:
                return self.native.call(call.name, arguments), {}
            case {"decision": "require_confirmation"}:
                if approved(self._confirm, "Gemini", decision.get("explanation")):
                    return self.native.call(call.name, arguments), {"safety_acknowledgement": True}
                return refusal("declined", "Not done: the user did not approve it."), withheld
        return refusal("declined", "Not done: its safety decision does not allow it."), withheld
