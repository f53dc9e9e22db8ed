"""Gets text into the focused field, at the pace that the application shows it."""

from contextlib import closing
from functools import partial

from trueaim.errors import Reason, Refused
from trueaim.input import pacing
from trueaim.loop import echo, read_back
from trueaim.loop.aiming import MOST_SLOWNESS
from trueaim.loop.call import Call
from trueaim.loop.watch import EffectWatch

ECHO_SECS = 0.25
BLIND_SECS = 0.04
"""The pace once keys have stopped showing, as at a password prompt."""
RESTLESS_SECS = 1.5


def send_text(call: Call, watch: EffectWatch, text: str) -> None:
    facts, done, device = call.result.facts, 0, call.session.driver.device
    corrector = device.autocorrects() if len(text) > 1 else None
    whole = pacing.needs_one_paste(text, corrector) and read_back.may_hold_lines(call)
    # Writer drops a paste's last line break, unless something follows it.
    padding = " " if corrector and text.endswith("\n") else ""
    # Only a page blocks a paste in silence, and a sheet's cells would each cost a wait.
    paste = partial(_paste, call, watch, witnessed=not corrector)
    if whole and paste(text + padding):
        if padding:
            with call.session.driver.holding(("backspace",)):
                pass
        facts["pasted"] = True
        return
    parts = pacing.correctable(text, corrector) if corrector else device.keyless(text)
    try:
        for start, end in parts:
            _type(call, watch, text[done:start])
            done = start
            done = end if paste(text[start:end]) else start
        _type(call, watch, text[done:])
    except Refused as refusal:
        facts["typed"] = sent = done + facts.get("typed", 0)
        refusal.message = f"Typed only {sent} of {len(text)} characters. {refusal.message}"
        raise
    if corrector == "document" and "\t" in text:
        call.say("This program may correct the word before a Tab or Enter, so check the text.")


def _type(call: Call, watch: EffectWatch, text: str) -> None:
    if not text:
        return
    session, sent, stops = call.session, 0, pacing.stops(text)
    echoes, began = True, session.clock.now()
    try:
        with closing(session.driver.type(text, stops)) as progress:
            for sent in progress:
                if sent == len(text):
                    continue
                watch.pause(0)
                if stop := stops.get(sent):
                    echoes = _settle(call, watch, began, stop, ECHO_SECS if echoes else BLIND_SECS)
                session.driver.check()
                session.focus.check()
                if stop and stop.leaves_field and read_back.went_wrong(call, text[:sent]):
                    raise Refused(
                        Reason.UNTYPABLE,
                        "The field does not hold what was typed, so the Enter or Tab was not "
                        "pressed. Check it.",
                    )
                began = session.clock.now()
    except Refused:
        call.result.facts["typed"] = sent
        raise


def _paste(call: Call, watch: EffectWatch, text: str, *, witnessed: bool) -> bool:
    session, began = call.session, call.session.clock.now()
    watch.pause(0)
    screens = [session.mirror.snapshot()]

    def shown() -> bool:
        nonlocal began
        seen = _settle(call, watch, began, pacing.Stop(pacing.MASK_SECS), echo.LATE_SECS)
        screens.append(session.mirror.snapshot())
        began = session.clock.now()
        session.driver.check()
        session.focus.check()
        return seen

    if not session.driver.paste(text, shown):
        return False
    if len(screens) == 1:  # This route does not wait for itself.
        shown()
    if witnessed and not echo.has_shown(call, watch, screens[-2], text):
        raise Refused(
            Reason.UNTYPABLE,
            "This text had to be pasted, and it did not show. Check what the field holds, then "
            "type the rest one line at a time.",
        )
    return True


def _settle(call: Call, watch: EffectWatch, began: float, stop: pacing.Stop, lag: float) -> bool:
    """Waits for the keys sent since `began` to show, and for stillness. False if none showed."""
    clock, slowness = call.session.clock, call.session.backend.system.slowness()
    # On a crowded machine a mask's timer runs late.
    stretch = 1 if stop.leaves_field else min(max(1, slowness), MOST_SLOWNESS)
    quiet_secs = stretch * stop.quiet_secs
    shown = clock.wait_for(lambda: watch.last_change >= began, lag, watch.pause, every=0.002)
    earliest = clock.now()

    def still() -> bool:
        return clock.now() >= max(watch.last_change, earliest) + quiet_secs

    patience = RESTLESS_SECS if stop.leaves_field else 4 * quiet_secs
    clock.wait_for(still, patience, watch.pause, every=0.005)
    return shown
