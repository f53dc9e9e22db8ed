"""Lets any vision model click small targets exactly, and know whether it worked."""

# ruff: noqa: F403, F405

__version__ = "0.1.0"
__all__ = ["AsyncDesktop", "Desktop", "Frame", "Reason", "Refused", "Result", "View", "connect"]

# Every command imports this file, and a verb has no time to load the rest, or even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from trueaim._public import *
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'trueaim' has no attribute '{name}'")
        from trueaim import _public

        return getattr(_public, name)

    def __dir__() -> list[str]:
        return [*__all__, *globals()]
