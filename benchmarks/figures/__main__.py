"""Keeps the figures in the manual true to the data file, and the data file true to the source."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from offlattice import files
from offlattice.errors import Error

from . import ciphers, headline, mayo, mceliece, page, research, routed, silicon, software
from .results import Checking, Measuring, Results, Unmeasured

PAGES: dict[Path, page.Parts] = {
    page.ROOT / "README.md": headline.PARTS,
    page.ROOT / "docs" / "performance.md": (
        mayo.PARTS | mceliece.PARTS | ciphers.PARTS | routed.PARTS | silicon.PARTS | software.PARTS
    ),
    page.ROOT / "docs" / "research-software.md": research.PARTS,
}
PARTS = {name: make for parts in PAGES.values() for name, make in parts.items()}


def rendered(path: Path, results: Results) -> str:
    """Return a page as the data file says that it should be."""
    text = path.read_text(encoding="utf-8")
    for name, make in PAGES[path].items():
        text = page.filled(text, name, make(results))
    return text


def render(names: list[str]) -> None:
    """Write every page, and the plots of the parts that are named."""
    results = Results()
    outputs = [files.Output(path, rendered(path, results).encode()) for path in PAGES]
    for name in names:
        plots = PARTS[name](results).plots
        outputs += [files.Output(page.PLOTS / file, draw()) for file, draw in plots.items()]
    files.write(*outputs, force=True)


def measure(names: list[str]) -> None:
    """Measure what is stale in these parts, and then write the pages."""
    results = Measuring()
    for name in names:
        PARTS[name](results)
    render(names)


def stale(names: list[str]) -> None:
    """List the results in these parts whose source has changed."""
    results = Checking()
    for name in names:
        with suppress(Unmeasured):  # it is on the list by then
            PARTS[name](results)
    print(*results.stale, f"{len(results.stale)} of {len(results.used)} are stale", sep="\n")


def main() -> int:
    actions = {action.__name__: action for action in (measure, render, stale)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.figures", description=__doc__)
    parser.add_argument("action", choices=actions)
    parser.add_argument("parts", nargs="*", help=f"the start of any of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    wanted = tuple(arguments.parts) or ("",)
    for start in wanted:
        if not any(name.startswith(start) for name in PARTS):
            parser.error(f"no part starts with {start!r}; choose from {', '.join(PARTS)}")
    try:
        actions[arguments.action]([name for name in PARTS if name.startswith(wanted)])
    except Error as error:
        print(f"figures: {error}", file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
