"""A caller that sends calls as a model's host does, and the pages that it is tried on."""

import time

from tests.rig.mcp import RawServer

CHAT = """<style>input,button{position:absolute;font:14px sans-serif;padding:5px}</style>
<p style="position:absolute;left:300px;top:265px">Password</p>
<input id=password type=password style="left:300px;top:300px">
<input id=chat placeholder=Message style="left:300px;top:800px;width:400px">
<script>window.posted = []; chat.focus();
chat.onkeydown = e => { if (e.key == 'Enter') posted.push(chat.value) };
onmousedown = e => e.target.tagName == 'INPUT' || e.preventDefault()</script>"""
PASSWORD, CHAT_FIELD, BLANK = (390, 314), (500, 814), (1200, 500)


def in_screenshot(point):
    """The desks are 1920 px wide, and their screenshots 1280."""
    return {"x": point[0] * 2 // 3, "y": point[1] * 2 // 3}


def think():
    """Long enough for a model to have read a result."""
    time.sleep(1.6)


class Host(RawServer):
    """Each call returns its facts and `text`, and names the last `look` unless told otherwise."""

    frame = None

    def do(self, tool, **arguments):
        reply = self.call(tool, **arguments)
        text = " ".join(block["text"] for block in reply["content"] if block["type"] == "text")
        return {"refusal": None, "verdict": None, "text": text} | reply["_meta"]["trueaim"]

    def look(self):
        self.frame = self.do("screenshot")["frame"]
        return self.frame

    def click(self, point, **more):
        return self.do("mouse_click", **{"frame": self.frame} | in_screenshot(point) | more)

    def type(self, text, **more):
        return self.do("keyboard_type", **{"text": text, "frame": self.frame} | more)

    def press(self, keys, **more):
        return self.do("keyboard_press", **{"keys": keys, "frame": self.frame} | more)


def middle(browser, selector):
    box = browser.js(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def change(browser, script):
    browser.js(f"{script}; 0")
    browser.painted()
