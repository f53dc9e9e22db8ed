"""Waits for an action's effect, and gives the verdict."""
