"""Which words a label means. `Delete` never means `Delete all`."""

import re
import unicodedata
from difflib import SequenceMatcher

from trueaim.aim.geometry import Rect
from trueaim.reading.layout import is_stacked
from trueaim.reading.reader import Phrase
from trueaim.reading.recogniser import ICON

_ORNAMENT = re.compile(r"^[\s|•·▪●○■□☐☑✓✔√]+|[\s|.:!*›»>▸▶►▾▼→√∨⌄]+$")
"""What a toolkit puts round a label: a bullet, an ellipsis, a colon, a submenu's arrow."""
_LOOK_ALIKES = str.maketrans("‘’“”–—−×十", "''\"\"---x+")
ALIKE = 0.75


def key(text: str) -> str:
    """What is left of a text to compare, with no case, spaces or ornament."""
    plain = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return "".join((_ORNAMENT.sub("", plain) or plain).split()).casefold()


def is_named(name: str, label: str) -> bool:
    """For exact text, as the accessibility tree gives it."""
    return key(name) == key(label)


def reads_as(text: str, label: str) -> bool:
    """For text from pixels, where most fonts draw I and l alike."""
    if (icon := ICON.match(text)) and reads_as(text[icon.end() :], label):
        return True
    seen, meant = key(text), key(label)
    if seen == meant or seen.replace("l", "i") != meant.replace("l", "i"):
        return seen == meant
    return key(text.replace("I", "l")) == key(label.replace("I", "l"))


def without_remark(text: str) -> str:
    """A remark is several words in brackets at the end. `report (2)` has none."""
    return re.sub(r"\s*\([^\W\d]+(\s+[^\s()]+)+\)$", "", text)


def contains(text: str, words: str) -> bool:
    """Whether they stand in the text whole: `Row 5` is not in `Row 50`."""
    wanted = r"\s*".join(map(re.escape, _spelt(words).split()))
    edge = r"(?<![A-Za-z0-9]){}(?![A-Za-z0-9]|[.,]\d)"
    return re.search(edge.format(wanted), _spelt(text)) is not None


def asserts(text: str, words: str) -> bool:
    """`Saved` is said by `File saved`, but not by `Not saved`."""
    return contains(text, words) and not any(contains(text, f"{n} {words}") for n in ("no", "not"))


def stands_in(text: str, label: str) -> bool:
    """Whether the label is a clause of the text, or several words of it."""
    clauses = re.split(r"[,;:(){}=]|\.\s|\s[-–—|·]\s", text)
    return any(reads_as(c, label) for c in clauses) or (" " in label and contains(text, label))


def _spelt(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return (_ORNAMENT.sub("", plain) or plain).replace("I", "l").casefold()


def likeness(text: str, label: str) -> float:
    return SequenceMatcher(None, key(text), key(label)).ratio()


def may_be(text: str, label: str) -> bool:
    """Whether a doubtful reading is close enough to be the label, misread."""
    return abs(len(key(text)) - len(key(label))) <= 1 and likeness(text, label) >= ALIKE


def with_wrapping(phrases: list[Phrase]) -> list[Phrase]:
    """Joins each phrase to the line that it runs on to, as in a narrow button or under an icon."""
    joined: list[Phrase] = []
    last_lines: list[Phrase] = []
    for phrase in phrases:
        recent = range(len(joined) - 1, max(-1, len(joined) - 60), -1)
        index = next((n for n in recent if _runs_on(last_lines[n], phrase)), None)
        if index is None or _in_a_list(last_lines[index].area, phrase.area, phrases):
            joined.append(phrase)
            last_lines.append(phrase)
        else:
            text, area, certainty = joined[index]
            hull, least = Rect.hull([area, phrase.area]), min(certainty, phrase.certainty)
            joined[index], last_lines[index] = Phrase(f"{text} {phrase.text}", hull, least), phrase
    return joined


def _runs_on(upper: Phrase, lower: Phrase) -> bool:
    above, below = upper.area, lower.area
    if min(len(upper.text), len(lower.text)) < 2 or not is_stacked(above, below):
        return False
    if abs(above.x - below.x) <= 2:
        # The rows of a list are as close, but each starts as the others do.
        return upper.text[0].isupper() and lower.text[0].islower() and lower.text[1].isalpha()
    return abs(above.right - below.right) > 2


def _in_a_list(above: Rect, below: Rect, phrases: list[Phrase]) -> bool:
    """Whether two lines are centred by chance: one starts where others of other widths do."""

    def is_flush(line: Rect) -> bool:
        near = (p.area for p in phrases if 0 < abs(p.area.y - line.y) < 9 * line.height)
        return sum(abs(o.x - line.x) <= 2 < abs(o.centre.x - line.centre.x) for o in near) >= 2

    return abs(above.x - below.x) > 2 and (is_flush(above) or is_flush(below))
