"""Qt 6 and LibreOffice, which CI does not install. benchmarks/typing names the packages."""

import pytest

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


@pytest.mark.parametrize("text", ['teh "word"\nteh\n', "x"])
def test_writer_corrects_nothing(desk, desktop, text):
    with EDITORS["libreoffice"](desk=desk) as writer:
        desktop.wait(until="still")
        desktop.type(text)
        assert writer.text == text
        assert "check the text" in desktop.type("teh\tend").text
