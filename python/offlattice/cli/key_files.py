"""Commands on key files: `key show`, `key public` and `key convert`."""

from enum import StrEnum
from typing import Annotated

import typer

from offlattice import api, catalogue
from offlattice.cli import operands
from offlattice.cli.operands import STANDARD_STREAM, SchemeOption
from offlattice.cli.options import (
    EngineOptions,
    ForceOption,
    InsecureOption,
    JsonOption,
    engine_options,
    with_engine_options,
)
from offlattice.cli.passphrases import AskOption, PassphraseFileOption
from offlattice.cli.report import print_json
from offlattice.errors import InputError, UnsupportedOperation
from offlattice.keys import Layout, PrivateKey, PublicKey


class Form(StrEnum):
    """How a key is spelled."""

    PEM = "pem"
    DER = "der"
    RAW = "raw"
    HEX = "hex"

    @property
    def is_text(self) -> bool:
        return self in (Form.PEM, Form.HEX)

    @property
    def is_bare(self) -> bool:
        return self in (Form.RAW, Form.HEX)


KeyArgument = Annotated[
    str, typer.Argument(metavar="KEY", help="A key file, or - for standard input.")
]
OutputOption = Annotated[
    str,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Where the key goes, or - for standard output."
    ),
]
FormOption = Annotated[Form, typer.Option("--to", case_sensitive=False, help="The form to write.")]
LayoutOption = Annotated[
    Layout, typer.Option("--layout", help="Whose layout a MAYO key gets in PEM or DER.")
]


def show(
    file: KeyArgument,
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    as_json: JsonOption = False,
    insecure: Annotated[bool, typer.Option("--insecure", hidden=True)] = False,  # accepted, unused
) -> None:
    """Show a key's scheme, status and fingerprint, and nothing secret."""
    operands.inputs(file, passphrase_file)
    key, passphrase = _load(file, scheme, passphrase_file, insecure=True)
    entry = catalogue.lookup(key.scheme.name)
    try:
        fingerprint = (key if isinstance(key, PublicKey) else key.public_key()).fingerprint()
    except UnsupportedOperation:  # a raw MPPK key
        fingerprint = None
    half = "public" if isinstance(key, PublicKey) else "private"
    if as_json:
        print_json(
            {
                "scheme": entry.name,
                "kind": entry.kind,
                "status": entry.status,
                "reason": entry.reason,
                "type": half,
                "encrypted": passphrase is not None,
                "fingerprint": fingerprint,
            }
        )
        return
    print(f"type         {half} key{'' if passphrase is None else ', under a passphrase'}")
    print(f"scheme       {entry.name} ({entry.kind})")
    print(f"status       {entry.status}: {entry.reason}")
    print(f"fingerprint  {fingerprint or 'none, since this key does not give its public half'}")


@with_engine_options
def public(
    file: KeyArgument,
    output: OutputOption = STANDARD_STREAM,
    form: FormOption = Form.PEM,
    layout: LayoutOption = "oqs-provider",
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    *,
    options: EngineOptions,
    force: ForceOption = False,
) -> None:
    """Write the public half of a private key."""
    inputs = operands.inputs(file, passphrase_file)
    operands.check_outputs([output], force=force, inputs=inputs, text=form.is_text)
    key = operands.private_key(operands.source(file), passphrase_file, scheme, options)
    result = operands.Result(output, _spell(key.public_key(), form, layout))
    operands.write(result, force=force, inputs=inputs)


def convert(
    file: KeyArgument,
    output: OutputOption,
    form: FormOption = Form.PEM,
    layout: LayoutOption = "oqs-provider",
    scheme: SchemeOption = None,
    passphrase_file: PassphraseFileOption = None,
    new_passphrase_file: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Protect the result with this file's first line."),
    ] = None,
    ask: AskOption = False,
    unprotected: Annotated[
        bool, typer.Option("--no-passphrase", help="Write the key without its passphrase.")
    ] = False,
    insecure: InsecureOption = False,
    force: ForceOption = False,
) -> None:
    """Write a key in another form, or with another passphrase.

    A key keeps its passphrase unless you say otherwise.
    """
    inputs = operands.inputs(file, passphrase_file, new_passphrase_file)
    operands.check_outputs([output], force=force, inputs=inputs, text=form.is_text)
    renewed = ask or new_passphrase_file is not None
    if renewed and unprotected:
        raise InputError("--no-passphrase and a new passphrase contradict each other; choose one")
    if renewed and form.is_bare:
        raise InputError(f"a {form} key cannot have a passphrase; choose --to pem or --to der")

    key, passphrase = _load(file, scheme, passphrase_file, insecure=insecure)
    if isinstance(key, PublicKey) and (renewed or passphrase_file is not None):
        raise InputError(f"{file} is a public key, which takes no passphrase; name the private one")
    if renewed or unprotected:
        passphrase = operands.new_passphrase(new_passphrase_file, ask)
    elif passphrase is not None and form.is_bare:
        raise InputError(f"a {form} key would lose its passphrase; allow that with --no-passphrase")
    data = _spell(key, form, layout, passphrase)
    result = operands.Result(output, data, secret=isinstance(key, PrivateKey))
    operands.write(result, force=force, inputs=inputs)


def _load(
    file: str, scheme: str | None, passphrase_file: str | None, *, insecure: bool
) -> tuple[PrivateKey | PublicKey, bytes | None]:
    """Return whichever half the file holds, and its passphrase."""
    path = operands.source(file)
    options = engine_options(insecure=insecure)
    with operands.key_file(path) as data:
        if api.is_private_key(data, scheme):
            return operands.unlock(path, data, passphrase_file, scheme, options)
        return api.load_public_key(data, scheme=scheme, **options), None


def _spell(
    key: PrivateKey | PublicKey, form: Form, layout: Layout, passphrase: bytes | None = None
) -> bytes:
    if form.is_bare:
        raw = key.public_bytes_raw() if isinstance(key, PublicKey) else key.private_bytes_raw()
        return raw if form is Form.RAW else f"{raw.hex()}\n".encode()
    if isinstance(key, PublicKey):
        return (key.to_pem if form is Form.PEM else key.to_der)(layout=layout)
    return (key.to_pem if form is Form.PEM else key.to_der)(layout=layout, password=passphrase)


def register(app: typer.Typer) -> None:
    """Add these commands."""
    group = typer.Typer(help="Show a key file, derive its public half or convert it.")
    for command in (show, public, convert):
        group.command()(command)
    app.add_typer(group, name="key")
