"""Switches off one rule of the judge, to see what it is worth."""

from contextlib import ExitStack, contextmanager, nullcontext
from pkgutil import resolve_name
from unittest.mock import patch

from trueaim.verdict import labels

LABELLING = {rule.__name__: rule for rule in labels.RULES}
OTHERS = {
    "beat": "rhythm._on_beat",
    "run": "rhythm._has_lasted",
    "track": "rhythm._same_track",
    "spread": "rhythm._spreads",
    "caret": "rhythm._blinks",
    "faint_caret": "rhythm._blinks_unseen",
    "stopped": "stops.stopped",
    "covered": "stops.covered",
    "busy": "judge.is_busy",
}
SWITCHES = [*LABELLING, *OTHERS]


def switched_off(name):
    if name is None:
        return nullcontext()
    if name in LABELLING:
        return patch.object(labels, "RULES", [r for r in labels.RULES if r is not LABELLING[name]])
    return patch(f"trueaim.verdict.{OTHERS[name]}", lambda *_: ())


@contextmanager
def noting_use():
    """Yields the names of the rules that have applied. No other can have changed the verdict."""
    used = set()

    def noted(name, rule):
        def apply(*arguments):
            if answer := rule(*arguments):
                used.add(name)
            return answer

        return apply

    with ExitStack() as stack:
        stack.enter_context(patch.object(labels, "RULES", [noted(*r) for r in LABELLING.items()]))
        for name, place in OTHERS.items():
            place = f"trueaim.verdict.{place}"
            stack.enter_context(patch(place, noted(name, resolve_name(place))))
        yield used
