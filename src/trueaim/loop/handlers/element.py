"""The actions on controls that an application describes: list them, press one, set a value."""

import sys
from collections.abc import Callable
from contextlib import suppress

from trueaim.errors import BadInput, Reason, Refused, Unsupported
from trueaim.loop import aiming, control_names, controls, pictures, read_back, report
from trueaim.loop.accessibility import Listed
from trueaim.loop.call import Call
from trueaim.loop.guards import late_effect, listing, outsiders
from trueaim.loop.handlers import keyboard
from trueaim.loop.handlers.window import find_window, need_showing, photograph
from trueaim.loop.labels import sight
from trueaim.loop.text_entry import send_text, tap
from trueaim.loop.watch import EffectWatch
from trueaim.protocol.actions import ElementList, ElementUse
from trueaim.reading import matching
from trueaim.system import Window
from trueaim.system.tree import FILE_VIEW, MOST_ELEMENTS, PASSWORD, Element, Tree

PAGE = 40
OPEN_SECS = 2.0
_SETTABLE = ("slider", "spin button", "combo box")


def list_elements(call: Call, action: ElementList) -> None:
    session = call.session
    session.policy.need_unlocked()
    words, window = (action.find or "").casefold().split(), None
    try:
        window = find_window(call, action.window)
        listing.remember(call, window, need_showing(call, window))
        found, covered = controls.reachable(call, window)
    except Unsupported:
        if not words:
            raise
        _list_words(call, action, window, words)
        return
    matches = [one for one in found if all(word in _searched(one[0].element) for word in words)]
    if words and not matches:
        _list_words(call, action, window, words)
        return
    pages = max(1, -(-len(matches) // PAGE))
    if action.page > pages:
        raise BadInput(f"page: the last is {pages}.")
    shown = matches[PAGE * (action.page - 1) :][:PAGE]
    middles = [middle for _, middle in shown]
    if call.current not in session.frame_store or not all(map(call.frame_showing, middles)):
        if all(map(window.area.holds, middles)):
            photograph(call, window)
        else:  # A menu reaches past its window.
            pictures.screenshot(call, session.display_at(window.area.centre))
    assert call.current
    cut = f" (of the first {MOST_ELEMENTS})" if len(found) + covered >= MOST_ELEMENTS else ""
    lines = [
        f"{len(matches)} controls{cut}, page {action.page} of {pages}, in frame {call.current}:"
    ]
    call.result.facts["elements"] = listed = []
    for one, middle in shown:
        element, ref = one.element, session.accessibility.refer(call.current, one)
        unsaid = element.value if element.label == element.name else None
        value = f" = {call.quote(unsaid)}" if unsaid else ""
        lines.append(
            f"{ref} {control_names.describe(call, element)}{value} at {call.where(middle)}"
        )
        facts = control_names.as_facts(element) | {"ref": ref, "area": list(element.area)}
        listed.append(facts | call.place(middle))
    lines += [f"{covered} more are covered."] * bool(covered)
    views = (one.element.area for one, _ in found if one.element.role == FILE_VIEW)
    if any(sum(view.holds(middle) for _, middle in found) == 1 for view in views):
        lines.append("The file view describes no files. A list view may; or use the pixels.")
    call.say("\n".join(lines) + "\n")


def _list_words(call: Call, action: ElementList, window: Window | None, words: list[str]) -> None:
    """Where no control is described so, the pixels may still show the words."""
    session = call.session
    areas = [need_showing(call, window)] if window else session.displays
    seen = [p for picture in sight.pictures(call, areas) for p in call.reader.phrases(picture)]
    found = [p for p in seen if all(matching.key(w) in matching.key(p.text) for w in words)]
    shown = found[PAGE * (action.page - 1) :][:PAGE]
    if not all(call.frame_showing(phrase.area.centre) for phrase in shown):
        pictures.screenshot(call, session.display_at(shown[0].area.centre))
    lines = [f"0 controls. The pixels show {len(found)} such texts, which take a click:"]
    lines += [f"text {call.quote(p.text)} at {call.where(p.area.centre)}" for p in shown]
    call.result.facts["elements"] = [
        {"role": "text", "name": p.text, "states": [], "area": list(p.area)}
        | call.place(p.area.centre)
        for p in shown
    ]
    call.say("\n".join(lines) + "\n" if found else "0 controls, and no such words in the pixels.")


def use_element(call: Call, action: ElementUse) -> None:
    session, value = call.session, action.value
    window, layer, element = _look_up(call, action.ref)
    if value is not None:
        _need_settable(element, value)
    with session.in_foreground():
        late_effect.refuse_repeat(call, action.ref)
        listed = session.accessibility.references[action.ref].element
        listing.check(call, window, listed.area, element.area)
        _enter_in_background(call, window)
        aiming.settle(call)
        watch = session.watch_effect()
        session.driver.begin()
        outsiders.expect(call, window=window.id)
        if value is None:
            _send(call, watch, lambda tree: tree.press(element))
        elif not _send(call, watch, lambda tree: tree.set_value(element, value)):
            by_keys = _retype if "editable" in element.states else _choose
            watch = by_keys(call, window, element, value)
        judgement = report.judge(call, watch.conclude)
    if judgement:
        did = f"{'pressed' if value is None else 'set'} {element.role}"
        name = f" {call.quote(element.name)}" if element.name else ""
        report.tell(call, judgement, did + name, action.ref, action.show)
        if value is not None and element.role != PASSWORD:
            read_back.value_set(call, layer, element, value)


def _searched(element: Element) -> str:
    return " ".join((element.role, element.name, element.value or "", *element.states)).casefold()


def _look_up(call: Call, ref: str) -> Listed:
    session = call.session
    if ref not in session.accessibility.references:
        raise Refused(
            Reason.BAD_REF, "That reference is unknown or has expired. List the controls again."
        )
    listed_in, layer, was = session.accessibility.references[ref]
    window = find_window(call, listed_in.id)
    if session.focus.is_host(window.id):
        raise Refused(
            Reason.HOST_FOCUSED, "That window runs this agent, so its controls are not yours."
        )
    region = need_showing(call, window)
    layer, region = (window, region) if layer.id == window.id else (layer, layer.area)
    now = session.accessibility.ask(lambda tree: tree.refresh(layer, was))
    if not now or (now.role, now.label) != (was.role, was.label) or not now.area.overlaps(region):
        raise Refused(Reason.BAD_REF, "That control has changed or gone. List the controls again.")
    if "disabled" in now.states:
        raise Refused(Reason.DISABLED, "That control is disabled, so nothing was done.")
    # A person could not press it, and its effect might not be seen.
    over = session.backend.system.at(now.area.clip(region).centre)
    if over and over.id != layer.id:
        raise Refused(Reason.COVERED, "Another window covers that control. Focus its window first.")
    if controls.overlaid(call, layer, controls.spread(now.area.clip(region)), now):
        raise Refused(Reason.COVERED, f"That control {controls.OVERLAID}. Close that first.")
    return Listed(window, layer, now)


def _enter_in_background(call: Call, window: Window) -> None:
    """So that a menu or dialog that the control opens is ours, and not the person's."""
    session, system = call.session, call.session.backend.system
    if system.own_devices:
        session.driver.begin()
        with suppress(Unsupported):
            system.focus(window.id)
        session.focus.note()


def _need_settable(element: Element, value: str) -> None:
    takes_one = "editable" in element.states or element.role in _SETTABLE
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
    """A browser's fields take text only from the keyboard."""
    session, system = call.session, call.session.backend.system
    if session.driver.keys or "\t" in value:
        raise _only_by_hand()
    system.focus(window.id)
    if not _takes_focus(call, window, element) or system.focused() != window.id:
        raise Refused(Reason.FOCUS_MOVED, "The field would not take the focus. Click it, and type.")
    session.focus.note()
    watch = keyboard.begin(call, value)
    tap(call, "meta" if sys.platform == "darwin" else "ctrl", "a")
    if value:
        send_text(call, watch, value)
    else:
        tap(call, "backspace")
    return watch


def _choose(call: Call, window: Window, element: Element, value: str) -> EffectWatch:
    """Opens the list first, so that the application hears of no option on the way."""
    session, system = call.session, call.session.backend.system
    options = session.accessibility.ask(lambda tree: tree.options(element))
    if value not in options or session.driver.keys:
        raise _only_by_hand()
    system.focus(window.id)
    if not session.clock.wait_for(lambda: system.focused() == window.id, OPEN_SECS):
        raise _only_by_hand()
    session.focus.note()
    watch, closed = keyboard.begin(call, value), len(system.layers())
    if _takes_focus(call, window, element):
        _send(call, watch, lambda tree: tree.press(element))
    else:
        _click_open(call, window, element)
    if not session.clock.wait_for(lambda: len(system.layers()) > closed, OPEN_SECS, watch.pause):
        raise _only_by_hand()
    watch.pause(0.1)
    for key in ("home", *["down"] * options.index(value), "enter"):
        tap(call, key)
        watch.pause(0.01)
    return watch


def _takes_focus(call: Call, window: Window, element: Element) -> bool:
    ask = call.session.accessibility.ask
    ask(lambda tree: tree.focus(element))

    def has_focus() -> bool:
        now = ask(lambda tree: tree.refresh(window, element))
        return now is not None and "focused" in now.states

    return call.session.clock.wait_for(has_focus, read_back.SETTING_LAG_SECS, every=0.03)


def _click_open(call: Call, window: Window, element: Element) -> None:
    """Qt focuses a list only at a click, and else gives its Enter to the focused field as well."""
    session, point = call.session, element.area.centre
    there = session.accessibility.ask(lambda tree: tree.at(window, point))
    if there is None or there.area != element.area:
        raise _only_by_hand()
    session.confinement.need_point(point)
    aiming.approach(call, point, session.driver.lone_press_at(point))
    session.driver.click("left", 1)


def _only_by_hand() -> Refused:
    return Unsupported("This value cannot be set by reference. Click the control, and use keys.")
