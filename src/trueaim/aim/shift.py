"""Measures how far content scrolled, by matching lines of pixels exactly."""

import numpy as np

from trueaim.aim.pixels import Pixels

STRIP = 48
"""Strips vote apart, so that a scroll bar or a fixed side panel cannot spoil the match."""
MOST_STRIPS = 16
FEWEST_VOTES = 6
_WEIGHTS = np.random.default_rng(0).integers(1, 2**40, STRIP, dtype=np.uint64)


def vertical_shift(old: Pixels, new: Pixels) -> int | None:
    """Pixels that the content moved down (negative: up), or None if none of it is found again."""
    width = old.shape[1]
    votes = []
    for left in range(0, width, max(STRIP, width // MOST_STRIPS)):
        (was, from_rows), (now, to_rows) = (
            _unique_lines(pixels[:, left : left + STRIP]) for pixels in (old, new)
        )
        _, in_old, in_new = np.intersect1d(was, now, assume_unique=True, return_indices=True)
        votes.append(to_rows[in_new] - from_rows[in_old])
    moves = np.concatenate(votes)
    distances, counts = np.unique(moves[moves != 0], return_counts=True)
    if not len(counts) or counts.max() < max(FEWEST_VOTES, 0.4 * counts.sum()):
        return None
    return int(distances[counts.argmax()])


def horizontal_shift(old: Pixels, new: Pixels) -> int | None:
    """Pixels that the content moved right (negative: left)."""
    return vertical_shift(old.swapaxes(0, 1), new.swapaxes(0, 1))


def _unique_lines(strip: Pixels) -> tuple[Pixels, Pixels]:
    """Fingerprints of the runs of three rows that occur once in a strip, and where they start."""
    colours = (strip.view(np.uint32)[..., 0] & 0xFFFFFF).astype(np.uint64)
    rows = colours @ _WEIGHTS[: strip.shape[1]]
    prints = rows[:-2] + 3 * rows[1:-1] + 7 * rows[2:]
    values, first, counts = np.unique(prints, return_index=True, return_counts=True)
    return values[counts == 1], first[counts == 1]
