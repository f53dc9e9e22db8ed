"""Stale targets, from every point that a model might aim at."""

import cv2
import numpy as np
import pytest

from trueaim.aim import boxes, ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.relocate import relocate
from trueaim.aim.stale import COVERED, why_stale
from trueaim.aim.stale.differences import Differences
from trueaim.aim.stale.picture import repainted
from trueaim.aim.stale.witnesses import OwnChange, Witnesses
from trueaim.aim.target import Target

AREA = Rect(0, 0, 700, 300)


def why_gone(seen, now, point):
    return why_stale(Target(seen, point), now, Witnesses())


def button(label, box, scale):
    grey = np.full((AREA.height, AREA.width), 250, np.uint8)
    grey[box.within(AREA)] = 215
    for index, digit in enumerate(label):
        corner = (
            box.x + 20 + round((14 + 6 * scale) * scale * index),
            box.centre.y + round(10 * scale),
        )
        cv2.putText(grey, digit, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, 20, 1, cv2.LINE_AA)
    return Sample(AREA, grey)


@pytest.mark.parametrize(
    ("box", "scale"),
    [(Rect(200, 120, 130, 32), 0.5), (Rect(200, 100, 200, 68), 1), (Rect(200, 90, 150, 90), 0.5)],
    ids=["small", "large letters", "tall"],
)
def test_one_changed_digit_is_seen_from_anywhere_on_the_button(box, scale):
    seen, now = button("32457", box, scale), button("62457", box, scale)
    points = (
        Point(x, box.centre.y + dy) for x in range(box.x + 8, box.right - 8, 6) for dy in (-12, 0)
    )
    assert [point for point in points if not why_gone(seen, now, point)] == []


@pytest.mark.parametrize(
    ("levels", "gone"), [((120, 60, 90), True), ((30, 90, 120), False)], ids=["shuffled", "other"]
)
def test_plain_swatches_are_known_by_their_order(levels, gone):
    def strip(levels):
        grey = np.full((AREA.height, AREA.width), 250, np.uint8)
        for index, level in enumerate(levels):
            grey[Rect(200 + 30 * index, 140, 24, 24).within(AREA)] = level
        return Sample(AREA, grey)

    assert bool(why_gone(strip((60, 90, 120)), strip(levels), Point(242, 152))) == gone


@pytest.mark.parametrize("strength", [0.3, 0.6])
@pytest.mark.parametrize("dialog", [Rect(0, 0, 0, 0), Rect(420, 20, 260, 260)])
def test_a_backdrop_covers_the_target_whether_or_not_its_dialog_is_in_view(dialog, strength):
    box = Rect(200, 120, 130, 32)
    seen = button("32457", box, 0.5)
    dimmed = (seen.pixels * (1 - strength)).astype(np.uint8)
    dimmed[dialog.within(AREA)] = 250
    assert why_gone(seen, Sample(AREA, dimmed), box.centre) == "something now covers it"


@pytest.mark.parametrize("side", [1, 2, 4])
def test_a_dot_that_has_moved_is_stale(side):
    def dot(x):
        grey = np.full((AREA.height, AREA.width), 250, np.uint8)
        grey[150 : 150 + side, x : x + side] = 40
        return Sample(AREA, grey)

    assert why_gone(dot(300), dot(330), Point(300, 150))


def page(*items):
    """Each item is words and their corner, or the points of a chart's line."""
    grey = np.full((AREA.height, AREA.width), 250, np.uint8)
    for item in items:
        if isinstance(item[0], str):
            cv2.putText(grey, item[0], item[1:], cv2.FONT_HERSHEY_SIMPLEX, 0.5, 20, 1, cv2.LINE_AA)
        else:
            cv2.polylines(grey, [np.array(item)], False, 20, 1, cv2.LINE_AA)
    return Sample(AREA, grey)


@pytest.mark.parametrize("row", range(6))
def test_a_cell_is_named_by_its_columns_heading(row):
    def week(first):
        days = ((f"{first + n} June", 150 + 120 * n, 40) for n in range(4))
        cells = (("Book", 160 + 120 * n, 70 + 30 * hour) for n in range(4) for hour in range(6))
        return page(*days, *cells)

    assert why_gone(week(11), week(18), Point(298, 65 + 30 * row))


