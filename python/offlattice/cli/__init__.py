"""The `offlattice` command. It parses and reports; the work is done by the library."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from offlattice import __version__
from offlattice.cli import ciphers, failures, hardware, key_files, keys, measuring, schemes

app = typer.Typer(
    cls=failures.Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
keys.register(app)
ciphers.register(app)
key_files.register(app)
schemes.register(app)
hardware.register(app)
measuring.register(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print("offlattice", __version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Post-quantum cryptography without lattices, as open hardware and fast software."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    return failures.run(app, arguments or ["--help"])
