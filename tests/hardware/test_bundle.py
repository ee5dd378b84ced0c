"""The generated folder, and the driver in it."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from offlattice import files
from offlattice.errors import FileError
from offlattice.hardware import bundle, rtl, tools
from offlattice.hardware.design import DRIVER

from .samples import echo_core, mayo_core

AWKWARD = "a b; 'c' \"d\" $(e)"


def make(folder, target):
    """Run make where the only Python on PATH is one that fails."""
    trap = folder / "trap"
    trap.mkdir(exist_ok=True)
    for name in ("python", "python3"):
        (trap / name).write_text("#!/bin/sh\nexit 1\n")
        (trap / name).chmod(0o755)
    folders = [trap, tools.find("verilator").parent, tools.find("iverilog").parent]
    variables = os.environ | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}
    return subprocess.run(
        ["make", target], cwd=folder, env=variables, capture_output=True, text=True
    )


def tree(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("sim", "mayo1 --preset small"),
        ("sim-icarus", "mayo2-r1 --preset fast --set operations=verify"),
        pytest.param("sim", "mayo1 --preset fast", marks=pytest.mark.full),
        pytest.param("sim", "mayo5-r2 --set operations=sign", marks=pytest.mark.full),
        pytest.param("sim-icarus", "mayo1 --preset fast", marks=pytest.mark.full),
    ],
)
def test_passes_its_own_testbench(cli, tmp_path, target, options):
    cli("generate", *options.split(), "-o", AWKWARD).succeeded()
    done = make(tmp_path / AWKWARD, target)
    assert (done.returncode, "\nPASS\n" in done.stdout) == (0, True), done.stdout + done.stderr


def test_the_testbench_can_fail(cli, tmp_path):
    cli("generate", "mayo1", "--set", "operations=verify", "--name", "x", "-o", "x").succeeded()
    bench = tmp_path / "x/tb/x_tb.sv"
    bench.write_text(bench.read_text().replace("3 /* WRONG_LENGTH */", "0"))
    done = make(tmp_path / "x", "sim-icarus")
    assert done.returncode != 0
    assert "FAIL: refuse a short packet" in done.stdout


def test_the_readme_tells_how_to_write_the_same_bytes(cli, program, tmp_path):
    changes = ("--set", "operations=verify+SIGN", "--set", "lanes=3")
    cli("generate", "mayo2", "--preset", "small", *changes, "-o", "new/first").succeeded()
    readme = Path("new/first/README.md").read_text()
    request = next(line for line in readme.splitlines() if line.startswith("offlattice generate"))
    subprocess.run([program, *shlex.split(request)[1:]], check=True, capture_output=True)
    assert tree("DIR") == tree("new/first")
    assert not any(str(tmp_path).encode() in text or b"@@" in text for text in tree("DIR").values())
    for words in (
        "candidate",
        "| 3 | `SIGN` | message (any length) | randomizer (24)",
        "PHASE_SELECT",
    ):
        assert words in readme


def test_nothing_is_lost(cli, tmp_path, monkeypatch):
    Path("taken").mkdir()
    Path("taken/README.md").write_text("mine")
    Path("taken/notes").write_text("mine too")
    cli("generate", "mayo1", "-o", "taken").failed(2, "already exists", "--force")
    cli("generate", "mayo1", "-o", "taken/notes", "--force").failed(2, "not a folder")
    cli("generate", "mayo1", "-o", "taken/notes/below").failed(2, "taken/notes")
    for name in ("a b", "x;y", "../up", "9", "Upper", ""):
        cli("generate", "mayo1", "--name", name, "-o", "fresh").failed(2, "cannot name a core")
    assert tree(".") == {Path("taken/README.md"): b"mine", Path("taken/notes"): b"mine too"}

    cli("generate", "mayo1", "-o", "taken", "--force").succeeded()
    assert Path("taken/notes").read_text() == "mine too"

    def full_disk(*_, **__):
        raise FileError("no space left")

    monkeypatch.setattr(files, "write", full_disk)
    cli("generate", "mayo1", "-o", "fresh/deep").failed(2, "no space")
    assert not Path("fresh").exists()


def test_two_cores_sit_in_one_design(tmp_path):
    pair = [mayo_core("mayo1", "small"), mayo_core("mayo1", "small", operations="verify")]
    first, second = (rtl.write(core, tmp_path) for core in pair)
    assert not set(first) & set(second)
    tops = [word for core in pair for word in ("-s", core.top)]
    tools.run("iverilog", ["-g2012", "-o", "both.vvp", *tops, *first, *second], tmp_path)


def test_the_top_level_is_verilog_2001_and_yosys_reads_the_rest(tmp_path):
    core = mayo_core("mayo1", "small")
    *inner, top = rtl.write(core, tmp_path)
    tools.run("iverilog", ["-g2001", "-i", "-o", "top.vvp", top], tmp_path)
    script = f"read_verilog -sv {' '.join(inner)}; read_verilog {top}"
    tools.run("yosys", ["-q", "-p", f"{script}; hierarchy -check -top {core.top}"], tmp_path)


def test_the_driver_is_strict_c99_without_library_or_state(tmp_path):
    bundle.write(mayo_core(), tmp_path / "core")
    (tmp_path / "all.c").write_text('#include "mayo1_r3_balanced_core.h"\n#include "ol_driver.c"\n')
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Wconversion", "-Wshadow"]
    bare = ["-O2", "-ffreestanding", "-fno-stack-protector", "-Icore/driver"]
    tools.run(tools.compiler(), [*strict, *bare, "-c", "-x", "c", "all.c"], tmp_path)
    nm = tools.run(tools.compiler(), ["-print-prog-name=nm"]).strip()
    symbols = subprocess.run(
        [nm, "all.o"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    kinds = {line.split()[-1]: line.split()[-2] for line in symbols.stdout.splitlines()}
    assert kinds["ol_verify"] == "T"
    # C compilers may call these two even when freestanding.
    assert {name for name, kind in kinds.items() if kind not in "Ttr"} <= {"memset", "memcpy"}


def test_one_driver_works_two_cores(tmp_path):
    for core in (echo_core(32, 64, "left"), echo_core(128, 32, "right")):
        (tmp_path / f"{core.name}_core.h").write_text(bundle._header(core))
        options = ["--cc", "--prefix", f"V{core.name}", "--top-module", core.top, "--Mdir", "."]
        tools.run("verilator", [*options, *rtl.write(core, tmp_path)], tmp_path)
        parts = sorted(tmp_path.glob(f"V{core.name}*.cpp"))
        (tmp_path / f"{core.name}.cpp").write_text("".join(f'#include "{p}"\n' for p in parts))
    include = Path(tools.run("verilator", ["--getenv", "VERILATOR_ROOT"]).strip(), "include")
    units = [Path(__file__).with_name("two_cores.cpp")]
    units += [include / "verilated.cpp", include / "verilated_threads.cpp"]
    (tmp_path / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in units))
    flags = ["-w", "-pthread", "-I.", f"-I{DRIVER}", f"-I{include}", f"-I{include}/vltstd"]
    sources = ["all.cpp", "left.cpp", "right.cpp", "-x", "c", DRIVER / "ol_driver.c"]
    tools.run(tools.compiler(), [*flags, *sources], tmp_path)
    assert tools.run(tmp_path / "a.out", []) == "PASS\n"
