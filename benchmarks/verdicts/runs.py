"""Takes cases that share an application and a screen through one stage, printing as it goes."""

from benchmarks.verdicts.audit import audit
from benchmarks.verdicts.examine import examine
from benchmarks.verdicts.stage import Stage
from benchmarks.verdicts.summary import complaint


def run_cases(cases, *, rule=True, pictures=None, every=False):
    outcomes = []
    with Stage(cases[0].app, cases[0].screen) as stage:
        for case in cases:
            outcomes.append(outcome := examine(stage, case, rule=rule, pictures=pictures))
            if (line := complaint(outcome)) or every:
                print(line or f"{case}: right | {outcome.text}", flush=True)
    return outcomes


def run_audit(cases, *, pictures=None):
    sound = []
    with Stage(cases[0].app, cases[0].screen) as stage:
        for case in cases:
            if found := audit(stage, case, pictures=pictures):
                print(f"{case}: {'; '.join(found)}", flush=True)
            sound.append(not found)
    return sound
