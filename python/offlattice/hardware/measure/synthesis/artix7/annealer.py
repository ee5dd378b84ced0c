"""Lays a design and a device out as placement.h says, and calls the C kernels on them."""

import ctypes
from collections.abc import Iterable, Sequence
from ctypes import POINTER, byref, c_double, c_float, c_int16, c_int32, c_uint64
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from offlattice.hardware.measure.synthesis import compiled
from offlattice.hardware.measure.synthesis.artix7.blocks import Arc, Block
from offlattice.hardware.measure.synthesis.artix7.sites import SLOTS, Grid, Site

_SOURCES = [Path(__file__).with_name(name) for name in ("placement.h", "moves.c", "weights.c")]
_EMPTY = -1
_SHARING = 0.45  # the n loads of a net share its wire, so each counts n ** -_SHARING


class Climate(NamedTuple):
    """As in moves.c."""

    temperature: float
    reach_ps: float
    clash_cost: float


class Emphasis(NamedTuple):
    """As in weights.c."""

    timing_share: float
    renewal: float
    end_softness_ps: float
    input_softness_ps: float


def _structure(**fields: Any) -> Any:
    return type("Structure", (ctypes.Structure,), {"_fields_": tuple(fields.items())})


_Point = _structure(x=c_int16, y=c_int16)
_Block = _structure(**dict.fromkeys(("kind", "controls", "site", "slot", "first", "end"), c_int32))
_Site = _structure(kind=c_int32, at=_Point, slots=c_int32 * SLOTS)
_Grid = _structure(first=c_int32, columns=c_int32, rows=c_int32, column_ps=c_float, row_ps=c_float)
_Link = _structure(other=c_int32, weight=c_float)
_Arc = _structure(
    from_signal=c_int32,
    to_signal=c_int32,
    links=c_int32 * 2,
    fixed_ps=c_float,
    wire_weight=c_float,
    timing_weight=c_float,
)
_Signal = _structure(arrival_ps=c_float, urgency=c_float, inputs=c_float, leads_on=ctypes.c_bool)
_Placement = _structure(
    blocks=POINTER(_Block),
    points=POINTER(_Point),
    sites=POINTER(_Site),
    links=POINTER(_Link),
    arcs=POINTER(_Arc),
    slices=_Grid,
    rams=_Grid,
    block_count=c_int32,
    arc_count=c_int32,
    signal_count=c_int32,
    random=c_uint64,
)


class Annealer:
    """A placement in the making. Every block must be `put` somewhere before it can move."""

    def __init__(
        self, blocks: Sequence[Block], arcs: Sequence[Arc], slices: Grid, rams: Grid, seed: int
    ) -> None:
        self.sites = [site for grid in (slices, rams) for column in grid.columns for site in column]
        self._kernel = compiled.library(_SOURCES)
        self._kernel.sweep.restype = self._kernel.weigh.restype = c_double

        starts = _first_links(len(blocks), arcs)
        links, linked_arcs = _linked(arcs, starts)
        spanned = (
            _Block(block.kind, block.controls, first=starts[number], end=starts[number + 1])
            for number, block in enumerate(blocks)
        )
        signal_count = 1 + max(max(arc.from_signal, arc.to_signal) for arc in arcs)
        self._signals = (_Signal * signal_count)()
        self._state = _Placement(
            blocks=_array(_Block, spanned),
            points=(_Point * len(blocks))(),
            sites=_array(_Site, map(_site, self.sites)),
            links=links,
            arcs=linked_arcs,
            slices=_grid(slices, first=0),
            rams=_grid(rams, first=sum(map(len, slices.columns))),
            block_count=len(blocks),
            arc_count=len(arcs),
            signal_count=signal_count,
            random=seed,
        )

    def put(self, block: int, site: int, slot: int) -> None:
        self._kernel.settle(byref(self._state), block, site, slot)

    def where(self, block: int) -> tuple[Site, int]:
        """Return a block's site and slot."""
        placed = self._state.blocks[block]
        site: Site | None = self.sites[placed.site]
        assert site
        return site, placed.slot

    def weigh(self, emphasis: Emphasis) -> float:
        """Renew the wires' weights, and return the estimated clock period in picoseconds."""
        fields = _array(c_float, emphasis)
        return float(self._kernel.weigh(byref(self._state), fields, self._signals))

    def sweep(self, climate: Climate, times: int) -> float:
        """Try to move each block so many times, and return the share of moves that were made."""
        return float(self._kernel.sweep(byref(self._state), _array(c_float, climate), times))

    def separate(self, climate: Climate, times: int) -> int:
        """Try to move each flip-flop that clashes with another, and return how many did."""
        return int(self._kernel.separate(byref(self._state), _array(c_float, climate), times))


def _array(kind: Any, items: Iterable[Any]) -> Any:
    listed = list(items)
    return (kind * len(listed))(*listed)


def _site(site: Site | None) -> Any:
    return _Site(site.kind, (site.x_ps, site.y_ps), (_EMPTY,) * SLOTS) if site else _Site()


def _grid(grid: Grid, first: int) -> Any:
    return _Grid(first, len(grid.columns), len(grid.columns[0]), grid.column_ps, grid.row_ps)


def _first_links(block_count: int, arcs: Iterable[Arc]) -> list[int]:
    counts = [0] * block_count
    for arc in arcs:
        if arc.source != arc.sink:
            counts[arc.source] += 1
            counts[arc.sink] += 1
    return [0, *accumulate(counts)]


def _linked(arcs: Sequence[Arc], starts: Sequence[int]) -> tuple[Any, Any]:
    """Return the links of all blocks, and the arcs that point at them."""
    links, linked_arcs = (_Link * starts[-1])(), (_Arc * len(arcs))()
    next_links = list(starts)
    wires: set[tuple[int, int]] = set()

    def link(block: int, other: int) -> int:
        links[next_links[block]].other = other
        next_links[block] += 1
        return next_links[block] - 1

    for number, arc in enumerate(arcs):
        ends = (_EMPTY, _EMPTY)
        if arc.source != arc.sink:
            ends = (link(arc.source, arc.sink), link(arc.sink, arc.source))
        wire = (arc.from_signal, arc.sink)  # which may lead to several cells of the block
        weight = 0 if wire in wires else arc.fanout**-_SHARING
        wires.add(wire)
        linked_arcs[number] = _Arc(arc.from_signal, arc.to_signal, ends, arc.fixed_ps, weight)
    return links, linked_arcs
