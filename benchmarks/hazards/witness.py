"""Says what libatspi sees. Debian's Python runs it, with one JSON call to a line."""

import json
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

SCREEN = Atspi.CoordType.SCREEN
TABLES = {"table", "tree table", "tree", "list"}
CONTROLS = {
    *("push button", "toggle button", "check box", "radio button", "combo box", "spin button"),
    *("text", "password text", "slider", "page tab", "table column header", "column header"),
}


def children(node):
    return filter(None, map(node.get_child_at_index, range(node.get_child_count())))


def has(node, state):
    return node.get_state_set().contains(state)


def box_of(node):
    box = node.get_extents(SCREEN)
    return [box.x, box.y, box.width, box.height]


def inside(box, x, y):
    return box[0] <= x < box[0] + box[2] and box[1] <= y < box[1] + box[3]


def is_tooltip(window):
    return window.get_role_name() == "tool tip"


def windows():
    """From the top down: tooltips, the active window, the rest."""
    found = [w for app in children(Atspi.get_desktop(0)) for w in children(app)]
    showing = [w for w in found if has(w, Atspi.StateType.SHOWING)]
    return sorted(showing, key=lambda w: (not is_tooltip(w), not has(w, Atspi.StateType.ACTIVE)))


def real_windows():
    return [window for window in windows() if not is_tooltip(window)]


def walk(parent, point=None):
    """Controls and tables that show, at `point` if one is given. GTK's own hit test does not look
    into a notebook, whose pages are children of their tabs."""
    for node in children(parent):
        if not has(node, Atspi.StateType.SHOWING):
            continue
        role = node.get_role_name()
        here = not point or inside(box_of(node), *point)
        if here and role in CONTROLS | TABLES:
            yield node
        if role == "page tab" or (here and role not in CONTROLS | TABLES):
            yield from walk(node, point)


def words(node):
    return node.get_name() or "".join(map(words, children(node)))


def describe(node):
    role = node.get_role_name()
    return {"role": role, "box": box_of(node), "identity": f"{role} {node.get_name()} {node.path}"}


def headers(table):
    if "Table" not in table.get_interfaces():
        return []
    found = filter(None, map(table.get_column_header, range(table.get_n_columns())))
    return [describe(h) | {"role": "header"} for h in found if h.get_name()]


def cell_at(table, x, y):
    for header in headers(table):
        if inside(header["box"], x, y):
            return header
    cell = table.get_accessible_at_point(x, y, SCREEN)
    if not cell or not inside(box_of(cell), x, y):
        return None
    cells = [cell]
    if "Table" in table.get_interfaces():
        row = table.get_row_at_index(cell.get_index_in_parent())
        cells = filter(
            None, (table.get_accessible_at(row, n) for n in range(table.get_n_columns()))
        )
    identity = "row " + "|".join(map(words, cells))
    return {"role": "cell", "box": box_of(cell), "identity": identity, "words": words(cell)}


def controls():
    """Those of the top window. A table stands for its cells, which are too many to list."""
    found = []
    for node in walk(real_windows()[0]):
        if node.get_role_name() in TABLES:
            found += [describe(node) | {"role": "table"}, *headers(node)]
        else:
            found.append(describe(node))
    return [c for c in found if min(c["box"]) >= 0 and min(c["box"][2:]) >= 8]


def node_at(x, y):
    window = next((w for w in windows() if inside(box_of(w), x, y)), None)
    nodes = list(walk(window, (x, y))) if window else []
    return min(nodes, key=lambda node: box_of(node)[2] * box_of(node)[3], default=None)


def at(x, y):
    if not (node := node_at(x, y)):
        return None
    return cell_at(node, x, y) if node.get_role_name() in TABLES else describe(node)


def focus(x, y):
    return bool((node := node_at(x, y)) and node.grab_focus())


CALLS = {"controls": controls, "at": at, "focus": focus, "windows": lambda: len(real_windows())}

if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            answer = {"value": CALLS[name](*arguments)}
        except (GLib.Error, IndexError) as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)
