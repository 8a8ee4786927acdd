"""The command line. Each command imports what it needs itself, so that --help is instant."""

import os
import signal
import sys
from typing import Annotated

import typer

from ...analytics.errors import RegulomeError
from . import analyses, building, networks, questions, serving

app = typer.Typer(
    help="What regulates what: infer, load and ask about gene regulatory networks on Neo4j.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    serving.demo,
    building.build,
    serving.serve,
    questions.status,
    questions.gene,
    questions.query,
    building.load,
    building.remove,
    networks.topology,
    networks.evaluate,
    networks.compare,
    networks.plot,
    analyses.infer,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"regulome {version('regulome')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Unwind as for Ctrl-C, so that the last command waits for Neo4j to stop.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="regulome")
    except (RegulomeError, OSError) as error:
        from ..feedback import Feedback

        cause = str(error)
        if isinstance(error, OSError) and error.errno:
            cause = f"{os.strerror(error.errno)}{f': {error.filename}' if error.filename else ''}."
        Feedback().say(f"Error: {cause}", "bold red")
        sys.exit(1)
