from trueaim.capture.macos import MacCapture
from trueaim.display.macos import Mac
from trueaim.input.macos import MacInput
from trueaim.loop.backend import Backend
from trueaim.system.macos import MacSystem
from trueaim.system.macos_presence import Presence


def open_backend() -> Backend:
    mac = Mac()
    capture, device, presence = MacCapture(mac), MacInput(mac), Presence(mac)
    return Backend("macOS", capture, device, MacSystem(mac, presence.touches), presence.close)
