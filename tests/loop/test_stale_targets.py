"""Stale targets, on a simulated desktop with a virtual clock."""

import pytest

from tests.loop.painters import BUTTON, click, labelled, later, rows
from tests.rig.simulated import Simulated, fill, write
from trueaim import Refused
from trueaim.aim.geometry import Rect


def test_a_tooltip_over_the_target_that_goes_with_the_pointer_does_not_refuse():
    def tip(world, canvas):
        if later(world) and not BUTTON.holds(world.pointer):
            fill(canvas, (300, 150, 120, 70), 60)

    world = Simulated(labelled(), tip)
    shot = world.desktop.screenshot()
    world.desktop.move(320, 130, shot)
    world.think(2)
    world.desktop.click(*BUTTON.centre, shot)
    assert len(world.pressed) == 1


@pytest.mark.parametrize("stays", [0.02, 0.25, 9])
def test_an_unmarked_tooltip_is_known_by_its_going(stays):
    def tip(world, canvas):
        write(canvas, "Quarterly report", 230, 168)
        going = BUTTON.holds(world.pointer) and world.now - world.moved_at > stays
        if later(world) and not going:
            fill(canvas, (240, 150, 120, 24), 60)

    world = Simulated(labelled(), tip)
    shot = world.desktop.screenshot()
    world.desktop.move(250, 130, shot)
    world.think(2)
    world.desktop.perform("click", BUTTON.centre._asdict() | {"frame": shot.frame.id})
    assert len(world.pressed) == (stays < 1)


def test_a_repeat_from_an_older_frame_is_checked_against_that_frame():
    world = Simulated(labelled(lambda world: "Drop" if later(world) else "Save"))
    older = world.desktop.screenshot()
    world.think(2)
    world.desktop.click(*BUTTON.centre, world.desktop.screenshot())
    with pytest.raises(Refused, match="Nothing was pressed"):
        world.desktop.click(*BUTTON.centre, older)


def test_deliberate_repeats_go_through_without_merging():
    world = Simulated(
        labelled(), lambda world, canvas: write(canvas, str(len(world.pressed)), 370, 199)
    )
    shot = world.desktop.screenshot()
    assert [world.desktop.click(*BUTTON.centre, shot).verdict for _ in range(3)] == ["changed"] * 3
    assert min(b - a for a, b in zip(world.pressed, world.pressed[1:], strict=False)) > 0.5


@pytest.mark.parametrize(
    "painters",
    [
        [labelled(lambda world: "Drop" if later(world) else "Save")],
        [labelled(lambda world: "No. 7" if later(world) else "No. 1")],
        [labelled(box=lambda world: BUTTON.shift(0, 30 * later(world)))],
        [lambda world, canvas: later(world) or fill(canvas, BUTTON.grow(80), (0, 220, 255))],
        [
            labelled(),
            lambda world, canvas: later(world) and fill(canvas, (200, 120, 300, 200), 240),
        ],
    ],
)
def test_a_stale_target_is_not_pressed(painters):
    with pytest.raises(Refused, match="Nothing was pressed") as refusal:
        click(*painters)
    assert refusal.value.result.frame.kind == "screenshot"


@pytest.mark.parametrize(
    "painters",
    [
        [labelled(shade=lambda world: (225, 0) if later(world) else (240, 170))],
        [labelled(shade=lambda world: (60, 255) if BUTTON.holds(world.pointer) else (225, 0))],
        [lambda world, canvas: later(world) and fill(canvas, BUTTON.grow(2), 30), labelled()],
        [labelled(), lambda world, canvas: write(canvas, str(later(world)), 360, 299)],
        [
            lambda world, canvas: later(world) or fill(canvas, (20, 180, 600, 28), 200),
            lambda world, canvas: write(canvas, "A row that was selected", 30, 199),
        ],
    ],
)
def test_restyling_and_changes_elsewhere_do_not_refuse(painters):
    assert len(click(*painters)[0].pressed) == 1


def test_a_row_that_shifted_under_identical_buttons_is_refused():
    with pytest.raises(Refused, match=r"beside or above it has changed.* at \(305,160\)"):
        click(rows(range(-3, 4)))


def test_a_row_that_shifted_beside_a_lone_button_is_refused():
    with pytest.raises(Refused, match="beside or above"):
        click(rows([0]))


def question(text):
    return lambda world, canvas: write(canvas, text(world), 200, 160)


