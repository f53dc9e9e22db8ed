"""What every back end must do. A platform subclasses `Behaviour` and supplies a `stage` fixture.

A stage is a real application, freshly reset, on the monitor numbered `stage.display` of
`stage.desktop`. On white, it shows one thing in each of these pure colours:

- magenta: a dot of 2x2 points, which turns black when pressed
- cyan: a patch that does nothing
- green: a block that follows a drag
- blue: a patch in a pane of numbered lines that scrolls
- yellow: a text field

`stage.state()` is the application's own account, as a dictionary: `presses` (how many), `hits`
(presses on the dot), `dragged` (the block's travel across and down, in screen pixels), `scrolled`
(screen pixels) and `text`.
"""

from tests.rig.desk import eventually
from tests.rig.sight import MAGENTA, find

CYAN, GREEN, BLUE, YELLOW = (0, 255, 255), (0, 255, 0), (0, 0, 255), (255, 255, 0)
UNICODE = "Hello yz-/@{|}~ éüçñß€ Привет 你好日本語한글 😀"


def look(stage, colour):
    frame = stage.desktop.screenshot(stage.display).frame
    return *find(frame.png, colour), frame


class Behaviour:
    def test_a_click_from_a_zoom_hits_the_dot_and_is_proven(self, stage):
        x, y, _ = look(stage, CYAN)
        zoom = stage.desktop.zoom(x - 60, y - 60, 120, 120)
        result = stage.desktop.click(*find(zoom.frame.png, MAGENTA))
        assert result.verdict == "changed"
        assert (stage.state()["presses"], stage.state()["hits"]) == (1, 1)

    def test_a_miss_is_unchanged(self, stage):
        result = stage.desktop.click(*look(stage, CYAN))
        assert result.verdict == "unchanged"
        assert (stage.state()["presses"], stage.state()["hits"]) == (1, 0)

    def test_a_drag_carries_the_block(self, stage):
        x, y, frame = look(stage, GREEN)
        start, end = frame.to_screen(x, y), frame.to_screen(x + 70, y + 20)
        assert stage.desktop.drag(x, y, x + 70, y + 20).verdict == "changed"
        across, down = stage.state()["dragged"]
        assert abs(across - (end.x - start.x)) <= 2
        assert abs(down - (end.y - start.y)) <= 2

    def test_a_scroll_says_how_far_it_went(self, stage):
        x, y, _ = look(stage, BLUE)
        result = stage.desktop.scroll("down", 1, x, y)
        assert result.verdict == "changed"
        assert result.scrolled.y > 0
        assert abs(result.scrolled.y - stage.state()["scrolled"]) <= 1

    def test_unicode_text_arrives_exactly(self, stage):
        stage.desktop.click(*look(stage, YELLOW))
        assert stage.desktop.type(UNICODE).verdict == "changed"
        eventually(lambda: len(stage.state()["text"]) >= len(UNICODE), 5)
        assert stage.state()["text"] == UNICODE
