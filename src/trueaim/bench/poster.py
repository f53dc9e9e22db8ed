"""Puts the demo's three images side by side, each with its verdict."""

from PIL import Image, ImageDraw, ImageFont

from trueaim.aim.geometry import Point, Rect
from trueaim.bench.practice import DARK
from trueaim.bench.sight import picture
from trueaim.protocol.messages import Result

PANEL = (420, 264)
MARGIN, HEADING, FOOTING = 24, 44, 40
VERDICT_COLOURS = {None: DARK.ink, "changed": "#4ade80", "unchanged": "#fbbf24"}


def draw(look: Result, miss: Result, hit: Result, *, target_size: int) -> Image.Image:
    (width, height), top = PANEL, MARGIN + HEADING
    poster = Image.new("RGB", (3 * width + 4 * MARGIN, top + height + FOOTING + 12), DARK.desk)
    pen = ImageDraw.Draw(poster)
    large, small = ImageFont.load_default(24), ImageFont.load_default(17)
    panels = (
        (look, "1  Look", f"The target is {target_size} px wide, in the outlined area."),
        (miss, "2  Click", "A miss is caught, and the close-up shows why."),
        (hit, "3  Correct", "Aimed from the close-up, to the pixel."),
    )
    for index, (result, heading, footing) in enumerate(panels):
        left = MARGIN + index * (width + MARGIN)
        image = _overview(look, miss) if result is look else _middle(result)
        poster.paste(image, (left, top))
        pen.text((left, MARGIN), heading, DARK.ink, large)
        colour = VERDICT_COLOURS.get(result.verdict, DARK.ink)
        pen.text((left + width, MARGIN), result.verdict or "", colour, large, anchor="ra")
        pen.text((left, top + height + 14), footing, "#aab3c2", small)
    return poster


def _overview(look: Result, miss: Result) -> Image.Image:
    """The screenshot, with the area of the close-up outlined."""
    assert look.frame
    assert miss.frame
    screen, near = look.frame.region, miss.frame.region
    image = picture(look.frame).resize(
        (round(PANEL[1] * screen.width / screen.height), PANEL[1]), Image.Resampling.LANCZOS
    )
    scale = image.width / screen.width
    x, y, width, height = (scale * n for n in near.shift(-screen.x, -screen.y))
    ImageDraw.Draw(image).rectangle((x, y, x + width, y + height), outline="#e21848", width=2)
    return _cut(image, round(x + width / 2), 0)


def _middle(result: Result) -> Image.Image:
    assert result.frame
    assert result.pointer
    return _cut(picture(result.frame), *result.frame.from_screen(result.pointer))


def _cut(image: Image.Image, x: int, y: int) -> Image.Image:
    box = Point(x, y).around(*PANEL).slide_into(Rect(0, 0, *image.size))
    return image.crop((box.x, box.y, box.right, box.bottom))
