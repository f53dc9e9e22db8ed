"""A run's folder. Each attempt is saved whole as it ends, so that a run can resume after a kill."""

import json
import shutil
from pathlib import Path
from typing import Any

from PIL import Image

from trueaim.bench.attempt import Job, Outcome, Record
from trueaim.errors import BadInput
from trueaim.trace.paths import or_refuse

FORMAT = 1
CONTENTS = ("attempts", "misses", "summary.json", "accuracy.png", "report.html")

_saving = or_refuse("Cannot save the results", "Once that is mended, the same command resumes.")


class Store:
    @_saving
    def __init__(self, folder: Path, experiment: dict[str, Any]) -> None:
        self._folder, self._attempts, self.misses = folder, folder / "attempts", folder / "misses"
        if (run := folder / "run.json").exists():
            _check(run, experiment)
        elif any((folder / name).exists() for name in CONTENTS):
            raise BadInput(f"{folder} holds other results. Choose another --output.")
        else:
            _write_json(run, experiment)
        for private in (self._attempts, self.misses):
            private.mkdir(mode=0o700, exist_ok=True)

    def load(self, job: Job) -> Record | None:
        path = self._attempts / f"{job.name}.json"
        try:
            return Record.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValueError):
            message = f"{path} is damaged. Delete it, and that attempt will be made again."
            raise BadInput(message) from None

    @_saving
    def save(self, job: Job, outcome: Outcome) -> None:
        record, trace = outcome
        miss = self.misses / job.name
        shutil.rmtree(miss, ignore_errors=True)
        for name, content in trace.items():
            for folder in (miss, (miss / name).parent):
                folder.mkdir(mode=0o700, exist_ok=True)
            (miss / name).touch(mode=0o600)
            (miss / name).write_bytes(content)
        _write_json(self._attempts / f"{job.name}.json", record.model_dump(mode="json"))

    @_saving
    def conclude(self, summary: dict[str, Any], chart: Image.Image) -> None:
        _write_json(self._folder / "summary.json", summary)
        chart.save(self._folder / "accuracy.png", optimize=True)


def _check(run: Path, experiment: dict[str, Any]) -> None:
    try:
        saved = dict(json.loads(run.read_bytes()))
    except (OSError, ValueError, TypeError):
        message = f"{run} is damaged. Restore it to resume the run, or choose another --output."
        raise BadInput(message) from None
    for key, value in ({"format": FORMAT} | experiment).items():
        if saved.get(key) != value:
            raise BadInput(
                f"{run.parent} holds a run with {key} {saved.get(key)!r}, not {value!r}. "
                "Repeat its options to resume it, or choose another --output."
            )


def _write_json(path: Path, content: dict[str, Any]) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps({"format": FORMAT} | content, indent=2) + "\n")
    partial.replace(path)