def test_a_name_above_its_button_counts_though_they_are_spaced_like_a_list():
    def cards(*names):
        lines = (words for name in names for words in (name, "Remove"))
        return page(*((words, 200, 30 + 40 * n) for n, words in enumerate(lines)))

    assert why_gone(cards("Ana", "Boris", "Chen"), cards("Ana", "Dara", "Chen"), Point(225, 145))


@pytest.mark.parametrize(
    ("news", "gone"),
    [
        (("*", 60, 120), False),
        (("A new comment", 200, 172), False),
        (("Cancelled", 330, 150), True),
    ],
    ids=["a sign", "words below", "words in its row"],
)
def test_what_comes_on_blank_paper(news, gone):
    old = [("Order 1041", 200, 120), ("Report", 200, 150)]
    assert bool(why_gone(page(*old), page(*old, news), Point(220, 145))) == gone


@pytest.mark.parametrize(("movement", "gone"), [("beat", False), (None, True)])
def test_a_chart_that_keeps_changing_does_not_rename_its_tile(movement, gone):
    def tiles(seed):
        levels = np.random.default_rng(seed).integers(70, 120, 12).tolist()
        chart = [(100 + 20 * n, level) for n, level in enumerate(levels)]
        heads = ("web", 100, 40), ("Restart", 280, 40), ("mail", 100, 160), ("Restart", 280, 160)
        return page(*heads, chart)

    known = Witnesses(movement=lambda _: movement)
    assert bool(why_stale(Target(tiles(1), Point(305, 155)), tiles(2), known)) == gone


@pytest.mark.parametrize("step", [(0, 30), (150, 0)], ids=["down", "across"])
@pytest.mark.parametrize("nth", [0, 3])
def test_look_alikes_are_named_by_their_heading(step, nth):
    def run(number):
        buttons = (("Retry", 60 + n * step[0], 90 + n * step[1]) for n in range(4))
        return page((f"Run {number}", 50, 60), *buttons)

    assert why_gone(run(273), run(274), Point(78 + nth * step[0], 85 + nth * step[1]))


def with_tooltip(picture, box, words, shade=40):
    grey = picture.pixels.copy()
    grey[box.within(AREA)] = 90
    grey[box.grow(-1).within(AREA)] = shade
    corner, ink = (box.x + 8, box.centre.y + 5), 20 if shade > 128 else 250
    cv2.putText(grey, words, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, ink, 1, cv2.LINE_AA)
    return Sample(AREA, grey)


ROWS = [(words, x, 60 + 30 * n) for n, name in enumerate(["Ana", "Boris", "Chen", "Dara"])
        for words, x in ((name, 60), (f"{n + 3} June", 200), ("Remove", 400))]  # fmt: skip


@pytest.mark.parametrize("shade", [40, 242], ids=["dark", "pale"])
@pytest.mark.parametrize(("pointer", "gone"), [(Point(215, 85), False), (Point(620, 250), True)])
def test_a_tooltip_in_the_frame_is_known_by_its_pixels_and_the_pointer(shade, pointer, gone):
    seen = with_tooltip(page(*ROWS), Rect(180, 102, 130, 28), "Last visit", shade)
    known = Witnesses(pointer=pointer)
    assert bool(why_stale(Target(seen, Point(425, 115)), page(*ROWS), known)) == gone


def test_a_new_box_above_a_button_is_no_tooltip():
    seen = page(("Delete the draft?", 200, 120), ("Confirm", 240, 170))
    now = with_tooltip(seen, Rect(190, 100, 170, 30), "Delete everything?")
    assert why_gone(seen, now, Point(265, 165))


def test_a_clock_in_the_same_toolbar_is_no_part_of_an_items_label():
    def bar(time):
        grey = page(("Repeat", 520, 152), (time, 330, 152), ("Open", 60, 152)).pixels
        cv2.rectangle(grey, (40, 130), (640, 164), 120)
        return Sample(AREA, grey)

    known = Witnesses(movement=lambda _: "beat")
    assert not why_stale(Target(bar("0:07"), Point(540, 147)), bar("0:23"), known)


