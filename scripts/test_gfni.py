"""Runs the tests of the back ends with VAES, GFNI and AVX-512 under Bochs, on any x86-64 Linux."""

import argparse
import os
import shlex
import sys

import bochs
from aarch64 import ROOT
from count_instructions import build_programs

BACKENDS = ("avx2-vaes", "avx2-gfni", "avx512-gfni")

# A test program, and the filters of its tests. These go through every back end by themselves.
ON_ALL_BACKENDS = [("offlattice", "arch:: kernels:: agree")]
ON_EACH_BACKEND = [
    ("mayo", "known_answers"),
    ("mceliece", "known_answers edge_cases"),
    ("heap", "mayo mceliece"),
    ("side_channels", "stack"),
]
STEPPING = "traces --include-ignored --nocapture"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--step-through", choices=BACKENDS, help="only compare one's traces for two secrets"
    )
    if stepped := parser.parse_args().step_through:
        runs = [(stepped, "side_channels", STEPPING)]
    else:
        runs = [("avx512-gfni", *tests) for tests in ON_ALL_BACKENDS]
        runs += [(backend, *tests) for backend in BACKENDS for tests in ON_EACH_BACKEND]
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
