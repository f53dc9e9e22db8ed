"""Says whether a target is still what a frame showed.

It is, only if every difference in the target and its context is explained:

- a new colour, a ring or a caret leaves the ink as it was, and so is no difference;
- our own hover or input explains what we saw it change, unless that replaced the target's label;
- motion explains an animation, or a figure that keeps changing beside the target.

Nothing explains a row that has moved, or the loss of what tells a target from its look-alikes.

Our own input explains a target that it filled, emptied or ticked, an icon in a toolbar, and context
that changed in place. Quick motion must have changed twice since the frame. Only pixels are needed;
the tree adds that a target is a text field.
"""

import cv2

from trueaim.aim.pixels import Sample
from trueaim.aim.stale.cover import scrolled_away, veiled
from trueaim.aim.stale.differences import Differences
from trueaim.aim.stale.itself import itself_kept
from trueaim.aim.stale.name import name_kept
from trueaim.aim.stale.picture import repainted
from trueaim.aim.stale.tabs import switched
from trueaim.aim.stale.witnesses import Witnesses
from trueaim.aim.target import Target

COVERED = "something now covers it"
CHANGED = "it looks different now"
RENAMED = "what is beside or above it has changed"
SCROLLED = "it has scrolled away"


def why_stale(target: Target, now: Sample, known: Witnesses) -> str | None:
    """How the target differs in `now`, a picture of its surroundings. None if it is there."""
    found = Differences(target, now, known)
    if any(scrolled_away(found, change) for change in known.own):
        return SCROLLED
    if not cv2.countNonZero(found.differs.pixels):
        return None
    if veiled(found):
        return COVERED
    if repainted(found):
        return CHANGED
    lost, added = found.changed_phrases()
    if not itself_kept(found, added):
        return CHANGED
    own = target.label + found.new_label(added)
    lost, added = ([p for p in some if p not in own] for some in (lost, added))
    hovered = [p for p in lost + added if found.causes(p) == {"hover"}]
    # If other rows changed as the pointer came, that was no hover.
    if all(found.level_with_pointer(phrase.centre) for phrase in hovered):
        lost, added = ([p for p in some if p not in hovered] for some in (lost, added))
    if not (lost or added):
        return None
    if switched(found, lost):
        return RENAMED
    # A menu bar or toolbar acts on whatever our own input has made of its window.
    if any(change.cause not in ("hover", "wait") for change in known.own) and target.in_bar:
        return None
    return None if name_kept(found, lost, added) else RENAMED
