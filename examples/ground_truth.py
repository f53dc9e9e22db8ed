"""A harness that knows where a press should have gone tells the trace, for the report to use."""

from trueaim.aim.geometry import Rect
from trueaim.loop.desktop import Desktop
from trueaim.loop.engine import Engine
from trueaim.targets import opener
from trueaim.trace.recorder import Recorder
from trueaim.trace.report import write_report

recorder = Recorder("traces", label="Tick the first box")
with Desktop(Engine(opener("local"), observer=recorder)) as desktop:
    desktop.click(127, 97, desktop.screenshot())
    # This is of the last press, or else the last step. `target` is in screen pixels, or None.
    recorder.annotate(hit=False, target=Rect(200, 140, 13, 13), note="The box stayed clear.")
write_report("traces", "report.html")
