"""Runs the tests of the back ends with VAES, GFNI and AVX-512 under Bochs, on any x86-64 Linux."""

import argparse
import os
import shlex
import sys

import bochs
from aarch64 import ROOT
from count_instructions import build_programs

BACKENDS = ("avx2-vaes", "avx2-gfni", "avx512-gfni")

# A back end, a test program and the filters of its tests. The crate's own tests go through every
# back end by themselves. The rest are few, since Bochs takes minutes for a second's work.
RUNS = [
    ("avx512-gfni", "offlattice", "arch:: kernels:: back_ends_agree"),
    ("avx512-gfni", "mayo", "known_answers::mayo1_r3"),
    ("avx512-gfni", "heap", "stated_memory"),
    ("avx512-gfni", "side_channels", "stack"),
    ("avx2-gfni", "side_channels", "stack"),
]
STEPPING = "traces --include-ignored --nocapture"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--step-through", choices=BACKENDS, help="only compare one's traces for two secrets"
    )
    stepped = parser.parse_args().step_through
    runs = [(stepped, "side_channels", STEPPING)] if stepped else RUNS
    bochs.check_tools()

    names = {name for _, name, _ in runs}
    targets = ["--lib" if name == "offlattice" else f"--test={name}" for name in sorted(names)]
    programs = build_programs(["test", "--no-run", *targets], dict(os.environ), ROOT)
    for backend, name, filters in runs:
        print(f"{name} on {backend}: {filters}", flush=True)
        command = f"OFFLATTICE_BACKEND={backend} {shlex.quote(programs[name])} {filters}"
        status, printed = bochs.run(command, [programs[name]])
        print(printed, flush=True)
        if status or "running 0 tests" in printed:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
