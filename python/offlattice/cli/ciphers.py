"""Commands on the block ciphers' keys: `encrypt` and `decrypt`."""

from typing import Annotated

import typer

from offlattice import api, catalogue
from offlattice.cli import operands
from offlattice.cli.operands import PrivateKeyOption, PublicKeyOption, SchemeOption
from offlattice.cli.options import EngineOptions, ForceOption, with_engine_options
from offlattice.cli.passphrases import PassphraseFileOption
from offlattice.cli.report import remark
from offlattice.errors import InvalidCiphertext, InvalidPlaintext, UndecryptableBlock

BlocksArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="Whole blocks, or - for standard input.")
]
OutputOption = Annotated[
    str,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Where the blocks go, or - for standard output."
    ),
]


@with_engine_options
def encrypt(
    file: BlocksArgument,
    key_path: PublicKeyOption,
    output: OutputOption,
    scheme: SchemeOption = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Encrypt whole blocks with a research cipher.

    Each is encrypted on its own, and no padding is added.
    """
    inputs = operands.inputs(file, key_path)
    operands.check_outputs([output], force=force, inputs=inputs)
    # A core finds a set padding bit in the key only as it encrypts.
    with operands.key_file(key_path) as data, operands.blaming(file, InvalidPlaintext):
        key = api.load_public_key(data, scheme=scheme, **options)
        ciphertext = key.encrypt(_read(file))
    operands.write(operands.Result(output, ciphertext), force=force, inputs=inputs)
    if one_in := catalogue.ambiguous_one_in(catalogue.lookup(key.scheme.name)):
        remark(
            f"warning: about one {key.scheme} block in {round(one_in, -2):,} is ambiguous and "
            "will not decrypt; keep the plaintext"
        )


@with_engine_options
def decrypt(
    file: BlocksArgument,
    key_path: PrivateKeyOption,
    output: OutputOption,
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Decrypt whole blocks of a research cipher.

    If a block is invalid or ambiguous, nothing is written and the exit status is 1. Each ambiguous
    block is named, by its number from 0, with its candidates in hex.
    """
    inputs = operands.inputs(file, key_path, passphrase_file)
    operands.check_outputs([output], force=force, inputs=inputs)
    key = operands.private_key(key_path, passphrase_file, scheme, options)
    try:
        with operands.blaming(file, InvalidCiphertext, UndecryptableBlock):
            plaintext = key.decrypt(_read(file))
    except UndecryptableBlock as error:
        for index, candidates in error.blocks.items():
            if candidates:
                remark(f"block {index} is {' or '.join(block.hex() for block in candidates)}")
        raise
    operands.write(operands.Result(output, plaintext, secret=True), force=force, inputs=inputs)


def _read(file: str) -> bytes:
    with operands.opened(file) as blocks:
        return blocks.read()


def register(app: typer.Typer) -> None:
    """Add these commands."""
    for command in (encrypt, decrypt):
        app.command()(command)
