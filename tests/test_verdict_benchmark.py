"""A fixed subset of the verdict benchmark, and the benchmark's own arithmetic."""

import pytest

from benchmarks.verdicts.cases import Case, plan
from benchmarks.verdicts.examine import Outcome
from benchmarks.verdicts.runs import run_cases
from benchmarks.verdicts.scene import KINDS
from benchmarks.verdicts.summary import complaint, summarise

SUBSET = {
    "chromium": "checkbox:0 dot:2 pale-row:4 hover-fades-in:6 label-swapped:16 becomes-enabled:18"
    " near-checkbox:20",
    "gtk": "far-digit:1 late-paint:3 spinner:5 row-shifted:7 dialog-covers:17 plus-three-times:19"
    " near-button:21",
}


@pytest.mark.parametrize("app", SUBSET)
def test_every_click_of_the_subset_is_judged_rightly(app):
    cases = [Case(kind, int(seed)) for kind, seed in (w.split(":") for w in SUBSET[app].split())]
    assert {(case.app, case.screen) for case in cases} == {(app, "1080p")}
    outcomes = run_cases(cases, rule=False)
    assert list(filter(None, map(complaint, outcomes))) == []
    assert {outcome.expected for outcome in outcomes} == {"changed", "unchanged", "refused"}


def test_a_third_of_the_kinds_are_held_out_from_every_category():
    # Scenes made from faults found in real work are known by their nature, and scored apart.
    kinds = [kind for kind in KINDS.values() if kind.category != "real-work"]
    held_out = [kind for kind in kinds if kind.held_out]
    assert 3 * len(held_out) >= len(kinds)
    assert {kind.category for kind in held_out} == {kind.category for kind in kinds}


def test_a_case_is_the_same_scene_every_time():
    for case in plan(list(KINDS), len(KINDS), seed=1):
        assert case.scene().spec() == case.scene().spec()


def test_uncertain_is_wrong_unless_the_target_moves():
    case = Case("checkbox", 0)
    outcomes = [Outcome(case, "changed", "uncertain", "", 0.1, moves) for moves in (True, False)]
    assert "1/2 (50.0%); false changed 0; false unchanged 0; false uncertain 1" in summarise(
        outcomes
    )
