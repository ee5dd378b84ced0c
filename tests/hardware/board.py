"""A generated board in Verilator behind its pseudo-terminal, and a faulty cable for it."""

import os
import select
import signal
import subprocess
import threading
import tty
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from .flows import tool_variables


@dataclass
class Running:
    port: str
    make: subprocess.Popen

    @property
    def engine(self):
        return f"serial:{self.port}"

    def press_button(self):
        (simulator,) = (
            p for p in psutil.Process(self.make.pid).children(True) if p.name() == "sim"
        )
        simulator.send_signal(signal.SIGUSR1)


@contextmanager
def running(folder, *variables):
    with (folder / "make.log").open("w") as log:
        make = subprocess.Popen(
            ["make", "sim-board", *variables],
            cwd=folder,
            env=tool_variables() | {"MAKEFLAGS": "-s"},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
    try:
        line = make.stdout.readline().strip()
        assert line.startswith("serial:/dev/"), line + (folder / "make.log").read_text()
        yield Running(line.removeprefix("serial:"), make)
    finally:
        if make.poll() is None:
            os.killpg(make.pid, signal.SIGTERM)
        make.communicate()


class Cable:
    """A second pseudo-terminal that relays to a port, and spoils the bytes that it is told to.

    `faults[direction][n]` turns that direction's nth byte into other bytes, or unplugs the cable.
    """

    def __init__(self, port):
        self._far = os.open(port, os.O_RDWR | os.O_NOCTTY)
        self._near, self._held = os.openpty()
        tty.setraw(self._held)
        self.engine = f"serial:{os.ttyname(self._held)}"
        self.faults = {"out": {}, "back": {}}
        self.carried = {"out": bytearray(), "back": bytearray()}
        self._plugged = True
        self._relay = threading.Thread(target=self._run)
        self._relay.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._plugged = False
        self._relay.join()

    def spoil(self, direction, bytes_from_now, fault):
        self.faults[direction][len(self.carried[direction]) + bytes_from_now] = fault

    def unplug(self, _):
        self._plugged = False
        return b""

    def _run(self):
        routes = {self._near: ("out", self._far), self._far: ("back", self._near)}
        while self._plugged:
            for source in select.select(list(routes), [], [], 0.05)[0]:
                direction, target = routes[source]
                passed = bytearray()
                for byte in os.read(source, 4096):
                    fault = self.faults[direction].pop(len(self.carried[direction]), None)
                    self.carried[direction].append(byte)
                    passed += fault(byte) if fault else bytes([byte])
                if self._plugged:
                    os.write(target, passed)
        for end in (self._far, self._near, self._held):
            os.close(end)
