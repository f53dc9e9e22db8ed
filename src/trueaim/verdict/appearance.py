"""What a change looks like, from the pixels of its box before and after."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from trueaim.aim import change, ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample, Screen

EDGE, NO_EDGE = 28, 8
"""Steps between neighbouring pixels, in grey levels."""
RIM = 6
"""A control's border, rounded corners and focus ring lie within this many pixels of its edge."""
LARGEST_HOVER = 400_000
THICKEST_BAR = 32
LONG = 3
"""A bar is at least this many times as long as it is thick."""
SPECK = 4
TALLEST_LINE = 72
TOOLTIP = 900, 130
FILLED = 0.6
RULED = 0.9
"""The share of a box's width that its border spans, between rounded corners."""
BLANK = 0.98
PAGE = 0.25
"""The least share of a monitor that may be a whole page."""
INK_MARGIN = 2 * RIM
_GREY = 128
_BLOCK = np.ones((3, 3), np.uint8)


def is_upright_bar(box: Rect) -> bool:
    return box.height > LONG * THICKEST_BAR and box.width <= THICKEST_BAR


@dataclass
class Appearance:
    before: Screen
    after: Screen
    box: Rect

    def without(self, covers: list[Rect]) -> "Appearance":
        """What is left of the change when these areas are painted over, before and after."""
        if not covers:
            return self
        old, new = (side.crop(self.box.grow(INK_MARGIN)) for side in (self.before, self.after))
        old, new = (Sample(side.area, side.pixels.copy()) for side in (old, new))
        for cover in covers:
            old.crop(cover).pixels[:] = new.crop(cover).pixels[:] = _GREY
        rest = change.changed_boxes(old.crop(self.box), new.crop(self.box))
        screens = (Screen({side.area: side.pixels}) for side in (old, new))
        return Appearance(next(screens), next(screens), Rect.hull(rest or [self.box]))

    @cached_property
    def keeps_ink(self) -> bool:
        """Whether it has the same words and icons, whatever lines and shadows are round them."""
        old, new = (
            side.crop(self.box.grow(INK_MARGIN)).grey() for side in (self.before, self.after)
        )
        return all(
            ink.stays(phrase, one, other)
            for one, other in ((old, new), (new, old))
            for phrase in ink.phrases(one)
            if phrase.overlaps(self.box)
        )

    @cached_property
    def count(self) -> int:
        return change.changed_pixels(self.before, self.after, self.box)

    @cached_property
    def strength(self) -> int:
        """Inside its rim."""
        return change.strength(self.before.crop(self._face), self.after.crop(self._face))

    def columns_over(self, levels: int) -> int:
        """How many columns have changed by more than this. A caret has very few."""
        old, new = (side.crop(self.box).pixels for side in (self.before, self.after))
        return int(np.count_nonzero(cv2.absdiff(old, new)[..., :3].max(axis=(0, 2)) > levels))

    @cached_property
    def broad_strength(self) -> int:
        """Less what is as thin as a line or a caret."""
        old, new = (side.crop(self.box).pixels for side in (self.before, self.after))
        return int(cv2.erode(cv2.absdiff(old, new), _BLOCK)[..., :3].max())

    @cached_property
    def recoloured(self) -> bool:
        """Whether the same shapes show inside its rim, in other colours."""
        return self._keeps_edges(EDGE, NO_EDGE) and not self._retyped

    @property
    def washed(self) -> bool:
        """Recoloured, without even the first faint trace of a new shape."""
        return self._keeps_edges(change.NOISE + 1, 1) and not self._retyped

    def _keeps_edges(self, edge: int, no_edge: int) -> bool:
        if self.box.area > LARGEST_HOVER:
            return False
        old, new = map(_edges, self._grey(self._face))
        pairs = (old, new), (new, old)
        drawn = ((one >= edge) & (cv2.dilate(other, _BLOCK) < no_edge) for one, other in pairs)
        return sum(map(np.count_nonzero, drawn)) <= SPECK

    @property
    def _retyped(self) -> bool:
        """One word in place of another has edges nearly everywhere that the other had."""
        old, new = (side.astype(np.float32).ravel() for side in self._grey(self._face))
        if min(np.ptp(old), np.ptp(new)) < EDGE:
            return False
        # In a recolouring, pixels that had one colour still have one colour.
        levels = old.astype(np.intp)
        usual = np.bincount(levels, new) / np.maximum(np.bincount(levels), 1)
        return int(np.count_nonzero(abs(new - usual[levels]) > 2 * EDGE)) > SPECK

    @property
    def is_speck(self) -> bool:
        """A stray pixel, or the rounded corner of a window. A drawn dot is solid."""
        if self.count > SPECK**2:
            return False
        solid = self.count > max(2 * SPECK, FILLED * self.box.area)
        return self.strength <= EDGE or (max(self.box.size) <= 2 * SPECK and not solid)

    @property
    def is_bar(self) -> bool:
        """Shaped like a scroll bar, and like it without a colour of its own."""
        thickness, length = sorted(self.box.size)
        if thickness > THICKEST_BAR or length < max(LONG * thickness, THICKEST_BAR):
            return False
        # Words are ragged along their length. A track and its thumb have four ends.
        ends = np.count_nonzero(abs(np.diff(self._along)) > NO_EDGE)
        if ends > 2 * RIM and self.box.width > self.box.height > RIM:
            return False
        sides = (screen.crop(self.box).pixels[..., :3] for screen in (self.before, self.after))
        duller, brighter = sorted(np.ptp(side, axis=2).mean() for side in sides)
        return bool(brighter <= LONG * duller + EDGE)

    @property
    def slid(self) -> bool:
        """A bar that has moved has lost an end and gained one. One that shows only gains."""
        upright = self.box.height > self.box.width
        sides = self._grey(self.box.grow(*((0, 1) if upright else (1, 0))))
        old, new = (abs(np.diff(side.mean(axis=int(upright)))) for side in sides)
        pairs = (old, new), (new, old)
        return all(((one > NO_EDGE) & (other < one / RIM)).any() for one, other in pairs)

    @cached_property
    def _along(self) -> Pixels:
        old, new = (side.astype(np.int16) for side in self._grey(self.box))
        shifts: Pixels = (new - old).mean(axis=int(self.box.height > self.box.width))
        return shifts

    @cached_property
    def is_plaque(self) -> bool:
        """Whether a filled box came or went that is no larger than a tooltip."""
        width, height = self.box.size
        fits = width <= TOOLTIP[0] and 2 * RIM < height <= min(TOOLTIP[1], width - RIM)
        return fits and self._is_outlined

    @property
    def went(self) -> bool:
        """Whether the box stood out from its surroundings before more than it does now."""
        old, new = (_edges(side).astype(np.int64) for side in self._grey(self.box.grow(1)))
        rim = np.ones(old.shape, bool)
        rim[RIM:-RIM, RIM:-RIM] = False
        return bool(old[rim].sum() > new[rim].sum())

    @property
    def is_one_line(self) -> bool:
        """A menu has a line for each item."""
        if self.box.height > TALLEST_LINE:
            return False
        shown = self._grey(self._face)[0 if self.went else 1].astype(np.int16)
        written = np.count_nonzero(abs(np.diff(shown)) >= EDGE, axis=1) > SPECK
        return int(np.count_nonzero(np.diff(written, prepend=False) & written)) <= 1

    @property
    def lost_its_ring(self) -> bool:
        """Whether a border grew fainter, round an inside that stayed as it was but for a caret."""
        width, height = self.box.size
        if height <= 2 * RIM or width <= height:
            return False
        old, new = self._grey(self.box)
        shift = cv2.absdiff(old, new)
        inside = (shift > NO_EDGE)[RIM:-RIM, RIM:-RIM]
        paper = np.median(new[RIM:-RIM, RIM:-RIM])
        fainter = shift.max() > EDGE and abs(new - paper).sum() < abs(old - paper).sum()
        return bool(fainter and np.count_nonzero(inside.any(axis=0)) <= 2)

    @property
    def went_blank(self) -> bool:
        """Whether a large part of the screen has lost all that it showed."""
        if self.box.area < PAGE * self.after.monitor_at(self.box.centre).area:
            return False
        old, new = (side.crop(self.box).pixels[::RIM, :, 1] for side in (self.before, self.after))
        was, now = ((side[:, 1:] == side[:, :-1]).all(axis=1).mean() for side in (old, new))
        return bool(now >= BLANK > was)

    @property
    def erased(self) -> bool:
        old, new = self._grey(self.box)
        return bool(np.ptp(new) < NO_EDGE <= np.ptp(old))

    @property
    def _is_outlined(self) -> bool:
        """However faintly, as a fade may only have begun. Words alone have a ragged outline."""
        old, new = (screen.crop(self.box).pixels[..., :3] for screen in (self.before, self.after))
        differs = (old != new).any(axis=2)
        full_rows = np.count_nonzero(differs.mean(axis=1) > FILLED)
        top, bottom = (part.mean(axis=1).max() for part in (differs[:RIM], differs[-RIM:]))
        return bool(full_rows > FILLED * len(differs) or min(top, bottom) > RULED)

    @property
    def _face(self) -> Rect:
        return self.box.grow(*(-min(RIM, side // 4) for side in self.box.size))

    def _grey(self, box: Rect) -> tuple[Pixels, Pixels]:
        return self.before.crop(box).grey().pixels, self.after.crop(box).grey().pixels


def _edges(grey: Pixels) -> Pixels:
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _BLOCK)
