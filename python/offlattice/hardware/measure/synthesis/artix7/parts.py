"""The devices that nextpnr has a database for, and the choice among them."""

from collections.abc import Mapping
from dataclasses import dataclass

from offlattice.errors import InputError, ToolError


@dataclass(frozen=True)
class Part:
    name: str
    package: str
    sites: tuple[str, str, str]  # of `pins.PINS`
    holds: Mapping[str, float]

    @property
    def device(self) -> str:
        return f"{self.name}{self.package}-1"


PARTS = (
    Part("xc7a50t", "csg324", ("E3", "A9", "D10"), {"lut": 32_600, "bram36": 75, "dsp": 120}),
    Part("xc7a100t", "csg324", ("E3", "A9", "D10"), {"lut": 63_400, "bram36": 135, "dsp": 240}),
    Part("xc7a200t", "sbg484", ("R4", "V18", "AA19"), {"lut": 134_600, "bram36": 365, "dsp": 740}),
)
_ROUTABLE_SHARE = 0.6  # of a part's LUTs; a fuller one is chosen only if there is no larger


def find(name: str) -> Part:
    """Return a part by its name, with or without its package."""
    for part in PARTS:
        if name.lower() in (part.name, part.device):
            return part
    known = ", ".join(part.name for part in PARTS)
    raise InputError(f"unknown Artix-7 part {name!r}; choose one of {known}")


def fitting(needs: Mapping[str, float], named: Part | None) -> Part:
    """Return the named part if the design fits it, or else the smallest that has room."""

    def lacking(part: Part) -> list[str]:
        return [resource for resource, most in part.holds.items() if needs[resource] > most]

    roomy = (
        p for p in PARTS if not lacking(p) and needs["lut"] <= _ROUTABLE_SHARE * p.holds["lut"]
    )
    part = named or next(roomy, PARTS[-1])
    for resource in lacking(part):
        mend = "a smaller preset" if part is PARTS[-1] else "a larger part or a smaller preset"
        raise ToolError(
            f"the core needs {needs[resource]:,g} {resource} and an {part.name} has "
            f"{part.holds[resource]:,}; choose {mend}, or leave out operations"
        )
    return part
