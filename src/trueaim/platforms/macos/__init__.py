"""macOS, through pyobjc.

mss and pynput are not used, as they lose Retina detail and mistype.
"""
