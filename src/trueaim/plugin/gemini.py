"""Gemini's own computer tool, in its desktop environment. Positions are thousandths."""

from collections.abc import Callable, Iterable
from typing import Any, Unpack

from trueaim.aim.frames import Frame
from trueaim.errors import Reason
from trueaim.loop.desktop import Ask, Desktop
from trueaim.plugin.content import SKIPPED, joined, refusal
from trueaim.plugin.extras import needs
from trueaim.plugin.gemini_functions import FUNCTIONS
from trueaim.plugin.native import ZOOM, Native, Settings, zoom_definition
from trueaim.plugin.vendor_checks import approved
from trueaim.protocol.messages import Result

with needs("gemini"):
    from google.genai import types

DECLINED = "Not done: it needs a person's approval, which was not given."
Run = Callable[[object, dict[str, Any]], Result]


class Computer:
    """`confirm` puts a safety decision to a person. By default they are asked on the terminal."""

    def __init__(
        self, desktop: Desktop, *, confirm: Ask | None = None, **settings: Unpack[Settings]
    ) -> None:
        self.native = Native(desktop, FUNCTIONS, grid="1000", **settings)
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
        """Runs one call. For a reply that holds several, `respond_all` is safer."""
        result, response = self._answer(call, self.native.call_alone)
        self.native.show(self.native.note(call.name, result).frames)
        return response

    def respond_all(self, calls: Iterable[types.FunctionCall]) -> list[types.Part]:
        """Runs a reply's calls in order, and returns the next message. A refusal stops the rest."""
        parts, halted = [], False
        frames: list[Frame] = []
        for call in calls:
            result, response = self._answer(call, None if halted else self.native.call)
            parts.append(types.Part(function_response=response))
            halted = bool(result.refusal)
            frames += result.frames
        self.native.show(frames)
        return parts

    def _answer(
        self, call: types.FunctionCall, run: Run | None
    ) -> tuple[Result, types.FunctionResponse]:
        arguments = dict(call.args or {})
        arguments.pop("intent", None)
        decision = arguments.pop("safety_decision", None)
        allowed = run is not None and self._allows(decision)
        if run and allowed:
            result = run(call.name, arguments)
        else:
            result = refusal(Reason.DECLINED, DECLINED) if run else refusal(Reason.SKIPPED, SKIPPED)
        if not any(frame.kind in ("screenshot", "zoom") for frame in result.frames):
            result = joined([result, self.native.look(aside=True)], result)
        said: dict[str, Any] = {"error" if result.refusal else "output": result.text or "Done."}
        if decision is not None:
            # Gemini takes no response to a flagged call without this.
            said["safety_acknowledgement"] = allowed
        return result, types.FunctionResponse(
            id=call.id,
            name=call.name,
            response=said | {"images": [frame.caption for frame in result.frames]},
            parts=[
                types.FunctionResponsePart.from_bytes(data=frame.png, mime_type="image/png")
                for frame in result.frames
            ],
        )

    def _allows(self, decision: Any) -> bool:
        match decision:
            case None | {"decision": "regular" | "allowed"}:
                return True
            case {"decision": "require_confirmation"}:
                return approved(self._confirm, "Gemini", decision.get("explanation"))
        return False
