"""Fixtures that any test may use."""

import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from offlattice.cli import main

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def succeeded(self):
        assert (self.status, self.err) == (0, "")
        return self.out

    def failed(self, status, *words):
        """One line on standard error, with these words in it, and no result."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self
        assert self.err.startswith("offlattice: ")
        for word in words:
            assert word in self.err


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line inside this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OFFLATTICE_TRACEBACK", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def program():
    """The installed command, for tests that need a process of their own."""
    return Path(sys.executable).with_name("offlattice")
