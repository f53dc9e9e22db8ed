"""OSWorld's server, with xdotool in its guest: `trueaim.connect(Sandbox(url))`."""

import httpx

from trueaim.computer import keysym

BUTTONS = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}


class Sandbox:
    shows_cursor = any_thread = True

    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=10)

    def xdotool(self, *words):
        reply = self.http.post("/execute", json={"command": ["xdotool", *map(str, words)]})
        if reply.raise_for_status().json()["returncode"]:
            raise OSError("xdotool failed")

    def screenshot(self):
        return self.http.get("/screenshot").raise_for_status().content

    def move(self, x, y):
        self.xdotool("mousemove", x, y)

    def button(self, button, down, count):
        self.xdotool("mousedown" if down else "mouseup", BUTTONS[button])

    def scroll(self, direction):
        self.xdotool("click", "--delay", 0, {"up": 4, "down": 5, "left": 6, "right": 7}[direction])

    def key(self, key, down):
        self.xdotool("keydown" if down else "keyup", hex(keysym(key)))

    def type(self, text):
        if not text.isascii():
            raise NotImplementedError  # xdotool drops characters that the layout lacks.
        self.xdotool("key", "--clearmodifiers", *(hex(keysym(one)) for one in text))
