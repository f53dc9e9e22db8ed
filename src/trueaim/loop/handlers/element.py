"""The actions on controls that an application describes: list them, press one, set a value."""

import sys
from collections.abc import Callable

from trueaim.errors import BadInput, Reason, Refused, Unsupported
from trueaim.loop import aiming, control_names, read_back, report
from trueaim.loop.call import Call
from trueaim.loop.guards import late_effect, outsiders
from trueaim.loop.handlers import keyboard
from trueaim.loop.handlers.window import find_window, need_showing, photograph
from trueaim.loop.judging.effects import EffectWatch
from trueaim.loop.text_entry import send_text
from trueaim.protocol.actions import ElementList, ElementUse
from trueaim.system import Window
from trueaim.system.tree import MOST_ELEMENTS, PASSWORD, Element, Tree, no_tree

PAGE = 40


def list_elements(call: Call, action: ElementList) -> None:
    session = call.session
    session.policy.need_unlocked()
    window = find_window(call, action.window)
    region = need_showing(call, window)
    found = session.accessibility.ask(lambda tree: tree.elements(window, region))
    if not found:
        raise no_tree()
    words = (action.find or "").casefold().split()
    matches = [e for e in found if all(word in _searched(e) for word in words)]
    pages = max(1, -(-len(matches) // PAGE))
    if action.page > pages:
        raise BadInput(f"page: the last is {pages}.")
    shown = matches[PAGE * (action.page - 1) :][:PAGE]
    middles = [element.area.clip(region).centre for element in shown]
    if call.current not in session.frame_store or not all(map(call.frame_showing, middles)):
        photograph(call, window)
    assert call.current
    cut = f" (of the first {MOST_ELEMENTS})" if len(found) >= MOST_ELEMENTS else ""
    lines = [
        f"{len(matches)} controls{cut}, page {action.page} of {pages}, in frame {call.current}:"
    ]
    call.result.facts["elements"] = listed = []
    for element, middle in zip(shown, middles, strict=True):
        ref = session.accessibility.refer(call.current, window, element)
        value = f" = {call.quote(element.value)}" if element.value else ""
        lines.append(
            f"{ref} {control_names.describe(call, element)}{value} at {call.where(middle)}"
        )
        facts = control_names.as_facts(element) | {"ref": ref, "area": list(element.area)}
        if frame := call.frame_showing(middle):
            facts |= {"frame": frame.id, **frame.from_screen(middle)._asdict()}
        listed.append(facts)
    call.say("\n".join(lines) + "\n")


def use_element(call: Call, action: ElementUse) -> None:
    session, value = call.session, action.value
    window, element = _look_up(call, action.ref)
    if value is not None:
        _need_settable(element, value)
    with session.in_foreground():
        late_effect.refuse_repeat(call, action.ref)
        aiming.settle(call, [], session.clock.now(), session.clock.now())
        watch = session.watch_effect()
        session.driver.begin()
        outsiders.expect(call, window=window.id)
        if value is None:
            _send(call, watch, lambda tree: tree.press(element))
        elif not _send(call, watch, lambda tree: tree.set_value(element, value)):
            watch = _retype(call, window, element, value)
        judgement = report.judge(call, watch.conclude)
    if judgement:
        did = f"{'pressed' if value is None else 'set'} {element.role}"
        name = f" {call.quote(element.name)}" if element.name else ""
        report.tell(call, judgement, did + name, action.ref, action.show)
        if value is not None and element.role != PASSWORD:
            read_back.value_set(call, window, element, value)


def _searched(element: Element) -> str:
    return " ".join((element.role, element.name, element.value or "", *element.states)).casefold()


def _look_up(call: Call, ref: str) -> tuple[Window, Element]:
    session = call.session
    if ref not in session.accessibility.references:
        raise Refused(
            Reason.BAD_REF, "That reference is unknown or has expired. List the controls again."
        )
    listed_in, was = session.accessibility.references[ref]
    window = find_window(call, listed_in.id)
    if session.focus.is_host(window.id):
        raise Refused(
            Reason.HOST_FOCUSED, "That window runs this agent, so its controls are not yours."
        )
    region = need_showing(call, window)
    now = session.accessibility.ask(lambda tree: tree.refresh(window, was))
    if not now or (now.role, now.name) != (was.role, was.name) or not now.area.overlaps(region):
        raise Refused(Reason.BAD_REF, "That control has changed or gone. List the controls again.")
    if "disabled" in now.states:
        raise Refused(Reason.DISABLED, "That control is disabled, so nothing was done.")
    # A person could not press it, and its effect might not be seen.
    over = session.backend.system.at(now.area.clip(region).centre)
    if over and over.id != window.id and (now.role != "menu item" or over.pid != window.pid):
        raise Refused(Reason.COVERED, "Another window covers that control. Focus its window first.")
    return window, now


def _need_settable(element: Element, value: str) -> None:
    takes_one = "editable" in element.states or element.role in ("slider", "spin button")
    if not takes_one or "read-only" in element.states:
        raise BadInput("value: that control takes none. Leave it out to press it.")
    if "\n" in value and "multi-line" not in element.states:
        raise BadInput("value: that field holds one line. Leave out the newline.")


def _send(call: Call, watch: EffectWatch, request: Callable[[Tree], bool | None]) -> bool | None:
    try:
        return call.session.accessibility.ask(request, watch.pause)
    except Refused as refusal:
        if refusal.reason == Reason.NOT_RESPONDING:
            refusal.message += " It may yet carry out the request, so look before you repeat it."
        raise


def _retype(call: Call, window: Window, element: Element, value: str) -> EffectWatch:
    """Chromium's fields take text only from the keyboard."""
    session, system = call.session, call.session.backend.system
    if "editable" not in element.states or "\t" in value or session.driver.keys:
        raise Unsupported("This value cannot be set by reference. Click the control, and use keys.")
    system.focus(window.id)
    session.accessibility.ask(lambda tree: tree.focus(element))

    def has_focus() -> bool:
        now = session.accessibility.ask(lambda tree: tree.refresh(window, element))
        return now is not None and "focused" in now.states

    taken = session.clock.wait_for(has_focus, read_back.SETTING_LAG_SECS, every=0.03)
    if not taken or system.focused() != window.id:
        raise Refused(Reason.FOCUS_MOVED, "The field would not take the focus. Click it, and type.")
    session.focus.note()
    watch = keyboard.begin(call, value)
    with session.driver.holding(("meta" if sys.platform == "darwin" else "ctrl", "a")):
        pass
    if value:
        send_text(call, watch, value)
    else:
        with session.driver.holding(("backspace",)):
            pass
    return watch
