"""GNOME and KDE, through the desktop portals."""
