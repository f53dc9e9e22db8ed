"""Gathers the evidence for one action, and does the waiting and moving that the judge asks for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from trueaim.aim.geometry import Point
from trueaim.aim.pixels import Screen
from trueaim.capture.mirror import Changes, Mirror
from trueaim.clock import Clock
from trueaim.input.driver import InputDriver
from trueaim.loop.guards.policy import Interrupted
from trueaim.system import Meter
from trueaim.verdict.evidence import Evidence, Move, Work
from trueaim.verdict.judge import judge
from trueaim.verdict.judgement import Judgement, MovePointer, WaitUntil

Witness = Callable[[Evidence], None]
"""Adds what the platform can tell. It is asked only when the judge is about to act."""


class EffectWatch:
    """Begin one just before sending input, inside `Mirror.in_foreground`."""

    def __init__(
        self,
        evidence: Evidence,
        mirror: Mirror,
        clock: Clock,
        driver: InputDriver,
        meter: Meter | None,
    ) -> None:
        self.evidence, self._mirror, self._clock = evidence, mirror, clock
        self._driver, self._meter = driver, meter
        self._looked = evidence.began
        mirror.history.action_began = evidence.began

    @property
    def before(self) -> Screen:
        return self.evidence.before

    @property
    def last_change(self) -> float:
        """When something other than known motion last changed."""
        return max((place.last for place in self.evidence.places), default=float("-inf"))

    def pause(self, seconds: float) -> None:
        """Sleeps between input events, without losing track of what moves."""
        deadline = self._clock.now() + seconds
        while True:
            self._take(self._mirror.until(deadline, learn=False))
            if self._clock.now() >= deadline:
                return

    def conclude(self, witness: Witness = lambda _: None) -> Judgement:
        """Call once the input is sent."""
        evidence, heard = self.evidence, False
        evidence.sent = self._clock.now()
        while True:
            if self._meter:
                evidence.work.append(Work(self._clock.now(), self._meter()))
            answer = judge(evidence, self._looked)
            if isinstance(answer, WaitUntil):
                heard = False
                self._take(self._mirror.until(answer.time, learn=False))
            elif not heard:
                heard = True
                # Not every driver reports every redraw, so "unchanged" rests on a full comparison.
                if isinstance(answer, Judgement) and answer.verdict != "changed":
                    self._take(self._mirror.sweep())
                witness(evidence)
            elif isinstance(answer, MovePointer):
                self._move(answer.to)
            else:
                return self._close(answer)

    def _take(self, seen: Changes) -> None:
        self._looked = seen.time
        self.evidence.add(seen.changes, self._mirror.live)

    def _move(self, to: Point) -> None:
        origin, before = self._driver.sent_to or to, self._mirror.snapshot()
        # The press has gone out, so an interruption now is for the verdict to tell of.
        with suppress(Interrupted):
            self._driver.move(to)
        now = self._clock.now()
        self._mirror.history.note_move(origin, to, now)
        self.evidence.add_move(Move(origin, to, now, before), test=True)

    def _close(self, judgement: Judgement) -> Judgement:
        ambient = {one.area for one in judgement.sightings if one.label == "ambient"}
        for place in self.evidence.places:
            self._mirror.history.acquit(place.changes if place.box in ambient else ())
        self.evidence.screen = self._mirror.snapshot()
        return replace(judgement, after=self.evidence.screen)
