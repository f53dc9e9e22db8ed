"""macOS: pixels at full Retina resolution, through Quartz."""

import cv2
import numpy as np

from trueaim.aim.geometry import Monitor, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.errors import Unavailable
from trueaim.platforms.macos.frameworks import Mac


class MacCapture(Capture):
    def __init__(self, mac: Mac) -> None:
        self._mac = mac

    def monitors(self) -> list[Monitor]:
        main = self._mac.quartz.CGMainDisplayID()
        return [Monitor(str(s.id), s.pixels, s.id == main) for s in self._mac.read_screens().all]

    def grab(self, area: Rect) -> Pixels:
        screen = self._mac.screens.of_pixel(area.centre)
        if not screen.pixels.covers(area):
            raise Unavailable("The monitors have changed. Take a new screenshot.")
        points = screen.to_points(area)
        covered = screen.to_pixels(points)
        # No run loop empties this thread's pool, so each image would otherwise stay in memory.
        with self._mac.objc.autorelease_pool():
            pixels = self._read(points)
            if pixels.shape[1::-1] != covered.size:
                # A window that reaches in from a finer monitor raises the image's resolution.
                pixels = cv2.resize(pixels, covered.size, interpolation=cv2.INTER_AREA)
            return pixels[area.within(covered)].copy()

    def _read(self, points: Rect) -> Pixels:
        quartz = self._mac.quartz
        image = quartz.CGWindowListCreateImage(
            ((points.x, points.y), points.size),
            quartz.kCGWindowListOptionOnScreenOnly,
            quartz.kCGNullWindowID,
            quartz.kCGWindowImageBestResolution,
        )
        if image is None:
            raise Unavailable("macOS gave no picture of the screen. Wake and unlock the Mac.")
        order = quartz.CGImageGetBitmapInfo(image) & quartz.kCGBitmapByteOrderMask
        depths = quartz.CGImageGetBitsPerComponent(image), quartz.CGImageGetBitsPerPixel(image)
        if order != quartz.kCGBitmapByteOrder32Little or depths != (8, 32):
            raise Unavailable("The screen's pixels are not 8-bit colour. Turn off HDR in Displays.")
        data = quartz.CGDataProviderCopyData(quartz.CGImageGetDataProvider(image))
        shape = quartz.CGImageGetHeight(image), quartz.CGImageGetWidth(image), 4
        # Rows are padded.
        return np.ndarray(
            shape, np.uint8, data, strides=(quartz.CGImageGetBytesPerRow(image), 4, 1)
        )
