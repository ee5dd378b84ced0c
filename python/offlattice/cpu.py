"""The `cpu` engine: the Rust crate, through the bindings."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from offlattice import _native, catalogue
from offlattice.catalogue import Entry
from offlattice.engine import (
    Decapsulator,
    Decryptor,
    Message,
    PrivateHandle,
    PublicHandle,
    Rng,
    Signer,
    chunks,
)


class CpuEngine:
    """Runs a scheme in software, on the fastest back end that the processor has."""

    last_cycles = None

    def __init__(self, entry: Entry) -> None:
        self._seed_bytes = entry.seed_bytes
        self._loaders = _FAMILIES[entry.family](entry)

    def generate(self, rng: Rng, /) -> PrivateHandle:
        from_seed = self._loaders.from_seed or self._loaders.private
        return from_seed(rng(self._seed_bytes))

    def load_private(self, raw: bytes, /) -> PrivateHandle:
        return self._loaders.private(raw)

    def load_public(self, raw: bytes, /) -> PublicHandle:
        return self._loaders.public(raw)


class _Loaders(NamedTuple):
    """How a family makes its handles from bytes."""

    private: Callable[[bytes], Signer | Decapsulator | Decryptor]
    public: Callable[[bytes], PublicHandle]
    from_seed: Callable[[bytes], PrivateHandle] | None = None  # unless `private` takes a seed


def _mayo(entry: Entry) -> _Loaders:
    return _Loaders(partial(_MayoPrivate, entry), partial(_MayoPublic, entry))


def _mceliece(entry: Entry) -> _Loaders:
    code = catalogue.mceliece_parameters(entry)
    return _Loaders(
        partial(_native.McElieceDecapsulator, code),
        partial(_native.McElieceEncapsulator, code),
        lambda seed: _McEliecePrivate(*code.generate(seed)),
    )


def _mqq(_: Entry) -> _Loaders:
    return _Loaders(_MqqPrivate, _MqqPublic)


def _pmi(entry: Entry) -> _Loaders:
    pmi = catalogue.pmi_parameters(entry)
    return _Loaders(partial(_native.PmiPrivate, pmi), partial(_native.PmiPublic, pmi))


def _mppk(entry: Entry) -> _Loaders:
    mppk = _native.MppkParameters(entry.name)
    return _Loaders(
        partial(_native.MppkDecapsulator, mppk), partial(_native.MppkEncapsulator, mppk)
    )


_FAMILIES = {"mayo": _mayo, "mceliece": _mceliece, "mqq": _mqq, "pmi": _pmi, "mppk": _mppk}


class _MayoPrivate:
    def __init__(self, entry: Entry, seed: bytes) -> None:
        self._key = _native.MayoSigner(entry.name, seed)

    def private_bytes(self) -> bytes:
        return self._key.private_bytes()

    def public_bytes(self) -> bytes:
        return self._key.public_bytes()

    def sign(self, message: Message, rng: Rng, /) -> bytes:
        return self._key.sign(message if type(message) is bytes else chunks(message), rng, False)

    def sign_checked(self, message: Message, rng: Rng, /) -> bytes:
        return self._key.sign(chunks(message), rng, True)


class _MayoPublic:
    def __init__(self, entry: Entry, raw: bytes) -> None:
        self._key = _native.MayoVerifier(entry.name, raw)

    def verify(self, signature: bytes, message: Message, /) -> bool:
        return self._key.verify(signature, message if type(message) is bytes else chunks(message))


class _McEliecePrivate:
    """A key that has just been made, so its public key is at hand."""

    def __init__(self, key: _native.McElieceDecapsulator, public: bytes) -> None:
        self._key = key
        self._public = public

    def private_bytes(self) -> bytes:
        return self._key.private_bytes()

    def public_bytes(self) -> bytes:
        return self._public

    def decapsulate(self, ciphertext: bytes, /) -> bytes:
        return self._key.decapsulate(ciphertext)


class _MqqPrivate:
    def __init__(self, raw: bytes) -> None:
        self._key = _native.MqqPrivate(raw)

    def private_bytes(self) -> bytes:
        return self._key.private_bytes()

    def public_bytes(self) -> bytes:
        return self._key.public_bytes()

    def decrypt(self, blocks: bytes, /) -> list[tuple[bytes, ...]]:
        return self._key.decrypt(blocks)

    def sign(self, message: Message, _: Rng, /) -> bytes:
        return self._key.sign(chunks(message))


class _MqqPublic:
    def __init__(self, raw: bytes) -> None:
        self._key = _native.MqqPublic(raw)

    def encrypt(self, blocks: bytes, /) -> bytes:
        return self._key.encrypt(blocks)

    def verify(self, signature: bytes, message: Message, /) -> bool:
        return self._key.verify(signature, chunks(message))
