"""A VNC server's screen, through RFB (RFC 6143, and the extensions of the rfbproto document).

vncdotool is not used: it runs on Twisted's one reactor for the whole process, and accepts a screen
of 65,535 pixels a side.
"""
