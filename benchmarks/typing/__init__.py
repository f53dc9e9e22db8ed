"""Types into every toolkit, under several layouts and input methods."""
