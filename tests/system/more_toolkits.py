"""Qt 6 and LibreOffice, which CI does not install. benchmarks/typing names the packages."""

from benchmarks.hazards.outcome import open_desktop
from tests.rig.desk import eventually
from tests.rig.editors import EDITORS, HERE, PYTHON, Program
from tests.system.test_toolkits import assert_clicks_land, click, controls, desk

__all__ = ["desk"]


def test_a_click_at_a_listed_position_in_qt6(desk, desktop):
    with EDITORS["qt6"](desk=desk) as program:
        assert_clicks_land(desktop, program)


def test_a_click_at_a_listed_position_in_libreoffice(desk, desktop):
    with EDITORS["libreoffice"](desk=desk) as writer:
        result = click(desktop, controls(desktop, "Italic", "italic")["Italic"])
        assert result.facts.get("control", {"name": "Italic"})["name"] == "Italic"
        assert eventually(lambda: writer.pressed) == ["Italic"]
        click(desktop, controls(desktop, "Bold", "bold")["Bold"])
        eventually(lambda: writer.pressed == ["Bold", "Italic"])
        assert len(desktop.elements("Window").facts["elements"]) == 1
        click(desktop, controls(desktop, "Window", "window")["Window"])
        controls(desktop, "New Window")


def test_calc_corrects_nothing_and_is_not_frozen_by_a_search(desk, desktop):
    rows = ['teh "big" one\tapple pie\t12.5', "x -- y\tapp\t=1+2", "z\tit's\t(c) TWo"]
    with Program(PYTHON, HERE / "office_app.py", "calc", desk=desk) as calc:
        controls(desktop, "Bold", "bold")
        desktop.type("\n".join(rows) + "\n")
        assert calc.text.splitlines() == rows


def test_writer_corrects_nothing(desk, desktop):
    whole = ['teh "word"\nteh\n', "x", "teh\tend", "\ta\tteh\n", "1\t2\n3\t4\t"]
    pieces = ["teh", " ", "teh", "\n", "teh", "\t", '"', "teh", "."]
    with EDITORS["libreoffice"](desk=desk) as writer:
        for texts in (*([text] for text in whole), pieces):
            writer.clear()
            desktop.wait(until="still")
            for text in texts:
                desktop.type(text)
            assert writer.text == "".join(texts)


def test_without_a_tree_words_with_a_tab_are_refused_in_writer(desk):
    with EDITORS["libreoffice"](desk=desk) as writer, open_desktop(desk, tree=False) as desktop:
        desktop.wait(until="still")
        assert desktop.perform("type", {"text": "teh\tend"}).refusal == "untypable"
        for text in ("\t", "teh\nend"):
            desktop.type(text)
        assert writer.text == "\tteh\nend"


def test_keys_still_move_through_writers_dialogs_tables_and_bars(desk, desktop):
    with EDITORS["libreoffice"](desk=desk) as writer:
        desktop.wait(until="still")
        desktop.press("alt+a")
        desktop.click(label="Insert Table...")
        desktop.wait(label="Columns")
        desktop.type("Prices\t3\t1\n")
        eventually(lambda: writer.text == "||")
        desktop.wait(until="still")
        desktop.type("teh\t\tone\nteh\n\tteh")
        desktop.type("\tadn")
        assert writer.text == "teh||one\nteh\n|teh|adn|"
        desktop.press("ctrl+f")
        desktop.wait(until="still")
        desktop.type("one\n")
        desktop.press("escape")
        desktop.type("two")
        assert writer.text == "teh||two\nteh\n|teh|adn|"