@pytest.mark.parametrize(("pressed", "gone"), [(Point(207, 133), False), (Point(600, 40), True)])
def test_a_tick_that_we_pressed_is_ours_however_late_it_is_drawn(pressed, gone):
    def form(tick):
        box = (tick, 200, 138), ("Remember", 214, 138)
        return page(("Use the camera?", 200, 100), *box, ("Allow", 330, 175))

    known = Witnesses(pressed=[pressed])
    assert bool(why_stale(Target(form("o"), Point(348, 170)), form("x"), known)) == gone


@pytest.mark.parametrize(
    ("rows", "in_bar"),
    [
        (["File Edit View Go Tools Help"], True),
        (["Save Cancel"], False),
        (["11 12 13 14 15 16", "18 19 20 21 22 23", "25 26 27 28 29 30"], False),
    ],
    ids=["menus", "buttons", "calendar"],
)
def test_what_a_bar_is(rows, in_bar):
    items = (
        (word, 40 + 60 * across, 60 + 40 * down)
        for down, row in enumerate(rows)
        for across, word in enumerate(row.split())
    )
    assert Target(page(*items), Point(48, 55)).in_bar == in_bar


def test_a_dotted_ring_that_leaves_a_neighbour_makes_no_difference():
    now = page(("General", 100, 100), ("Editor", 172, 100), ("Theme", 228, 100))
    seen = Sample(AREA, now.pixels.copy())
    seen.pixels[84:106:2, [168, 222]] = seen.pixels[[84, 106], 168:222:2] = 20
    assert not why_gone(seen, now, Point(250, 95))


def test_no_other_place_is_given_for_a_target_that_has_not_moved():
    seen = page(("Add files", 100, 100))
    now = page(("Add files", 100, 100), ("Add files", 400, 220))
    assert relocate(Target(seen, Point(130, 95)), now) is None
    assert relocate(Target(seen, Point(130, 95)), page(("Add files", 400, 220))) == (430, 215)


@pytest.mark.parametrize(
    ("old", "new", "gone"),
    [
        ("Boris", "Chen", True),
        ("Ana", "Omar", True),
        ("0:09", "0:19", False),
        ("41.5", "39.8", False),
    ],
)
def test_only_a_figure_may_keep_a_beat_above_a_button(old, new, gone):
    seen, now = (page((words, 200, 120), ("Approve", 200, 160)) for words in (old, new))
    known = Witnesses(movement=lambda _: "beat")
    assert bool(why_stale(Target(seen, Point(225, 155)), now, known)) == gone


