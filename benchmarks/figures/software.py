"""The software's tables: the output of the benchmarks. Run these on an idle machine."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from offlattice.errors import ToolError

from .page import ROOT


def peers(family: str) -> str:
    return f"{run_peers(family)}\n\n{machine()}"


def run_peers(family: str) -> str:
    return _output(str(ROOT / "crates/peers/run"), family)


def python_calls() -> str:
    return f"```\n{_output(sys.executable, 'benchmarks/python_calls.py')}\n```\n\n{machine()}"


def _output(*command: str) -> str:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        raise ToolError(f"{' '.join(command)} ended with status {done.returncode}")
    return done.stdout.strip()


def machine() -> str:
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    processor = named[1] if named else platform.machine()
    return f"Measured on {processor}, {os.cpu_count()} CPUs, {platform.system()}."


PARTS: dict[str, Callable[[], str]] = {
    "software-mayo": partial(peers, "mayo"),
    "software-mceliece": partial(peers, "mceliece"),
    "software-python": python_calls,
}
