"""Decides what one action did to the screen.

A change that known motion does not explain is a *suspect*. Most suspects are plainly effects, and
the watch ends as soon as they settle. Two kinds are put to a test first:

- one that could be a clock or a spinner not yet learned is watched, to see if it moves again;
- one that could be a slow hover effect is checked by taking the pointer away, to see if it goes.
"""

from dataclasses import dataclass

from trueaim.aim.change import changed_pixels, is_plaque
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.capture.mirror import Changes, Mirror
from trueaim.clock import Clock
from trueaim.loop.judging.hover import Hover
from trueaim.loop.judging.tooltips import Tooltips
from trueaim.loop.judging.workload import Workload
from trueaim.protocol.messages import Verdict
from trueaim.system import Meter
from trueaim.verdict.judgement import Judgement
from trueaim.verdict.motion import BURST_GAP_SECS, LEARNING_SECS, same_line

WAIT_SECS = 0.5
QUIET_SECS = 0.03
"""Two frames at 60 Hz, for a click whose effect came in one step."""
UNHURRIED_QUIET_SECS = 0.12
LONGEST_EFFECT_SECS = 1.0
LONGEST_WORK_SECS = 2.0
PROMPT_SECS = 0.07
"""A change this soon after the input is no coincidence."""
MOST_SUSPECTS = 200


@dataclass
class _Suspect:
    box: Rect
    first: float
    last: float
    amid_motion: bool = False
    maybe_clock: bool = False
    field: Rect | None = None
    """The table of live figures that it lies in."""
    steps: int = 1
    field_went_on: bool = False

    @property
    def doubtful(self) -> bool:
        smooth = self.steps > 2 + (self.last - self.first) / BURST_GAP_SECS
        return self.amid_motion or ((self.maybe_clock or bool(self.field)) and not smooth)

    @property
    def moved_again(self) -> bool:
        again = self.last - self.first > (0.45 if self.amid_motion else 0.2)
        return self.doubtful and (again or self.field_went_on)