def test_quick_changes_before_the_frame_do_not_excuse_one_after_it():
    def asked(world):
        turn = min(int((world.now - 100) * 4), 9)
        return f"Send to {['Ana', 'Boris', 'Chen', 'Dara'][turn % 4]}?"

    world = Simulated(labelled(), question(asked))
    world.desktop.screenshot()
    world.think(2.1)
    shot = world.desktop.screenshot()
    world.think(0.2)
    with pytest.raises(Refused, match="beside or above"):
        world.desktop.click(*BUTTON.centre, shot)


@pytest.mark.parametrize(
    ("texts", "pressed"),
    [
        (["Delete all your drafts?", "Empty the whole wastebasket?", "Sign out everywhere?"], 0),
        ([f"Signing out in {n} seconds" for n in (7, 6, 5)], 1),
    ],
)
def test_a_beat_excuses_a_figure_in_the_question_but_not_another_question(texts, pressed):
    world = Simulated(
        labelled(), question(lambda world: texts[1 + int(world.now) % 2 if world.now >= 101 else 0])
    )
    shot = world.desktop.screenshot()
    world.think(4.2)
    world.desktop.perform("click", BUTTON.centre._asdict() | {"frame": shot.frame.id})
    assert len(world.pressed) == pressed


def test_a_file_is_told_from_its_namesake_by_its_folder():
    def tree(world, canvas):
        folders = ["profile", "billing", "upload", "export"][later(world) :]
        for n, folder in enumerate(folders):
            for row, name in enumerate([folder, "index.ts", "notes.txt", "Makefile", "model.ts"]):
                write(canvas, name, 240 + 20 * bool(row), 19 + 20 * (5 * n + row))

    with pytest.raises(Refused, match="beside or above"):
        click(tree)


@pytest.mark.parametrize(("title", "pressed"), [("plan.txt", 0), ("*notes.txt (3)", 1)])
def test_another_document_under_the_same_controls_is_known_by_its_title(title, pressed):
    def text(world, canvas):
        write(canvas, world.title("editor"), 20, 390)

    world = Simulated(labelled(), text)
    world.focused = world.window_at = lambda *_: "editor"
    world.title = lambda _: title if later(world) else "notes.txt"
    shot = world.desktop.screenshot()
    world.think(2)
    world.desktop.perform("click", BUTTON.centre._asdict() | {"frame": shot.frame.id})
    assert len(world.pressed) == pressed


def test_a_name_that_a_tooltip_hid_in_the_frame_is_no_difference():
    tip = Rect(150, 140, 200, 30)

    def paint(world, canvas):
        write(canvas, "Keep your changes?", 200, 160)
        if world.tooltip():
            fill(canvas, tip, 60)
            write(canvas, "Opens the settings", 160, 160, (255, 255, 255))

    world = Simulated(labelled(), paint)
    world.tooltip = lambda: tip if world.pointer == (5, 5) or world.now < 100.2 else None
    shot = world.desktop.screenshot()
    world.desktop.move(600, 300, shot, show="none")
    world.think(1)
    world.desktop.click(*BUTTON.centre, shot)
    assert len(world.pressed) == 1


def test_a_digit_that_changed_is_not_hidden_by_the_rows_hover():
    def paint(world, canvas):
        for row in range(8):
            lit = world.pointer.y // 24 == 4 + row
            fill(canvas, (0, 96 + 24 * row, 640, 24), 235 if lit else 255)
            write(canvas, f"Order {1270 + row - later(world)}", 20, 113 + 24 * row)
            write(canvas, "Cancel", 285, 113 + 24 * row)

    with pytest.raises(Refused, match="beside or above"):
        click(paint)


def test_a_question_far_to_the_left_of_its_button_is_still_its_name():
    def paint(world, canvas):
        write(canvas, "Keep 19?" if later(world) else "Delete 19?", 4, 150)

    world = Simulated(labelled(box=lambda _: BUTTON.shift(280, 0)), paint)
    shot = world.desktop.screenshot()
    world.think(2)
    with pytest.raises(Refused, match="beside or above"):
        world.desktop.click(*BUTTON.shift(280, 0).centre, shot)


@pytest.mark.parametrize(("typed", "pressed"), [(True, 1), (False, 0)])
def test_a_toolbar_may_catch_up_with_our_own_input(typed, pressed):
    def toolbar(world, canvas):
        write(canvas, "Heading 2" if later(world) else "Body Text", 120, 199)
        for place, icon in enumerate("B#@&%8KW"):
            write(canvas, icon, 250 + 26 * place, 199)
        write(canvas, "Plans" * bool(world.events), 40, 380)

    world = Simulated(toolbar)
    shot = world.desktop.screenshot()
    if typed:
        world.desktop.type("Plans", show="none")
    world.think(2)
    world.desktop.perform("click", {"x": 306, "y": 194, "frame": shot.frame.id})
    assert len(world.pressed) == pressed
