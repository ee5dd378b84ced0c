"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypedDict

import typer

from offlattice import catalogue
from offlattice.errors import InvalidSetting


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
        help="Run in software, in the simulated core, or on a board, whose serial line "
        "carries keys in the clear.",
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


class EngineOptions(TypedDict):
    """The keywords that `api.scheme` and the loaders share."""

    engine: str
    preset: str | None
    settings: dict[str, str]
    insecure: bool


def engine_options(
    engine: EngineOption = "cpu",
    preset: PresetOption = None,
    changes: SetOption = None,
    insecure: InsecureOption = False,
) -> EngineOptions:
    """Gather `--engine`, `--preset`, `--set` and `--insecure`."""
    settings = parse_settings(changes)
    return EngineOptions(engine=engine, preset=preset, settings=settings, insecure=insecure)


def with_engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the parameters of `engine_options` in place of the command's `options`."""
    shared = inspect.signature(engine_options).parameters

    @wraps(command)
    def expanded(**arguments: Any) -> None:
        options = engine_options(**{name: arguments.pop(name) for name in shared})
        command(**arguments, options=options)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for parameter in (shared.values() if own.name == "options" else [own])
    ]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
