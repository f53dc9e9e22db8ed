"""Runs attempts as Ray tasks. Results come back to this process, which alone writes them."""

import logging
import os
import site
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from trueaim.bench.attempt import Job, Outcome, attempt
from trueaim.errors import Unavailable

HOMES = ("HOME", "USERPROFILE")


@contextmanager
def running(address: str, workers: int) -> Iterator[Callable[[Job], Outcome]]:
    local = address == "local"
    # Ray reads these as it is imported. The second keeps a new cluster on loopback.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if local:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    own_home = {name: os.environ.get(name, str(Path.home())) for name in HOMES if local}
    with tempfile.TemporaryDirectory() as home:
        try:
            if local:
                _start(Path(home), workers)
            else:
                ray.init(address, logging_level=logging.WARNING)
            # A task that died may have paid for calls, so Ray must not repeat it unasked.
            task = ray.remote(max_retries=0)(_attempt)
            yield lambda job: ray.get(task.remote(job, own_home))
        except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            raise Unavailable(f"Ray failed: {error}\nThe same command resumes the run.") from error
        finally:
            ray.shutdown()


def _attempt(job: Job, own_home: dict[str, str]) -> Outcome:
    os.environ.update(own_home)
    return attempt(job)


def _start(home: Path, workers: int) -> None:
    """Even with usage statistics off, a new cluster asks the clouds' metadata addresses where it
    is, unless it finds a cluster's configuration in its home. So it is lent a home with one."""
    import ray

    (home / "ray_bootstrap_config.yaml").write_text("{}")
    lent = dict.fromkeys(HOMES, str(home)) | {"PYTHONUSERBASE": site.getuserbase()}
    with patch.dict(os.environ, lent):
        ray.init(
            "local",
            num_cpus=workers,
            object_store_memory=200_000_000,
            include_dashboard=False,
            logging_level=logging.WARNING,
        )
