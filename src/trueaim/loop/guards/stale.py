"""Rule 2: a press goes only to the target that its frame showed, with what named it there."""

import re
from dataclasses import dataclass, replace

import numpy as np

from trueaim.aim import stale
from trueaim.aim.change import is_plaque
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.relocate import relocate
from trueaim.aim.stale.witnesses import Movement, OwnChange, Witnesses
from trueaim.aim.target import Target
from trueaim.errors import Reason, Refused
from trueaim.loop import pictures
from trueaim.loop.call import Call
from trueaim.loop.frame_store import StoredFrame
from trueaim.system import uncovered
from trueaim.system.tree import Element
from trueaim.verdict.case import HOVER_SECS
from trueaim.verdict.history import SLOWEST_ANIMATION_SECS
from trueaim.verdict.rhythm import TICK_SECS

LONGEST_WATCH_SECS = 2.5
TOOLTIP_REACH, WIDEST_TOOLTIP = 60, 500
LINGER_SECS = 0.5
"""How long a tooltip may outlast the pointer's leaving."""


def _words(title: str) -> list[str]:
    """A count of unread messages, or a mark for unsaved changes, names no other document."""
    return re.findall(r"\w+", re.sub(r"\(\d+\)", "", title))


@dataclass
class StaleCheck:
    """Make it while the pointer settles, as reading the frame takes a few milliseconds."""

    call: Call
    stored: StoredFrame
    point: Point

    def __post_init__(self) -> None:
        session = self.call.session
        seen, self._lost = session.frame_store.seen(self.stored, session.grey)
        self._window = session.backend.system.window_at(self.point)
        showing = session.backend.system.exposed(self._window) if self._window else []
        # A window that is wholly covered is under a clear overlay, which hides nothing.
        showing = showing if any(part.holds(self.point) for part in showing) else [seen.area]
        self._area = Rect.hull(showing)
        area = self._area.clip(seen.area)
        self.target = Target(seen.crop(area), self.point)
        self._hidden = uncovered([area], showing) + self._under_tooltips(seen)
        self._awaited_tooltip = False

    def run(self, control: Element | None = None) -> None:
        """Raises the refusal, with a fresh screenshot. `control` is what the tree says is there."""
        session, stored = self.call.session, self.stored
        if self._lost:
            context = self.target.context(self.target.seen)
            if any(box.overlaps(context.row) or box.overlaps(context.block) for box in self._lost):
                raise session.frame_store.missing(stored.frame.id)
        if self._is_new and not self._reopened():
            self._refuse("another window is there now")
        if self._other_colour():
            self._refuse(stale.CHANGED)
        deadline = session.clock.now() + LONGEST_WATCH_SECS
        if self._other_document(deadline):
            self._refuse("its window shows another tab or document")
        while True:
            reason, doubts = self._compare(control)
            if reason is None:
                return
            # A toolkit's tooltip may have opened at our hover, since the window was measured.
            tooltip = session.backend.system.tooltip()
            if tooltip and tooltip not in self._hidden and not self.target.is_hidden_by(tooltip):
                self._hidden.append(tooltip)
            elif self._old_tooltip_goes():
                continue
            elif not (doubts and self._changes_again(doubts, self._patience(control), deadline)):
                self._refuse(reason)

    @property
    def _is_new(self) -> bool:
        return self._window in self.call.session.focus.windows - self.stored.windows

    def _reopened(self) -> bool:
        """Whether the frame's dialog has closed, and we have asked for it again. One that follows
        from our answer to it is a second question."""
        stored, session, window = self.stored, self.call.session, self._window or ""
        opening = self.call.opened.get(window)
        if not opening or stored.focus in {opening.source, *session.focus.windows}:
            return False
        same_title = stored.title and stored.title == session.backend.system.title(window)
        return bool(same_title) and session.focus.related(window, stored.focus)

    def _own(self) -> list[OwnChange]:
        changes, opening = self.call.session.own_changes, self.call.opened.get(self._window or "")
        if not (opening and self._is_new):
            return changes.since(self.stored.time)
        # That we opened it is no excuse for its asking something else.
        return [one for one in changes.since(opening.time) if one.cause not in ("wait", "arrival")]

    def _other_colour(self) -> bool:
        """A plain shape's colour is its label, and the rest of the check sees only greys."""
        session, box, tints = self.call.session, self.target.box, self.stored.pixels.tints
        if self.target.label or not (box and tints):
            return False
        if any(one.cause != "hover" and one.after.area.covers(box) for one in self._own()):
            return False
        unhovered = [session.arrival.before] if session.arrival else []
        return all(tints.other_hue(one.crop(box)) for one in (session.mirror.live, *unhovered))

    def _other_document(self, deadline: float) -> bool:
        """If input of ours has come since the frame, the model may have meant to change it."""
        session, stored, window = self.call.session, self.stored, self._window
        causes = {change.cause for change in session.own_changes.since(stored.time)}
        if not window or window != stored.focus or causes - {"hover"}:
            return False
        history = session.mirror.history
        changes = [one for one in history.since(stored.time) if one.box.overlaps(self._area)]
        if not changes or _words(stored.title) == _words(session.backend.system.title(window)):
            return False
        if not all(change.expected for change in changes):
            return True
        # A title that ticks or flashes is motion, and goes on.
        boxes = list({change.box for change in changes})
        if any(history.movement(box, stored.time, session.clock.now()) for box in boxes):
            return False
        return not self._changes_again(boxes, TICK_SECS, deadline)

    def _compare(self, control: Element | None) -> tuple[str | None, list[Rect]]:
        """Also gives the areas whose motion, were it known, might explain the difference."""
        known, doubts = self._witnesses(control), []

        def movement(area: Rect) -> Movement | None:
            if not (kind := known.movement(area)):
                doubts.append(area)
            return kind

        def spreads(area: Rect) -> bool:
            doubts.append(area)
            return known.spreads(area)

        return self._why_stale(replace(known, movement=movement, spreads=spreads)), doubts[-2:]

    def _patience(self, control: Element | None) -> float:
        """A clock's next tick is worth waiting for only if clocks would explain everything."""
        known = self._witnesses(control)
        ticking = replace(known, movement=lambda area: known.movement(area) or "beat")
        hopeless = self._why_stale(replace(ticking, spreads=lambda _: True))
        return SLOWEST_ANIMATION_SECS if hopeless else TICK_SECS

    def _why_stale(self, known: Witnesses) -> str | None:
        now = self.call.session.mirror.live.crop(self.target.surroundings).grey()
        return stale.why_stale(self.target, now, known)

    def _witnesses(self, control: Element | None) -> Witnesses:
        session = self.call.session
        history, times = session.mirror.history, (self.stored.time, session.clock.now())
        own = self._own() + self._slow_hover()
        lit = [change.after.area for change in own if change.cause in ("hover", "press")]
        return Witnesses(
            own=own,
            movement=lambda area: history.movement(area, *times, own),
            spreads=lambda area: history.spreads(area, *times, lit),
            hidden=self._hidden + self._cursors() + self._tooltips(),
            pointer=self.stored.pointer,
            pressed=session.own_changes.pressed_since(self.stored.time),
            editable=control is not None and "editable" in control.states,
            same_focus=session.focus.current == self.stored.focus,
        )

    def _changes_again(self, doubts: list[Rect], patience: float, deadline: float) -> bool:
        """A clock that we have not watched for long shows what it is at its next tick."""
        mirror, clock = self.call.session.mirror, self.call.session.clock
        latest = [t[-1] for area in doubts if (t := mirror.history.times(area, clock.now()))]
        until = min(deadline, max(latest, default=0.0) + patience)
        earliest, again = clock.now() + 0.1, False
        while clock.now() < (earliest if again else until):
            changes = mirror.until(until, learn=True)
            again |= any(
                a.overlaps(b) for a in doubts for b in changes.moving + changes.unexplained
            )
        return again

    def _slow_hover(self) -> list[OwnChange]:
        """What has changed at the target since the pointer settled on it, in this very call."""
        session = self.call.session
        if not (session.arrival and session.hovered and session.arrival.time >= self.call.began):
            return []
        area = self.target.area.grow(self.target.line)
        before = session.hovered.crop(area).grey()
        return [OwnChange("hover", session.clock.now(), before, session.grey(area))]

    def _cursors(self) -> list[Rect]:
        session = self.call.session
        strays = session.stray_cursor.places(self.stored.time)
        places = {self.stored.pointer, session.driver.position(), *strays}
        cursors = map(session.backend.capture.cursor_at, filter(None, places))
        return list(filter(None, cursors)) if len(places) > 1 else []

    def _under_tooltips(self, seen: Sample) -> list[Rect]:
        """What a tooltip hid in the frame did not name the target for the model."""
        return [
            tooltip.area
            for tooltip in self.call.session.tooltips
            if np.array_equal(seen.crop(tooltip.area).pixels, tooltip.pixels)
            and not tooltip.area.holds(self.point)
        ]

    def _old_tooltip_goes(self) -> bool:
        """What opened where the pointer rested is a tooltip if it goes, now that that has left."""
        session, arrival = self.call.session, self.call.session.arrival
        if self._awaited_tooltip or not arrival or arrival.time < self.call.began:
            return False
        self._awaited_tooltip, mirror, clock = True, session.mirror, session.clock
        opened = [
            change.box
            for change in mirror.history.since(self.stored.time)
            if change.time < arrival.time
            and not change.expected
            # Nothing is excused here, so the net can be wider.
            and change.box.distance(arrival.origin) < 2 * TOOLTIP_REACH
            and change.box.width < WIDEST_TOOLTIP
        ]

        def gone() -> bool:
            return any(is_plaque(arrival.before, mirror.live, box) for box in opened)

        patience = arrival.time + LINGER_SECS - clock.now()
        return bool(opened) and clock.wait_for(gone, patience, mirror.pause)

    def _tooltips(self) -> list[Rect]:
        """One that a page draws itself comes beside the pointer, after that has rested a while."""
        session = self.call.session
        arrival, mirror = session.arrival, session.mirror
        if not (arrival and session.hovered):
            return []
        soon = max(arrival.time, self.stored.time), arrival.time + HOVER_SECS
        return [
            change.box.grow(2)
            for change in mirror.history.since(soon[0])
            if change.time < soon[1]
            and not change.expected
            and 0 < change.box.distance(arrival.point) < TOOLTIP_REACH
            and not any(map(change.box.overlaps, self.target.label))
            and is_plaque(session.hovered, mirror.live, change.box)
        ]

    def _refuse(self, reason: str) -> None:
        call, display = self.call, self.call.session.display_at(self.point)
        call.compared = self.target.seen, call.session.grey(self.target.seen.area), self.point
        frame = pictures.screenshot(call, display)
        advice = f"Aim again from the fresh frame {frame.id}."
        if reason != stale.COVERED and (found := relocate(self.target, call.session.grey(display))):
            x, y = frame.from_screen(found)
            call.result.facts["target_now"] = {"frame": frame.id, "x": x, "y": y}
            advice = f"It seems to be at ({x},{y}) of the fresh frame {frame.id} now."
        name = self.stored.frame.id
        then = f"frame {name} showed it" if name in call.session.frame_store else "it just was"
        message = f"The target is not as {then}: {reason}. Nothing was pressed."
        raise Refused(Reason.STALE, f"{message} {advice}")
