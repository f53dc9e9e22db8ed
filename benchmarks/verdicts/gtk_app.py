"""Shows a scene (see scene.py) with GTK 3 widgets, and logs its own presses and effects.

Runs under the system's Python. Each line of input is a JSON call, and gets a JSON line back.
"""

import json
import math
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GdkPixbuf, GLib, Gtk  # noqa: E402


def later(milliseconds, function):
    """Calls `function` until it returns nothing, or another scene is loaded."""
    scene = app.truth
    GLib.timeout_add(milliseconds, lambda: app.truth is scene and function())


def box(w):
    widget = Gtk.EventBox()
    if "text" in w:
        align = 0.5 if w.get("centred") else 0
        widget.add(Gtk.Label(label=w["text"], xalign=align, margin_start=8, margin_end=8))
    lit = Gtk.StateFlags.PRELIGHT
    widget.connect("enter-notify-event", lambda *_: widget.set_state_flags(lit, False))
    widget.connect("leave-notify-event", lambda *_: widget.unset_state_flags(lit))
    return widget


def check(w):
    return Gtk.CheckButton(label=w.get("text"), active=w.get("checked", False))


def radio(w):
    widget = Gtk.RadioButton(label=w.get("text"))
    widget.join_group(app.no_choice)
    widget.set_active(w.get("checked", False))
    return widget


def link(w):
    widget = Gtk.Label(label=f'<a href="#">{w["text"]}</a>', use_markup=True)
    widget.connect("activate-link", lambda *_: True)
    return widget


def icon(w):
    widget = Gtk.Button.new_from_icon_name(w["icon"] + "-symbolic", Gtk.IconSize.BUTTON)
    widget.set_relief(Gtk.ReliefStyle.NONE)
    return widget


def select(w):
    widget = Gtk.ComboBoxText()
    widget.append_text(w["text"])
    widget.set_active(0)
    return widget


def progress(_):
    widget = Gtk.ProgressBar()
    later(100, lambda: widget.pulse() or True)
    return widget


def video(w):
    widget, image = Gtk.EventBox(), Gtk.Image()
    widget.add(image)

    def play():
        now = time.monotonic() / 0.4
        data = bytes(int(128 + 100 * math.sin(i * i + now * (1 + i % 5 / 4))) for i in range(432))
        small = GdkPixbuf.Pixbuf.new_from_bytes(GLib.Bytes(data), 0, False, 8, 16, 9, 48)
        image.set_from_pixbuf(small.scale_simple(w["w"], w["h"], GdkPixbuf.InterpType.BILINEAR))
        return True

    later(40, play)
    return widget


WIDGETS = {make.__name__: make for make in (box, check, radio, link, icon, select, progress, video)}
WIDGETS |= {
    "label": lambda w: Gtk.Label(label=w["text"]),
    "button": lambda w: Gtk.Button(label=w["text"], sensitive=not w.get("disabled")),
    "switch": lambda w: Gtk.Switch(active=w.get("checked", False)),
    "entry": lambda w: Gtk.Entry(text=w["text"], width_chars=4),
    "slider": lambda _: Gtk.Scale(adjustment=Gtk.Adjustment(value=5, upper=10), draw_value=False),
    "spinner": lambda _: Gtk.Spinner(active=True),
}


def add_css(widget, css):
    provider = Gtk.CssProvider()
    provider.load_from_data(css.encode())
    widget.get_style_context().add_provider(provider, Gtk.STYLE_PROVIDER_PRIORITY_USER)


