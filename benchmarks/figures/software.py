"""The software's tables: the output of the benchmarks. Measure these on an idle machine."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from offlattice.errors import ToolError

from .page import ROOT, Part, Parts
from .results import Results


def timed(results: Results, benchmark: str, read: Callable[[str], Any]) -> tuple[Any, str]:
    """Return what `read` makes of a benchmark's output, and a sentence about the machine."""
    return _timed(results, benchmark, [ROOT / "crates/peers/run", benchmark], _sources, read)


def peers(benchmark: str, results: Results) -> Part:
    lines, machine = timed(results, benchmark, str.splitlines)
    return Part("\n".join([*lines, "", machine]))


def command_line(results: Results) -> Part:
    def sources() -> list[bytes]:
        package = ROOT / "python" / "offlattice"
        paths = sorted([*package.glob("*.py"), *package.glob("cli/*.py")])
        return [*_sources(), *(path.read_bytes() for path in paths)]

    command = [sys.executable, "benchmarks/command_line.py"]
    lines, machine = _timed(results, "command line", command, sources, str.splitlines)
    return Part("\n".join(["```text", *lines, "```", "", machine]))


def _timed(
    results: Results,
    name: str,
    command: Sequence[str | Path],
    sources: Callable[[], object],
    read: Callable[[str], Any],
) -> tuple[Any, str]:
    def measure() -> dict[str, Any]:
        return {"output": read(_run(*command)), "machine": _machine()}

    result = results.get(f"software: {name}", sources, measure)
    return result["output"], f"Measured on {result['machine']}."


def _sources() -> list[bytes]:
    folders = (
        ROOT / "crates" / crate / "src" for crate in ("offlattice", "offlattice-verify", "peers")
    )
    return [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.rs"))]


def _run(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        raise ToolError(f"{' '.join(map(str, command))} ended with status {done.returncode}")
    return done.stdout.strip()


def _machine() -> str:
    about = Path("/proc/cpuinfo")
    # A virtual machine may give one name to several generations.
    pattern = r"cpu family\s*: (\d+)\nmodel\s*: (\d+)\nmodel name\s*: (.*)"
    named = re.search(pattern, about.read_text()) if about.exists() else None
    processor = f"{named[3]} (family {named[1]}, model {named[2]})" if named else platform.machine()
    return f"{processor}, {os.cpu_count()} CPUs, {platform.system()}"


PARTS: Parts = {
    "software-mayo": partial(peers, "mayo"),
    "software-mceliece": partial(peers, "mceliece"),
    "software-command-line": command_line,
}
