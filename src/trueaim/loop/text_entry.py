"""Gets text into the focused field, at the pace that the application shows it."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from trueaim.errors import Reason, Refused
from trueaim.input import pacing
from trueaim.loop import echo, read_back
from trueaim.loop.aiming import MOST_SLOWNESS
from trueaim.loop.call import Call
from trueaim.loop.watch import EffectWatch
from trueaim.system.tree import Place

ECHO_SECS = 0.25
BLIND_SECS = 0.04
"""The pace once keys have stopped showing, as at a password prompt."""
RESTLESS_SECS = 1.5
_STAYS = {"page": r"(?s).*", "cell": r"[^\t]*", "control": r"[^\t\n]*"}
"""The text up to the first key that would take the caret out of each place."""


def send_text(call: Call, watch: EffectWatch, text: str) -> None:
    device = call.session.driver.device
    corrector = device.autocorrects()
    # A lone letter ends no word, and may be meant for a menu.
    if corrector == "document" and not (len(text) == 1 and text.isalnum()):
        _into_document(call, watch, text)
    elif corrector == "sheet" and len(text) > 1:
        # Only a page blocks a paste in silence, and a sheet's cells would each cost a wait.
        _in_parts(call, watch, text, pacing.correctable(text), witnessed=False)
    elif (
        pacing.needs_one_paste(text)
        and read_back.may_hold_lines(call)
        and _paste(call, watch, text, witnessed=True)
    ):
        call.result.facts["pasted"] = True
    else:
        _in_parts(call, watch, text, device.keyless(text), witnessed=True)


def _in_parts(
    call: Call, watch: EffectWatch, text: str, pasted: list[tuple[int, int]], *, witnessed: bool
) -> None:
    done = 0
    with _counted(call, text, lambda: done):
        for start, end in pasted:
            _type(call, watch, text[done:start])
            done = start
            done = end if _paste(call, watch, text[start:end], witnessed=witnessed) else start
        _type(call, watch, text[done:])


def _into_document(call: Call, watch: EffectWatch, text: str) -> None:
    """Any key that ends a word corrects it, even a pasted word. So a key is pressed only where it
    moves the caret, and all else is pasted."""
    done = 0
    with _counted(call, text, lambda: done):
        while done < len(text):
            place = _place_for(call, text[done:])
            if part := re.findall(_STAYS[place], text[done:])[0]:
                _paste_whole(call, watch, part)
                done += len(part)
            if done < len(text):
                began = call.session.clock.now()
                if place == "cell":
                    _step_off_the_word(call, part)
                _type(call, watch, text[done])
                done += 1
                _settle(call, watch, began, pacing.Stop(pacing.STEP_SECS), ECHO_SECS)
            elif part == text:
                call.result.facts["pasted"] = True


def _place_for(call: Call, text: str) -> Place:
    if not re.search(r"[\t\n]", text):
        return "page"
    if place := read_back.caret_place(call):
        return place
    if not text.strip("\t\n"):
        return "control"
    if "\t" in text:
        raise Refused(
            Reason.UNTYPABLE,
            "A Tab would correct the word before it, or leave a table's cell, and this window does "
            "not say which. Type each cell and press tab, or set the clipboard and paste.",
        )
    return "page"


def _step_off_the_word(call: Call, pasted: str) -> None:
    """Tab corrects nothing at the start of a line. It indents a list's item there, unless the line
    is selected; but to select an empty line selects the cell."""
    tap(call, "home")
    if pasted.rpartition("\n")[2]:
        tap(call, "shift", "end")


def _paste_whole(call: Call, watch: EffectWatch, text: str) -> None:
    # Writer drops a paste's last line break, unless something follows it.
    padding = " " * text.endswith("\n")
    if not _paste(call, watch, text + padding, witnessed=False):
        raise Refused(
            Reason.UNTYPABLE, "Keys would be corrected here. Set the clipboard and paste."
        )
    if padding:
        tap(call, "backspace")


@contextmanager
def _counted(call: Call, text: str, done: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        facts = call.result.facts
        facts["typed"] = sent = done() + facts.get("typed", 0)
        refusal.message = f"Typed only {sent} of {len(text)} characters. {refusal.message}"
        raise


def tap(call: Call, *chord: str) -> None:
    with call.session.driver.holding(chord):
        pass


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
