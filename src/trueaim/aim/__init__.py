"""Geometry, frames, overlays, change and encoding: no I/O and no clock."""
