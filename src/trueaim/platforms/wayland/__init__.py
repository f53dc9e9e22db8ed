"""Wayland: what its two routes, wlroots and the portals, have in common."""
