"""Checks on what a caller passes: bytes, passwords and sources of randomness."""

import os
from typing import TYPE_CHECKING, TypeAlias

from offlattice import _native
from offlattice.engine import Rng
from offlattice.errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Buffer

Password: TypeAlias = "Buffer | str | None"


def as_bytes(value: "Buffer", what: str) -> bytes:
    """Take any bytes-like object. Unlike `bytes`, refuse a number or a list."""
    if type(value) is bytes:
        return value
    try:
        return memoryview(value).tobytes()
    except TypeError:
        raise InputError(f"{what} must be bytes, not {type(value).__name__}") from None


def as_password(password: Password) -> bytes | None:
    """Take bytes as they are, and text as UTF-8."""
    if isinstance(password, str):
        try:
            return password.encode()
        except UnicodeEncodeError:
            raise InputError("the password is not valid Unicode; give it as bytes") from None
    return None if password is None else as_bytes(password, "a password")


def checked_rng(rng: Rng | None) -> Rng:
    """Return a source that gives exactly the bytes asked for, by default the operating system's."""
    return os.urandom if rng is None else _native.CheckedRng(rng)
