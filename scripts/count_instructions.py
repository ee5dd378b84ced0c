"""Prints how many instructions each operation executes, on a back end and on those that outdo it.

AVX2 runs under Valgrind's Callgrind, code for aarch64 under QEMU, and GFNI under Bochs. A count
says nothing of how long an instruction takes, but it is the same on a busy machine and an idle one.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import aarch64
import bochs

BOUNDARY = "operation_boundary"
ONE_TURN = r"turn\nnext\n"
MOST_OPERATIONS = 5

Environment = dict[str, str]
# The back end that ran, and the count for each operation.
Counts = tuple[str, dict[str, int]]


def build_programs(targets: list[str], environment: Environment, tree: Path) -> dict[str, str]:
    """Runs cargo on the crate, and returns the path of each program that it builds, by name."""
    command = ["cargo", *targets, "--locked", "--release", "-p", "offlattice", "--all-features"]
    command += ["--message-format", "json-render-diagnostics"]
    lines = subprocess.check_output(command, cwd=tree, env=environment).splitlines()
    built = (message for message in map(json.loads, lines) if message.get("executable"))
    return {message["target"]["name"]: message["executable"] for message in built}


def build(environment: Environment, tree: Path = aarch64.ROOT) -> str:
    """Builds the crate's example `operations`, and returns its path."""
    return build_programs(["build", "--example", "operations"], environment, tree)["operations"]


def between_boundaries(printed: bytes, stretches: list[int]) -> Counts:
    """`stretches` are the instructions that lead up to each boundary."""
    backend, *operations = printed.decode().splitlines()
    return backend, dict(zip(operations, stretches[1::2], strict=True))


def under_callgrind(command: list[str], environment: Environment) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        options = ["--tool=callgrind", "--quiet", "--combine-dumps=yes"]
        options += [f"--dump-before={BOUNDARY}", f"--callgrind-out-file={profile}"]
        printed = subprocess.check_output(["valgrind", *options, *command], env=environment)
        totals = re.findall(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)
    return between_boundaries(printed, [int(total) for total in totals])


def under_qemu(command: list[str], environment: Environment) -> Counts:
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
    return between_boundaries(printed, stretches)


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


def under_bochs(command: list[str], environment: Environment) -> Counts:
    """The program times one turn of each operation, by a clock that counts instructions."""
    setting = f"OFFLATTICE_BACKEND={environment['OFFLATTICE_BACKEND']}"
    requests = f"printf {shlex.quote(MOST_OPERATIONS * ONE_TURN)}"
    status, printed = bochs.run(
        f"{requests} | {setting} {shlex.join(command)} --turns", command[:1]
    )
    if status:
        raise SystemExit(printed)
    backend, *answers = printed.splitlines()
    return backend, dict(zip(answers[::2], map(int, answers[1::2]), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME", help="such as mayo1")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--aarch64", action="store_true", help="count `neon` in place of `avx2`")
    where.add_argument("--gfni", action="store_true", help="count `avx2-vaes` and those with GFNI")
    arguments = parser.parse_args()
    backends, run, environment = ["portable", "avx2"], under_callgrind, dict(os.environ)
    if arguments.aarch64:
        backends, run, environment = ["portable", "neon"], under_qemu, aarch64.environment()
    elif arguments.gfni:
        backends, run = ["avx2-vaes", "avx2-gfni", "avx512-gfni"], under_bochs
    program = build(environment)

    def count(scheme: str, backend: str) -> dict[str, int]:
        used, counts = run([program, scheme], environment | {"OFFLATTICE_BACKEND": backend})
        if used != backend:
            raise SystemExit(f"the `{backend}` back end cannot run here")
        return counts

    titles = [f"`{backends[0]}`", *(f"`{backend}` | ratio" for backend in backends[1:])]
    print(f"| Set | Operation | {' | '.join(titles)} |")
    print("|---|---|" + "--:|" * (2 * len(backends) - 1))
    for scheme in arguments.schemes:
        slowest, *others = (count(scheme, backend) for backend in backends)
        for operation, slow in slowest.items():
            cells = [f"{fast[operation]:,} | {slow / fast[operation]:.2f}" for fast in others]
            print(f"| {scheme} | {operation} | {slow:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
