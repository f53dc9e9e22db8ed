"""One connection per platform, shared by capture, input and system."""
