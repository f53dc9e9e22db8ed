import argparse
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trueaim.bench.settings import Settings, check_settings
from trueaim.cli.options import Commands, add_fields, given

if TYPE_CHECKING:
    from rich.table import Table

ROWS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "hit_rate": ("hit rate", "{:.1%}".format),
    "confidence_interval": ("95% interval", "{0[0]:.1%}-{0[1]:.1%}".format),
    "misses": ("misses", str),
    "wrong_presses": ("wrong presses", str),
    "errors": ("errors", str),
    "mean_steps": ("steps per case", "{:.1f}".format),
    "mean_image_tokens": ("image tokens per case", "{:.0f}".format),
}


def register(commands: Commands) -> None:
    bench = commands.add_parser("bench", help="measure how accurately an agent clicks")
    benchmarks = bench.add_subparsers(metavar="BENCHMARK", required=True)
    parser = benchmarks.add_parser("accuracy", help="hit rates with one look, zoom, and verdicts")
    add_fields(parser, Settings)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    settings = check_settings(given(arguments, Settings))
    from rich.console import Console

    from trueaim.bench import accuracy

    plain: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False, "soft_wrap": True}
    out, notes = Console(**plain), Console(stderr=True, **plain)
    summary, records, folder = accuracy.run(settings, notes)
    out.print(f"{summary['cases']} cases, agent {settings.agent}, scenes {settings.scenes}")
    out.print(_table(summary["modes"]))
    if summary["simulated"]:
        out.print("This is a simulated pointer, not a model. Choose another with --agent.")
    elif settings.agent == "ocr":
        out.print("This is an OCR reader's score, not a vision-language model's.")
    written = ("summary.json", "accuracy.png", "report.html")
    out.print(f"In {folder}: {', '.join(name for name in written if (folder / name).exists())}")
    errors = Counter(record.error for record in records if record.error)
    for error, count in errors.most_common(3):
        notes.print(f"{count} x {error!r}")
    if errors:
        notes.print("Errors are not counted as misses. The same command tries those cases again.")
    return 1 if errors else 0


def _table(modes: dict[str, dict[str, Any]]) -> "Table":
    from rich.table import Table

    table = Table("", box=None, pad_edge=False)
    for mode in modes:
        table.add_column(mode, justify="right")
    for key, (heading, show) in ROWS.items():
        table.add_row(heading, *("-" if m[key] is None else show(m[key]) for m in modes.values()))
    return table
