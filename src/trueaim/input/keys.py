"""Key names, once: what models write, and the one name that back ends receive."""

import difflib
import re
import unicodedata

MODIFIERS = ("ctrl", "alt", "altgr", "shift", "meta")
MOST_KEYS = 8

_SPELLINGS = {
    "ctrl": "control ctl controll controlr controlleft controlright ctrlleft ctrlright "
    "leftctrl rightctrl",
    "alt": "option opt altl altr altleft altright leftalt",
    "altgr": "altgraph isolevel3shift",
    "shift": "shiftl shiftr shiftleft shiftright leftshift rightshift",
    "meta": "super win windows cmd command superl superr metal metar metaleft metaright winleft",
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
    "kpenter": "numpadenter",
    **{f"f{number}": "" for number in range(1, 25)},
}
_CHARACTERS = {
    "+": "plus add kpadd numpadadd",
    "-": "minus hyphen dash subtract kpsubtract numpadsubtract",
    "*": "asterisk multiply kpmultiply numpadmultiply",
    "/": "slash divide kpdivide numpaddivide",
    ".": "period dot decimal kpdecimal numpaddecimal",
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
    **{digit: f"digit{digit} kp{digit} numpad{digit}" for digit in "0123456789"},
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
    return tuple(sorted(keys, key=lambda key: key not in MODIFIERS))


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
