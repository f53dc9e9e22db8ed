"""Linux's input event codes, which Wayland and X11 use for buttons and for the places of keys."""

XKB_OFFSET = 8
"""What a keymap adds to a key's event code."""

BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112, "back": 0x113, "forward": 0x114}
WHEEL = {"up": (0, -1), "down": (0, 1), "left": (1, -1), "right": (1, 1)}
"""The axis, and the way along it."""

NAMED = {
    "ctrl": 29,
    "alt": 56,
    "altgr": 84,  # XKB's own place for it, which leaves the right Alt free.
    "shift": 42,
    "meta": 125,
    "ctrlright": 97,
    "altright": 100,
    "shiftright": 54,
    "metaright": 126,
    "enter": 28,
    "tab": 15,
    "escape": 1,
    "space": 57,
    "backspace": 14,
    "delete": 111,
    "insert": 110,
    "home": 102,
    "end": 107,
    "pageup": 104,
    "pagedown": 109,
    "left": 105,
    "up": 103,
    "right": 106,
    "down": 108,
    "capslock": 58,
    "numlock": 69,
    "scrolllock": 70,
    "printscreen": 99,
    "pause": 119,
    "menu": 127,
    "volumeup": 115,
    "volumedown": 114,
    "volumemute": 113,
    "playpause": 164,
    "kpenter": 96,
    "kpadd": 78,
    "kpsubtract": 74,
    "kpmultiply": 55,
    "kpdivide": 98,
    "kpdecimal": 83,
    **{f"kp{digit}": code for digit, code in enumerate((82, 79, 80, 81, 75, 76, 77, 71, 72, 73))},
    **{f"f{number}": 58 + number for number in range(1, 11)},
    "f11": 87,
    "f12": 88,
    **{f"f{number}": 170 + number for number in range(13, 25)},
}
WHITESPACE = {" ": "space", "\n": "enter", "\t": "tab"}

_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
US = {
    code: plain + shifted
    for first, row in _ROWS.items()
    for code, (plain, shifted) in enumerate(zip(*row, strict=True), first)
}
"""The characters on each key of a US keyboard."""
