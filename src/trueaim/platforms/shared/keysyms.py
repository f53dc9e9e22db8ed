"""X keysyms for our key names and for characters. Wayland uses the same numbers."""

_NAMED = {
    "ctrl": 0xFFE3,
    "alt": 0xFFE9,
    "altgr": 0xFE03,
    "shift": 0xFFE1,
    "meta": 0xFFEB,
    "ctrlright": 0xFFE4,
    "altright": 0xFFEA,
    "shiftright": 0xFFE2,
    "metaright": 0xFFEC,
    "enter": 0xFF0D,
    "\n": 0xFF0D,
    "tab": 0xFF09,
    "\t": 0xFF09,
    "escape": 0xFF1B,
    "space": 0x20,
    "backspace": 0xFF08,
    "delete": 0xFFFF,
    "insert": 0xFF63,
    "home": 0xFF50,
    "end": 0xFF57,
    "pageup": 0xFF55,
    "pagedown": 0xFF56,
    "left": 0xFF51,
    "up": 0xFF52,
    "right": 0xFF53,
    "down": 0xFF54,
    "capslock": 0xFFE5,
    "numlock": 0xFF7F,
    "scrolllock": 0xFF14,
    "printscreen": 0xFF61,
    "pause": 0xFF13,
    "menu": 0xFF67,
    "volumeup": 0x1008FF13,
    "volumedown": 0x1008FF11,
    "volumemute": 0x1008FF12,
    "playpause": 0x1008FF14,
    "kpenter": 0xFF8D,
    "kpadd": 0xFFAB,
    "kpsubtract": 0xFFAD,
    "kpmultiply": 0xFFAA,
    "kpdivide": 0xFFAF,
    "kpdecimal": 0xFFAE,
    **{f"kp{digit}": 0xFFB0 + digit for digit in range(10)},
    **{f"f{number}": 0xFFBD + number for number in range(1, 25)},
}


def keysym(key: str) -> int:
    if key in _NAMED:
        return _NAMED[key]
    return ord(key) if ord(key) < 0x100 else 0x01000000 + ord(key)
