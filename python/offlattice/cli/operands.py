"""What the commands on keys read and write: key files, named files and the standard streams."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple, TypedDict

import typer

from offlattice import api, files
from offlattice.cli.options import (
    parse_settings,
)
from offlattice.errors import FileError, InputError, InvalidKey

STANDARD_STREAM = "-"

PrivateKeyOption = Annotated[
    Path, typer.Option("--key", "-k", metavar="NAME.key", help="The private key.")
]
PublicKeyOption = Annotated[
    Path, typer.Option("--key", "-k", metavar="NAME.pub", help="The public key.")
]
SchemeOption = Annotated[
    str | None,
    typer.Option(
        "--scheme",
        metavar="SCHEME",
        help="The key's scheme. A raw or hex key needs it; a key of another scheme is refused.",
    ),
]


class Result(NamedTuple):
    name: str  # of a file, or STANDARD_STREAM
    data: bytes
    secret: bool = False


def check_outputs(names: list[str], *, force: bool, inputs: list[Path]) -> None:
    paths = [Path(name) for name in names if name != STANDARD_STREAM]
    files.check_outputs(paths, force=force, inputs=inputs)
    if names.count(STANDARD_STREAM) > 1:
        raise FileError("only one result can go to standard output; name a file for the other")
    if STANDARD_STREAM in names and sys.stdout.isatty():
        raise FileError("raw bytes would garble the terminal; name a file in place of -")


def write(*results: Result, force: bool, inputs: list[Path]) -> None:
    """Write the files first, so that a pipe never gets a result whose other half was lost."""
    stored = [result for result in results if result.name != STANDARD_STREAM]
    outputs = [files.Output(Path(name), data, secret) for name, data, secret in stored]
    files.write(*outputs, force=force, inputs=inputs)
    if piped := [result.data for result in results if result.name == STANDARD_STREAM]:
        sys.stdout.buffer.writelines(piped)
    else:
        names = (f"{name} (keep it secret)" if secret else name for name, _, secret in stored)
        print(f"Wrote {' and '.join(names)}.")


class EngineOptions(TypedDict):
    engine: str
    preset: str | None
    settings: dict[str, str]
    insecure: bool


def engine_options(
    engine: str, preset: str | None, settings: list[str] | None, insecure: bool
) -> EngineOptions:
    parsed = parse_settings(settings)
    return EngineOptions(engine=engine, preset=preset, settings=parsed, insecure=insecure)


def source(file: str) -> Path:
    return Path("/dev/stdin" if file == STANDARD_STREAM else file)


def refuse_shared_stream(inputs: list[Path]) -> None:
    """The first reader would leave nothing for the second, and an empty message would be signed."""
    if inputs.count(source(STANDARD_STREAM)) > 1:
        raise InputError("only one input can come from standard input; put the other in a file")


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    piped = file == STANDARD_STREAM
    with (
        files.reporting("read", "standard input" if piped else file),
        open(0 if piped else file, "rb", closefd=not piped) as message,
    ):
        yield message


@contextmanager
def key_file(path: Path) -> Iterator[bytes]:
    """Give a key file's contents, and put its name in front of what is wrong with them."""
    try:
        yield files.read(path, api.MAX_KEY_FILE_BYTES)
    except InvalidKey as error:
        raise InvalidKey(f"{path}: {error}") from None
