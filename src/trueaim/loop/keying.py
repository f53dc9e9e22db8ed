"""The actions of the keyboard."""

from contextlib import closing

from trueaim.errors import Refused
from trueaim.loop import aiming, late, naming, report
from trueaim.loop.actions import Key, Press, Type
from trueaim.loop.call import Call
from trueaim.loop.trial import Trial

REPEAT_SECS = 0.01
SAME_TURN_SECS = 1.0
"""A call this soon after a refusal was written before the model could read it."""


def type_text(call: Call, action: Type) -> None:
    session, text = call.session, action.text
    if session.hands.keys:
        raise Refused("bad_input", "Keys are being held, which would alter the text. Let them up.")
    _refuse_after_stale_press(call)
    with session.attending():
        trial = begin(call, text)
        send_text(call, trial, text)
        _finish(call, trial, f"typed {len(text)} characters", text, action.show)
    naming.read_back(call, text)


def send_text(call: Call, trial: Trial, text: str) -> None:
    session, sent = call.session, 0
    try:
        with closing(session.hands.type(text)) as progress:
            for sent in progress:
                if sent < len(text):
                    trial.pause(0)
                    session.hands.check()
                    session.focus.check()
    except Refused as stop:
        call.result.facts["typed"] = sent
        stop.message = f"Typed only {sent} of {len(text)} characters. {stop.message}"
        raise


def press(call: Call, action: Press) -> None:
    session = call.session
    if action.chord != ("escape",):
        _refuse_after_stale_press(call)
    with session.attending():
        trial = begin(call, action.keys)
        for done in range(action.repeat):
            if done:
                trial.pause(REPEAT_SECS)
                session.focus.check()
            with session.hands.holding(action.chord):
                if action.hold_seconds:
                    _hold(call, trial, action.hold_seconds)
        _finish(call, trial, "key press", action.keys, action.show)


def key(call: Call, action: Key) -> None:
    session, down = call.session, action.state == "down"
    with session.attending():
        trial = begin(call, action.keys) if down else session.trial()
        for name in action.chord if down else reversed(action.chord):
            session.hands.set_key(name, down)
        _finish(call, trial, f"key {action.state}", action.keys, action.show)


def _refuse_after_stale_press(call: Call) -> None:
    if call.session.clock.now() - call.session.stale_at < SAME_TURN_SECS:
        raise Refused(
            "skipped", "The press before this was refused, so no keys were sent. Aim again first."
        )


def _hold(call: Call, trial: Trial, seconds: float) -> None:
    """A held key repeats, so it must not follow the focus into the host."""
    clock, system = call.session.clock, call.session.backend.system
    end = clock.now() + seconds
    while (left := end - clock.now()) > 0:
        trial.pause(min(left, 0.03))
        call.session.hands.check()
        if call.session.scope.confined or call.session.focus.is_host(system.focused()):
            call.session.focus.check()


def begin(call: Call, keys: str) -> Trial:
    session = call.session
    late.refuse_repeat(call, keys)
    began = session.clock.now()
    # A window that gets the focus back redraws itself, which is no effect of the keys.
    redraw_secs = 0.15 if session.focus.claim() else 0.0
    aiming.settle(call, [], began, session.clock.now() + redraw_secs)
    session.focus.check()
    session.scope.need_focus()
    return session.trial()


def _finish(call: Call, trial: Trial, did: str, keys: str, show: str) -> None:
    if proof := report.prove(call, trial.conclude):
        report.tell(call, proof, did, keys, show)
