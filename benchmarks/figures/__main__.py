"""Rebuild parts of docs/performance.md, and leave its prose alone."""

import argparse
import sys

from offlattice.errors import Error

from . import ciphers, mayo, mceliece, page, software

PARTS = {**mayo.PARTS, **mceliece.PARTS, **ciphers.PARTS, **software.PARTS}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.figures", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"the start of any of {', '.join(PARTS)}")
    wanted = tuple(parser.parse_args().parts) or ("",)
    for start in wanted:
        if not any(name.startswith(start) for name in PARTS):
            parser.error(f"no part starts with {start!r}; choose from {', '.join(PARTS)}")
    try:
        page.rebuild({name: make for name, make in PARTS.items() if name.startswith(wanted)})
    except Error as error:
        print(f"figures: {error}", file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
