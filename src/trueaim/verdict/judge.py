"""The verdict, as a function of the evidence. `now` is when the latest look began."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from trueaim.aim.geometry import Rect, merge
from trueaim.verdict import hover, labels, stops
from trueaim.verdict.appearance import EDGE, RIM, TALLEST_LINE, Appearance, is_upright_bar
from trueaim.verdict.case import HOVER_SECS, Case
from trueaim.verdict.evidence import Evidence, is_busy
from trueaim.verdict.findings import (
    BLUR,
    BRIEF,
    EFFECT,
    FAINT,
    FOLLOWED,
    MAYBE_CLOCK,
    MAYBE_HOVER,
    MAYBE_TRAILING,
    STAYED,
    Finding,
)
from trueaim.verdict.judgement import Judgement, MovePointer, Sighting, Verdict, WaitUntil
from trueaim.verdict.rhythm import CALM_SECS, ONE_BURST_SECS, STALL_SECS, TICK_SECS, TOUCH

QUIET_SECS = 0.03
"""Two frames at 60 Hz."""
UNHURRIED_SECS = 0.12
PRESSED_LOOK_SECS = 0.3
"""GTK shows a button down for 250 ms after Enter, and only then acts."""
LONGEST_EFFECT_SECS = 1.0
LONGEST_WORK_SECS = 2.0
VIDEO, PANEL = 10_000, 100_000
"""The least area of each."""
CHANGED = "Something changed that nothing else explains."
UNCHANGED = "Nothing changed that the input could have caused."
STOPPED = "Something that was moving has stopped."
COVERED = "Something has come over a moving picture."
PATTERNS = {
    "run": "it was moving before the input",
    "beat": "it keeps a beat",
    "spread": "words keep changing there",
    "caret": "it is a blinking caret",
}


def judge(evidence: Evidence, now: float) -> Judgement | WaitUntil | MovePointer:
    hearing = _Hearing(evidence, now, labels.cases(evidence, now))
    if len(evidence.test) == 1:
        return hearing.while_away()
    for until in hearing.waits():
        if now < until:
            return WaitUntil(until)
    doubt = not hearing.effective and hearing.found(MAYBE_HOVER)
    if doubt and evidence.arrival and not evidence.test:
        return MovePointer(evidence.arrival.origin)
    return hearing.verdict()


@dataclass
class _Hearing:
    evidence: Evidence
    now: float
    cases: list[Case]

    def found(self, *wanted: Finding) -> list[Case]:
        return [case for case in self.cases if case.finding in wanted]

    @property
    def effects(self) -> list[Case]:
        return self.found(EFFECT, STAYED)

    @property
    def effective(self) -> bool:
        return bool(self.effects or self.evidence.events)

    @property
    def busy(self) -> bool:
        # An application that plays a video is always busy, so that tells nothing.
        playing = any(
            change.expected == "run" and change.box.area > VIDEO
            for change in self.evidence.expected
        )
        since = self.now - (QUIET_SECS if self.effective else UNHURRIED_SECS)
        return not playing and is_busy(self.evidence.work, since, self.now)

    def waits(self) -> Iterator[float]:
        """Each time that a verdict must wait for, cheapest question first."""
        evidence, sent = self.evidence, self.evidence.sent
        if self.effective:
            yield min(self._settled(), sent + LONGEST_EFFECT_SECS)
        else:
            yield sent + evidence.patience
        if self.busy:
            yield min(self.now + QUIET_SECS / 2, sent + LONGEST_WORK_SECS)
        if self.effective:
            return
        # A slow fade may still be too faint to see, and a hover effect must end to be tested.
        for case in self.found(FAINT, MAYBE_HOVER):
            if not evidence.test and case.place.steps > 1 and min(case.box.size) > 2 * RIM:
                quiet = STALL_SECS / 2 if case.finding == FAINT else QUIET_SECS
                yield min(case.place.last + quiet, sent + LONGEST_EFFECT_SECS)
        # An answer that came at the end of our patience still needs a tick's time to prove itself.
        longest = max(LONGEST_WORK_SECS, evidence.patience + TICK_SECS)
        for case in self.found(MAYBE_CLOCK):
            yield min(labels.watch_until(case) or 0.0, sent + longest)
        if evidence.test:
            for case in self._tested():
                if hover.has_gone(case) and not hover.has_returned(case):
                    yield evidence.test[1].time + self._patience(case)
        if stops.stopped(evidence, self.now):
            yield sent + TICK_SECS

    def while_away(self) -> WaitUntil | MovePointer:
        """The pointer has gone back to where it came from, to see what goes with it."""
        evidence, left = self.evidence, self.evidence.test[0]
        until = -math.inf
        for case in self._tested():
            if not hover.has_gone(case):
                fading = (p.last for p in evidence.places if p.box.overlaps(case.box))
                until = max(until, left.time + self._patience(case), max(fading) + ONE_BURST_SECS)
                until = max(until, self.now + QUIET_SECS) if self.busy else until
        until = min(until, left.time + HOVER_SECS)
        return WaitUntil(until) if self.now < until else MovePointer(left.origin)

    def verdict(self) -> Judgement:
        evidence = self.evidence
        verdict, effects, reason = self._ruling()
        remarks = [reason] * (reason not in (CHANGED, UNCHANGED)) + [self._unfinished()]
        ambient = merge({change.box for change in evidence.expected}, 2 * RIM)
        ambient += [c.box for c in self.cases if c.finding.label == "ambient" and c.looks.count]
        sightings = list(self._sightings())
        if reason in (STOPPED, COVERED):
            why = "it stopped moving"
            sightings += [
                Sighting(box, evidence.sent, self.now, 0, "effect", why) for box in effects
            ]
        return Judgement(
            verdict,
            evidence.before,
            evidence.screen,
            effects,
            ignored=[box for box in ambient if not any(e.grow(TOUCH).covers(box) for e in effects)],
            remark=" ".join(filter(None, remarks)),
            reason=reason,
            sightings=sightings,
            evidence=evidence,
            time=self.now,
        )

    def _ruling(self) -> tuple[Verdict, list[Rect], str]:
        def boxes(*wanted: Finding) -> list[Rect]:
            return [case.place.box for case in self.found(*wanted)]

        if self.effective:
            # What was in doubt has not been tested, and is part of the picture.
            doubts = MAYBE_HOVER, MAYBE_CLOCK, MAYBE_TRAILING, BLUR
            return "changed", boxes(EFFECT, STAYED, *doubts), CHANGED
        if areas := boxes(BRIEF):
            return "changed", areas, "It changed briefly, then looked as before."
        if areas := stops.stopped(self.evidence, self.now):
            return "changed", areas, STOPPED
        if areas := stops.covered(self.evidence, self.now):
            return "changed", areas, COVERED
        if areas := boxes(MAYBE_TRAILING):
            return "uncertain", areas, "This may be the last action catching up."
        if self._target_moves():
            return "uncertain", [], "The target was already in motion."
        return "unchanged", [], "Only the focus left a field." if boxes(BLUR) else UNCHANGED

    def _settled(self) -> float:
        """When the effect can be pictured, if nothing more is drawn."""
        evidence, clicked = self.evidence, self.evidence.kind == "click"
        usual = QUIET_SECS if clicked else UNHURRIED_SECS
        if evidence.kind == "enter" and all(case.looks.recoloured for case in self.effects):
            usual = PRESSED_LOOK_SECS
        times = [evidence.sent + usual]
        for case in self.cases:
            if case.finding.label in ("ambient", "hover"):
                continue
            # A control that goes on fading changes nothing that a model reads. A dialog does.
            fades = clicked and (case.box.height <= TALLEST_LINE or case.looks.recoloured)
            telling = (c for c in case.place.changes if not fades or c.strength > EDGE)
            steps = sorted({change.time for change in telling}) or [case.place.first]
            pace = max((later - one for one, later in pairwise(steps[-3:])), default=0.0)
            in_stages = case.box.area > PANEL and len(steps) > 1
            quiet = UNHURRIED_SECS if in_stages or case.late else min(2 * pace, UNHURRIED_SECS)
            times.append(steps[-1] + max(usual, quiet))
        if evidence.kind in ("click", "enter") and self._blank():
            times.append(evidence.sent + evidence.patience)
        return max(times)

    def _blank(self) -> bool:
        # On the whole screen, as a case's own picture may be cut down to the place.
        looks = (Appearance(case.place.before, case.after, case.box) for case in self.effects)
        return not self.evidence.events and any(one.went_blank for one in looks)

    def _unfinished(self) -> str:
        if self.busy:
            return "The application is still busy."
        if self.effective and self.now < self._settled():
            return "It is still changing."
        return "It has gone blank, and may still be loading." if self._blank() else ""

    def _tested(self) -> list[Case]:
        tested = MAYBE_HOVER, STAYED, FOLLOWED, BRIEF
        arrival = self.evidence.arrival
        return [case for case in self.found(*tested) if case.move is arrival and case.looks.count]

    def _patience(self, case: Case) -> float:
        """What took so long to answer the pointer's coming may take as long over its going."""
        arrival = self.evidence.arrival
        assert arrival
        tooltip = case.beside(arrival.origin) and not case.looks.recoloured
        delay = CALM_SECS if tooltip else case.place.first - arrival.time
        return min(max(delay, ONE_BURST_SECS), CALM_SECS) + ONE_BURST_SECS

    def _target_moves(self) -> bool:
        evidence, point = self.evidence, self.evidence.point
        runs = (c for c in (*evidence.control, *evidence.expected) if c.expected == "run")
        # A scroll bar's long fade is a run too.
        moving = {c.box for c in runs if not is_upright_bar(c.box)}
        return any(point and box.grow(TOUCH).holds(point) for box in merge(moving, 2 * RIM))

    def _sightings(self) -> Iterator[Sighting]:
        for case in self.cases:
            place = case.place
            yield Sighting(place.box, place.first, place.last, place.steps, *case.finding)
        for area in merge({change.box for change in self.evidence.expected}, 2 * RIM):
            changes = [change for change in self.evidence.expected if area.covers(change.box)]
            times, why = {change.time for change in changes}, PATTERNS[changes[-1].expected or ""]
            yield Sighting(area, min(times), max(times), len(times), "ambient", why)
