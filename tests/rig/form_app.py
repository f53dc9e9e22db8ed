"""A GTK 3 form, for the system's Python. It answers each line on stdin with its own state."""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("GdkX11", "3.0")
from gi.repository import GdkX11, GLib, Gtk  # noqa: E402, F401

GLib.set_prgname("form")
window = Gtk.Window(title=sys.argv[1])
window.move(int(sys.argv[2]), int(sys.argv[3]))
window.set_default_size(360, 380)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=18, margin=30)
widgets = {
    "Save": Gtk.Button(label="Save"),
    "Dismiss": Gtk.Button(label="Dismiss", sensitive=False),
    "Agree": Gtk.CheckButton(label="Agree"),
    "Name": Gtk.Entry(),
    "Code": Gtk.Entry(max_length=4),
    "Secret": Gtk.Entry(visibility=False, text="hunter2"),
    "Volume": Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1),
}
status = Gtk.Label(label="Nothing saved")
for name, widget in widgets.items():
    widget.get_accessible().set_name(name)
    column.add(widget)
column.add(status)
window.add(column)
saves = []


def save(_):
    saves.append(True)
    status.set_text(f"Saved {len(saves)} times")


def area(widget):
    box, origin = widget.get_allocation(), window.get_window().get_origin()
    left, top = widget.translate_coordinates(window, 0, 0)
    numbers = (origin.x + left, origin.y + top, box.width, box.height)
    return [n * window.get_scale_factor() for n in numbers]


def answer(*_):
    if not sys.stdin.readline():
        sys.exit()
    state = {name: widgets[name].get_text() for name in ("Name", "Code", "Secret")}
    state |= {"Agree": widgets["Agree"].get_active(), "Volume": widgets["Volume"].get_value()}
    state |= {"saves": len(saves), "active": window.is_active(), "window": area(window)}
    state |= {"id": str(window.get_window().get_xid())}
    print(json.dumps(state | {"areas": {n: area(w) for n, w in widgets.items()}}), flush=True)
    return True


widgets["Save"].connect("clicked", save)
window.show_all()
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN | GLib.IO_HUP, answer)
Gtk.main()
