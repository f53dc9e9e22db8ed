"""python -m benchmarks.verdicts"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import verdicts
from benchmarks.verdicts.apps import APPS
from benchmarks.verdicts.cases import SCREENS, Case, plan
from benchmarks.verdicts.runs import run_audit, run_cases
from benchmarks.verdicts.scene import KINDS
from benchmarks.verdicts.summary import summarise


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.verdicts", description=verdicts.__doc__)
    add = parser.add_argument
    add("--set", choices=("tuning", "held-out", "all"), default="tuning")
    add("--kinds", help="kinds or categories of the set, with commas between")
    add("--clicks", type=int, help="default: 12 for each kind")
    add("--seed", type=int, default=1)
    add("--only-app", choices=APPS)
    add("--only-screen", choices=SCREENS)
    add("--replay", nargs="+", metavar="KIND:SEED", help="run these cases, and print each result")
    add("--pictures", type=Path, metavar="DIR", help="save the screen before and after each click")
    add("--jobs", type=int, default=1, help="desktops to run at once")
    add("--no-rule", action="store_true", help="skip the threshold rule, which saves a third")
    add("--audit", action="store_true", help="check the scenes themselves, without trueaim")
    options = parser.parse_args()

    stages = defaultdict(list)
    for case in choose(options, parser.error):
        stages[case.app, case.screen].append(case)
    if options.audit:
        run = partial(run_audit, pictures=options.pictures)
    else:
        every = bool(options.replay)
        run = partial(run_cases, rule=not options.no_rule, pictures=options.pictures, every=every)
    with ProcessPoolExecutor(options.jobs) as pool:
        done = pool.map(run, sorted(stages.values(), key=len, reverse=True))
        outcomes = [outcome for stage in done for outcome in stage]
    if options.audit:
        print(f"{sum(outcomes)} of {len(outcomes)} scenes are sound")
    else:
        print("\n" + summarise(outcomes))


def choose(options, fail):
    if options.replay:
        pairs = [text.partition(":")[::2] for text in options.replay]
        if not all(kind in KINDS and seed.isdecimal() for kind, seed in pairs):
            fail("--replay takes the first word of a case's line, such as checkbox:16")
        return [Case(kind, int(seed)) for kind, seed in pairs]
    wanted = ("all", "held-out"), ("all", "tuning")
    kinds = [k for k in KINDS.values() if options.set in wanted[not k.held_out]]
    if options.kinds:
        names = set(options.kinds.split(","))
        known = {name for k in kinds for name in (k.name, k.category)}
        if not names <= known:
            fail(f"--kinds: this set has {', '.join(sorted(known))}")
        kinds = [k for k in kinds if names & {k.name, k.category}]
    clicks = options.clicks or 12 * len(kinds)
    names = [k.name for k in kinds]
    return plan(names, clicks, options.seed, options.only_app, options.only_screen)


if __name__ == "__main__":
    main()
