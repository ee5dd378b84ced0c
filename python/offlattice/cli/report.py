"""How commands print: results on standard output, remarks on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO, TypeVar

from offlattice.errors import FileError

_Item = TypeVar("_Item")


def result_stream() -> TextIO:
    """Return standard output, for a result that must not get lost."""
    if sys.stdout is None:
        raise FileError("standard output is closed; send it to a file or a pipe")
    return sys.stdout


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


def progress(items: Iterable[_Item], label: str, total: int) -> Iterable[_Item]:
    """Show a bar while the items are used, if standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    return _with_bar(items, label, total)


def _with_bar(items: Iterable[_Item], label: str, total: int) -> Iterable[_Item]:
    from rich.console import Console  # slow to import
    from rich.progress import Progress

    # No drawing thread, which would disturb what is being timed.
    with Progress(
        console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        yield from bar.track(items, total=total, description=label)


@contextmanager
def working(activity: str) -> Iterator[Callable[[str], None]]:
    """Show the time taken and the latest news, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    with Progress(
        SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task(activity)
        yield lambda news: display.update(task, description=f"{activity}: {news}")


def printable(text: str) -> str:
    """Escape line ends and control characters, which a file name or a tool may have put in."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def remark(text: str) -> None:
    """Print one line on standard error."""
    print("offlattice:", printable(text.strip()), file=sys.stderr)
