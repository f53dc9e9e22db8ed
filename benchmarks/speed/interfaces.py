"""Every action through every interface that has it."""

from benchmarks.speed.callers import CALLERS
from benchmarks.speed.jobs import JOBS, open_stage
from benchmarks.speed.timing import row, table


def compare(screens, runs, alone):
    medians = {}
    with open_stage() as stage:
        for interface, (caller, actions) in CALLERS.items():
            stage.reset()
            with caller(stage.desk) as call:
                for name, job in JOBS.items():
                    if job.action in actions:
                        medians[name, interface] = stage.time(call, job, runs).brief
    table("Action", *CALLERS)
    for name in JOBS:
        row(name, *(medians.get((name, interface), "") for interface in CALLERS))