class App:
    def __init__(self, width, height):
        self.window = Gtk.Window(decorated=False, default_width=width, default_height=height)
        self.window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
        self.window.move(0, 0)
        self.window.show()
        self.scale = self.window.get_scale_factor()
        self.doomed, self.truth = [], None
        Gdk.event_handler_set(self.witness)

    def witness(self, event):
        if event.type == Gdk.EventType.BUTTON_PRESS:
            self.truth["presses"].append(
                [round(v * self.scale) for v in event.get_root_coords()[-2:]]
            )
        Gtk.main_do_event(event)

    def load(self, scene):
        self.truth = {"presses": [], "effects": 0}
        for widget in self.doomed:
            widget.destroy()
        dark = scene["theme"] == "dark"
        settings = Gtk.Settings.get_default()
        if settings.props.gtk_application_prefer_dark_theme != dark:
            settings.props.gtk_application_prefer_dark_theme = dark
        self.fixed, self.no_choice = Gtk.Fixed(can_focus=True), Gtk.RadioButton()
        paper = Gtk.EventBox(child=self.fixed)
        look = "*{{background:{paper};color:{ink};font-size:{font}px}}"
        add_css(paper, look.format(**scene))
        self.window.add(paper)
        paper.show_all()
        self.doomed = [paper]
        self.widgets = {w["id"]: self.build(w) for w in scene["widgets"]}
        self.fixed.grab_focus()
        self.window.set_focus_visible(False)
        self.run(scene["opening"])

    def build(self, w):
        widget = WIDGETS[w["type"]](w)
        widget.set_size_request(w["w"] or -1, w["h"] or -1)
        widget.set_tooltip_text(w.get("tooltip"))
        if w["type"] == "box":
            add_css(widget, f"*{{{w.get('css', '')}}} *:hover{{{w.get('hover', '')}}}")
            widget.connect("enter-notify-event", lambda *_: self.run(w.get("enter", [])))
            widget.connect("leave-notify-event", lambda *_: self.run(w.get("leave", [])))
        if w.get("on") or isinstance(widget, Gtk.ToggleButton):
            signal = "clicked" if isinstance(widget, Gtk.Button) else "button-release-event"
            widget.connect(signal, lambda *_: self.activate(w.get("on", [])))
        self.fixed.put(widget, w["x"], w["y"])
        widget.show_all()
        widget.set_visible(not w.get("hidden"))
        return widget

    def activate(self, steps):
        self.truth["effects"] += 1
        self.run(steps)

    def bounds(self):
        def area(widget):
            a = widget.get_allocation()
            return [side * self.scale for side in (a.x, a.y, a.width, a.height)]

        return {name: area(widget) for name, widget in self.widgets.items()}

    def log(self):
        return self.truth

    def ready(self):
        return self.window.is_active()

    def run(self, steps):
        for name, *rest in steps:
            getattr(self, "step_" + name)(*rest)

    def step_text(self, name, text):
        self.widgets[name].set_label(text)

    def step_show(self, name):
        self.widgets[name].show()

    def step_hide(self, name):
        self.widgets[name].hide()

    def step_style(self, name, css):
        add_css(self.widgets[name], f"*{{{css}}}")

    def step_enable(self, name):
        self.widgets[name].set_sensitive(True)

    def step_focus(self, name):
        widget = self.widgets[name]
        self.window.set_focus_visible(True)
        getattr(widget, "grab_focus_without_selecting", widget.grab_focus)()

    def step_move(self, name, dx, dy):
        x, y = self.fixed.child_get(self.widgets[name], "x", "y")
        self.fixed.move(self.widgets[name], x + dx, y + dy)

    def step_next(self, steps):
        self.run(steps[:1])
        steps.append(steps.pop(0))

    def step_work(self, milliseconds):
        end = time.monotonic() + milliseconds / 1000
        while time.monotonic() < end:
            pass

    def step_after(self, milliseconds, step):
        later(milliseconds, lambda: self.run([step]))

    def step_every(self, milliseconds, steps):
        later(milliseconds, lambda: self.step_next(steps) or True)

    def step_dialog(self, x, y, text):
        dialog = Gtk.MessageDialog(
            transient_for=self.window, modal=True, text=text, buttons=Gtk.ButtonsType.OK_CANCEL
        )
        dialog.set_size_request(340, 150)
        dialog.set_position(Gtk.WindowPosition.NONE)
        dialog.move(x, y)
        dialog.show()
        self.doomed.append(dialog)

    def answer(self, *_):
        name, *arguments = json.loads(sys.stdin.readline())
        try:
            reply = getattr(self, name)(*arguments)
        except Exception as error:
            reply = {"error": repr(error)}

        def send(clock):
            clock.disconnect(handler)
            Gdk.Display.get_default().sync()
            print(json.dumps(reply), flush=True)

        # After the next frame, so that the reply means "it is laid out, and on the screen".
        clock = self.window.get_frame_clock()
        handler = clock.connect("after-paint", send)
        clock.request_phase(Gdk.FrameClockPhase.AFTER_PAINT)
        return True


app = App(*map(int, sys.argv[1:]))
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN, app.answer)
Gtk.main()
