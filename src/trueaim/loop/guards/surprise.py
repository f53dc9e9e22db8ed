"""Rule 1: input rests on a frame that the model has read.

Several calls may come from one reply, all written before any of their results was read. So after a
surprise, input is refused until a call proves that its author has read of it: by naming a frame
made since, or by belonging to a later turn.
"""

import math
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, replace

from trueaim.clock import Clock
from trueaim.errors import Reason, Refused
from trueaim.loop.frame_store import FrameStore
from trueaim.protocol.actions import ACTIONS, Action, Aimed, Click, Drag, ElementUse, Screenshot
from trueaim.protocol.messages import READING_SECS, Request, Result

MOST_TURNS = 1000


@dataclass
class Surprise:
    what: str
    """Completes "before you could read that ..."."""
    excuse: Callable[[], bool] | None = None
    """A slow test, made only if a call would be skipped, that it was no surprise after all."""
    only_focus: bool = False
    """We closed a window, and nobody chose the one that the focus fell to."""

    def is_undone_by(self, action: Action) -> bool:
        return self.only_focus and action.picks_a_window


@dataclass
class _Unread:
    surprise: Surprise
    serial: int
    """Of the first frame that was made at or after it."""
    frame: str


class SurpriseGuard:
    def __init__(self, frames: FrameStore, clock: Clock) -> None:
        self._frames, self._clock = frames, clock
        self._unread: _Unread | None = None
        self._ended = -math.inf
        self._turn: str | None = None
        self._first_serial = 1
        self._named = 0
        self._anchored = False
        self._turns: OrderedDict[str, int] = OrderedDict()
        """The latest serial at the start of each turn. Several callers may share one engine."""
        self.paused_after = 0
        """The serial of the latest frame that the caller has had time to read."""
        self._only_looking = False
        """Since its last screenshot the caller has neither paused nor sent input, as a script."""
        self._interposed = 0
        """The latest frame's serial, if coordinates may have been read from an earlier one."""

    def begin(self, request: Request) -> None:
        # The wait for a person's answer to our own question is no time for reading.
        answered = request.approved or request.rejected
        if not answered and self._clock.now() - self._ended >= READING_SECS:
            self.paused_after, self._only_looking = self._frames.serial, False
        if request.turn != self._turn:
            self._only_looking = False
        self._anchored = request.view.anchored
        self._turn, self._first_serial = request.turn, self._frames.serial + 1
        if request.turn is not None:
            self._turns.setdefault(request.turn, self._frames.serial)
            self._turns.move_to_end(request.turn)
            if len(self._turns) > MOST_TURNS:
                self._turns.popitem(last=False)

    @property
    def read_through(self) -> int:
        """The serial of the latest frame that this call's author is known to have read."""
        return self._named if self._turn is None else self._turns[self._turn]

    def admit(self, action: Action) -> None:
        # An adapter that knows the turns names frames itself, which proves nothing.
        if self._turn is None:
            self._named = max(self._named, self._frames.serial_of(action.named_frame))
        self._need_surprise_read(action)
        self._need_one_frame_meant(action)

    def _need_one_frame_meant(self, action: Action) -> None:
        aims = isinstance(action, Drag) or (isinstance(action, Aimed) and action.x is not None)
        read = max(self.read_through, self.paused_after if self._turn is None else 0)
        if aims and not (action.named_frame or self._anchored) and self._interposed > read:
            raise Refused(
                Reason.NO_FRAME,
                "Name the frame that you read these coordinates from. The latest came with a "
                "result that you may not have seen.",
            )

    def _need_surprise_read(self, action: Action) -> None:
        if not (unread := self._pending()) or not action.rests_on_a_frame:
            return
        # Rule 2 guards a pointer call's target. Nothing guards keys, so time never lets them by.
        if self.paused_after >= unread.serial and action.aims_by_frame and self._turn is None:
            return
        excuse, unread.surprise.excuse = unread.surprise.excuse, None
        if unread.surprise.is_undone_by(action) or (excuse and excuse()):
            self._unread = None
            return
        # The pointer calls after this one were written with it.
        self.paused_after, unread.surprise.only_focus = 0, False
        raise Skipped(unread.surprise.what)

    def _pending(self) -> _Unread | None:
        return self._unread if self._unread and self.read_through < self._unread.serial else None

    def end(self, result: Result, surprise: Surprise | None, named: str | None) -> None:
        """Gives the result of a surprise, or of a skipped call, an id to go on from."""
        if surprise:
            # A later surprise must not take the place of an earlier one that has no excuse.
            surprise = Surprise(surprise.what) if self._pending() else surprise
            # A list's coordinates and keys name one frame, and a close-up would not serve both.
            wholes = (one for one in reversed(result.frames) if one.kind == "screenshot")
            shown = next(wholes, result.frame)
            frame, note = shown.id if shown else None, ""
            if frame is None:
                known = named if named in self._frames else self._frames.last_screenshot
                frame = self._frames.rename(known)
                note = f", which is {known} again" if known in self._frames else ""
            self._unread = _Unread(surprise, self._first_serial, frame)
            if self._turn is None and result.refusal != Reason.READ_ONLY:
                result.text += f" Name frame {frame}{note}, or a later one, with your next keys."
        if self._unread and (surprise or result.refusal == Reason.SKIPPED):
            result.resume = self._unread.frame
            if not surprise and self._turn is None:
                result.text += f" Then name frame {result.resume}, or a later one."
        kind = ACTIONS.get(result.action)
        if kind is Screenshot or (kind and kind.writes != "nothing"):
            self._only_looking = kind is Screenshot
        if result.frame:
            self._interposed = 0 if self._only_looking else self._frames.serial_of(result.frame.id)
        self._ended = self._clock.now()


class Skipped(Refused):
    """Is itself no new surprise, so the id that the first one gave still serves."""

    def __init__(self, what: str) -> None:
        message = f"Not done: this was sent before you could read that {what}. Check that first."
        super().__init__(Reason.SKIPPED, message)


def surprise_in(
    request: Request,
    action: Action | None,
    result: Result,
    refusal: Refused | None,
    noticed: Surprise | None,
) -> Surprise | None:
    """What the call's author cannot have planned for. `noticed` is what its handler found."""
    failure = _failure(request, action, result, refusal)
    return replace(noticed, only_focus=False) if noticed and failure else noticed or failure


def _failure(
    request: Request, action: Action | None, result: Result, refusal: Refused | None
) -> Surprise | None:
    kind = ACTIONS.get(request.action)
    if (action.effect if action else kind and kind.writes) == "nothing":
        return None
    name = kind.name if kind else "last"
    if refusal:
        # An `unapproved` that we give is a question. Its answer comes as another request.
        question = refusal.reason == Reason.UNAPPROVED and not request.rejected
        skipped = question or isinstance(refusal, Skipped)
        return None if skipped else Surprise(f"your {name} call was refused ({refusal.reason})")
    presses = isinstance(action, Click | Drag | ElementUse) and action.effect == "pointer"
    if presses and result.verdict != "changed":
        return Surprise(f"your {name} call was {result.verdict}")
    if result.facts.get("text_matches") is False:
        return Surprise("the field's text does not match")
    return None
