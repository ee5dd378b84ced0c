"""A packed design as the placer sees it: blocks that move whole, and timed arcs between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from graphlib import TopologicalSorter
from math import log2
from typing import NamedTuple, TypedDict


class Cell(TypedDict):
    """One of nextpnr's cells, with the nets on its pins."""

    type: str
    is_lut_ram: bool
    inputs: dict[str, str]
    outputs: list[str]


class Kind(IntEnum):
    LUT = 0  # with the flip-flop behind it, if there is one
    REGISTER = 1
    LUT_RAM = 2
    RAM18 = 3
    RAM36 = 4


@dataclass
class Block:
    kind: Kind
    cells: list[str] = field(default_factory=list)
    controls: int = 0  # the same for flip-flops that may share a slice


class Arc(NamedTuple):
    """A wire and the logic behind it. Its delay is `fixed_ps` and the wire's length."""

    source: int  # blocks
    sink: int
    from_signal: int
    to_signal: int
    fixed_ps: float
    fanout: int


_KINDS = {
    "SLICE_LUTX": Kind.LUT,
    "SLICE_FFX": Kind.REGISTER,
    "RAMB18E1_RAMB18E1": Kind.RAM18,
    "RAMB36E1_RAMB36E1": Kind.RAM36,
}
_LUT_INPUT = re.compile(r"A\d")

# Fitted to the delays that nextpnr reports for routed cores.
_WIRE_PS = 340
_FANOUT_PS = 25  # for each doubling
_LUT_PS = 125
_REGISTER_OUT_PS, _REGISTER_IN_PS = 350, 200
_LUT_RAM_IN_PS = 600
_RAM_OUT_PS, _RAM_IN_PS = 2700, 900


def blocks(cells: Mapping[str, Cell]) -> list[Block]:
    """Group cells as nextpnr's packer does. Pins, clock buffers and constants are left out."""
    by_name: dict[str, Block] = {}
    for name, cell in cells.items():
        if cell["is_lut_ram"]:
            whole = name.rpartition("/")[0]
            by_name.setdefault(whole, Block(Kind.LUT_RAM)).cells.append(name)
        elif cell["type"] in _KINDS:
            by_name[name] = Block(_KINDS[cell["type"]], [name])

    luts = (block for block in by_name.values() if block.kind is Kind.LUT)
    unpaired = {net: block for block in luts for net in cells[block.cells[0]]["outputs"]}
    controls: dict[object, int] = defaultdict(lambda: len(controls) + 1)
    for name, cell in cells.items():
        if cell["type"] == "SLICE_FFX":
            if cell["inputs"]["D"] in unpaired:
                del by_name[name]
                block = unpaired.pop(cell["inputs"]["D"])
                block.cells.append(name)
            else:
                block = by_name[name]
            block.controls = controls[tuple(map(cell["inputs"].get, ("CK", "CE", "SR")))]
    return list(by_name.values())


def arcs(cells: Mapping[str, Cell], grouped: list[Block]) -> list[Arc]:
    """Return the arcs, each after those that lead to it. Each net is a signal, as is each end."""
    drivers = {
        net: (number, name)
        for number, block in enumerate(grouped)
        for name in block.cells
        for net in cells[name]["outputs"]
    }
    loads = [
        (number, *load)
        for number, block in enumerate(grouped)
        for load in _loads(cells, block)
        if load[0] in drivers
    ]
    fanouts = Counter(net for net, _ in {(net, sink) for sink, net, _, _ in loads})
    signals: dict[str, int] = defaultdict(lambda: len(signals))
    into: dict[int, list[Arc]] = defaultdict(list)
    for sink, net, end, logic_ps in loads:
        source, driver = drivers[net]
        fixed_ps: float = _launch_ps(cells[driver]) + logic_ps
        feeds_own_register = source == sink and end.endswith(":D")
        if not feeds_own_register:
            fixed_ps += _WIRE_PS + _FANOUT_PS * log2(fanouts[net])
        arc = Arc(source, sink, signals[net], signals[end], fixed_ps, fanouts[net])
        into[arc.to_signal].append(arc)
    order = TopologicalSorter({to: [arc.from_signal for arc in each] for to, each in into.items()})
    return [arc for signal in order.static_order() for arc in into.get(signal, ())]


def _loads(cells: Mapping[str, Cell], block: Block) -> list[tuple[str, str, int]]:
    """Return each net that a block reads, the signal that it leads to, and the time between."""
    loads = (load for name in block.cells for load in _pins(name, cells[name], block))
    return list(dict.fromkeys(loads))


def _pins(name: str, cell: Cell, block: Block) -> Iterator[tuple[str, str, int]]:
    for pin, net in cell["inputs"].items():
        if block.kind in (Kind.RAM18, Kind.RAM36):
            yield net, f"{name}:{net}", _RAM_IN_PS
        elif cell["type"] == "SLICE_FFX":
            yield net, f"{name}:{pin}", _REGISTER_IN_PS
        elif _LUT_INPUT.fullmatch(pin):
            yield from ((net, output, _LUT_PS) for output in cell["outputs"])
        else:
            yield net, f"{block.cells[0]}:{net}", _LUT_RAM_IN_PS


def _launch_ps(cell: Cell) -> int:
    if cell["type"].startswith("RAMB"):
        return _RAM_OUT_PS
    return _REGISTER_OUT_PS if cell["type"] == "SLICE_FFX" else 0
