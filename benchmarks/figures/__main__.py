"""Rebuild parts of the pages of figures, and leave their prose alone."""

import argparse
import sys

from offlattice.errors import Error

from . import ciphers, mayo, mceliece, page, research, software

PAGES = {
    page.PAGE: {**mayo.PARTS, **mceliece.PARTS, **ciphers.PARTS, **software.PARTS},
    research.PAGE: research.PARTS,
}
PARTS = [name for parts in PAGES.values() for name in parts]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.figures", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"the start of any of {', '.join(PARTS)}")
    wanted = tuple(parser.parse_args().parts) or ("",)
    for start in wanted:
        if not any(name.startswith(start) for name in PARTS):
            parser.error(f"no part starts with {start!r}; choose from {', '.join(PARTS)}")
    try:
        for path, parts in PAGES.items():
            page.rebuild({name: parts[name] for name in parts if name.startswith(wanted)}, path)
    except Error as error:
        print(f"figures: {error}", file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
