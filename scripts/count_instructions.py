"""Prints how many instructions each operation executes, on a vector back end and on `portable`.

This machine's code runs under Valgrind's Callgrind, and code for aarch64 under QEMU. A count says
nothing of how long an instruction takes, but it is the same on a busy machine and an idle one.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import aarch64

BOUNDARY = "operation_boundary"

Environment = dict[str, str]


def build(environment: Environment, tree: Path = aarch64.ROOT) -> str:
    """Builds the crate's example `operations`, and returns its path."""
    command = ["cargo", "build", "--locked", "--release", "-p", "offlattice", "--all-features"]
    command += ["--example", "operations", "--message-format", "json-render-diagnostics"]
    messages = subprocess.check_output(command, cwd=tree, env=environment).splitlines()
    programs = (json.loads(message).get("executable") for message in messages)
    return str(next(filter(None, programs)))


def under_callgrind(command: list[str], environment: Environment) -> tuple[str, list[int]]:
    """What the program prints, and the instructions that lead up to each boundary."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        options = ["--tool=callgrind", "--quiet", "--combine-dumps=yes"]
        options += [f"--dump-before={BOUNDARY}", f"--callgrind-out-file={profile}"]
        printed = subprocess.check_output(["valgrind", *options, *command], env=environment)
        totals = re.findall(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)
    return printed.decode(), [int(total) for total in totals]


def under_qemu(command: list[str], environment: Environment) -> tuple[str, list[int]]:
    """What the program prints, and the instructions that lead up to each boundary."""
    with subprocess.Popen(
        [aarch64.QEMU, "-d", "in_asm,exec,nochain", *command],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as qemu:
        assert qemu.stdout and qemu.stderr
        stretches = read_qemu_log(qemu.stderr)
        printed = qemu.stdout.read()
    if qemu.returncode:
        raise subprocess.CalledProcessError(qemu.returncode, qemu.args)
    return printed.decode(), stretches


def read_qemu_log(log: Iterable[bytes]) -> list[int]:
    """QEMU lists a block's code just before its first run, and prints one line for every run."""
    sizes: dict[bytes, int] = {}
    boundary = f" {BOUNDARY}\n".encode()
    listed = executed = 0
    marks = [0]
    for line in log:
        if line.startswith(b"Trace"):
            if listed:
                sizes[line] = listed
                listed = 0
            if line.endswith(boundary):
                marks.append(executed)
            executed += sizes[line]
        elif line.startswith(b"0x"):
            listed += 1
    return [end - start for start, end in pairwise(marks)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME", help="such as mayo1")
    parser.add_argument("--aarch64", action="store_true", help="count `neon` in place of `avx2`")
    arguments = parser.parse_args()
    if arguments.aarch64:
        vector, run, environment = "neon", under_qemu, aarch64.environment()
    else:
        vector, run, environment = "avx2", under_callgrind, dict(os.environ)
    program = build(environment)

    def count(scheme: str, backend: str) -> dict[str, int]:
        printed, stretches = run([program, scheme], environment | {"OFFLATTICE_BACKEND": backend})
        used, *operations = printed.splitlines()
        if used != backend:
            raise SystemExit(f"the `{backend}` back end cannot run here")
        return dict(zip(operations, stretches[1::2], strict=True))

    print(f"| Set | Operation | `portable` | `{vector}` | Ratio |")
    print("|---|---|--:|--:|--:|")
    for scheme in arguments.schemes:
        fast = count(scheme, vector)
        for operation, slow in count(scheme, "portable").items():
            cells = f"{slow:,} | {fast[operation]:,} | {slow / fast[operation]:.2f}"
            print(f"| {scheme} | {operation} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
