"""Post-quantum cryptography that does not rest on lattices.

>>> key = scheme("mayo1").generate()
>>> key.public_key().verify(key.sign(b"hello"), b"hello")
"""

from offlattice._native import __version__
from offlattice.api import load_private_key, load_public_key, scheme
from offlattice.errors import (
    CheckFailed,
    CoreError,
    Error,
    InputError,
    InsecureScheme,
    InvalidCiphertext,
    InvalidKey,
    InvalidSetting,
    InvalidSignature,
    SigningFailed,
    ToolError,
    UnknownScheme,
    UnsupportedOperation,
)
from offlattice.keys import PrivateKey, PublicKey, Scheme

__all__ = [
    "CheckFailed",
    "CoreError",
    "Error",
    "InputError",
    "InsecureScheme",
    "InvalidCiphertext",
    "InvalidKey",
    "InvalidSetting",
    "InvalidSignature",
    "PrivateKey",
    "PublicKey",
    "Scheme",
    "SigningFailed",
    "ToolError",
    "UnknownScheme",
    "UnsupportedOperation",
    "__version__",
    "load_private_key",
    "load_public_key",
    "scheme",
]
