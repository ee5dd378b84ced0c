"""Pages with figures: each part lies between `<!-- figures: NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from offlattice.errors import InputError

from .results import Results

ROOT = Path(__file__).parents[2]
PLOTS = ROOT / "docs" / "plots"


@dataclass(frozen=True)
class Part:
    """Markdown, and how to draw each plot that it shows."""

    text: str
    plots: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # by file name


Parts: TypeAlias = dict[str, Callable[[Results], Part]]


def filled(page: str, name: str, part: Part) -> str:
    """Return a page with one part replaced."""
    opening = f"<!-- figures: {name} -->"
    found = re.search(rf"{re.escape(opening)}\n((?:(?!<!--).)*)<!-- end -->", page, re.DOTALL)
    if not found:
        raise InputError(f"the page has no place for {name}; add {opening} and <!-- end --> to it")
    return f"{page[: found.start(1)]}\n{part.text.strip()}\n\n{page[found.end(1) :]}"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """Return a table whose first `labels` columns are words, and whose others are figures."""
    rule = ["---" if column < labels else "--:" for column in range(len(headings))]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in (headings, rule, *rows))


def cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").removesuffix(".")
    return str(value)


def duration(microseconds: float) -> str:
    """Return a time with three digits, in the unit that suits it."""
    for unit, size in (("ns", 1e-3), ("µs", 1), ("ms", 1e3)):
        if microseconds < 999.5 * size:
            return f"{microseconds / size:#.3g}".rstrip(".") + f" {unit}"
    return f"{microseconds / 1e6:.2f} s"


def illustrated(text: str, name: str, description: str, draw: Callable[[], bytes]) -> Part:
    """Return text with a plot under it."""
    return Part(f"{text}\n\n![{description}](plots/{name}.png)", {f"{name}.png": draw})
