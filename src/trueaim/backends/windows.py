from trueaim.capture.windows import WindowsCapture
from trueaim.display.windows import Win32
from trueaim.input.windows import WindowsInput
from trueaim.loop.backend import Backend
from trueaim.system.windows import WindowsSystem
from trueaim.system.windows_presence import Presence


def open_backend() -> Backend:
    api = Win32()
    capture, device, presence = WindowsCapture(api), WindowsInput(api), Presence(api)
    return Backend("Windows", capture, device, WindowsSystem(api, presence.touches), presence.close)
