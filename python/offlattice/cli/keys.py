"""Commands on keys: `keygen`, `sign`, `verify`, `encap` and `decap`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from offlattice import api, catalogue, files
from offlattice.cli import operands
from offlattice.cli.operands import STANDARD_STREAM, PrivateKeyOption, PublicKeyOption, SchemeOption
from offlattice.cli.options import EngineOptions, ForceOption, SchemeArgument, with_engine_options
from offlattice.cli.passphrases import AskOption, PassphraseFileOption
from offlattice.errors import (
    DecryptionFailed,
    FileError,
    InputError,
    InvalidCiphertext,
    InvalidSignature,
)

FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="The message, or - for standard input.")
]
SecretOption = Annotated[
    str,
    typer.Option(
        "--secret", metavar="FILE", help="Where the raw secret goes, or - for standard output."
    ),
]


@with_engine_options
def keygen(
    name: SchemeArgument,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="NAME", help="Write NAME.key and NAME.pub.")
    ],
    seed: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="Grow the key from this seed, not from a random one."),
    ] = None,
    ask: AskOption = False,
    passphrase_file: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Protect the private key with this file's first line."),
    ] = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Make a key pair."""
    entry = catalogue.lookup(name)
    seed_bytes = None if seed is None else _parse_seed(seed, entry)
    if os.path.basename(output) in ("", ".", "..", STANDARD_STREAM):
        raise FileError(f"{output!r} cannot name a key pair; give a name, such as -o alice")
    private_path, public_path = Path(f"{output}.key"), Path(f"{output}.pub")
    inputs = operands.inputs(passphrase_file)
    files.check_outputs([private_path, public_path], force=force, inputs=inputs)

    scheme = api.scheme(name, **options)
    passphrase = operands.new_passphrase(passphrase_file, ask)
    key = scheme.generate() if seed_bytes is None else scheme.from_seed(seed_bytes)
    files.write(
        files.Output(private_path, key.to_pem(password=passphrase), secret=True),
        files.Output(public_path, key.public_key().to_pem()),
        force=force,
        inputs=inputs,
    )
    print(f"Wrote {private_path} (keep it secret) and {public_path}.")
    print(f"{entry.name}, {entry.status}: {entry.reason}")


@with_engine_options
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
    checked: Annotated[
        bool,
        typer.Option("--verify", help="Verify the signature, and write none that a fault spoiled."),
    ] = False,
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Sign a file of any size."""
    if output is None:
        output = STANDARD_STREAM if file == STANDARD_STREAM else f"{file}.sig"
    inputs = operands.inputs(file, key_path, passphrase_file)
    with operands.opened(file) as message:
        operands.check_outputs([output], force=force, inputs=inputs)
        key = operands.private_key(key_path, passphrase_file, scheme, options)
        signature = key.sign(message, verify=checked)
    operands.write(operands.Result(output, signature), force=force, inputs=inputs)


@with_engine_options
def verify(
    file: FileArgument,
    key_path: PublicKeyOption,
    signature_file: Annotated[
        str | None,
        typer.Option(
            "--signature",
            "-s",
            metavar="FILE",
            help="The signature (raw, hex or base64), or - for standard input.",
            show_default="FILE.sig",
        ),
    ] = None,
    scheme: SchemeOption = None,
    *,
    options: EngineOptions,
) -> None:
    """Check a file's signature. The exit status is 1 if it is wrong."""
    if signature_file is None:
        if file == STANDARD_STREAM:
            raise InputError("standard input has no FILE.sig; name the signature with -s")
        signature_file = f"{file}.sig"
    operands.inputs(file, signature_file, key_path)
    with operands.opened(file) as message:
        key = operands.public_key(key_path, scheme, options)
        stored = files.read(operands.source(signature_file), api.MAX_KEY_FILE_BYTES)
        with operands.blaming(signature_file, InvalidSignature):
            key.verify(api.load_signature(stored, key.scheme), message)
    print(f"Good {key.scheme} signature.")


@with_engine_options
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
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Make a secret, and a ciphertext of it for a key's owner."""
    operands.check_outputs([output, secret_file], force=force, inputs=[key_path])
    with operands.key_file(key_path) as data:
        # A core finds a set padding bit only as it encapsulates.
        secret, ciphertext = api.load_public_key(data, scheme=scheme, **options).encapsulate()
    results = operands.Result(output, ciphertext), operands.Result(secret_file, secret, secret=True)
    operands.write(*results, force=force, inputs=[key_path])


@with_engine_options
def decap(
    file: Annotated[
        str,
        typer.Argument(metavar="CIPHERTEXT", help="The raw ciphertext, or - for standard input."),
    ],
    key_path: PrivateKeyOption,
    secret_file: SecretOption,
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Recover the secret in a ciphertext.

    A well-formed ciphertext that was not made for this key gives an unrelated secret, and no error.
    MPPK may notice instead, and then the exit status is 1.
    """
    inputs = operands.inputs(file, key_path, passphrase_file)
    operands.check_outputs([secret_file], force=force, inputs=inputs)
    key = operands.private_key(key_path, passphrase_file, scheme, options)
    size = catalogue.lookup(key.scheme.name).ciphertext_bytes
    with operands.blaming(file, InvalidCiphertext, DecryptionFailed):
        secret = key.decapsulate(files.read(operands.source(file), size))
    operands.write(operands.Result(secret_file, secret, secret=True), force=force, inputs=inputs)


def _parse_seed(text: str, entry: catalogue.Entry) -> bytes:
    try:
        seed = bytes.fromhex(text.lower().removeprefix("0x"))
    except ValueError:
        seed = b""
    if len(seed) != entry.seed_bytes:
        raise InputError(f"--seed for {entry.name} must be {2 * entry.seed_bytes} hex digits")
    return seed


def register(app: typer.Typer) -> None:
    """Add these commands."""
    for command in (keygen, sign, verify, encap, decap):
        app.command()(command)
