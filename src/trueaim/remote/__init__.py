"""Serving and reaching a loop in another process: over ssh, or in the background for the verbs."""
