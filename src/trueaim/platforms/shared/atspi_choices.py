"""Drop-down lists. Their options lie two levels down, in a menu or list that may be closed."""

from trueaim.errors import BadInput, Unsupported
from trueaim.platforms.shared.atspi_bus import Node, Registry, nodes

_OPTIONS = (32, 35)
_GROUP_DEPTH = 3


def chosen(registry: Registry, box: Node) -> str | None:
    holders = [box, *nodes(registry.ask(box.children())[0])]
    asks = (holder.call("Selection.GetSelectedChild", "i", 0) for holder in holders)
    for option in nodes(registry.ask(*asks)):
        name, role = registry.ask(option.name(), option.role())
        if role in _OPTIONS:
            return str(name)
    return None


def options(registry: Registry, box: Node) -> list[tuple[Node, str]]:
    def under(parent: Node, depth: int) -> list[tuple[Node, str]]:
        children = nodes(registry.ask(parent.children())[0]) if depth else []
        rows = registry.table(children, lambda n: [n.role(), n.name()])
        return [
            option
            for child, (role, name) in zip(children, rows, strict=True)
            for option in ([(child, name or "")] if role in _OPTIONS else under(child, depth - 1))
        ]

    return under(box, _GROUP_DEPTH)


def choose(registry: Registry, box: Node, value: str) -> None:
    if not (found := options(registry, box)):
        raise Unsupported("This list does not describe its options. Click it.")
    names = [name.strip() for _, name in found]
    if value.strip() not in names:
        raise BadInput("value: that list has no such option. Click it to see them.")
    index = names.index(value.strip())
    if not registry.ask(box.call("Selection.SelectChild", "i", index))[0]:
        registry.ask(found[index][0].call("Action.DoAction", "i", 0))
