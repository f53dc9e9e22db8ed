"""Actions, their arguments and results, and their schemas."""
