"""A core's figures. Cycles and area always come from the same core."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from offlattice import catalogue
from offlattice.errors import Mismatch
from offlattice.hardware.families import cores
from offlattice.hardware.families.design import Core, Value
from offlattice.hardware.generate import memories, rtl
from offlattice.hardware.measure import simulation, synthesis
from offlattice.hardware.measure.sweep.point import Point

from .results import Results

PRESETS = ("small", "balanced", "fast")
RESOURCES = {"lut": "LUT", "bram36": "BRAM36", "ff": "FF", "logic_ns": "`logic_ns`"}


@dataclass
class Build:
    """One core, under its name in the data file."""

    results: Results
    name: str
    core: Core

    @property
    def cycles(self) -> dict[str, int]:
        return dict(self.result("cycles", self._simulate))

    @property
    def xc7(self) -> dict[str, Any]:
        return self.synthesised("xc7")

    @property
    def ram_bits(self) -> int:
        def count() -> Any:
            return json.loads(memories.listing(self.core, rtl.sources(self.core)))["bits"]

        return int(self.result("RAM bits", count))

    @property
    def resources(self) -> list[object]:
        """The figures under the headings of `RESOURCES`."""
        return [self.xc7[name] for name in RESOURCES]

    @property
    def area(self) -> float:
        """The area that area-time products use."""
        return synthesis.equivalent_luts(self.xc7["lut"], self.xc7["dsp"], self.xc7["bram36"])

    def synthesised(self, target: str) -> dict[str, Any]:
        def measure() -> dict[str, Any]:
            return summary(synthesis.synthesise(self.core, target))

        return dict(self.result(target, measure))

    def result(self, kind: str, measure: Callable[[], Any], *also: object) -> Any:
        """Return a result that depends on this core's RTL, and on `also`."""
        return self.results.get(f"{self.name}: {kind}", lambda: (self._rtl, *also), measure)

    def point(self) -> Point:
        """Return the core as a sweep's plot takes it."""
        return Point({"preset": self.core.preset}, cycles=self.cycles, figures={"area": self.area})

    @cached_property
    def _rtl(self) -> object:
        return synthesis.content(self.core, "xc7")  # without comments or layout

    def _simulate(self) -> dict[str, int]:
        measured = simulation.simulate(self.core)
        if not measured.passed:
            raise Mismatch(f"{self.name} is wrong: {'; '.join(measured.failures)}")
        return measured.cycles


def summary(report: synthesis.Report) -> dict[str, Any]:
    return {**report.figures(), **report.conditions, "tool": report.tool}


def build(results: Results, scheme: str, preset: str, **changes: Value) -> Build:
    name = " ".join([scheme, preset, *(f"{key}={value}" for key, value in changes.items())])
    return Build(results, name, cores.configure(catalogue.lookup(scheme), preset, changes))