def test_a_window_that_has_lost_the_focus_is_not_covered():
    box = Rect(200, 120, 130, 32)
    seen = button("32457", box, 0.5)
    faded = Sample(AREA, (247 - (250 - seen.pixels.astype(int)) // 2).astype(np.uint8))
    target = Target(seen, box.centre)
    assert not why_stale(target, faded, Witnesses(same_focus=False))
    assert why_stale(target, faded, Witnesses())


def test_a_toolbars_item_is_not_its_neighbours():
    def toolbar(second):
        grey = page(("Compose", 130, 105), (second, 236, 105), ("Folder and words", 90, 140)).pixels
        for x in (112, 218):
            cv2.drawMarker(grey, (x, 100), 20, cv2.MARKER_STAR, 20)
        return Sample(AREA, grey)

    assert Target(toolbar("Reply"), Point(160, 100)).label[0].right < 205


def test_a_control_that_our_hover_brings_back_is_as_it_was():
    seen, hidden = page(("Playlist", 300, 150), ("Words", 60, 40)), page(("Words", 60, 40))
    lit = Sample(
        AREA, seen.pixels - 12 * (np.arange(AREA.height) // 40 == 3).astype(np.uint8)[:, None]
    )
    known = Witnesses(own=[OwnChange("hover", 0, hidden, lit)])
    assert not why_stale(Target(seen, Point(325, 145)), lit, known)


def test_buttons_drawn_more_boldly_are_no_new_panel():
    def buttons(shade, last):
        grey = page(("Cancel", 215, 125), (last, 215, 170)).pixels
        for y in (105, 150):
            cv2.rectangle(grey, (200, y), (300, y + 32), shade)
        return Sample(AREA, (grey // 2 + 125) if shade > 150 else grey)

    box, old = Rect(200, 105, 101, 78), buttons(200, "Save")
    assert not boxes.is_panel(box, old, buttons(120, "Save"))
    assert boxes.is_panel(box, old, buttons(120, "Discard"))


def test_a_menu_item_with_a_pale_icon_is_the_same_under_our_highlight():
    def item(paper, words, name="Properties"):
        grey = page(("Align", 130, 70), ("Scaling", 130, 140)).pixels // 8 * 7
        grey[85:115, 90:400] = paper
        grey[89:111, 104:122] = 235
        cv2.line(grey, (108, 94), (118, 106), 170, 2)
        cv2.putText(grey, name, (128, 105), cv2.FONT_HERSHEY_SIMPLEX, 0.5, words, 1, cv2.LINE_AA)
        return Sample(AREA, grey)

    seen = item(217, 20)
    for now, gone in ((item(90, 250), False), (item(90, 250, "Delete all"), True)):
        known = Witnesses(own=[OwnChange("hover", 0, seen, now)])
        assert bool(why_stale(Target(seen, Point(160, 100)), now, known)) == gone


@pytest.mark.parametrize(("rows", "gone"), [(slice(20, 132), False), (slice(20, 280), True)])
def test_an_icon_is_named_by_a_picture_that_it_lies_on_and_not_one_beside_it(rows, gone):
    def player(seed):
        grey = page().pixels
        noise = np.random.default_rng(seed).integers(0, 255, (30, 70), np.uint8)
        grey[rows] = cv2.resize(noise, AREA.size, interpolation=cv2.INTER_CUBIC)[rows]
        grey[138:162, 288:312] = 250
        cv2.drawMarker(grey, (300, 150), 20, cv2.MARKER_STAR, 16)
        return Sample(AREA, grey)

    found = Differences(Target(player(1), Point(300, 150)), player(2), Witnesses())
    assert repainted(found) == gone


def test_a_drawers_buttons_are_no_bar_with_the_table_beside_them():
    cells = ((word, 20 + 70 * n, 200) for n, word in enumerate(["Ana", "May", "Sent", "Due"]))
    picture = page(*cells, ("Kestrel", 380, 80), ("Won", 380, 200), ("Lost", 460, 200))
    picture.pixels[:, 350] = 120
    assert not Target(picture, Point(475, 195)).in_bar


@pytest.mark.parametrize("density", [1, 2])
def test_a_tall_dialogs_question_counts_at_any_density(density):
    def dialog(question):
        grey = np.full((700 * density, 900 * density), 120, np.uint8)
        for box, level in ((Rect(200, 100, 420, 440), 250), (Rect(480, 480, 90, 34), 215)):
            grey[Rect(*(density * n for n in box)).within(Rect(0, 0, *grey.shape[::-1]))] = level
        for words, *corner in ((question, 230, 140), ("Confirm", 494, 502)):
            corner = [density * n for n in corner]
            cv2.putText(grey, words, corner, cv2.FONT_HERSHEY_SIMPLEX, density / 2, 20, density)
        return Sample(Rect(0, 0, *grey.shape[::-1]), grey)

    point = Point(525 * density, 497 * density)
    assert why_gone(dialog("Archive these files?"), dialog("Erase the whole disk?"), point)


def test_an_icon_of_bare_strokes_is_lost_when_another_takes_its_place():
    pause, other = page(), page()
    pause.pixels[144:156, [300, 301, 306, 307]] = 130
    other.pixels[143:157, [298, 299, 308, 309]] = 130
    assert not ink.stays(Rect(300, 144, 9, 13), pause, other)


def test_a_sign_in_a_list_is_named_by_its_whole_row_though_it_looks_like_no_other():
    def basket(name):
        signs = ((sign, 30, 60 + 36 * n) for n, sign in enumerate("&%@#$"))
        return page(*signs, (name, 560, 132))

    assert why_gone(basket("Walnuts"), basket("Pepper"), Point(36, 127))


def faint(picture, words, *corner):
    cv2.putText(picture.pixels, words, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 130, 1, cv2.LINE_AA)
    return picture


def people(x):
    names = ((name, x, 110 + 40 * n) for n, name in enumerate(["Farah", "Boris", "Kestrel"]))
    return *names, *(("Remove", x + 200, 110 + 40 * n) for n in range(3))


@pytest.mark.parametrize(
    ("before", "after", "gone"),
    [("12 seen today", "35 seen today", False), ("of team Maroon", "of team Cocoa", True)],
)
def test_a_tally_after_a_title_is_no_heading_but_a_name_there_is(before, after, gone):
    seen, now = (faint(page(("Members", 40, 60), *people(40)), s, 140, 60) for s in (before, after))
    assert bool(why_gone(seen, now, Point(265, 145))) == gone


@pytest.mark.parametrize(("levels", "gone"), [((120, 150, 180), False), ((110, 150, 190), True)])
def test_what_shows_beside_a_dialog_is_in_a_row_only_if_it_is_in_step(levels, gone):
    def screen(word):
        words = zip(("Ashby", word, "Fernhill"), levels, strict=True)
        picture = page(*people(300), *((one, 60, y) for one, y in words))
        picture.pixels[:, 260] = 120
        return picture

    assert bool(why_gone(screen("Holloway"), screen("Millbrook"), Point(525, 145))) == gone


@pytest.mark.parametrize(("tab", "gone"), [(0, False), (1, True)])
def test_a_toolbar_is_stale_when_another_tab_is_open_below_it(tab, gone):
    def console(tab, query):
        names = ("orders.sql", 40, 60), ("stock.sql", 200, 60)
        picture = page(*names, ("Commit", 40, 110), (query, 40, 200))
        picture.pixels[66:68, 30 + 160 * tab : 130 + 160 * tab] = 90
        return picture

    seen, now = console(0, "DELETE FROM orders"), console(tab, "UPDATE stock")
    assert bool(why_gone(seen, now, Point(65, 105))) == gone


def test_words_do_not_resemble_the_blank_paper_round_other_words():
    def cell(words, paper):
        grey = np.full((AREA.height, AREA.width), paper, np.uint8)
        baseline = 150 if words == "2 May" else 148
        cv2.putText(
            grey, words, (300, baseline), cv2.FONT_HERSHEY_SIMPLEX, 0.4, 230, 1, cv2.LINE_AA
        )
        return Sample(AREA, grey)

    seen = cell("2 May", 30)
    date = Rect.hull(ink.phrases(seen))
    for paper in range(200):
        assert ink.resembles(date, seen, cell("2 May", paper))
        assert not ink.resembles(date, seen, cell("Trash", paper))


def test_a_look_alike_in_its_row_does_not_part_a_button_from_its_tall_card():
    def card(heading):
        grey = np.full((600, 900), 250, np.uint8)
        cv2.rectangle(grey, (200, 60), (560, 480), 150)
        for words, corner in ((heading, (300, 90)), ("Book", (400, 440)), ("Book", (480, 440))):
            cv2.putText(grey, words, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 20, 1, cv2.LINE_AA)
        return Sample(Rect(0, 0, 900, 600), grey)

    assert why_gone(card("March 2028"), card("November 2028"), Point(495, 435))


def test_a_pale_backdrop_is_seen_though_the_charts_under_it_have_moved_on():
    def dashboard(seed, strength):
        grey = np.full((AREA.height, AREA.width), 255, np.uint8)
        for words, corner in (("build", (150, 70)), ("Restart", (300, 100)), ("CPU", (150, 230))):
            cv2.putText(grey, words, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 20, 1, cv2.LINE_AA)
        heights = np.random.default_rng(seed).integers(140, 200, 16)
        cv2.polylines(grey, [np.column_stack([np.arange(150, 390, 15), heights])], False, 20)
        return Sample(AREA, (255 - (255 - grey) * strength).astype(np.uint8))

    target = Target(dashboard(1, 1), Point(325, 95))
    moving = Witnesses(movement=lambda area: "animation" if area.y > 120 else None)
    assert why_stale(target, dashboard(2, 1), moving) is None
    assert why_stale(target, dashboard(2, 0.4), moving) == COVERED
    chart_hidden = Witnesses(hidden=[Rect(140, 130, 260, 80)])
    assert why_stale(target, dashboard(1, 0.4), chart_hidden) == COVERED
