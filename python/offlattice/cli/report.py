"""How commands print: results on standard output, remarks on standard error."""

import json
import sys
from collections.abc import Iterable, Sequence


def print_json(value: object) -> None:
    """Print a report for a program to read."""
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], align: str) -> None:
    """Print columns that are never cut or wrapped. `align` has a `<` or `>` for each."""
    lines = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, align, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def remark(text: str) -> None:
    """Print one line on standard error, whatever a file name or a tool has put in it."""
    shown = (char if char.isprintable() else repr(char)[1:-1] for char in text.strip())
    print("offlattice:", "".join(shown), file=sys.stderr)