class EffectWatch:
    """Begin one just before sending input, inside `Mirror.in_foreground`."""

    def __init__(
        self,
        mirror: Mirror,
        clock: Clock,
        point: Point | None,
        meter: Meter | None = None,
        trailing: bool = False,
        tooltips: Tooltips | None = None,
    ) -> None:
        """`trailing` says that the previous action may still be painting."""
        self._workload, self._trailing = Workload(meter, clock), trailing
        self._mirror, self._clock, self._point = mirror, clock, point
        self._suspects: list[_Suspect] = []
        self._ignored: set[Rect] = set()
        self._hover: Hover | None = None
        self._tips = tooltips
        self._quiet = QUIET_SECS
        self._began, self._sent, self._motion_steps = clock.now(), float("inf"), 0
        self._was_moving = bool(point) and self._holds_point(self._moving_nearby())
        self.before = mirror.snapshot()

    @property
    def last_change(self) -> float:
        """When something other than known motion last changed."""
        return max((suspect.last for suspect in self._suspects), default=float("-inf"))

    def pause(self, seconds: float) -> None:
        """Sleeps between input events, without losing track of what moves."""
        deadline = self._clock.now() + seconds
        while True:
            self._take(self._mirror.until(deadline, learn=False))
            if self._clock.now() >= deadline:
                return

    def conclude(
        self,
        hover: Hover | None = None,
        wait: float = WAIT_SECS,
        quiet: float = UNHURRIED_QUIET_SECS,
    ) -> Judgement:
        """Call once the input is sent. Given `hover`, its effects are told apart."""
        self._sent, self._quiet, self._hover = self._clock.now(), quiet, hover
        if not self._gather(self._sent + wait):
            self._resolve_doubts()
            rest = self._visible()
            if hover and rest and all(map(self._hover_like, rest)):
                gone = hover.test([s.box for s in rest], max(s.first for s in rest))
                self._suspects = [s for s in self._suspects if s.box not in gone]
        quiet_screen = not self._visible() and not any(map(self._flashed, self._suspects))
        return self._verdict(self._await_stops() if quiet_screen else [])

    def _gather(self, deadline: float) -> bool:
        """Watches until a plain effect has settled (True), or the wait is over."""
        judged, working_until = None, self._sent
        while True:
            now = self._clock.now()
            plain = [s for s in self._suspects if not s.doubtful]
            settles = min(self._settles(plain), self._sent + LONGEST_EFFECT_SECS)
            settles = max(settles, working_until)
            if plain and now >= settles and judged != settles:
                judged = settles
                # A button looks pressed at once, but the dialog that it opens can take far longer.
                if self._working(0.35):
                    working_until = now + QUIET_SECS
                elif any(not s.doubtful and not self._hover_like(s) for s in self._visible()):
                    return True
            elif now < max(deadline, settles):
                self._take(self._mirror.until(settles if settles > now else deadline, learn=False))
            elif self._working(0.7):
                working_until = now + 0.1
            elif now < self._sent + LONGEST_EFFECT_SECS and self._creeping(now):
                deadline = now + 0.1
            else:
                # Not every driver reports every redraw, so "unchanged" rests on a full comparison.
                seen = self._mirror.look(learn=False, everywhere=True)
                self._take(seen)
                if not seen.unexplained or now >= self._sent + LONGEST_EFFECT_SECS:
                    return False

    def _working(self, share: float) -> bool:
        """Whether the application was that busy since it last drew, or since we last asked."""
        now = self._clock.now()
        # An application that plays a video is always busy, so that tells nothing.
        playing = self._motion_steps > 15 * (now - self._began)
        return self._workload.above(share) and now < self._sent + LONGEST_WORK_SECS and not playing

    def _creeping(self, now: float) -> bool:
        """Whether a slow fade has begun, and is still too faint to tell from repainting."""
        seen = self._visible()
        return any(
            now - s.last < 0.25 and s.box.area > 1000 for s in self._suspects if s not in seen
        )

    def _settles(self, suspects: list[_Suspect]) -> float:
        def quiet(suspect: _Suspect) -> float:
            in_stages = suspect.steps > (1 if suspect.box.area > 100_000 else 2)
            return UNHURRIED_QUIET_SECS if in_stages else self._quiet

        return max((max(s.last, self._sent) + quiet(s) for s in suspects), default=self._sent)

    def _take(self, seen: Changes, *, admit: bool = True) -> None:
        motion, now = self._mirror.motion, seen.time
        self._ignored.update(seen.moving)
        self._motion_steps += any(box.area > 10_000 for box in seen.moving)
        if seen.unexplained:
            self._workload.restart()
        changes = seen.moving + seen.unexplained
        for suspect in self._suspects:
            if suspect.field and now - suspect.first > 0.2:
                suspect.field_went_on |= any(map(suspect.field.covers, changes))
        for box in seen.unexplained:
            known = next((s for s in self._suspects if s.box.grow(2).overlaps(box)), None)
            if known is None and len(self._suspects) >= MOST_SUSPECTS:
                known = min(self._suspects, key=lambda s: s.box.distance(box.centre))
            if known:
                known.steps += known.last < now
                known.box, known.last = Rect.hull([known.box, box]), now
                known.maybe_clock &= _clock_sized(known.box)
                known.field = known.field if _clock_sized(known.box) else None
                known.amid_motion &= not self._holds_point([known.box])
            elif admit:
                self._suspects.append(self._suspect(box, now))
            else:
                motion.remember(box, now)

    def _suspect(self, box: Rect, now: float) -> _Suspect:
        if self._holds_point([box]):
            return _Suspect(box, now, now)
        motion, slow = self._mirror.motion, now - self._sent > PROMPT_SECS
        coincidence = slow or motion.a_second_after(box, now)
        wordlike = _clock_sized(box) and not is_plaque(self.before, self._mirror.live, box)
        return _Suspect(
            *(box, now, now),
            amid_motion=max(box.size) <= 256 and motion.busy_near(box, now),
            maybe_clock=wordlike and coincidence and motion.unfamiliar(box, now),
            field=motion.field_round(box, now, margin=slow) if _clock_sized(box) else None,
        )

    def _resolve_doubts(self) -> None:
        while True:
            ticks = [s for s in self._suspects if s.moved_again]
            for suspect in list(self._suspects):
                with_tick = (
                    same_line(t.box, suspect.box) and t.first == suspect.first for t in ticks
                )
                if suspect.moved_again or (suspect.maybe_clock and any(with_tick)):
                    self._suspects.remove(suspect)
                    self._ignored.add(suspect.box)
                    self._mirror.learn_tick(suspect.box, suspect.first)
                    self._mirror.learn_tick(suspect.box, suspect.last)
            doubts = [s.first + LEARNING_SECS + 0.1 for s in self._visible() if s.doubtful]
            if not doubts or self._clock.now() >= max(doubts):
                return
            self._take(self._mirror.until(max(doubts), learn=False), admit=False)

    def _hover_like(self, suspect: _Suspect) -> bool:
        # In a drag the pointer travels during the action, and its hover effects with it.
        slow = not -QUIET_SECS <= suspect.first - self._sent <= PROMPT_SECS
        hover, gradual = self._hover, suspect.steps > 2
        return hover is not None and hover.may_explain(suspect.box, slow=slow, gradual=gradual)

    def _verdict(self, stopped: list[Rect]) -> Judgement:
        now, motion = self._clock.now(), self._mirror.motion
        effects = [suspect.box for suspect in self._visible()]
        ignored = merge(self._ignored, 8)
        verdict: Verdict = "changed"
        remark = ""
        if effects and self._point and self._trailing and all(map(self._stray, self._suspects)):
            verdict, remark = "uncertain", "This may be the last action catching up."
        elif effects:
            if any(now - s.last < QUIET_SECS / 2 and s.steps > 2 for s in self._suspects):
                remark = "It is still changing."
        elif effects := [s.box for s in self._suspects if self._flashed(s)]:
            remark = "It changed briefly, then looked as before."
        elif effects := stopped:
            remark = "Something that was moving has stopped."
        elif not self._point or not (self._was_moving or self._holds_point(ignored)):
            verdict = "unchanged"
        else:
            verdict, remark = "uncertain", "The target was already in motion."
        for box in effects:
            motion.credit(box, now)
        ignored = [box for box in ignored if not any(e.grow(4).covers(box) for e in effects)]
        return Judgement(verdict, self.before, self._mirror.snapshot(), effects, ignored, remark)

    def _stray(self, suspect: _Suspect) -> bool:
        """Whether this small change is tied to the press by neither time nor place."""
        delay, far = suspect.first - self._sent, not self._holds_point([suspect.box.grow(60)])
        return far and PROMPT_SECS < delay < 0.25 and suspect.box.area < 40_000

    def _flashed(self, suspect: _Suspect) -> bool:
        """A control that lights up at the press and goes dark again did take the press."""
        prompt = -QUIET_SECS < suspect.first - self._sent <= 2 * PROMPT_SECS
        return prompt and suspect.steps > 1 and self._holds_point([suspect.box])

    def _await_stops(self) -> list[Rect]:
        """The animations that have stopped. Each is given time to go on, in case it stalled."""
        motion, deadline = self._mirror.motion, self._sent + LEARNING_SECS + 0.2
        stopped = motion.stalled(self._sent, self._clock.now())
        while stopped and self._clock.now() < deadline:
            self._take(self._mirror.until(deadline, learn=False), admit=False)
            stopped = [g for g in motion.stalled(self._sent, self._clock.now()) if g in stopped]
        return stopped

    def _visible(self) -> list[_Suspect]:
        live = self._mirror.live
        differing = (s for s in self._suspects if changed_pixels(self.before, live, s.box))
        arrival = self._hover and self._hover.arrival
        hover = (arrival.point, arrival.before) if arrival else (None, None)
        return [s for s in differing if not (self._tips and self._tips.closed(s.box, *hover))]

    def _moving_nearby(self) -> list[Rect]:
        assert self._point
        now = self._clock.now()
        if not self._mirror.motion.running(self._point.around(48, 48), now - BURST_GAP_SECS):
            return []
        return self._mirror.motion.moving(self._point.around(96, 96), now)

    def _holds_point(self, boxes: list[Rect]) -> bool:
        return any(self._point and box.grow(2).holds(self._point) for box in boxes)


def _clock_sized(box: Rect) -> bool:
    return box.width <= 400 and box.height <= 96
