"""python -m benchmarks.corpus record|score|rules DIR, or python -m benchmarks.corpus time

Debian packages for recording, besides the tests' own: gtk-3-examples gtk-4-examples keepassxc qt5ct
libreoffice-writer libreoffice-gtk3 openjdk-17-demo xfce4-terminal xfce4-panel mpv geany pcmanfm-qt
gnome-calculator gir1.2-atspi-2.0 gnumeric abiword pluma gnome-text-editor xarchiver featherpad
speedcrunch; set aside, galculator nautilus file-roller meld sqlitebrowser kcalc qpdfview
libreoffice-calc.

The recorder pauses 1 to 10 s before each action, on Xvfb under Openbox or a compositing XFCE.
`uncertain` counts as wrong unless the target itself moves. Of the set-aside applications only the
totals may be looked at. `rules` checks that each rule earns its place: without it, some tuning tape
or some simulated scene in the tests goes wrong.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import corpus
from benchmarks.corpus.live import time_all
from benchmarks.corpus.programs import SET_ASIDE, TUNING
from benchmarks.corpus.record import record
from benchmarks.corpus.replay import CONDITIONS
from benchmarks.corpus.rules import SWITCHES
from benchmarks.corpus.score import examine, summarise, worth_of_rules

SETS = {"tuning": TUNING, "set-aside": SET_ASIDE}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.corpus", description=corpus.__doc__)
    add = parser.add_argument
    add("job", choices=("record", "score", "rules", "time"))
    add("folder", type=Path, nargs="?", help="where the tapes are kept")
    add("--set", choices=SETS, default="tuning", help="the set-aside set prints only its totals")
    add(
        "--seeds",
        type=int,
        nargs="+",
        default=[1, 2, 3, 4],
        help="one run of each application each",
    )
    add("--tapes", type=int, default=60, help="from each run; or clicks, for time")
    add("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    add("--apps", nargs="+", choices=TUNING | SET_ASIDE, help="for time; default: the whole set")
    add("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.job == "time":
        time_all(options.apps or SETS[options.set], options.seeds, options.tapes)
        return
    if not options.folder:
        parser.error("name the folder of tapes")
    with ProcessPoolExecutor(options.jobs) as pool:
        (record_all if options.job == "record" else score_all)(options, pool)


def record_all(options, pool):
    options.folder.mkdir(parents=True, exist_ok=True)
    runs = [(name, seed) for seed in options.seeds for name in SETS[options.set]]
    jobs = [pool.submit(record, *run, options.tapes, options.folder) for run in runs]
    for (name, seed), job in zip(runs, jobs, strict=True):
        print(f"{name}, seed {seed}: {job.exception() or job.result()}", flush=True)


def score_all(options, pool):
    paths = sorted(p for name in SETS[options.set] for p in options.folder.glob(f"{name}.*.npz"))
    if not paths:
        raise SystemExit(f"{options.folder} holds no tapes of that set. Record some first.")
    for name in options.conditions:
        if options.job == "rules":
            worths = list(pool.map(partial(worth_of_rules, conditions=name), paths, chunksize=8))
            for rule in SWITCHES:
                own = [worth[rule] for worth in worths if rule in worth]
                print(f"{rule}: used {len(own)}, saves {own.count(1)}, spoils {own.count(-1)}")
            continue
        outcomes = list(pool.map(partial(examine, conditions=name), paths, chunksize=8))
        if options.set == "tuning":
            print(*(f"{outcome}\n" for outcome in outcomes if not outcome.right), sep="", end="")
        print(f"{name}: {summarise(outcomes)}", flush=True)


if __name__ == "__main__":
    main()
