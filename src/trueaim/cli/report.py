import argparse
import sys
from pathlib import Path

from trueaim.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("report", help="turn a trace into one HTML page")
    parser.add_argument("directory", metavar="DIR", type=Path, help="the folder given to --trace")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        default=Path("trueaim-report.html"),
        help="the page to write (default: %(default)s)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from trueaim.trace.report import write_report

    for warning in write_report(arguments.directory, arguments.output):
        print(f"trueaim: {warning}", file=sys.stderr)
    print(arguments.output)
