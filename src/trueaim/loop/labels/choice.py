"""The one thing that a label means, or a refusal that lists what it might.

Open menus are searched first, then the panels and the window that our own input opened, then the
whole screen, less the agent's host. An icon's name gives way to a menu or button that shows the
words. If the call's frame showed the label, the stale check holds the press to what stood round it
there.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NoReturn

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.relocate import relocate
from trueaim.aim.target import Target
from trueaim.errors import Reason, Refused
from trueaim.loop import controls, pictures, stillness
from trueaim.loop.call import Call
from trueaim.loop.frame_store import StoredFrame
from trueaim.loop.guards import outsiders
from trueaim.loop.labels import openings
from trueaim.loop.labels.sight import Match, Sight, in_phrases
from trueaim.reading import matching, twins

MOST_LISTED = 8
OPENING_SECS = 2.5
"""A label is looked for this long after our last input or step, which may yet bring it up."""
CONTEXT = (400, 200)


def choose(call: Call, label: str, near: str | None) -> tuple[Match, Sight]:
    """Also gives the whole screen, as it was just before the label was read."""
    session, last = call.session, call.session.last_input
    if not call.in_list:
        stillness.settle(call, meanwhile=partial(read_ahead, call, label))
    deadline = OPENING_SECS + (call.began if call.in_list else last.ended if last else -math.inf)
    while True:
        sight = Sight(call, session.displays)
        found = _first_to_show(call, sight, label, near)
        # The backdrop of a dialog that we have closed may still be fading.
        covered = len(found) == 1 and sight.overlaid(found[0])
        ready = found and not covered and not _drawn_since(call, sight, found)
        if ready or session.clock.now() >= deadline:
            break
        stillness.await_change(call, deadline, sight.time)
        stillness.await_rest(call)
        stillness.accept_windows(call)
    if not found:
        found = _beside(call, sight, sight.matches(label, thorough=True), near)
        covered = len(found) == 1 and sight.overlaid(found[0])
    if covered:
        why = f"{call.quote(label)} {controls.OVERLAID}"
        refuse(call, Reason.COVERED, why, found, "Close what covers it first")
    if len(found) != 1 or not found[0].sure:
        _refuse_unclear(call, sight, found, label, near)
    if found[0].control and "disabled" in found[0].control.states:
        refuse(call, Reason.DISABLED, f"{call.quote(label)} is disabled", found)
    return found[0], sight


def _drawn_since(call: Call, sight: Sight, found: list[Match]) -> bool:
    """The tree may tell of a control that the pictures, which came first, do not show yet."""
    with call.session.in_foreground():
        changes = call.session.mirror.history.since(sight.time)
    drawn = [change.box for change in changes if not change.expected]
    return any(match.control and any(map(match.area.overlaps, drawn)) for match in found)


def read_ahead(call: Call, label: str) -> None:
    """The reader remembers, so an open menu can be read while the application comes to rest."""
    for menu in openings.menus(call)[:1]:
        Sight(call, [menu]).phrases(label)


def _refuse_unclear(
    call: Call, sight: Sight, found: list[Match], label: str, near: str | None
) -> NoReturn:
    words = call.quote(label)
    if len(found) > 1:
        advice = "Give x and y" if near else "Give near, or x and y"
        refuse(call, Reason.AMBIGUOUS, f"{len(found)} things may be {words}", found, advice)
    if found:
        refuse(call, Reason.NOT_FOUND, f"{words} cannot be read for certain", found)
    if near and (others := sight.matches(label)):
        refuse(call, Reason.NOT_FOUND, f"No {words} is clearly by {call.quote(near)}", others)
    refuse(call, Reason.NOT_FOUND, f"Nothing in view is {words}", alike(sight, label))


def _first_to_show(call: Call, screen: Sight, label: str, near: str | None) -> list[Match]:
    for sight, earlier in _newest_first(call, screen):
        found = _beside(call, sight, sight.matches(label), near)
        if found and (not earlier or all(openings.is_new(call, m.area, earlier) for m in found)):
            return found
    return []


def _newest_first(call: Call, screen: Sight) -> Iterator[tuple[Sight, list[Sample]]]:
    """Each with the earlier pictures in which a match must not have shown."""
    for menu in openings.menus(call):
        yield screen.part(menu, menu=True), []
    window = openings.window(call)
    for panel, earlier in openings.panels(call).items():
        if window is None or window.covers(panel):
            yield screen.inside(panel), earlier
    if window:
        yield screen.part(window), []
    yield screen, []


def _beside(call: Call, sight: Sight, found: list[Match], near: str | None) -> list[Match]:
    if not (near and found):
        return found
    named: set[Rect] = set()
    for words in sight.mentions(near):
        for picture in (one for one in sight.pictures if one.area.overlaps(words)):
            areas = [match.area for match in found if picture.area.holds(match.point)]
            named |= set(twins.named_by(words, areas, call.reader.pieces(picture), picture.area))
    return [match for match in found if match.area in named]


def alike(sight: Sight, label: str) -> list[Match]:
    """What the caller may have meant, the likest first."""
    named = [Match(one.element.name, one.element.area, at) for one, at in sight.controls]
    read = [Match(p.text, p.area, p.area.centre) for p in sight.phrases(label * 3)]
    read += [Match(p.text, p.area, p.area.centre) for p in sight.phrases(label)]
    close = [
        match
        for match in named + read
        if matching.contains(match.text, label) or matching.likeness(match.text, label) >= 0.6
    ]
    kept: list[Match] = []
    for match in sorted(close, key=lambda match: -matching.likeness(match.text, label))[:50]:
        if not any(
            other.area.holds(match.point) or match.area.holds(other.point) for other in kept
        ):
            kept.append(match)
    return kept[: MOST_LISTED // 2]


def refuse(
    call: Call, reason: Reason, why: str, candidates: list[Match], advice: str = "Give x and y"
) -> NoReturn:
    listed = candidates[:MOST_LISTED]
    if reason == Reason.AMBIGUOUS:
        listed.sort(key=lambda match: (match.point.y, match.point.x))
    call.say(outsiders.notice(call, ours=True))
    pictures.screenshot(
        call, call.session.display_at(listed[0].point if listed else call.last_shown)
    )
    call.result.facts["candidates"] = [
        {"text": match.text, "area": list(match.area)} | call.place(match.point) for match in listed
    ]
    places = "; ".join(f"{call.quote(m.text)} at {call.where(m.point)}" for m in listed)
    more = f"; and {len(candidates) - len(listed)} more" * (len(candidates) > len(listed))
    nothing = ", so nothing was done" * (call.action.name in ("click", "move"))
    listing = f" Candidates: {places}{more}. {advice}." if listed else " Check this frame."
    raise Refused(reason, f"{why}{nothing}.{listing}")


def as_it_was_seen(call: Call, match: Match, label: str) -> StoredFrame | None:
    """The caller's frame, if that showed the match where it is, so that rule 2 can hold it to its
    surroundings there. Refuses a newcomer that has taken the place of what the frame showed."""
    session = call.session
    if (name := call.action.named_frame) not in session.frame_store:
        return None
    stored = call.stored(name)
    ours = openings.drawn_by_us(call, stored.time)
    redrawn = [area for area in ours if area.height > 5 * match.area.height]
    dialogs = call.opened.keys() - stored.windows or stored.windows - session.focus.windows
    if dialogs or openings.menus(call) or any(map(match.area.grow(*CONTEXT).overlaps, redrawn)):
        return None
    with session.in_foreground():
        seen = session.frame_store.seen(stored, session.grey)[0]
        now = session.grey(session.display_at(match.point))
    if stored.frame.region.covers(match.area) and ink.stays(match.area, now, seen):
        return stored
    if not any(area.holds(match.point) for area in ours):
        _need_the_same(call, match, label, seen.crop(stored.frame.region), now)
    return None


def _need_the_same(call: Call, match: Match, label: str, seen: Sample, now: Sample) -> None:
    was = [one for one in in_phrases(call.reader.phrases(seen, len(label)), label) if one.sure]
    moved = (relocate(Target(seen, one.point), now) for one in was[:MOST_LISTED])
    if was and not (len(was) == 1 and any(to and match.area.grow(4).holds(to) for to in moved)):
        why = f"The {call.quote(label)} in view may not be the one that your frame showed"
        refuse(call, Reason.STALE, why, [match])
