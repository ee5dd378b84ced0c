"""Places a packed design by simulated annealing, for the shortest clock period.

nextpnr's own placer hardly shortens long paths, and leaves wires that its router cannot untangle.
The moves and their reach follow VPR (Betz and Rose, FPL 1997). A wire's weight is its share in the
longest paths, after Kong (ICCAD 2002).
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from offlattice.errors import ToolError
from offlattice.hardware.measure.synthesis.artix7 import blocks, sites
from offlattice.hardware.measure.synthesis.artix7.annealer import Annealer, Climate, Emphasis
from offlattice.hardware.measure.synthesis.artix7.blocks import Block, Kind
from offlattice.hardware.measure.synthesis.artix7.sites import LUTS, SLOTS, SiteKind
from offlattice.hardware.measure.synthesis.report import Progress

_STEPS = 600
_HOT, _COLD = 1500, 12  # in picoseconds of wire, as are all costs
_LAST_CLASH_COST = 2000
_MOVES_MADE = 0.2  # the share that the reach is steered to
_WHOLE_DEVICE_PS = 10_000
_MOST_SEPARATIONS = 100
_LARGER = "choose a larger part or a smaller preset"

# The sites and slots of each kind of block. Those that fill a site come first.
_SLICES = (SiteKind.SLICE, SiteKind.MEMORY_SLICE)
_HOMES = {
    Kind.RAM36: ((SiteKind.RAM_TILE,), range(1)),
    Kind.LUT_RAM: ((SiteKind.MEMORY_SLICE,), range(1)),
    Kind.RAM18: ((SiteKind.RAM_TILE,), range(2)),
    Kind.LUT: (_SLICES, range(LUTS)),
    Kind.REGISTER: (_SLICES, range(LUTS, SLOTS)),
}


def place(packed: Any, seed: int, progress: Progress) -> dict[str, str]:
    """Return the place of each cell in what hooks.DESCRIBE wrote."""
    grouped = blocks.blocks(packed["cells"])
    arcs = blocks.arcs(packed["cells"], grouped)
    annealer = Annealer(grouped, arcs, *sites.grids(packed["sites"]), seed)
    _scatter(annealer, grouped, Random(seed))
    _cool(annealer, len(grouped), progress)
    _separate(annealer)
    return {
        cell: bel
        for number, block in enumerate(grouped)
        for cell, bel in sites.bels(block, *annealer.where(number))
    }


def _scatter(annealer: Annealer, grouped: Sequence[Block], chance: Random) -> None:
    free = {number: site.kind for number, site in enumerate(annealer.sites) if site}
    for kind, (site_kinds, slots) in _HOMES.items():
        numbers = [number for number, block in enumerate(grouped) if block.kind is kind]
        places = [(site, slot) for site in free if free[site] in site_kinds for slot in slots]
        if len(numbers) > len(places):
            raise ToolError(
                f"the core needs {len(numbers):,} places for {kind.name} and the part has "
                f"{len(places):,} left; {_LARGER}"
            )
        for number, (site, slot) in zip(numbers, chance.sample(places, len(numbers)), strict=True):
            annealer.put(number, site, slot)
            if len(slots) == 1:
                del free[site]


def _cool(annealer: Annealer, block_count: int, progress: Progress) -> None:
    times = max(8, round(0.6 * block_count ** (1 / 3)))
    reach_ps: float = _WHOLE_DEVICE_PS
    for step in range(_STEPS):
        done = step / _STEPS
        # While the blocks still jump about, no path is known to be the longest.
        doubt = (1 - done) ** 4
        emphasis = Emphasis(
            timing_share=min(1, 0.2 + 2 * done),
            renewal=0.05,
            end_softness_ps=300 + 3000 * doubt,
            input_softness_ps=150 + 600 * doubt,
        )
        period_ps = annealer.weigh(emphasis)
        climate = Climate(_HOT * (_COLD / _HOT) ** done, reach_ps, _LAST_CLASH_COST * done**3)
        made = annealer.sweep(climate, times)
        reach_ps = min(_WHOLE_DEVICE_PS, max(1, reach_ps * (1 - _MOVES_MADE + made)))
        progress(f"placing, {done:.0%} done, with a period of about {period_ps / 1000:.1f} ns")


def _separate(annealer: Annealer) -> None:
    """Move the last clashing flip-flops apart, each as little as will do."""
    for attempt in range(_MOST_SEPARATIONS):
        reach_ps = 10 * (_WHOLE_DEVICE_PS / 10) ** (attempt / _MOST_SEPARATIONS)
        climate = Climate(_COLD, reach_ps, max(_LAST_CLASH_COST, 100 * reach_ps))
        if not annealer.separate(climate, 50):
            return
    raise ToolError(f"the part has too few slices for the core's flip-flops; {_LARGER}")
