"""Finds, installs and runs the open tools. Only `setup` and `provide` use the network."""

import asyncio
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
from filelock import FileLock

from offlattice import files
from offlattice.errors import ToolError


@dataclass(frozen=True)
class _Tool:
    version_flag: str
    version: tuple[int, int]  # the oldest that will do


_TOOLS = {
    "verilator": _Tool("--version", (5, 52)),
    "yosys": _Tool("-V", (0, 69)),
    "iverilog": _Tool("-V", (13, 0)),
}
# Verilator's package brings a C++ compiler and make. Its FST writer needs the last two.
_PACKAGES = ("verilator 5.052.*", "yosys 0.69.*", "iverilog 13.*", "zlib", "lz4-c")
_SPECIAL = re.compile(r"""[\s'"`$;&|<>()\\:]""")


def cache_folder(*parts: str) -> Path:
    """Return a folder in the user's cache, or under OFFLATTICE_CACHE, and create it."""
    folder = _cache_root().joinpath(*parts)
    with files.reporting("create", folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes from making the same file or folder meanwhile."""
    with FileLock(f"{path}.lock"):
        yield


def is_plain(path: Path) -> bool:
    """Tell whether a path is safe with tools that paste it into a script or a shell's command."""
    return not _SPECIAL.search(str(path.resolve()))


def made_once(target: Path, make: Callable[[Path], Path]) -> Path:
    """Make a file in a folder of its own and rename it, so that it is whole or absent."""
    if not target.exists():
        with locked(target):
            if not target.exists():
                with TemporaryDirectory(prefix="building-", dir=target.parent) as folder:
                    made = make(Path(folder))
                    with made.open("rb") as file:
                        os.fsync(file.fileno())
                    made.replace(target)
    return target


def find(name: str) -> Path:
    """Return a tool: the one that `setup` has installed, or else a suitable one on PATH."""
    if _installed():
        return _prefix() / "bin" / name
    found = shutil.which(name)
    if found is None:
        raise ToolError(f"{name} is not installed; run `offlattice setup`")
    path = Path(found).absolute()
    if name in _TOOLS and _version_number(path) < _TOOLS[name].version:
        raise ToolError(f"{found} is too old or does not run; run `offlattice setup`")
    return path


def version(name: str) -> str:
    """Return the line in which verilator, yosys or iverilog names its version."""
    return _version_line(find(name))


def compiler() -> Path:
    """Return the C++ compiler that came with Verilator, or else the system's."""
    beside = []
    with suppress(ToolError):  # talking to a board takes a compiler, and no Verilator
        beside = sorted(find("verilator").resolve().parent.glob("*-conda-*-c++"))
    system = [Path(path) for name in ("c++", "g++", "clang++") if (path := shutil.which(name))]
    if not beside + system:
        raise ToolError("no C++ compiler is installed; run `offlattice setup`")
    return (beside + system)[0]


def run(tool: str | Path, arguments: Sequence[str | Path], folder: Path | None = None) -> str:
    """Run a tool, without a shell, and return its output. A failure names its cause and a log."""
    path = find(tool) if isinstance(tool, str) else tool
    try:
        done = subprocess.run(
            [path, *arguments],
            cwd=folder,
            env=environment(path),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise ToolError(f"cannot run {path}: {error.strerror}; run `offlattice setup`") from error
    if done.returncode:
        raise _failure(path.name, done.returncode, done.stdout)
    return done.stdout


def environment(tool: Path) -> dict[str, str]:
    """Return variables under which a tool finds the helpers that came with it."""
    variables = dict(os.environ)
    variables["PATH"] = os.pathsep.join([str(tool.resolve().parent), *os.get_exec_path()])
    if tool.is_relative_to(_prefix()):
        variables.pop("VERILATOR_ROOT", None)  # would belong to another Verilator
    return variables


def ready() -> bool:
    """Tell whether every tool is there."""
    try:
        return all(path.exists() for path in (*map(find, _TOOLS), compiler()))
    except ToolError:
        return False


def setup() -> Path:
    """Install the pinned tools, unless suitable ones are there, and return their folder."""
    if not ready():
        cache_folder()
        with locked(_prefix()):
            if not (_installed() and ready()):
                _install(_prefix(), _PACKAGES, "Verilator, Yosys and Icarus")
    return find("verilator").parent


def provide(packages: tuple[str, ...], description: str) -> Path:
    """Install further conda-forge packages, once and apart from the rest. Return their `bin`."""
    prefix = _prefix(packages)
    cache_folder()
    with locked(prefix):
        if not (prefix / "complete").exists():
            _install(prefix, packages, description)
    return prefix / "bin"


def _cache_root() -> Path:
    chosen = os.environ.get("OFFLATTICE_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("offlattice")


def _prefix(packages: tuple[str, ...] = _PACKAGES) -> Path:
    return _cache_root() / f"tools-{hashlib.sha256(repr(packages).encode()).hexdigest()[:8]}"


def _installed() -> bool:
    return (_prefix() / "complete").exists() and is_plain(_prefix())


def _install(prefix: Path, packages: Sequence[str], description: str) -> None:
    import rattler  # slow to import

    # Verilator and Icarus hand their own location to a shell, unquoted.
    if not is_plain(prefix):
        raise ToolError(
            f"the tools cannot run from {prefix.resolve().parent}, which has a space or a "
            "character that a shell acts on; set OFFLATTICE_CACHE to a plainer path, "
            f"or put {description} on PATH"
        )

    async def fetch() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
        await rattler.install(records, target_prefix=prefix, show_progress=False)

    # The packages cannot be moved once installed, so a marker says when the folder is whole.
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        cause = " ".join(str(error).split())[:200]
        raise ToolError(
            f"cannot install the tools from conda-forge ({cause}); check the network and the disk, "
            f"or put {description} on PATH"
        ) from error
    (prefix / "complete").touch()


@cache
def _version_line(path: Path) -> str:
    return run(path, [_TOOLS[path.name].version_flag]).partition("\n")[0].strip()


def _version_number(path: Path) -> tuple[int, int]:
    try:
        found = re.search(r"(\d+)\.(\d+)", _version_line(path))
    except ToolError:
        found = None
    return (int(found[1]), int(found[2])) if found else (0, 0)


def _failure(name: str, status: int, output: str) -> ToolError:
    log = cache_folder("logs") / f"{name}-{hashlib.sha256(output.encode()).hexdigest()[:8]}.log"
    with files.reporting("write", log):
        log.write_text(output)
    complaint = re.search(r"(?im)^.*(error|%warning).*$", output)
    cause = complaint[0].strip()[:200] if complaint else f"exit status {status}"
    return ToolError(f"{name} failed ({cause}); see {log}")
