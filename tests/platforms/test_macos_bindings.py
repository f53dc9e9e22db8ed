"""Holds the simulated Mac, and so our calls, to the tables that pyobjc generates from Apple's SDK.

The tables are plain Python, so this runs on any system. Away from a Mac, pyobjc is looked for in
the environment's `pyobjc` folder, where `scripts/setup --dev` puts it.
"""

import inspect
import re
import runpy
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from unittest.mock import MagicMock, patch

import pytest

from tests.platforms.fake_macos import CONSTANTS, SYMBOLS, FakeMac

QUARTZ = PathFinder.find_spec("Quartz", [*sys.path, str(Path(sys.prefix, "pyobjc"))])
pytestmark = pytest.mark.skipif(not QUARTZ, reason="pyobjc is not installed")


@pytest.fixture(scope="module")
def tables():
    found, packages = {}, Path(QUARTZ.origin).parent.parent
    for framework in ("CoreFoundation", "AppKit", "HIServices", "Quartz/CoreGraphics"):
        with patch.dict(sys.modules, objc=MagicMock(arch="arm64")):
            table = runpy.run_path(packages / framework / "_metadata.py")
        found |= dict.fromkeys(re.findall(r"\$(\w+)", table["constants"]))
        found |= {name: int(n) for name, n in re.findall(r"\$(\w+)@(-?\d+)(?=\$)", table["enums"])}
        found |= table["misc"] | table["functions"]
        found |= {alias: found.get(name) for alias, name in table.get("aliases", {}).items()}
    return found


def test_every_constant_has_pyobjcs_value(tables):
    assert {name: tables.get(name) for name in CONSTANTS} == CONSTANTS
    assert set(SYMBOLS) <= tables.keys()


@pytest.mark.parametrize("name", [n for n in vars(FakeMac) if n.startswith(("CG", "CF", "AX"))])
def test_a_function_takes_as_many_arguments_as_pyobjc_says(tables, name):
    types = tables[name][0].decode()
    while "{" in types:
        types = re.sub(r"\{[^{}]*\}", "S", types)
    result_and_arguments = len(types.replace("^", ""))
    assert len(inspect.getfullargspec(getattr(FakeMac, name)).args) == result_and_arguments
