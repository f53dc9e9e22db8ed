"""A list of actions from one look. Each is an ordinary call, and a surprise ends the list."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from trueaim.errors import Reason, Refused
from trueaim.loop import aiming, pictures, report, stillness
from trueaim.loop.call import Call
from trueaim.loop.guards import outsiders
from trueaim.loop.labels import choice
from trueaim.protocol.actions import Action, Launch, Progress, Screenshot, Scroll, Steps, Wait, Zoom
from trueaim.protocol.arguments import LIST_SECS

LONG_STEP_SECS = 20
"""A launch or a search may take 30 s. With this much left, it ends before hosts give up at 60."""
_FIRST_SENTENCE = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^"])*?\.(?=\s|$)')
_TOLD_BRIEFLY = ("click", "move", "drag", "button", "type", "press", "key", "element")
_BLIND = (Reason.UNAVAILABLE, Reason.CANCELLED, Reason.BAD_FRAME)
"""After these, no picture can be made or is wanted."""


def run(
    call: Call, action: Steps, take: Callable[[Action], Call], progress: Progress | None
) -> None:
    plan = [_prepare(call, step, number) for number, step in enumerate(action.parts, 1)]
    taken = _Taken(call, len(plan))
    try:
        _take_all(call, plan, taken, take, progress)
    except Refused as refusal:
        taken.stop = refusal
    finally:
        driver = call.session.driver
        taken.released = action.effect != "nothing" and driver.holds_anything
        if taken.released:
            driver.let_go()
    taken.tell()
    if not (taken.stop and taken.stop.reason in _BLIND):
        _picture(call, taken, action.show)
    if taken.stop:
        raise taken.stop


def _prepare(call: Call, step: Action, number: int) -> Action:
    """Ties a step to the list's frame, and checks its points before anything is sent."""
    frame = step.named_frame or call.action.named_frame
    try:
        for x, y in step.points:
            aiming.locate(call, x, y, frame)
    except Refused as refusal:
        raise Refused(refusal.reason, f"Step {number}: {refusal} No step was run.") from None
    ours = {"frame": frame or (call.current if step.points else None), "show": "none"}
    return step.model_copy(update={k: v for k, v in ours.items() if k in type(step).model_fields})


def _take_all(
    call: Call,
    plan: list[Action],
    taken: "_Taken",
    take: Callable[[Action], Call],
    progress: Progress | None,
) -> None:
    clock = call.session.clock
    began, patient = clock.now(), True
    for step in plan:
        if call.surprise and call.surprise.is_undone_by(step):
            call.surprise = None
        # A slow control's answer may be waited for, and so may what follows a closed window.
        expected = taken.is_slow or (call.surprise and call.surprise.only_focus)
        may_settle = isinstance(step, Wait) and expected
        if call.surprise and not (may_settle or _excused(call)):
            raise Refused(Reason.SKIPPED, "")
        may_be_long = isinstance(step, Launch) or (isinstance(step, Scroll) and step.label)
        if (left := began + LIST_SECS - clock.now()) <= (LONG_STEP_SECS if may_be_long else 0):
            raise Refused(Reason.OUT_OF_TIME, f"A list has {LIST_SECS} s. Send the rest again.")
        if taken.steps and not step.aims_by_frame:
            # Nothing else would hold it back for a dialog that is on its way.
            label = getattr(step, "label", None)
            ahead = partial(choice.read_ahead, call, label) if label else None
            patient = stillness.settle(call, work=patient, meanwhile=ahead) and patient
        if step.effect != "nothing":
            call.session.policy.need_undisturbed_since(began)
        if isinstance(step, Wait) and step.longest_secs > left:
            step = step.model_copy(update={"seconds": round(left, 1)})
        taken.add(take(step))
        if progress:
            progress(len(taken.steps), len(plan))
        if refusal := taken.steps[-1].result.refusal:
            raise Refused(refusal, "")


