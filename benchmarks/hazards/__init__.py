"""Counts the stale presses that trueaim lets through, and the good ones that it refuses."""
