"""Carries out actions: one file for each kind."""
