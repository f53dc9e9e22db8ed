"""The restore token, which lets a later run share the screen without asking."""

import os
from pathlib import Path

import platformdirs

VARIABLE = "TRUEAIM_REMEMBER_CONSENT"
_taken = False


def wanted() -> bool:
    return os.environ.get(VARIABLE, "").lower() in ("1", "true", "yes")


def take() -> str | None:
    """Only once in a run: when the user stops the sharing, it must not quietly start again."""
    global _taken
    first, _taken = not _taken, True
    return _path().read_text().strip() if first and _path().exists() else None


def keep(token: str) -> None:
    _path().parent.mkdir(parents=True, exist_ok=True)
    _path().touch(0o600)
    _path().write_text(token)


def _path() -> Path:
    return platformdirs.user_state_path("trueaim") / "portal-token-v1"
