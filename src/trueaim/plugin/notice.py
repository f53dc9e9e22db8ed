"""Words on a picture, for a reply that can hold nothing but one image."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont

SIZE = 18
BLANK = (640, 200)


def with_notice(png: bytes, text: str) -> bytes:
    """Writes across the top. The picture keeps its size, and so its coordinates."""
    image = Image.open(io.BytesIO(png)).convert("RGB") if png else Image.new("RGB", BLANK)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(SIZE)
    lines = textwrap.fill(text, round(image.width / (0.55 * SIZE)), max_lines=6)
    bottom = draw.multiline_textbbox((8, 6), lines, font=font)[3]
    draw.rectangle((0, 0, image.width, bottom + 8), fill=(160, 0, 0))
    draw.multiline_text((8, 6), lines, fill="white", font=font)
    written = io.BytesIO()
    image.save(written, "PNG")
    return written.getvalue()
