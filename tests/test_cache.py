"""Processes that build one file of the cache at once, or are killed doing so, do not spoil it."""

import subprocess
import sys
from subprocess import PIPE

# Writes half of the file, and the rest when it gets a line.
BUILD = """
import sys
from pathlib import Path
from offlattice.hardware import tools

def make(folder):
    (folder / "model").write_text("half")
    print("building", flush=True)
    (folder / "model").write_text(input())
    return folder / "model"

print("started", flush=True)
print(tools.made_once(Path(sys.argv[1]), make).read_text())
"""


def builder(target):
    command = [sys.executable, "-c", BUILD, target]
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True)
    assert process.stdout.readline() == "started\n"
    return process


def test_the_second_builder_takes_the_first_one_s_file(tmp_path):
    with builder(tmp_path / "model.so") as first:
        assert first.stdout.readline() == "building\n"
        with builder(tmp_path / "model.so") as second:
            assert first.communicate("first\n")[0] == "first\n"
            assert second.communicate("second\n")[0] == "first\n"


def test_the_second_builder_takes_over_from_a_killed_one(tmp_path):
    with builder(tmp_path / "model.so") as first:
        assert first.stdout.readline() == "building\n"
        with builder(tmp_path / "model.so") as second:
            first.kill()
            assert second.stdout.readline() == "building\n"
            assert not (tmp_path / "model.so").exists()
            assert second.communicate("second\n")[0] == "second\n"
