"""Key names, once: what models write, and the one name that back ends receive."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

MODIFIERS = ("ctrl", "alt", "altgr", "shift", "meta")
RIGHT_HAND = {f"{name}right": name for name in ("ctrl", "alt", "shift", "meta")}
NUMBER_PAD = {"kpdecimal": ".", **{f"kp{digit}": digit for digit in "0123456789"}}
"""The keys that mean something else while Num Lock is off."""
MOST_KEYS = 8

_SPELLINGS = {
    "ctrl": "control ctl controll controlleft ctrlleft leftctrl",
    "alt": "option opt altl altleft leftalt",
    "altgr": "altgraph isolevel3shift",
    "shift": "shiftl shiftleft leftshift",
    "meta": "super win windows cmd command superl metal metaleft winleft",
    "ctrlright": "controlr controlright rightctrl",
    "altright": "altr rightalt",
    "shiftright": "shiftr rightshift",
    "metaright": "superr metar winright",
    "enter": "return ret",
    "tab": "",
    "escape": "esc",
    "space": "spacebar",
    "backspace": "bksp",
    "delete": "del",
    "insert": "ins",
    "home": "",
    "end": "",
    "pageup": "pgup prior",
    "pagedown": "pgdn pgdown next",
    **{arrow: f"arrow{arrow} {arrow}arrow" for arrow in ("up", "down", "left", "right")},
    "capslock": "caps",
    "numlock": "",
    "scrolllock": "",
    "printscreen": "print prtsc prtscr",
    "pause": "break",
    "menu": "contextmenu apps",
    "volumeup": "audiovolumeup xf86audioraisevolume",
    "volumedown": "audiovolumedown xf86audiolowervolume",
    "volumemute": "mute audiovolumemute xf86audiomute",
    "playpause": "mediaplaypause xf86audioplay",
    **{
        f"kp{name}": f"numpad{name}"
        for name in ("enter", "add", "subtract", "multiply", "divide", "decimal", *"0123456789")
    },
    **{f"f{number}": "" for number in range(1, 25)},
}
_CHARACTERS = {
    "+": "plus add",
    "-": "minus hyphen dash subtract",
    "*": "asterisk multiply",
    "/": "slash divide",
    ".": "period dot decimal",
    "=": "equal equals",
    ",": "comma",
    ";": "semicolon",
    ":": "colon",
    "'": "apostrophe quote",
    '"': "quotedbl",
    "`": "grave backquote backtick",
    "\\": "backslash",
    "[": "bracketleft",
    "]": "bracketright",
    "{": "braceleft",
    "}": "braceright",
    "(": "parenleft",
    ")": "parenright",
    "<": "less",
    ">": "greater",
    "_": "underscore",
    "?": "question",
    "!": "exclam",
    "@": "at",
    "#": "numbersign",
    "$": "dollar",
    "%": "percent",
    "&": "ampersand",
    "^": "asciicircum",
    "~": "asciitilde tilde",
    "|": "bar",
    **{digit: f"digit{digit}" for digit in "0123456789"},
    **{letter: f"key{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"},
}

NAMED = tuple(_SPELLINGS)
_BY_SPELLING = {
    spelling: key
    for key, others in (_SPELLINGS | _CHARACTERS).items()
    for spelling in (key, *others.split())
}
_WHITESPACE = {" ": "space", "\n": "enter", "\t": "tab"}


def parse_chord(text: str) -> tuple[str, ...]:
    """`"Control + A"` becomes `("ctrl", "a")`. Modifiers come first, whatever their order."""
    if text in _WHITESPACE:
        return (_WHITESPACE[text],)
    # A plus sign that opens a part is the key itself, as in "ctrl++".
    parts = re.findall(r"\s*(\+|[^+]+?)\s*(?:\+|$)", text.strip())
    if not parts or "+".join(parts).replace(" ", "") != "".join(text.split()):
        raise ValueError("give keys joined by +, such as ctrl+shift+t")
    keys = dict.fromkeys(map(_parse_key, parts))
    if len(keys) > MOST_KEYS:
        raise ValueError(f"at most {MOST_KEYS} keys can be held together")
    return tuple(sorted(keys, key=lambda key: not modifiers([key])))


def modifiers(keys: Iterable[str]) -> set[str]:
    """Those of `MODIFIERS` that these keys hold, on either side of the keyboard."""
    return {RIGHT_HAND.get(key, key) for key in keys} & set(MODIFIERS)


def _parse_key(name: str) -> str:
    if len(name) == 1 and unicodedata.category(name)[0] not in "CZ":
        return name.lower() if len(name.lower()) == 1 else name
    spelling = re.sub(r"[\s_-]", "", name.lower())
    if len(spelling) > 1 and spelling in _BY_SPELLING:
        return _BY_SPELLING[spelling]
    # The name is not quoted back: it may be a password that was sent to the wrong tool.
    close = difflib.get_close_matches(spelling, _BY_SPELLING, n=1, cutoff=0.75)
    hint = f"did you mean {_BY_SPELLING[close[0]]}?" if close else "to enter text, use type"
    raise ValueError(f"unknown key name. Give one chord, such as enter, f5 or ctrl+a; {hint}")
