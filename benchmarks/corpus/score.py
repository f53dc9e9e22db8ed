"""Judges tapes, and adds up how many verdicts were right."""

import statistics
from collections import Counter
from dataclasses import dataclass

from benchmarks.corpus.replay import CONDITIONS, replay
from benchmarks.corpus.rules import noting_use, switched_off
from benchmarks.corpus.tape import Tape
from trueaim.aim.geometry import Point


@dataclass(frozen=True)
class Outcome:
    name: str
    action: str
    role: str
    expected: str
    got: str
    target_moves: bool
    seconds: float
    text: str

    @property
    def right(self):
        return self.got == self.expected or (self.got == "uncertain" and self.target_moves)

    def __str__(self):
        return f"{self.name} {self.action} {self.role}: not {self.expected} | {self.text}"


def examine(path, conditions, without=None):
    tape = Tape.load(path)
    with switched_off(without):
        result, seconds = replay(tape, CONDITIONS[conditions])
    facts, got = tape.facts, result.verdict or "refused"
    expected = "changed" if facts["effect"] else "unchanged"
    what = path.stem, facts["action"], facts["role"]
    return Outcome(*what, expected, got, _target_moves(tape), seconds, result.text)


def worth_of_rules(path, conditions):
    """For each rule, 1 if this tape is judged rightly only with it, and -1 if only without."""
    with noting_use() as used:
        right = examine(path, conditions).right
    return {name: right - examine(path, conditions, name).right for name in used}


def _target_moves(tape):
    """Whether the target was redrawn three times in the last 0.6 s of the pause."""
    if not (point := tape.facts["end"] or tape.facts["point"]):
        return False
    end = tape.facts["marks"]["move"]
    recent = [(time, area) for time, area, _ in tape.redraws if end - 0.6 < time < end]
    return len({time for time, area in recent if area.grow(24).holds(Point(*point))}) >= 3


def summarise(outcomes):
    right = sum(o.right for o in outcomes)
    wrong = Counter(o.got for o in outcomes if not o.right)
    actions = Counter(o.action for o in outcomes)

    def median(verdict):
        times = [
            o.seconds for o in outcomes if o.action == "click" and o.got == o.expected == verdict
        ]
        return f"{1000 * statistics.median(times):.0f} ms" if times else "none"

    return (
        f"{right} of {len(outcomes)} right ({right / len(outcomes):.1%})"
        + "".join(f"; false {verdict} {count}" for verdict, count in sorted(wrong.items()))
        + f"\n  {sum(o.expected == 'changed' for o in outcomes)} had an effect; "
        + ", ".join(f"{count} {action}" for action, count in sorted(actions.items()))
        + f"\n  Median wait: {median('changed')} for a hit, {median('unchanged')} for a miss"
    )
