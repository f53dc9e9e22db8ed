import argparse

from trueaim.cli.options import Commands, add_options, read_options


def register(commands: Commands) -> None:
    parser = commands.add_parser("mcp", help="serve the tools over MCP on stdio")
    add_options(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    options = read_options(arguments)
    from trueaim.plugin.mcp import serve

    serve(options)
