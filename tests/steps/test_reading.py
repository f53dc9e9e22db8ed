"""What a label matches, and how an application's entry is read. No display is needed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageFont

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample
from trueaim.platforms.shared import desktop_entries
from trueaim.reading import layout, matching, twins
from trueaim.reading.reader import Phrase, Reader

words = st.text("abcdefgh123", min_size=1, max_size=8)


@given(words, words)
def test_a_label_never_matches_more_words(label, more):
    assert matching.reads_as(f"{label.upper()}…", label)
    assert not matching.reads_as(f"{label} {more}", label)
    assert not matching.is_named(f"{more} {label}", label)
    assert matching.contains(f"{more} {label}", label)
    assert not matching.contains(f"{label}{more}", label)


@pytest.mark.parametrize(
    ("text", "label", "same"),
    [
        ("lnsert", "Insert", True),
        ("Don’t Save", "Don't save", True),
        ("Name:", "Name", True),
        ("十 New Database...", "New database", True),
        ("- Row", "+ Row", False),
        ("A note", "note", False),
        ("fill", "flll", False),
        ("Row 10", "Row 1O", False),
        ("C++", "C", False),
        ("-5", "5", False),
        ("1.5", "15", False),
    ],
)
def test_only_what_a_font_or_toolkit_blurs_is_ignored(text, label, same):
    assert matching.reads_as(text, label) == same


@settings(max_examples=30)
@given(arrays(np.uint8, st.tuples(st.integers(1, 60), st.integers(1, 90))))
def test_any_pixels_give_rows_inside_the_picture(grey):
    whole = Rect(0, 0, *grey.shape[::-1])
    assert all(row and all(map(whole.covers, row)) for row in layout.rows(grey))


@given(st.integers(24, 90), st.integers(60, 1500), st.integers(0, 5))
def test_a_name_picks_the_twin_in_its_row_at_any_spacing(pitch, reach, row):
    names = [Rect(20, 50 + n * pitch, 50, 12) for n in range(6)]
    buttons = [name.shift(reach, 0) for name in names]
    picked = twins.named_by(names[row], buttons, names + buttons, Rect(0, 0, 1920, 1080))
    assert picked == [buttons[row]]


@given(st.lists(st.text("ab $`\\\"'%;é", min_size=1), min_size=1, max_size=4))
def test_a_command_quoted_as_the_specification_says_comes_back(command):
    def quoted(word):
        inner = "".join("\\" * (letter in '"`$\\') + letter for letter in word)
        return f'"{inner}"'.replace("\\", "\\\\").replace("%", "%%")

    assert desktop_entries.command_of(" ".join([*map(quoted, command), "%F"])) == command


def read(font, size, words, gap):
    face, image, x = ImageFont.truetype(font, size), Image.new("L", (600, 60), 230), 20
    for word in words.split():
        ImageDraw.Draw(image).text((x, 20), word, 0, face)
        x += round(face.getlength(word) + (gap or face.getlength(" ")))
    picture = Sample(Rect(0, 0, *image.size), np.array(image))
    return [phrase.text for phrase in sorted(Reader().phrases(picture), key=lambda p: p.area.x)]


@pytest.mark.parametrize("size", [12, 13, 15, 20])
def test_a_tight_menu_bar_is_read_as_its_items_and_monospaced_words_are_not(size):
    bar = "File Edit View Run Tools"
    assert read("DejaVuSans.ttf", size, bar, 0.8 * size) == bar.split()
    for words in ("Delete All Items", "Fill It All", "Move To Window"):
        assert read("DejaVuSansMono.ttf", size, words, None) == [words]


def test_a_lists_lines_that_are_centred_by_chance_are_not_joined():
    lines = [("New", 27, 29), ("Open...", 8, 64), ("Recent files", 27, 77), ("Close all", 27, 56)]
    menu = [Phrase(text, Rect(x, 20 * n, width, 15)) for n, (text, x, width) in enumerate(lines)]
    assert matching.with_wrapping(menu) == menu
    assert [phrase.text for phrase in matching.with_wrapping(menu[:2])] == ["New Open..."]


def test_a_tall_mark_does_not_join_the_lines_beside_it():
    image = Image.new("L", (300, 120), 240)
    draw = ImageDraw.Draw(image)
    draw.line([(8, 10), (14, 40), (8, 70)], 0)
    for n, words in enumerate(["Team photo", "Server move", "Budget question"]):
        draw.text((30, 14 + 17 * n), words, 0, ImageFont.truetype("DejaVuSans-Bold.ttf", 12))
    found = Reader().phrases(Sample(Rect(0, 0, *image.size), np.array(image)))
    assert {"Server move", "Budget question"} <= {phrase.text for phrase in found}


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Highlight line (needs a restart)", "Highlight line"),
        ("report (2)", "report (2)"),
        ("Delete (all)", "Delete (all)"),
        ("Delete (3 files)", "Delete (3 files)"),
    ],
)
def test_only_a_remark_of_several_words_is_dropped(text, bare):
    assert matching.without_remark(text) == bare


@pytest.mark.parametrize(("icon", "words"), [(True, "Cancel"), (False, "XPath")])
def test_a_cross_that_touches_its_words_is_no_letter(icon, words):
    image = Image.new("L", (200, 60), 240)
    draw = ImageDraw.Draw(image)
    for top, bottom in [(18, 35), (35, 18)] * icon:
        draw.line([(24, top), (37, bottom)], 60, 3)
    draw.text((40, 20), words, 0, ImageFont.truetype("DejaVuSans.ttf", 13))
    [found] = Reader().phrases(Sample(Rect(0, 0, *image.size), np.array(image)))
    assert matching.reads_as(found.text, words)


@pytest.mark.parametrize("size", [12, 13, 14])
def test_a_faint_underline_that_touches_its_letter_is_no_part_of_it(size):
    image, face = Image.new("L", (200, 60), 220), ImageFont.truetype("DejaVuSans.ttf", size)
    ImageDraw.Draw(image).text((20, 30), "File", 0, face, anchor="ls")
    grey = np.array(image)
    grey[30:32, 20 : 20 + round(face.getlength("F"))] = [[135], [160]]
    assert [p.text for p in Reader().phrases(Sample(Rect(0, 0, 200, 60), grey))] == ["File"]
