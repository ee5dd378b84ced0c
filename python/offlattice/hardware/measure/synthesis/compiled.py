"""Compiles the C kernels of the measuring tools, once for each content, and loads them."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

from offlattice.hardware import cache, tools


def library(sources: Sequence[Path]) -> ctypes.CDLL:
    """Return the library of some C files and their headers."""
    # Without fused multiplication and addition, every processor rounds alike.
    flags = ["-shared", "-fPIC", "-O3", "-std=c99", "-ffp-contract=off", "-o", "kernel.so"]
    # The compiler is one for C++, and must be told of each file that it is C.
    c_files = [word for path in sources if path.suffix == ".c" for word in ("-xc", str(path))]

    def build(folder: Path) -> Path:
        tools.run(tools.compiler(), [*flags, *c_files, "-lm"], folder)
        return folder / "kernel.so"

    key = cache.key(flags, [source.read_text() for source in sources])
    return ctypes.CDLL(str(cache.made_once(cache.folder("models") / f"kernel-{key}.so", build)))
