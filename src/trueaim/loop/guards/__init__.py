"""The rules that may refuse input, one to a file."""
