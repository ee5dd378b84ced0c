"""The examples in the pages on commands, Python and key files run, and print what is shown."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)
    assert found
    return "".join(found)


@pytest.fixture(autouse=True)
def folder(cli):
    Path("firmware.bin").write_bytes(b"firmware")
    Path("passphrase.txt").write_text("open sesame\n")


@pytest.mark.parametrize("page", ["cli.md", "key-files.md"])
def test_commands(cli, page):
    for example in re.split(r"^\$ ", blocks(page, "console"), flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        program, *arguments = words = shlex.split(line)
        if program == "offlattice":
            printed = cli(*arguments).succeeded()
        else:
            printed = subprocess.check_output(words, text=True)
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def test_python():
    exec(blocks("python.md", "python"), {})
