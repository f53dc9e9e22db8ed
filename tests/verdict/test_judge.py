"""The judge alone, on evidence that is written by hand. There is no display and no clock."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.simulated import AREA, fill, write
from trueaim.aim.change import patches
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample, Screen
from trueaim.aim.stale.witnesses import OwnChange
from trueaim.verdict.evidence import Evidence, Move, Work
from trueaim.verdict.history import History
from trueaim.verdict.judge import judge
from trueaim.verdict.judgement import MovePointer, WaitUntil

PRESS, ORIGIN, POINT = 10.0, Point(5, 5), Point(300, 200)
BUTTON = POINT.around(90, 28)


class Film:
    """A white screen that has been watched since time 0."""

    def __init__(self):
        self.canvas = np.full((AREA.height, AREA.width, 4), 255, np.uint8)
        self.history, self.evidence = History(0.0), None

    @property
    def screen(self):
        return Screen({AREA: self.canvas})

    def draw(self, time, box=None, colour=0, text=""):
        old, self.canvas = self.canvas, self.canvas.copy()
        fill(self.canvas, box, colour)
        write(self.canvas, text, box[0] + 8, box[1] + 18)
        found = patches(Sample(AREA, old), Sample(AREA, self.canvas))
        changes = self.history.add(found, time, time, acting=self.evidence is not None)
        if self.evidence:
            self.evidence.add(changes, self.screen)

    def click(self):
        self.history.last_input = self.history.action_began = PRESS
        self.evidence = Evidence("click", POINT, PRESS, self.screen, self.screen, sent=PRESS)
        self.evidence.arrival = Move(ORIGIN, POINT, PRESS - 0.04, self.screen)
        self.evidence.control, self.evidence.may_move = self.history.since(PRESS - 1), True
        return self.evidence

    def move(self, time, origin, to):
        self.evidence.add_move(Move(origin, to, time, self.screen), test=True)


def labels(judgement):
    return [one.label for one in judgement.sightings]


def test_nothing_is_unchanged_only_once_a_look_has_begun_after_half_a_second():
    evidence = Film().click()
    assert judge(evidence, PRESS + 0.49) == WaitUntil(PRESS + 0.5)
    assert judge(evidence, PRESS + 0.5).verdict == "unchanged"


def test_an_effect_is_judged_when_it_has_settled_and_the_same_way_twice():
    film = Film()
    evidence = film.click()
    film.draw(PRESS + 0.02, (500, 60, 3, 3))
    assert judge(evidence, PRESS + 0.02).time == pytest.approx(PRESS + 0.05)
    first, second = (judge(evidence, PRESS + 0.06) for _ in range(2))
    assert (first.verdict, first.effects) == ("changed", [Rect(500, 60, 3, 3)])
    assert first.sightings == second.sightings


@pytest.mark.parametrize(("away", "label"), [(255, "hover"), (240, "effect")])
def test_a_tint_at_the_pointer_is_put_to_the_test(away, label):
    film = Film()
    evidence = film.click()
    film.draw(PRESS + 0.1, BUTTON, 230)
    assert judge(evidence, PRESS + 0.5) == MovePointer(ORIGIN)
    film.move(PRESS + 0.5, POINT, ORIGIN)
    assert isinstance(judge(evidence, PRESS + 0.5), WaitUntil)
    film.draw(PRESS + 0.55, BUTTON, away)
    assert judge(evidence, PRESS + 1) == MovePointer(POINT)
    film.move(PRESS + 1, ORIGIN, POINT)
    assert labels(judge(evidence, PRESS + 1.1))[0] == label


def test_a_clock_is_known_by_its_control_period():
    film = Film()
    for second in (8.3, 9.3):
        film.draw(second, (20, 370, 40, 24), 255, str(second)[0])
    evidence = film.click()
    film.draw(10.3, (20, 370, 40, 24), 255, "0")
    judgement = judge(evidence, PRESS + 0.5)
    assert (judgement.verdict, set(labels(judgement))) == ("unchanged", {"ambient"})


@pytest.mark.parametrize(
    ("shown", "moves"),
    [(9.3, (9.6, 9.8, 9.97)), (8.97, (9.97,)), (6.0, (6.6, 7.4, 8.2, 9.1, 9.97))],
    ids=["like a run", "like a clock", "like an erratic beat"],
)
def test_our_pointer_coming_and_going_is_not_learned_as_motion(shown, moves):
    film = Film()
    film.draw(shown, BUTTON, 250)
    for turn, time in enumerate(moves):
        film.history.last_input = time
        film.history.note_move(*((POINT, ORIGIN) if turn % 2 else (ORIGIN, POINT)), time)
        film.draw(time + 0.01, BUTTON, 250 if turn % 2 else 230)
    evidence = film.click()
    film.draw(PRESS + 0.02, BUTTON, 230, "Sent")
    assert judge(evidence, PRESS + 0.5).verdict == "changed"


def test_a_spinner_is_still_known_when_our_pointer_comes_to_it():
    film = Film()
    for step in range(30):
        time = 9.02 + step / 20
        if time > PRESS - 0.04 and not film.evidence:
            film.history.note_move(ORIGIN, POINT, PRESS - 0.04)
        if time > PRESS and not film.evidence:
            film.click()
        film.draw(time, POINT.around(16, 16), 60 * (step % 4))
    assert judge(film.evidence, PRESS + 0.5).verdict == "uncertain"


def test_work_is_waited_for_and_then_told_of():
    evidence = Film().click()
    evidence.work += [Work(PRESS, 0), Work(PRESS + 1, 1)]
    assert isinstance(judge(evidence, PRESS + 1), WaitUntil)
    evidence.work.append(Work(PRESS + 2, 2))
    assert judge(evidence, PRESS + 2).remark == "The application is still busy."


def test_what_the_platform_tells_counts_without_pixels():
    evidence = Film().click()
    evidence.events.append("The checkbox is now checked.")
    assert judge(evidence, PRESS + 0.5).verdict == "changed"


BOXES = st.tuples(st.integers(0, 630), st.integers(0, 390), st.integers(1, 300), st.integers(1, 99))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0.001, 0.45), BOXES, st.integers(0, 254)), max_size=8))
def test_any_evidence_ends_in_a_verdict_that_labels_every_change(drawings):
    film = Film()
    evidence, now = film.click(), PRESS + 0.45
    for delay, box, colour in sorted(drawings):
        film.draw(PRESS + delay, box, colour)
    while isinstance(answer := judge(evidence, now), WaitUntil | MovePointer):
        if isinstance(answer, WaitUntil):
            assert now < answer.time < PRESS + 4
            now = answer.time
        else:
            film.move(now, POINT if answer.to == ORIGIN else ORIGIN, answer.to)
    assert len(evidence.moves) in (0, 2)
    for change in film.history.everything_since(PRESS):
        assert any(one.area.covers(change.box) for one in answer.sightings)


def test_one_earlier_change_does_not_make_a_clock_of_a_prompt_answer():
    film = Film()
    film.draw(PRESS - 0.98, (20, 20, 40, 24), 255, "1")
    evidence = film.click()
    film.draw(PRESS + 0.02, (20, 20, 40, 24), 255, "2")
    assert isinstance(judge(evidence, PRESS + 0.5), WaitUntil)
    assert judge(evidence, PRESS + 1.2).verdict == "changed"


def test_a_small_effect_inside_a_wide_hover_outlasts_the_test():
    film, row = Film(), Rect(10, 185, 620, 30)
    evidence = film.click()
    film.draw(PRESS + 0.1, row, 240)
    film.draw(PRESS + 0.12, POINT.around(6, 6), 200)
    assert judge(evidence, PRESS + 0.5) == MovePointer(ORIGIN)
    film.move(PRESS + 0.5, POINT, ORIGIN)
    film.draw(PRESS + 0.55, row, 255)
    film.draw(PRESS + 0.55, POINT.around(6, 6), 200)
    film.move(PRESS + 1, ORIGIN, POINT)
    assert judge(evidence, PRESS + 2).verdict == "changed"


def test_a_bold_step_after_a_gentle_hover_is_not_put_to_the_test():
    film = Film()
    unhovered = film.screen
    film.draw(PRESS - 0.02, BUTTON, 245)
    evidence = film.click()
    evidence.arrival = evidence.arrival._replace(before=unhovered)
    film.draw(PRESS + 0.1, BUTTON, 60)
    assert judge(evidence, PRESS + 0.2).verdict == "changed"


def test_a_picture_that_starts_to_play_is_an_effect_though_it_goes_on():
    film = Film()
    film.history.started = PRESS - 1
    evidence = film.click()
    for frame in range(16):
        film.draw(PRESS + 0.1 + frame / 12, (20, 300, 100, 90), 20 + 100 * (frame % 2))
    assert judge(evidence, PRESS + 1.4).verdict == "changed"


def test_a_word_that_ends_the_applications_work_is_no_clock():
    film = Film()
    film.history.started = PRESS - 0.2
    evidence = film.click()
    evidence.work += [Work(PRESS, 0), Work(PRESS + 1, 1), Work(PRESS + 1.2, 1)]
    film.draw(PRESS + 1.01, (20, 20, 60, 24), 255, "done")
    assert judge(evidence, PRESS + 1.2).verdict == "changed"


def test_a_target_that_appeared_a_second_before_its_effect_is_no_clock():
    film = Film()
    film.draw(PRESS - 0.85, POINT.around(2, 2), 128)
    evidence = film.click()
    film.draw(PRESS + 0.15, POINT.around(2, 2), 0)
    assert isinstance(answer := judge(evidence, PRESS + 0.5), MovePointer) or answer.effects


def test_a_small_picture_that_goes_beside_a_tooltip_is_no_blank_page():
    film = Film()
    for left in range(20, 220, 4):
        film.draw(PRESS - 5, (left, 20, 2, 72))
    evidence = film.click()
    evidence.tooltips.append(Rect(150, 10, 120, 100))
    film.draw(PRESS + 0.02, (20, 20, 200, 72), 255)
    assert judge(evidence, PRESS + 0.6).remark == ""


def test_a_row_that_our_pointer_keeps_lighting_up_is_not_in_motion():
    film, row, name = Film(), Rect(20, 180, 560, 30), Rect(500, 186, 50, 14)
    lit = Sample(row.grow(12), film.canvas[row.grow(12).within(AREA)]).grey()
    times = [1.0, 1.25, 1.55]
    for time, colour in zip(times, (230, 255, 230), strict=True):
        film.draw(time, row, colour)
    film.draw(1.8, name, 0)
    hovers = [OwnChange("hover", time + 0.05, lit, lit) for time in times]
    assert film.history.movement(name, 0.9, 1.85) == "animation"
    assert film.history.movement(name, 0.9, 1.85, hovers) is None


def test_a_slow_answer_that_may_be_a_clock_is_watched_for_a_whole_tick():
    film = Film()
    film.draw(PRESS - 0.3, (400, 60, 90, 24), 255, "Loading")
    evidence = film.click()
    evidence.patience = 2.0
    film.draw(PRESS + 1.0, (400, 60, 90, 24), 255, "Saved")
    assert isinstance(judge(evidence, PRESS + 2.0), WaitUntil)
    assert judge(evidence, PRESS + 2.2).verdict == "changed"
