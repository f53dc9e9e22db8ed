"""The figures, and a line for each case that went wrong."""

import statistics
from collections import Counter

from benchmarks.verdicts.scene import KINDS


def complaint(outcome):
    """One line about a wrong case, or None."""
    if outcome.unsound:
        problem = "UNSOUND, not scored: " + "; ".join(outcome.unsound)
    elif not outcome.right:
        problem = f"expected {outcome.expected}, got {outcome.got}"
    elif outcome.named_first is False:
        problem = "expected the right control first, got another or none"
    else:
        return None
    return f"{outcome.case}: {problem} | {' '.join(outcome.text.split())}"


def summarise(outcomes):
    sets = {
        "Tuning": [o for o in outcomes if not KINDS[o.case.kind].held_out],
        "Held out": [o for o in outcomes if KINDS[o.case.kind].held_out],
    }
    if all(sets.values()):
        sets["Overall"] = outcomes
    return "\n\n".join(_section(name, chosen) for name, chosen in sets.items() if chosen)


def _section(name, outcomes):
    sound = [o for o in outcomes if not o.unsound]
    stale = [o for o in sound if o.expected == "refused"]
    good = [o for o in sound if o.expected != "refused"]
    pressed = [o for o in good if o.got != "refused"]
    ruled = [o for o in pressed if o.rule]
    near = [o.named_first for o in pressed if o.named_first is not None]
    misses = [o.seconds * 1000 for o in pressed if o.expected == "unchanged"]
    rows = {
        "verdicts right": _share([o.right for o in pressed])
        + _errors(o.got for o in pressed if not o.right),
        "threshold rule right": _share([o.rule == o.expected for o in ruled])
        + _errors(o.rule for o in ruled if o.rule != o.expected),
        "uncertain, target moving": sum(o.right and o.got == "uncertain" for o in pressed),
        "stale targets refused": _share([o.right for o in stale]),
        "good clicks refused": _share([o.got == "refused" for o in good]),
        "right control first": _share(near),
        "time for a miss": f"median {statistics.median(misses):.0f} ms, worst {max(misses):.0f} ms"
        if misses
        else "none",
        "unsound, not scored": len(outcomes) - len(sound),
    }
    kinds = len({o.case.kind for o in outcomes})
    lines = (f"  {label:26}{value}" for label, value in rows.items())
    return "\n".join([f"{name}: {len(outcomes)} clicks, {kinds} kinds", *lines])


def _share(flags):
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.1%})" if flags else "none"


def _errors(verdicts):
    counts = Counter(verdicts)
    return "".join(f"; false {v} {counts[v]}" for v in ("changed", "unchanged", "uncertain"))
