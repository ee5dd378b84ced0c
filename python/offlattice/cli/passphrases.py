"""Passphrases come from the terminal or a file. Other users could see an argument."""

import codecs
import getpass
from pathlib import Path
from typing import Annotated

import typer

from offlattice import files
from offlattice.errors import InputError

_MOST_BYTES = 4096

PassphraseFileOption = Annotated[
    str | None,
    typer.Option(
        "--passphrase-file",
        metavar="FILE",
        help="Read the key's passphrase from this file's first line, not from the terminal.",
    ),
]
AskOption = Annotated[
    bool,
    typer.Option(
        "--ask-passphrase", help="Protect the private key with a passphrase, typed twice."
    ),
]


def read(path: Path) -> bytes:
    """Return a file's first line, in UTF-8 if a byte-order mark shows it to be Unicode."""
    data = files.read(path, _MOST_BYTES)
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path} is over {_MOST_BYTES} bytes; put the passphrase in a short file")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            data = data.decode("utf-16").encode()
        except UnicodeError:
            raise InputError(f"{path} is damaged UTF-16; save it again as UTF-8") from None
    return data.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0].removesuffix(b"\r")


def has_terminal() -> bool:
    """Without one, `getpass` would take a line of standard input, which may be the message."""
    try:
        with open("/dev/tty", "rb"):
            return True
    except OSError:
        return False


def ask(prompt: str) -> bytes:
    """Read a line from the terminal without showing it."""
    try:
        return getpass.getpass(prompt).encode()
    except EOFError:
        raise InputError("no passphrase was typed; try again") from None
    except UnicodeError:
        raise InputError("the terminal did not send text; put the passphrase in a file") from None


def choose(path: Path | None, typed: bool) -> bytes | None:
    """Return the passphrase for a key that is to be written, if one is wanted."""
    if path is not None and typed:
        raise InputError("a passphrase is either typed or read from a file; choose one")
    if path is not None:
        if not (passphrase := read(path)):
            raise InputError(f"the first line of {path} is empty; put a passphrase there")
        return passphrase
    if not typed:
        return None
    if not has_terminal():
        raise InputError("there is no terminal to ask on; put the passphrase in a file")
    if not (passphrase := ask("New passphrase: ")):
        raise InputError("an empty passphrase protects nothing; choose one")
    if ask("The same again: ") != passphrase:
        raise InputError("the two passphrases differ; try again")
    return passphrase
