"""Records every action in a folder, and turns such a folder into one HTML page."""
