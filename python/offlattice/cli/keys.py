"""Commands on keys: `keygen`, `sign` and `verify`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, TypedDict

import typer

from offlattice import api, catalogue, files
from offlattice.cli.options import (
    EngineName,
    EngineOption,
    ForceOption,
    InsecureOption,
    PresetOption,
    SchemeArgument,
    SetOption,
    parse_settings,
)
from offlattice.errors import FileError, InputError, InvalidKey, InvalidSignature

STANDARD_STREAM = "-"

FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="The message, or - for standard input.")
]
SchemeOption = Annotated[
    str | None,
    typer.Option(
        "--scheme",
        metavar="SCHEME",
        help="The key's scheme. A raw or hex key needs it; a key of another scheme is refused.",
    ),
]


def keygen(
    name: SchemeArgument,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="NAME", help="Write NAME.key and NAME.pub.")
    ],
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="Grow the key from this seed, not from a random one."),
    ] = None,
    engine: EngineOption = EngineName.CPU,
    preset: PresetOption = None,
    settings: SetOption = None,
    insecure: InsecureOption = False,
    force: ForceOption = False,
) -> None:
    """Make a key pair."""
    entry = catalogue.lookup(name)
    seed_bytes = None if seed is None else _parse_seed(seed, entry)
    if os.path.basename(output) in ("", ".", "..", STANDARD_STREAM):
        raise FileError(f"{output!r} cannot name a key pair; give a name, such as -o alice")
    private_path, public_path = Path(f"{output}.key"), Path(f"{output}.pub")
    files.check_outputs([private_path, public_path], force=force)

    scheme = api.scheme(name, **_options(engine, preset, settings, insecure))
    key = scheme.generate() if seed_bytes is None else scheme.from_seed(seed_bytes)
    files.write(
        files.Output(private_path, key.to_pem(), secret=True),
        files.Output(public_path, key.public_key().to_pem()),
        force=force,
    )
    print(f"Wrote {private_path} (keep it secret) and {public_path}.")
    print(f"{entry.name}, {entry.status}: {entry.reason}")


def sign(
    file: FileArgument,
    key_path: Annotated[
        Path, typer.Option("--key", "-k", metavar="NAME.key", help="The private key.")
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where the raw signature goes, or - for standard output.",
            show_default="FILE.sig, or - if FILE is -",
        ),
    ] = None,
    scheme: SchemeOption = None,
    engine: EngineOption = EngineName.CPU,
    preset: PresetOption = None,
    settings: SetOption = None,
    insecure: InsecureOption = False,
    force: ForceOption = False,
) -> None:
    """Sign a file of any size."""
    if output is None:
        output = STANDARD_STREAM if file == STANDARD_STREAM else f"{file}.sig"
    inputs = [_source(file), key_path]
    _refuse_shared_stream(inputs)
    with _message(file) as message:
        if output != STANDARD_STREAM:
            files.check_outputs([Path(output)], force=force, inputs=inputs)
        elif sys.stdout.isatty():
            raise FileError("a raw signature would garble the terminal; name a file with -o")
        with _key_file(key_path) as data:
            options = _options(engine, preset, settings, insecure)
            key = api.load_private_key(data, scheme=scheme, **options)
        signature = key.sign(message)
    if output == STANDARD_STREAM:
        sys.stdout.buffer.write(signature)
    else:
        files.write(files.Output(Path(output), signature), force=force, inputs=inputs)
        print(f"Wrote {output}.")


def verify(
    file: FileArgument,
    key_path: Annotated[
        Path, typer.Option("--key", "-k", metavar="NAME.pub", help="The public key.")
    ],
    signature_file: Annotated[
        str | None,
        typer.Option(
            "--signature",
            "-s",
            metavar="FILE",
            help="The raw signature, or - for standard input.",
            show_default="FILE.sig",
        ),
    ] = None,
    scheme: SchemeOption = None,
    engine: EngineOption = EngineName.CPU,
    preset: PresetOption = None,
    settings: SetOption = None,
    insecure: InsecureOption = False,
) -> None:
    """Check a file's signature. The exit status is 1 if it is wrong."""
    if signature_file is None:
        if file == STANDARD_STREAM:
            raise InputError("standard input has no FILE.sig; name the signature with -s")
        signature_file = f"{file}.sig"
    _refuse_shared_stream([_source(file), _source(signature_file), key_path])
    with _message(file) as message:
        with _key_file(key_path) as data:
            options = _options(engine, preset, settings, insecure)
            key = api.load_public_key(data, scheme=scheme, **options)
        size = catalogue.lookup(key.scheme.name).signature_bytes
        try:
            key.verify(files.read(_source(signature_file), size), message)
        except InvalidSignature as error:
            raise InvalidSignature(f"{signature_file}: {error}") from None
    print(f"Good {key.scheme} signature.")


class _Options(TypedDict):
    engine: str
    preset: str | None
    settings: dict[str, str]
    insecure: bool


def _options(
    engine: str, preset: str | None, settings: list[str] | None, insecure: bool
) -> _Options:
    parsed = parse_settings(settings)
    return _Options(engine=engine, preset=preset, settings=parsed, insecure=insecure)


def _parse_seed(text: str, entry: catalogue.Entry) -> bytes:
    try:
        seed = bytes.fromhex(text.lower().removeprefix("0x"))
    except ValueError:
        seed = b""
    if len(seed) != entry.seed_bytes:
        raise InputError(f"--seed for {entry.name} must be {2 * entry.seed_bytes} hex digits")
    return seed


def _source(file: str) -> Path:
    return Path("/dev/stdin" if file == STANDARD_STREAM else file)


def _refuse_shared_stream(inputs: list[Path]) -> None:
    """The first reader would leave nothing for the second, and an empty message would be signed."""
    if inputs.count(_source(STANDARD_STREAM)) > 1:
        raise InputError("only one input can come from standard input; put the other in a file")


@contextmanager
def _message(file: str) -> Iterator[BinaryIO]:
    piped = file == STANDARD_STREAM
    with (
        files.reporting("read", "standard input" if piped else file),
        open(0 if piped else file, "rb", closefd=not piped) as message,
    ):
        yield message


@contextmanager
def _key_file(path: Path) -> Iterator[bytes]:
    """Give a key file's contents, and put its name in front of what is wrong with them."""
    try:
        yield files.read(path, api.MAX_KEY_FILE_BYTES)
    except InvalidKey as error:
        raise InvalidKey(f"{path}: {error}") from None


def register(app: typer.Typer) -> None:
    """Add these commands."""
    for command in (keygen, sign, verify):
        app.command()(command)
