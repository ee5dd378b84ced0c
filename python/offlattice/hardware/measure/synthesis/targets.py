"""What a core can be measured for, as the user writes it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from offlattice.errors import InputError
from offlattice.hardware.measure.synthesis import liberty
from offlattice.hardware.measure.synthesis.artix7 import parts
from offlattice.hardware.measure.synthesis.liberty import library


@dataclass(frozen=True, kw_only=True)
class Options:
    """Choices that only one kind of target takes."""

    seed: int | None = None  # artix7
    minutes: float | None = None  # artix7: the longest that placing and routing may take
    dont_use: Sequence[str] = ()  # liberty
    energy: bool = False  # liberty


@dataclass(frozen=True)
class Target:
    kind: str
    part: parts.Part | None = None
    files: Sequence[Path] = ()

    def __str__(self) -> str:
        """The form that holds in any folder."""
        detail = self.part.name if self.part else ",".join(str(f.absolute()) for f in self.files)
        return f"{self.kind}:{detail}" if detail else self.kind

    def kit(self, dont_use: Sequence[str] = ()) -> liberty.Kit:
        return liberty.Kit(list(map(library.read, self.files)), dont_use)

    def check(self, options: Options) -> None:
        """Refuse options that would do nothing."""
        if self.kind != "artix7" and (options.seed, options.minutes) != (None, None):
            raise InputError("only the artix7 target has a seed and a time limit; leave them out")
        if self.kind != "liberty" and (options.dont_use or options.energy):
            raise InputError(
                "energy and banned cells need standard cells; use the target liberty:FILE"
            )


def parse(text: str) -> Target:
    kind, colon, detail = text.partition(":")
    kind = kind.lower()
    if kind in ("xc7", "ecp5", "artix7") and not colon:
        return Target(kind)
    if kind == "artix7":
        return Target(kind, part=parts.find(detail))
    if kind == "liberty" and detail:
        # One file may have a comma in its name.
        names = [detail] if os.path.isfile(os.path.expanduser(detail)) else detail.split(",")
        return Target(kind, files=[Path(os.path.expanduser(name)) for name in names])
    raise InputError(
        f"unknown target {text!r}; choose xc7, artix7[:PART], ecp5 or liberty:FILE[,FILE...]"
    )
