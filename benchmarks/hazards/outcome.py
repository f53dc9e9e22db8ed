"""One press after one happening, and the totals of many."""

import statistics
import time
from collections import Counter
from dataclasses import dataclass, replace

from trueaim import Desktop
from trueaim.loop.engine import Engine
from trueaim.platforms.x11.backend import open_backend


@dataclass
class Outcome:
    kind: str
    seed: int
    stale: bool
    """By the application's own account."""
    pressed: bool
    text: str
    seconds: float
    found_again: bool | None = None
    """Whether the place that a refusal gave for the target was right, if it gave one."""

    @property
    def right(self):
        return self.pressed != self.stale


def open_desktop(desk, tree):
    def backend():
        whole = open_backend(desk.name)
        return whole if tree else replace(whole, open_tree=None)

    return Desktop(Engine(backend))


def press(desktop, where):
    began = time.perf_counter()
    result = desktop.perform("click", where | {"show": "none"})
    return result, time.perf_counter() - began


def summarise(outcomes, *, by_kind):
    stale, good = ([o for o in outcomes if o.stale == wanted] for wanted in (True, False))
    found = [o.found_again for o in stale if o.found_again is not None]
    lines = [
        f"Stale presses refused: {_share(sum(o.right for o in stale), len(stale))}",
        f"Good presses refused: {_share(sum(not o.right for o in good), len(good))}",
    ]
    if found:
        lines.append(f"New places given that were right: {_share(sum(found), len(found))}")
    for name, some in (("refusal", stale), ("good press", good)):
        if times := [o.seconds for o in some if o.right]:
            lines.append(f"Median {name}: {1000 * statistics.median(times):.0f} ms")
    if by_kind:
        wrong = Counter((o.kind, o.stale) for o in outcomes if not o.right)
        for (kind, was_stale), count in wrong.most_common():
            lines.append(f"  {count} {'let through' if was_stale else 'refused'}: {kind}")
    return "\n".join(lines)


def _share(count, total):
    return f"{count} of {total}" + (f" ({100 * count / total:.1f}%)" if total else "")
