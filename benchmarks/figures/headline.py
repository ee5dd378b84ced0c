"""The README's table."""

from . import routed
from .page import Part, Parts, cell, table
from .results import Results

_OPERATIONS = {
    "fast": "make a key; sign; verify",
    "small": "make a key; sign; verify",
    "generator": "make a key",
    "kem": "make a key; encapsulate; load a key; decapsulate",
    "mqq": "decrypt one block; each further block",
    "pmi": "decrypt any block",
}


def cores(results: Results) -> Part:
    rows = []
    for name, core in routed.cores(results).items():
        if name not in _OPERATIONS:
            continue
        cycles = "; ".join(cell(core.ours.cycles[operation]) for operation in core.operations)
        theirs = ""
        if paper := core.paper:
            theirs = f"{paper.times} at {cell(paper.mhz)} MHz in {paper.area} ({paper.device})"
        clock, luts = round(core.figures["fmax_mhz"]), core.figures["lut"]
        rows.append([f"{core.title}: {_OPERATIONS[name]}", core.times, cycles, clock, luts, theirs])
    return Part(table(["Core", "Time", "Cycles", "MHz", "LUT", "The design in its paper"], rows))


PARTS: Parts = {"headline": cores}
