"""The cores that have been placed and routed, which alone have clocks and times."""

from dataclasses import dataclass
from typing import Any

from offlattice.hardware.families.mayo import OPERATIONS as MAYO_OPERATIONS
from offlattice.hardware.generate import system
from offlattice.hardware.measure import published, synthesis

from . import mayo, mceliece
from .builds import Build, build, summary
from .page import Part, Parts, cell, duration, table
from .results import Results


@dataclass(frozen=True)
class Paper:
    """A paper's routed design, with its times in the order of our operations."""

    device: str
    mhz: float
    times: str
    area: str


@dataclass(frozen=True)
class Routed:
    """One of our cores on an Artix-7."""

    title: str
    ours: Build
    part: str
    operations: tuple[str, ...]
    paper: Paper | None = None

    @property
    def figures(self) -> dict[str, Any]:
        return self.ours.synthesised(f"artix7:{self.part}")

    @property
    def times(self) -> str:
        mhz = self.figures["fmax_mhz"]
        return "; ".join(duration(self.ours.cycles[name] / mhz) for name in self.operations)


def cores(results: Results) -> dict[str, Routed]:
    """Return the routed cores under short names."""
    fast, generator = build(results, "mayo1-r1", "fast"), mceliece.generator(results, "small")
    mayo_cycles = mayo.paper_for(fast).cycles.values()
    generator_paper = published.designs(generator.core.entry)[0]
    generator_us = mceliece.paper_mean(generator_paper) / generator_paper.mhz
    return {
        "fast": Routed(
            "`mayo1-r1` `fast`",
            fast,
            "xc7a200t",
            MAYO_OPERATIONS,
            Paper("Artix-7", 75, "; ".join(duration(n / 75) for n in mayo_cycles), "106,000 LUT"),
        ),
        "balanced": Routed(
            "`mayo1-r1` `balanced`",
            build(results, "mayo1-r1", "balanced"),
            "xc7a100t",
            MAYO_OPERATIONS,
        ),
        "small": Routed(
            "`mayo1-r3` `small`", build(results, "mayo1-r3", "small"), "xc7a100t", MAYO_OPERATIONS
        ),
        "generator": Routed(
            f"`{mceliece.PAPER_SET}` `small`",
            generator,
            "xc7a200t",
            ("keygen_mean",),
            Paper(
                "Virtex UltraScale+",
                generator_paper.mhz,
                duration(generator_us),
                f"{cell(generator_paper.lut)} LUT",
            ),
        ),
        "kem": Routed(
            "`mceliece348864` `balanced`",
            build(results, "mceliece348864", "balanced", operations="keygen+encap+decap"),
            "xc7a200t",
            ("keygen_mean", "encap", "load_key", "decap"),
        ),
        "mqq": Routed(
            "`mqq160` `fast`",
            build(results, "mqq160", "fast", operations="decrypt"),
            "xc7a50t",
            ("decrypt", "decrypt_stream"),
            Paper("Virtex-5", 249.4, f"{duration(100 / 249.4)} for each", "6,993 LUT"),
        ),
        "pmi": Routed(
            "`pmi84` `fast`",
            build(results, "pmi84", "fast", operations="decrypt"),
            "xc7a100t",
            ("decrypt",),
            Paper("Stratix II", 37.04, "11.8 to 78.7 µs", "11,005 ALUT"),
        ),
    }


def artix7(results: Results) -> Part:
    rows: list[list[object]] = []
    for routed in cores(results).values():
        found, operations = routed.figures, "; ".join(routed.operations)
        area = (found[name] for name in ("lut", "bram36", "ff"))
        clock = round(found["fmax_mhz"], 1)
        rows.append([f"**{routed.title}**", found["part"], operations, routed.times, clock, *area])
        if paper := routed.paper:
            rows.append(["its paper", paper.device, "", paper.times, paper.mhz, paper.area, "", ""])
    headings = ["core", "part", "operations", "times", "MHz", "LUT", "BRAM36", "FF"]
    method = f"By {found['tool']}, with seed {found['seed']}."
    return Part(f"{table(headings, rows, labels=3)}\n\n{method}")


def board(results: Results) -> Part:
    ours = build(results, "mayo1-r3", "small", operations="verify", aes_count=1)
    ulx3s = system.find_board("ulx3s-85f")
    around = synthesis.board_content(ours.core, ulx3s)

    def measure() -> dict[str, Any]:
        report, _ = synthesis.bitstream(ours.core, ulx3s)
        return summary(report)

    routed = ours.result(ulx3s.name, measure, around)
    return Part(
        f"A whole ULX3S bitstream, with the UART bridge around a verifying core, routes at "
        f"{cell(routed['fmax_mhz'])} MHz in {cell(routed['lut'])} LUT4 and "
        f"{cell(2 * routed['bram36'])} block RAMs. The board clocks it at {ulx3s.mhz} MHz."
    )


PARTS: Parts = {"routed-artix7": artix7, "routed-board": board}
