"""For writing a back end of your own. integrations/back_ends has two."""

from trueaim.platforms.custom import Computer
from trueaim.platforms.shared.keysyms import keysym

__all__ = ["Computer", "keysym"]
