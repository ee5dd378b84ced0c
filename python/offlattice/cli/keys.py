"""Commands on keys: `keygen`, `sign`, `verify`, `encap` and `decap`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple, TypedDict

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
from offlattice.errors import FileError, InputError, InvalidCiphertext, InvalidKey, InvalidSignature

STANDARD_STREAM = "-"

FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="The message, or - for standard input.")
]
PrivateKeyOption = Annotated[
    Path, typer.Option("--key", "-k", metavar="NAME.key", help="The private key.")
]
PublicKeyOption = Annotated[
    Path, typer.Option("--key", "-k", metavar="NAME.pub", help="The public key.")
]
SecretOption = Annotated[
    str,
    typer.Option(
        "--secret", metavar="FILE", help="Where the raw secret goes, or - for standard output."
    ),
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
    key_path: PrivateKeyOption,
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
        _check_outputs([output], force=force, inputs=inputs)
        with _key_file(key_path) as data:
            options = _options(engine, preset, settings, insecure)
            key = api.load_private_key(data, scheme=scheme, **options)
        signature = key.sign(message)
    _write(_Result(output, signature), force=force, inputs=inputs)


def verify(
    file: FileArgument,
    key_path: PublicKeyOption,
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


def encap(
    key_path: PublicKeyOption,
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="CIPHERTEXT",
            help="Where the raw ciphertext goes, or - for standard output.",
        ),
    ],
    secret_file: SecretOption,
    scheme: SchemeOption = None,
    engine: EngineOption = EngineName.CPU,
    preset: PresetOption = None,
    settings: SetOption = None,
    insecure: InsecureOption = False,
    force: ForceOption = False,
) -> None:
    """Make a secret, and the ciphertext that carries it to a key's owner."""
    _check_outputs([output, secret_file], force=force, inputs=[key_path])
    with _key_file(key_path) as data:
        options = _options(engine, preset, settings, insecure)
        # A core finds a set padding bit only as it encapsulates.
        secret, ciphertext = api.load_public_key(data, scheme=scheme, **options).encapsulate()
    results = _Result(output, ciphertext), _Result(secret_file, secret, secret=True)
    _write(*results, force=force, inputs=[key_path])


def decap(
    file: Annotated[
        str,
        typer.Argument(metavar="CIPHERTEXT", help="The raw ciphertext, or - for standard input."),
    ],
    key_path: PrivateKeyOption,
    secret_file: SecretOption,
    scheme: SchemeOption = None,
    engine: EngineOption = EngineName.CPU,
    preset: PresetOption = None,
    settings: SetOption = None,
    insecure: InsecureOption = False,
    force: ForceOption = False,
) -> None:
    """Recover the secret in a ciphertext.

    A well-formed ciphertext that was not made for this key gives an unrelated secret, and no error.
    """
    inputs = [_source(file), key_path]
    _refuse_shared_stream(inputs)
    _check_outputs([secret_file], force=force, inputs=inputs)
    with _key_file(key_path) as data:
        options = _options(engine, preset, settings, insecure)
        key = api.load_private_key(data, scheme=scheme, **options)
    size = catalogue.lookup(key.scheme.name).ciphertext_bytes
    try:
        secret = key.decapsulate(files.read(_source(file), size))
    except InvalidCiphertext as error:
        raise InvalidCiphertext(f"{file}: {error}") from None
    _write(_Result(secret_file, secret, secret=True), force=force, inputs=inputs)


class _Result(NamedTuple):
    name: str  # of a file, or STANDARD_STREAM
    data: bytes
    secret: bool = False


def _check_outputs(names: list[str], *, force: bool, inputs: list[Path]) -> None:
    paths = [Path(name) for name in names if name != STANDARD_STREAM]
    files.check_outputs(paths, force=force, inputs=inputs)
    if names.count(STANDARD_STREAM) > 1:
        raise FileError("only one result can go to standard output; name a file for the other")
    if STANDARD_STREAM in names and sys.stdout.isatty():
        raise FileError("raw bytes would garble the terminal; name a file in place of -")


def _write(*results: _Result, force: bool, inputs: list[Path]) -> None:
    """Write the files first, so that a pipe never gets a result whose other half was lost."""
    stored = [result for result in results if result.name != STANDARD_STREAM]
    outputs = [files.Output(Path(name), data, secret) for name, data, secret in stored]
    files.write(*outputs, force=force, inputs=inputs)
    if piped := [result.data for result in results if result.name == STANDARD_STREAM]:
        sys.stdout.buffer.writelines(piped)
    else:
        names = (f"{name} (keep it secret)" if secret else name for name, _, secret in stored)
        print(f"Wrote {' and '.join(names)}.")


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
    for command in (keygen, sign, verify, encap, decap):
        app.command()(command)
