"""wlroots: the compositor's outputs, and how they are laid out."""

from typing import NamedTuple

from trueaim.aim.geometry import Rect
from trueaim.errors import Unavailable
from trueaim.platforms.wayland.connection import Link, Proxy
from trueaim.platforms.wayland.layout import Layout

_CURRENT_MODE = 1


class Output(NamedTuple):
    proxy: Proxy
    placement: Proxy

    @property
    def transform(self) -> int:
        """Quarter turns, plus 4 if flipped."""
        return int(self.proxy.heard["geometry"][-1])

    def describe(self) -> tuple[str, Rect, tuple[int, int]]:
        placed = self.placement.heard
        width, height = self.proxy.heard["current_mode"]
        size = (height, width) if self.transform % 2 else (width, height)
        return placed["name"][0], Rect(*placed["logical_position"], *placed["logical_size"]), size


class Outputs:
    """`layout` and `named` are as of the last `refresh`."""

    def __init__(self, link: Link) -> None:
        self._link, self._manager = link, link.bind("zxdg_output_manager_v1")
        self._bound: dict[int, Output] = {}
        self.refresh()

    def refresh(self) -> None:
        with self._link.lock:
            self._link.sync()
            known, keys = self._bound, self._link.offers("wl_output")
            self._bound = {key: known.get(key) or self._bind(key) for key in keys}
            if self._bound != known:
                self._link.sync()
            placed = [o for o in self._bound.values() if "logical_size" in o.placement.heard]
            if not placed:
                raise Unavailable("The compositor has no monitor. Connect or enable one.")
            self.named = {output.describe()[0]: output for output in placed}
            self.layout = Layout(output.describe() for output in placed)

    def _bind(self, key: int) -> Output:
        proxy = self._link.bind("wl_output", key)

        def on_mode(flags: int, width: int, height: int, _refresh: int) -> None:
            if flags & _CURRENT_MODE:
                proxy.heard["current_mode"] = [width, height]

        proxy.handlers["mode"] = on_mode
        placement = self._link.new("zxdg_output_v1")
        self._manager.send("get_xdg_output", placement, proxy)
        return Output(proxy, placement)
