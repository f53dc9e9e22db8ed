import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from trueaim.cli import main


@dataclass
class Run:
    code: int
    text: str
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    def mode(self, name):
        return self.summary["modes"][name]


@pytest.fixture
def bench(capsys, tmp_path):
    """Runs the command. Keywords are its options."""

    def run(output="out", **options):
        options["output"] = tmp_path / output
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        code = main(["bench", "accuracy", *flags])
        printed = capsys.readouterr()
        return Run(code, printed.out + printed.err, options["output"])

    return run


@pytest.fixture
def own_agent(tmp_path):
    """Saves an agent's source, and returns its name for --agent."""

    def save(source, name="mine"):
        (tmp_path / f"{name}.py").write_text(source)
        return f"{tmp_path / name}.py:agent"

    return save
