"""The actions on controls that an application describes: list them, press one, set a value."""

import sys
from collections.abc import Callable

from trueaim.errors import Refused, Unsupported
from trueaim.loop import aiming, keying, late, naming, report, windowing
from trueaim.loop.actions import ElementList, ElementUse
from trueaim.loop.call import Call
from trueaim.loop.trial import Trial
from trueaim.system import Window
from trueaim.system.tree import MOST_ELEMENTS, PASSWORD, Element, Tree, no_tree

PAGE = 40
CATCH_UP_SECS = 1.0


def list_elements(call: Call, action: ElementList) -> None:
    session = call.session
    session.policy.need_unlocked()
    window = windowing.find(call, action.window)
    region = windowing.need_showing(call, window)
    found = session.inspector.ask(lambda tree: tree.elements(window, region))
    if not found:
        raise no_tree()
    words = (action.find or "").casefold().split()
    matches = [e for e in found if all(word in _searched(e) for word in words)]
    pages = max(1, -(-len(matches) // PAGE))
    if action.page > pages:
        raise Refused("bad_input", f"page: the last is {pages}.")
    shown = matches[PAGE * (action.page - 1) :][:PAGE]
    middles = [element.area.clip(region).centre for element in shown]
    if call.current not in session.album or not all(map(call.frame_showing, middles)):
        windowing.photograph(call, window)
    assert call.current
    cut = f" (of the first {MOST_ELEMENTS})" if len(found) >= MOST_ELEMENTS else ""
    lines = [
        f"{len(matches)} controls{cut}, page {action.page} of {pages}, in frame {call.current}:"
    ]
    call.result.facts["elements"] = listed = []
    for element, middle in zip(shown, middles, strict=True):
        ref = session.inspector.refer(call.current.rstrip("0123456789"), window, element)
        value = f" = {call.quote(element.value)}" if element.value else ""
        lines.append(f"{ref} {naming.describe(call, element)}{value} at {call.where(middle)}")
        facts = naming.as_facts(element) | {"ref": ref, "area": list(element.area)}
        if frame := call.frame_showing(middle):
            facts |= {"frame": frame.id, **frame.from_screen(middle)._asdict()}
        listed.append(facts)
    call.say("\n".join(lines) + "\n")


def use_element(call: Call, action: ElementUse) -> None:
    session, value = call.session, action.value
    window, element = _look_up(call, action.ref)
    if value is not None:
        _need_settable(element, value)
    with session.attending():
        late.refuse_repeat(call, action.ref)
        aiming.settle(call, [], session.clock.now(), session.clock.now())
        trial = session.trial()
        session.hands.begin()
        if value is None:
            _send(call, trial, lambda tree: tree.press(element))
        elif not _send(call, trial, lambda tree: tree.set_value(element, value)):
            trial = _retype(call, window, element, value)
        proof = report.prove(call, trial.conclude)
    if proof:
        did = f"{'pressed' if value is None else 'set'} {element.role}"
        name = f" {call.quote(element.name)}" if element.name else ""
        report.tell(call, proof, did + name, action.ref, action.show)
        if value is not None and element.role != PASSWORD:
            _read_back(call, window, element, value)


def _searched(element: Element) -> str:
    return " ".join((element.role, element.name, element.value or "", *element.states)).casefold()


def _look_up(call: Call, ref: str) -> tuple[Window, Element]:
    session = call.session
    if ref not in session.inspector.references:
        raise Refused(
            "bad_ref", "That reference is unknown or has expired. List the controls again."
        )
    listed_in, was = session.inspector.references[ref]
    window = windowing.find(call, listed_in.id)
    if session.focus.is_host(window.id):
        raise Refused("host_focused", "That window runs this agent, so its controls are not yours.")
    region = windowing.need_showing(call, window)
    now = session.inspector.ask(lambda tree: tree.refresh(window, was))
    if not now or (now.role, now.name) != (was.role, was.name) or not now.area.overlaps(region):
        raise Refused("bad_ref", "That control has changed or gone. List the controls again.")
    if "disabled" in now.states:
        raise Refused("disabled", "That control is disabled, so nothing was done.")
    # A person could not press it, and its effect might not be seen.
    over = session.backend.system.at(now.area.clip(region).centre)
    if over and over.id != window.id and (now.role != "menu item" or over.pid != window.pid):
        raise Refused("covered", "Another window covers that control. Focus its window first.")
    return window, now


def _need_settable(element: Element, value: str) -> None:
    takes_one = "editable" in element.states or element.role in ("slider", "spin button")
    if not takes_one or "read-only" in element.states:
        raise Refused("bad_input", "value: that control takes none. Leave it out to press it.")
    if "\n" in value and "multi-line" not in element.states:
        raise Refused("bad_input", "value: that field holds one line. Leave out the newline.")


def _send(call: Call, trial: Trial, request: Callable[[Tree], bool | None]) -> bool | None:
    try:
        return call.session.inspector.ask(request, trial.pause)
    except Refused as refusal:
        if refusal.reason == "not_responding":
            refusal.message += " It may yet carry out the request, so look before you repeat it."
        raise


def _retype(call: Call, window: Window, element: Element, value: str) -> Trial:
    """Chromium's fields take text only from the keyboard."""
    session, system = call.session, call.session.backend.system
    if "editable" not in element.states or "\t" in value or session.hands.keys:
        raise Unsupported("This value cannot be set by reference. Click the control, and use keys.")
    system.focus(window.id)
    session.inspector.ask(lambda tree: tree.focus(element))
    now = _await(call, window, element, lambda now: "focused" in now.states)
    if not now or "focused" not in now.states or system.focused() != window.id:
        raise Refused("focus_moved", "The field would not take the focus. Click it, and type.")
    session.focus.note()
    trial = keying.begin(call, value)
    with session.hands.holding(("meta" if sys.platform == "darwin" else "ctrl", "a")):
        pass
    if value:
        keying.send_text(call, trial, value)
    else:
        with session.hands.holding(("backspace",)):
            pass
    return trial


def _read_back(call: Call, window: Window, element: Element, value: str) -> None:
    def matches(now: Element) -> bool:
        try:
            numeric = now.role in ("slider", "spin button")
            return float(now.value or "") == float(value) if numeric else now.value == value
        except ValueError:
            return False

    try:
        now = _await(call, window, element, matches)
    except Refused:
        return
    if now and now.value is not None:
        call.result.facts["text_matches"] = same = matches(now)
        call.say(f"Read back: the value {'matches' if same else 'does not match. Check it'}.")


def _await(
    call: Call, window: Window, element: Element, ready: Callable[[Element], bool]
) -> Element | None:
    session = call.session
    deadline = session.clock.now() + CATCH_UP_SECS
    while True:
        now = session.inspector.ask(lambda tree: tree.refresh(window, element))
        if not now or ready(now) or session.clock.now() >= deadline:
            return now
        session.clock.sleep(0.03)
