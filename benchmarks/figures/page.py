"""The page: each part of it lies between `<!-- figures: NAME -->` and `<!-- end -->`."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from offlattice import files
from offlattice.errors import InputError

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "performance.md"


def rebuild(parts: Mapping[str, Callable[[], str]], page: Path = PAGE) -> None:
    """Save each part as soon as it is made, into the page as it is by then."""
    for name in parts:
        _place(page.read_text(), name)  # before any long work
    for name, make in parts.items():
        print(name, file=sys.stderr)
        made, text = make().strip(), page.read_text()
        start, end = _place(text, name)
        text = f"{text[:start]}\n{made}\n\n{text[end:]}"
        files.write(files.Output(page, text.encode()), force=True)


def _place(text: str, name: str) -> tuple[int, int]:
    opening = f"<!-- figures: {name} -->"
    found = re.search(rf"{re.escape(opening)}\n((?:(?!<!--).)*)<!-- end -->", text, re.DOTALL)
    if not found:
        raise InputError(f"the page has no place for {name}; add {opening} and <!-- end --> to it")
    return found.span(1)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """Return a table whose first `labels` columns are words, and whose others are figures."""
    rule = ["---" if column < labels else "--:" for column in range(len(headings))]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in (headings, rule, *rows))


def cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").removesuffix(".")
    return str(value)


def against(value: float, *, most: float | None = None, least: float | None = None) -> str:
    """Return a figure, marked if it misses its target."""
    missed = (most is not None and value > most) or (least is not None and value < least)
    return f"**{cell(value)}, missed**" if missed else cell(value)


def picture(name: str, description: str, png: bytes) -> str:
    """Save a plot, and return what shows it on the page."""
    path = PAGE.parent / "plots" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    files.write(files.Output(path, png), force=True)
    return f"![{description}](plots/{path.name})"
