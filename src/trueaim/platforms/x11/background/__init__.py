"""`--background` on X11: the agent has a pointer, a keyboard, a focus and a view of its own.

A program has one active window and an input method serves one at a time, so neither is shared with
the person. Title bars, the desktop and programs without XInput 2 hear only the person's pointer. A
new keymap can change the case of the next letter that a person types into Qt.
"""
