"""What the commands on keys read and write: key files, named files and the standard streams."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple

import typer

from offlattice import api, catalogue, files
from offlattice.cli import passphrases
from offlattice.cli.options import EngineOptions
from offlattice.cli.report import printable, result_stream
from offlattice.errors import Error, FileError, InputError, InvalidKey, PassphraseRequired
from offlattice.keys import PrivateKey, PublicKey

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
        autocompletion=catalogue.names,
        help="The key's scheme. A raw or hex key needs it; a key of another scheme is refused.",
    ),
]


class Result(NamedTuple):
    """Something that a command writes."""

    name: str  # of a file, or STANDARD_STREAM
    data: bytes
    secret: bool = False


def check_outputs(names: list[str], *, force: bool, inputs: list[Path], text: bool = False) -> None:
    """Refuse early what cannot be written. Only `text` may go to a terminal."""
    paths = [Path(name) for name in names if name != STANDARD_STREAM]
    files.check_outputs(paths, force=force, inputs=inputs)
    if names.count(STANDARD_STREAM) > 1:
        raise FileError("only one result can go to standard output; name a file for the other")
    if STANDARD_STREAM in names and result_stream().isatty() and not text:
        raise FileError("raw bytes would garble the terminal; name a file in place of -")


def write(*results: Result, force: bool, inputs: list[Path]) -> None:
    """Write the files first, so that a pipe never gets a result whose other half was lost."""
    stored = [result for result in results if result.name != STANDARD_STREAM]
    outputs = [files.Output(Path(name), data, secret) for name, data, secret in stored]
    files.write(*outputs, force=force, inputs=inputs)
    if piped := [result.data for result in results if result.name == STANDARD_STREAM]:
        result_stream().buffer.writelines(piped)
    else:
        names = (f"{name} (keep it secret)" if secret else name for name, _, secret in stored)
        print(f"Wrote {' and '.join(names)}.")


def source(file: str) -> Path:
    """Return the path to read for an argument, which may be `-`."""
    return Path("/dev/stdin" if file == STANDARD_STREAM else file)


def inputs(*names: str | Path | None) -> list[Path]:
    """Return the paths of the files that a command reads."""
    paths = [name if isinstance(name, Path) else source(name) for name in names if name is not None]
    # The first reader would leave nothing for the second, and an empty message would be signed.
    if paths.count(source(STANDARD_STREAM)) > 1:
        raise InputError("only one input can come from standard input; put the other in a file")
    return paths


@contextmanager
def opened(file: str) -> Iterator[BinaryIO]:
    """Open a file of any size, or standard input."""
    piped = file == STANDARD_STREAM
    with (
        files.reporting("read", "standard input" if piped else file),
        open(0 if piped else file, "rb", closefd=not piped) as message,
    ):
        yield message


@contextmanager
def blaming(file: str | Path, *kinds: type[Error]) -> Iterator[None]:
    """Put a file's name in front of these errors."""
    try:
        yield
    except kinds as error:
        error.args = (f"{file}: {error}",)
        raise


@contextmanager
def key_file(path: Path) -> Iterator[bytes]:
    """Give a key file's contents, and put its name in front of what is wrong with them."""
    with blaming(path, InvalidKey):
        yield files.read(path, api.MAX_KEY_FILE_BYTES)


def public_key(path: Path, scheme: str | None, options: EngineOptions) -> PublicKey:
    """Load a public key file."""
    with key_file(path) as data:
        return api.load_public_key(data, scheme=scheme, **options)


def private_key(
    path: Path, passphrase_file: str | None, scheme: str | None, options: EngineOptions
) -> PrivateKey:
    """Load a private key file, as `unlock` does."""
    with key_file(path) as data:
        return unlock(path, data, passphrase_file, scheme, options)[0]


def unlock(
    path: Path, data: bytes, passphrase_file: str | None, scheme: str | None, options: EngineOptions
) -> tuple[PrivateKey, bytes | None]:
    """Return a private key and its passphrase, which is asked for if it is needed and not given."""
    passphrase = None if passphrase_file is None else passphrases.read(source(passphrase_file))
    try:
        return api.load_private_key(data, passphrase, scheme=scheme, **options), passphrase
    except PassphraseRequired:
        if not passphrases.has_terminal():
            raise
    passphrase = passphrases.ask(f"Passphrase for {printable(str(path))}: ")
    return api.load_private_key(data, passphrase, scheme=scheme, **options), passphrase


def new_passphrase(file: str | None, typed: bool) -> bytes | None:
    """Return the passphrase for a key that is to be written, if one is wanted."""
    return passphrases.choose(None if file is None else source(file), typed)
