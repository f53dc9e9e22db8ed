"""Each SDK is optional. A missing one is reported with the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from trueaim.errors import Unsupported


class MissingExtra(Unsupported, ImportError):
    """An import error to Python, and a refusal to the command line."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise MissingExtra(
            f"The {extra} extra is missing or too old ({error}). "
            f'In the trueaim checkout, run: pip install ".[{extra}]"'
        ) from error
