"""The actions of the keyboard."""

import math

from trueaim.errors import BadInput
from trueaim.input.keys import modifiers
from trueaim.loop import aiming, echo, read_back, report
from trueaim.loop.call import Call
from trueaim.loop.guards import caret, late_effect, outsiders
from trueaim.loop.text_entry import send_text
from trueaim.loop.watch import EffectWatch
from trueaim.protocol.actions import Key, Keyed, Press, Type
from trueaim.verdict.judge import LONGEST_WORK_SECS

REPEAT_SECS = 0.01
REFOCUS_SECS = 0.15


def type_text(call: Call, action: Type) -> None:
    session, text = call.session, action.text
    if session.driver.keys:
        raise BadInput("Keys are being held, which would alter the text. Let them up.")
    with session.in_foreground():
        watch = begin(call, text)
        if session.backend.system.hides_work and text.strip():
            watch.evidence.patience = LONGEST_WORK_SECS
        send_text(call, watch, text)
        did = f"typed {len(text)} character" + "s" * (len(text) != 1)
        _finish(call, watch, did, text, action.show)
    read_back.typed(call, text)
    if call.result.verdict == "unchanged" and text.strip():
        call.say("None of it showed.")
        echo.need_in_list(call)


def press(call: Call, action: Press) -> None:
    session = call.session
    with session.in_foreground():
        watch = begin(call, action.keys)
        for done in range(action.repeat):
            if done:
                watch.pause(REPEAT_SECS)
                session.focus.check()
            with session.driver.holding(action.chord):
                if action.hold_seconds:
                    _hold(call, watch, action.hold_seconds)
        _finish(call, watch, "key press", action.keys, action.show)


def key(call: Call, action: Key) -> None:
    session, down = call.session, action.state == "down"
    with session.in_foreground():
        watch = begin(call, action.keys) if down else session.watch_effect()
        for name in action.chord if down else reversed(action.chord):
            session.driver.set_key(name, down)
        _finish(call, watch, f"key {action.state}", action.keys, action.show)


def _hold(call: Call, watch: EffectWatch, seconds: float) -> None:
    """A held key repeats, so it must not follow the focus into the host."""
    clock, system = call.session.clock, call.session.backend.system
    end = clock.now() + seconds
    while (left := end - clock.now()) > 0:
        watch.pause(min(left, 0.03))
        call.session.driver.check()
        if call.session.confinement.confined or call.session.focus.is_host(system.focused()):
            call.session.focus.check()


def begin(call: Call, keys: str) -> EffectWatch:
    session = call.session
    late_effect.refuse_repeat(call, keys)
    # A window that gets the focus back redraws itself, which is no effect of the keys.
    aiming.settle(call, session.clock.now() + REFOCUS_SECS if session.focus.claim() else -math.inf)
    session.focus.check()
    session.confinement.need_focus()
    if call.action.rests_on_a_frame and isinstance(call.action, Type | Keyed):
        caret.check(call)
    # The desktop's own shortcuts switch between applications and start them.
    chord = (*session.driver.keys, *(call.action.chord if isinstance(call.action, Keyed) else ()))
    outsiders.expect(call, any_window=bool({"alt", "meta"} & modifiers(chord)))
    enter = "enter" in chord or "space" in chord or keys.endswith("\n")
    return session.watch_effect(kind="enter" if enter else "other")


def _finish(call: Call, watch: EffectWatch, did: str, keys: str, show: str) -> None:
    if judgement := report.judge(call, watch.conclude):
        report.tell(call, judgement, did, keys, show)
