"""A device's slices and RAM tiles, and the names that nextpnr gives to the places in them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

from offlattice.hardware.measure.synthesis.artix7.blocks import Block, Kind

# The delay of a wire across one of nextpnr's tiles, fitted to routed cores.
_COLUMN_PS = 18
_ROW_PS = 36
LUTS, SLOTS = 4, 8  # of a slice, as in placement.h
_LETTERS = "ABCD"
_WHOLE_SLICE_RAM = re.compile(r".*/DPR(\d)(?:_(\d))?")


class SiteKind(IntEnum):
    SLICE = 1
    MEMORY_SLICE = 2
    RAM_TILE = 3


@dataclass(frozen=True)
class Site:
    name: str
    kind: SiteKind
    x_ps: int
    y_ps: int


@dataclass(frozen=True)
class Grid:
    """Sites of like kinds, by column and row. The device has gaps."""

    columns: list[list[Site | None]]
    column_ps: float  # the mean step
    row_ps: float


def grids(kinds: Mapping[str, str]) -> tuple[Grid, Grid]:
    """Return the slices and the RAM tiles."""
    sites = [_site(name, SiteKind[kind]) for name, kind in kinds.items()]
    slices = [site for site in sites if site.kind is not SiteKind.RAM_TILE]
    return _grid(slices), _grid([site for site in sites if site.kind is SiteKind.RAM_TILE])


def _site(name: str, kind: SiteKind) -> Site:
    x, y = map(int, re.findall(r"\d+", name)[:2])
    if kind is SiteKind.RAM_TILE:
        y -= 2  # it is named after the lowest of its five rows
    return Site(name, kind, x * _COLUMN_PS, y * _ROW_PS)


def _grid(sites: list[Site]) -> Grid:
    at = {((site.x_ps, site.name.partition("/")[2]), site.y_ps): site for site in sites}
    columns, rows = (sorted(set(each)) for each in zip(*at, strict=True))
    return Grid(
        [[at.get((column, row)) for row in rows] for column in columns],
        column_ps=columns[-1][0] / len(columns),
        row_ps=rows[-1] / len(rows),
    )


def bels(block: Block, site: Site, slot: int) -> Iterator[tuple[str, str]]:
    """Yield each cell of a block with its place."""
    letter, tile = _LETTERS[slot % LUTS], site.name.partition("/")[0]
    first = block.cells[0]
    match block.kind:
        case Kind.LUT:
            places = (f"{site.name}.{letter}6LUT", f"{site.name}.{letter}FF")
            yield from zip(block.cells, places, strict=False)
        case Kind.REGISTER:
            yield first, f"{site.name}.{letter}FF"
        case Kind.RAM18:
            yield first, f"{tile}/RAMB18_X0Y{slot}.RAMB18E1"
        case Kind.RAM36:
            yield first, f"{site.name}.RAMB36E1"
        case Kind.LUT_RAM:
            ports = [port for name in block.cells if (port := _WHOLE_SLICE_RAM.fullmatch(name))]
            # For the rarer kinds of LUT RAM the slice is only kept free, and nextpnr finds it.
            if len(ports) == len(block.cells):
                for port in ports:
                    inputs = 5 if port[2] == "0" else 6
                    yield port[0], f"{site.name}.{_LETTERS[int(port[1])]}{inputs}LUT"
