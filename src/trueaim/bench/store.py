"""A run's folder. Each attempt is saved whole as it ends, so that a run can resume after a kill."""

import json
import shutil
from pathlib import Path
from typing import Any

from trueaim.bench.attempt import Job, Outcome, Record
from trueaim.errors import Refused

FORMAT = 1
CONTENTS = ("attempts", "misses", "summary.json", "accuracy.png", "report.html")


class Store:
    def __init__(self, folder: Path, experiment: dict[str, Any]) -> None:
        self.folder, self.misses = folder, folder / "misses"
        self._attempts, self._run = folder / "attempts", folder / "run.json"
        if self._run.exists():
            self._check(experiment)
        elif any((folder / name).exists() for name in CONTENTS):
            raise Refused("bad_input", f"{folder} holds other results. Choose another --output.")
        else:
            write_json(self._run, experiment)
        for private in (self._attempts, self.misses):
            private.mkdir(mode=0o700, exist_ok=True)

    def load(self, job: Job) -> Record | None:
        path = self._attempts / f"{job.name}.json"
        try:
            return Record.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            message = f"{path} is damaged. Delete it, and that attempt will be made again."
            raise Refused("bad_input", message) from None

    def save(self, job: Job, outcome: Outcome) -> None:
        record, trace = outcome
        shutil.rmtree(self.misses / job.name, ignore_errors=True)
        if trace:
            (self.misses / job.name).mkdir(mode=0o700)
        for name, content in trace.items():
            path = self.misses / job.name / name
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_bytes(content)
        write_json(self._attempts / f"{job.name}.json", record.model_dump(mode="json"))

    def _check(self, experiment: dict[str, Any]) -> None:
        try:
            saved = dict(json.loads(self._run.read_bytes()))
        except (ValueError, TypeError):
            saved = {}
        for key, value in ({"format": FORMAT} | experiment).items():
            if saved.get(key) != value:
                raise Refused(
                    "bad_input",
                    f"{self.folder} holds a run with {key} {saved.get(key)}, not {value}. "
                    "Repeat its options to resume it, or choose another --output.",
                )


def write_json(path: Path, content: dict[str, Any]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps({"format": FORMAT} | content, indent=2) + "\n")
    partial.replace(path)
