import argparse
from pathlib import Path

from trueaim.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="watch a miss get caught and corrected; needs no key")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("trueaim-demo"),
        metavar="DIR",
        help="where to save the pictures (default: ./trueaim-demo)",
    )
    parser.add_argument(
        "--own-screen",
        action="store_true",
        help="cover your main monitor with the range and move your real pointer (X11)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from trueaim.bench import demo

    demo.run(arguments.output, arguments.own_screen)
