"""The `offlattice` command. It parses and reports; the work is done by the library."""

import sys
from collections.abc import Sequence

import typer

from offlattice.cli import failures

app = typer.Typer(cls=failures.Commands, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def _root() -> None:
    """Post-quantum cryptography without lattices, as open hardware and fast software."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    return failures.run(app, arguments or ["--help"])
