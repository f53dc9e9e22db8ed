"""Makes frames: captures, scales, marks, encodes and captions them."""

from dataclasses import replace

from trueaim.aim import frames, marks, scaling
from trueaim.aim.frames import Frame, Kind, Size
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.picture import Picture
from trueaim.aim.pixels import Sample, Screen
from trueaim.aim.target import surroundings
from trueaim.aim.tints import Tints
from trueaim.loop.call import Call
from trueaim.loop.frame_store import FramePixels, StoredFrame

LINES_ON_A_SCREEN = 80
"""Text grows with a screen's density."""


def screenshot(call: Call, display: Rect) -> Frame:
    displays = call.session.displays
    which = f" of display {displays.index(display) + 1} (of {len(displays)})"
    size = frames.screenshot_size(display, call.view.max_edge)
    return shoot(call, "screenshot", display, size, which if len(displays) > 1 else "")


def close_up(call: Call, point: Point, past: tuple[float, Screen] | None = None) -> Frame:
    """With `past`, of the screen as it was then."""
    region = close_up_region(call, point)
    size = (region.width * frames.CLOSE_UP_ZOOM, region.height * frames.CLOSE_UP_ZOOM)
    return shoot(call, "close-up", region, size, " before the press" if past else "", past)


def close_up_region(call: Call, point: Point) -> Rect:
    return frames.close_up_region(point, call.session.display_at(point), call.view.max_edge)


def shoot(
    call: Call,
    kind: Kind,
    region: Rect,
    size: Size,
    detail: str = "",
    past: tuple[float, Screen] | None = None,
) -> Frame:
    """Adds a picture of `region`, which lies on one monitor, to the result."""
    session, view = call.session, call.view
    with call.timing("images"):
        # The margin is kept so that a target near the frame's edge can be checked as well.
        display = session.display_at(region.centre)
        area = surroundings(region, display, line=display.height // LINES_ON_A_SCREEN)
        taken = past[0] if past else session.clock.now()
        pixels = past[1].crop(area).pixels if past else session.backend.capture.glimpse(area)
        capture = Sample(area, pixels)
        seen, measured = capture.grey(), session.driver.device.position()
        pointer = call.result.pointer = measured or session.driver.sent_to
        frame = Frame(session.frame_store.new_id(), kind, region, *size)
        image = scaling.render(capture.crop(region).pixels, size)
        black = frame.scale <= 1 and not image[::16].any() and not image.any()
        kept = FramePixels(seen.area, seen, Tints.of(image, region))
        if pointer and region.holds(pointer):
            marks.draw(image, frame.from_screen(pointer), frame.scale, view.marks)
        frame = replace(frame, grid=view.coordinates, picture=Picture.of(image, frame.most_bytes))
        _remember(call, frame, taken, kept)
        caption = _caption(call, frame, detail, "at" if measured else "sent to")
        if black:
            caption += " It is all black: the screen may be asleep, locked or protected."
            call.result.facts["black"] = True
        call.result.frames.append(replace(frame, caption=caption))
    return call.result.frames[-1]


def _remember(call: Call, frame: Frame, time: float, pixels: FramePixels) -> None:
    focus, asked_for = call.session.focus, call.action.effect == "nothing"
    known = call.result.pointer, focus.current, focus.title(), focus.windows, asked_for
    call.session.frame_store.add(StoredFrame(frame, time, pixels, *known))


def _caption(call: Call, frame: Frame, detail: str, verb: str) -> str:
    pointer = call.result.pointer
    caption = f"Frame {frame.id}: {frame.kind}{detail}, {frame.width}x{frame.height}"
    if frame.kind in ("zoom", "close-up"):
        caption += f", {frame.scale:.2g}x"
    if frame.id != call.current:
        return f"{caption}. Keep using the full screenshot's coordinates."
    if frame.span != (frame.width, frame.height):
        caption += ", coordinates 0-{} by 0-{}".format(*frame.span)
    if pointer and frame.region.holds(pointer):
        return "{}. Pointer {} ({},{}).".format(caption, verb, *frame.from_screen(pointer))
    return f"{caption}. The pointer is elsewhere."
