"""Arguments and options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from offlattice import catalogue
from offlattice.errors import InvalidSetting


class EngineName(StrEnum):
    """The engines that need no port."""

    CPU = "cpu"
    RTL = "rtl"


class Preset(StrEnum):
    """A named choice of a core's settings."""

    SMALL = "small"
    BALANCED = "balanced"
    FAST = "fast"


SchemeArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCHEME",
        help="A name from `offlattice list`, such as mayo1.",
        autocompletion=catalogue.names,
    ),
]
EngineOption = Annotated[
    str,
    typer.Option(
        "--engine",
        metavar="cpu|rtl|serial:PORT",
        help="Run in software, in the simulated core, or on a board, which sees keys in the clear.",
    ),
]
BoardOption = Annotated[
    str | None,
    typer.Option(
        "--board", metavar="ulx3s-85f|arty-a7", help="Put the core on this board's serial port."
    ),
]
PresetOption = Annotated[
    Preset | None,
    typer.Option("--preset", help="The size of the core.", show_default=Preset.BALANCED.value),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Change one setting of the core; repeatable. `offlattice settings` lists them.",
    ),
]
BuiltInKeyOption = Annotated[
    Path | None,
    typer.Option(
        "--public-key",
        metavar="FILE",
        help="Build this public key of a block cipher into the core.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Report as JSON.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace existing output.")]
InsecureOption = Annotated[
    bool, typer.Option("--insecure", help="Allow a scheme whose status is research or broken.")
]


def parse_settings(assignments: Iterable[str] | None) -> dict[str, str]:
    """Split the values of `--set`. The core that they are for judges names and values."""
    settings: dict[str, str] = {}
    for assignment in assignments or ():
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise InvalidSetting(f"--set takes NAME=VALUE, such as lanes=2, not {assignment!r}")
        if settings.setdefault(name, value) != value:
            raise InvalidSetting(f"--set gives {name} two values; keep one")
    return settings