def _excused(call: Call) -> bool:
    if call.surprise and call.surprise.excuse:
        excuse, call.surprise.excuse = call.surprise.excuse, None
        call.surprise = None if excuse() else call.surprise
    return call.surprise is None


class _Taken:
    """The steps so far. `call.surprise` holds what nothing has yet explained."""

    def __init__(self, call: Call, total: int) -> None:
        self._call, self._total = call, total
        self.steps: list[Call] = []
        self._failed: Call | None = None
        self.stop: Refused | None = None
        self.released = False

    @property
    def failed(self) -> Call | None:
        return self._failed if self._call.surprise else None

    @property
    def is_slow(self) -> bool:
        last = self.steps[-1] if self.steps else None
        return bool(
            last
            and last is self.failed
            and last.action.effect == "pointer"
            and last.result.verdict == "unchanged"
        )

    def add(self, step: Call) -> None:
        call, result = self._call, step.result
        self.steps.append(step)
        call.result.frames += result.frames
        if step.surprise:
            call.surprise, self._failed = step.surprise, step
        elif isinstance(step.action, Wait) and (result.late_effect or result.verdict == "changed"):
            call.surprise = call.surprise if call.surprise and call.surprise.only_focus else None

    def tell(self) -> None:
        call, done = self._call, len(self.steps)
        lines = [f"{number}. {self._line(step)}" for number, step in enumerate(self.steps, 1)]
        told = zip(self.steps, lines, strict=True)
        call.quoted |= any(
            step.quoted and (line.endswith(step.result.text) or '"' in line) for step, line in told
        )
        if done < self._total:
            rest = f"Steps {done + 1} to {self._total}" if done + 1 < self._total else ""
            lines.append(f"{rest or f'Step {self._total}'} never ran.")
        lines += ["What was held is released."] * self.released
        call.say("\n".join(lines) + "\n")
        verdicts = [step.result.verdict for step in self.steps if step.result.verdict]
        outcome = self.failed.result if self.failed else None
        call.result.verdict = outcome.verdict if outcome else next(reversed(verdicts), None)
        call.result.nearby = outcome.nearby if outcome else []
        unrun = [{"action": step.name, "ran": False} for step in call.action.parts[done:]]
        call.result.facts["steps"] = [*map(_facts, self.steps), *unrun]

    def _line(self, step: Call) -> str:
        text = step.result.text or "Done."
        brief = step.action.name in _TOLD_BRIEFLY and not step.result.late_effect
        first = _FIRST_SENTENCE.match(text, max(0, text.find(f"{step.result.verdict}: ")))
        return first[0] if first and brief and step is not self.failed else text


def _facts(step: Call) -> dict[str, Any]:
    kept = step.result.model_dump(mode="json", include={"action", "verdict", "refusal", "aim"})
    kept |= {"ran": not step.result.refusal, "text": step.result.text} | step.result.facts
    return {name: value for name, value in kept.items() if value is not None}


def _picture(call: Call, taken: _Taken, show: str) -> None:
    """The screen as the list left it, and a close-up of where a press failed."""
    last, failed = taken.steps[-1] if taken.steps else None, taken.failed
    asked = last and isinstance(last.action, Screenshot | Zoom)
    shown = asked or (last and last.result.refusal and last.result.frames)
    if show != "none" and not shown:
        if not failed:
            stillness.settle(call)
        call.say(outsiders.notice(call, ours=True))
        pointed = any(step.action.effect == "pointer" for step in taken.steps)
        point = call.session.driver.position() if pointed else None
        if show == "close-up":
            report.illustrate(call, point, [], show)
        else:
            subject = point if point and not call.view.anchored else call.last_shown
            pictures.screenshot(call, call.session.display_at(subject))
    if show == "auto" and failed and failed.result.aim and not failed.result.refusal:
        pictures.close_up(call, failed.result.aim.screen)
