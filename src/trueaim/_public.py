"""What `import trueaim` offers, loaded when the first of these names is used."""

from trueaim.aim.frames import Frame as Frame
from trueaim.errors import Reason as Reason
from trueaim.errors import Refused as Refused
from trueaim.loop.async_desktop import AsyncDesktop as AsyncDesktop
from trueaim.loop.desktop import Desktop as Desktop
from trueaim.protocol.messages import Result as Result
from trueaim.protocol.messages import View as View
from trueaim.targets import connect as connect
