import json
import sys
from subprocess import PIPE, Popen
from threading import Thread

import gi

gi.require_version("Gtk", sys.argv[1])
from gi.repository import GLib, Gtk  # noqa: E402

if sys.argv[2:] == ["another-name"]:
    GLib.set_prgname("another")
OLD = Gtk.get_major_version() == 3
Gtk.init(*[None] * OLD)
window = Gtk.Window(title="Editor", default_width=600, default_height=400)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
field = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
add, pressed, agents = column.add if OLD else column.append, [], []
add(Gtk.ScrolledWindow(child=field, vexpand=True))
for name in ("One", "Two", "Three", "Off"):
    add(button := Gtk.Button(label=name, sensitive=name != "Off"))
    button.connect("clicked", lambda button: pressed.append(button.get_label()))
size = Gtk.ComboBoxText()
for name in ("Small", "Medium", "Large"):
    size.append_text(name)
size.set_active(1)
size.connect("changed", lambda size: pressed.append(size.get_active_text()))
add(size)
add(pages := Gtk.Stack())
for name in ("Back", "Front"):
    pages.add_named(button := Gtk.Button(label=name, visible=True), name)
GLib.timeout_add(100, pages.set_visible_child, button)
window.props.child = column


def answer(*_):
    verb, _, rest = sys.stdin.readline().strip().partition(" ")
    if verb == "clear":
        field.get_buffer().set_text("")
    elif verb == "start":  # It plays an agent's host.
        agents.append(Popen(json.loads(rest), stdin=PIPE, stdout=PIPE, text=True))
    elif verb == "tell":
        print(rest, file=agents[0].stdin, flush=True)
    if verb in ("start", "tell"):
        Thread(target=lambda: print(agents[0].stdout.readline().strip(), flush=True)).start()
        return True
    text = field.get_buffer().props.text
    print(json.dumps({"text": text, "pressed": pressed, "active": window.is_active()}), flush=True)
    return True


def save_as():
    chooser = Gtk.FileChooserDialog(action=Gtk.FileChooserAction.SAVE, transient_for=window)
    chooser.add_button("Save", Gtk.ResponseType.OK)
    chooser.set_default_response(Gtk.ResponseType.OK)
    chooser.set_current_folder(GLib.get_home_dir())
    chooser.connect("response", lambda *_: pressed.append(chooser.get_file().get_basename()))
    chooser.show()
    return chooser


if sys.argv[2:] == ["own-title-bar"]:
    window.set_titlebar(Gtk.HeaderBar())
(window.show_all if OLD else window.present)()
field.grab_focus()
if sys.argv[2:] == ["save-as"]:
    window = save_as()
if sys.argv[2:] == ["asks"]:
    size.connect("changed", lambda _: save_as())
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_LOW, GLib.IO_IN, answer)
GLib.MainLoop().run()
