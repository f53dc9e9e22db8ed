"""The errors that a model or a person is meant to read. Each message names its remedy."""

from typing import Any


class Refused(Exception):
    """An action was not carried out, or was cut short. `reason` is a short code for programs."""

    result: Any = None
    """The whole `Result`, with any fresh frame, when raised by a `Desktop` method."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class Unavailable(Refused):
    """The desktop cannot be reached or read. The next call connects afresh."""

    def __init__(self, message: str) -> None:
        super().__init__("unavailable", message)
        self.args = (message,)


class Unsupported(Refused):
    """This back end cannot do that."""

    def __init__(self, message: str) -> None:
        super().__init__("unsupported", message)
        self.args = (message,)
