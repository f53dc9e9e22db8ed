"""A page of Playwright's sync API as a desktop: `trueaim.connect(Tab(page))`."""

KEYS = {"ctrl": "Control", "pageup": "PageUp", "pagedown": "PageDown", "capslock": "CapsLock"}
KEYS |= {arrow: f"Arrow{arrow.title()}" for arrow in ("up", "down", "left", "right")}
WHEEL = {"up": (0, -100), "down": (0, 100), "left": (-100, 0), "right": (100, 0)}


class Tab:
    def __init__(self, page):
        self.page = page

    def screenshot(self):
        return self.page.screenshot(scale="css", caret="initial")

    def move(self, x, y):
        self.page.mouse.move(x, y)

    def button(self, button, down, count):
        (self.page.mouse.down if down else self.page.mouse.up)(button=button, click_count=count)

    def scroll(self, direction):
        self.page.mouse.wheel(*WHEEL[direction])

    def key(self, key, down):
        name = KEYS.get(key, key.title() if len(key) > 1 else key)
        (self.page.keyboard.down if down else self.page.keyboard.up)(name)

    def type(self, text):
        self.page.keyboard.type(text)

    def paste(self, text):
        self.page.keyboard.insert_text(text)
