"""sway and its relatives, through the wlroots protocols."""
