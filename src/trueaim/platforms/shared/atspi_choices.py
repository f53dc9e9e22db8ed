"""Drop-down lists. Their options lie two levels down, in a menu or list that may be closed."""

from trueaim.errors import BadInput, Unsupported
from trueaim.platforms.shared.atspi_bus import Node, Registry, bits, nodes

_OPTIONS = (32, 35)
_LIST, _SENSITIVE = 31, 24
_GROUP_DEPTH = 3


def chosen(registry: Registry, box: Node) -> str | None:
    holders = [box, *nodes(registry.ask(box.children())[0])]
    asks = (holder.call("Selection.GetSelectedChild", "i", 0) for holder in holders)
    for option in nodes(registry.ask(*asks)):
        name, role = registry.ask(option.name(), option.role())
        if role in _OPTIONS:
            return str(name)
    name, *roles = registry.ask(box.name(), *map(Node.role, holders))
    return name if _LIST in roles else None  # Qt names the box after its choice.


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


def enabled_options(registry: Registry, box: Node) -> list[str]:
    found = options(registry, box)
    states = registry.ask(*(node.states() for node, _ in found))
    return [name for (_, name), own in zip(found, states, strict=True) if _SENSITIVE in bits(own)]


def choose(registry: Registry, box: Node, value: str) -> None:
    if not (found := options(registry, box)):
        raise Unsupported("This list does not describe its options. Click it.")
    if value not in enabled_options(registry, box):
        raise BadInput("value: that list has no such option. Click it to see them.")
    index = [name for _, name in found].index(value)
    if not registry.ask(box.call("Selection.SelectChild", "i", index))[0]:
        registry.ask(found[index][0].call("Action.DoAction", "i", 0))
