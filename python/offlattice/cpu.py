"""The `cpu` engine: the Rust crate, through the bindings."""

from offlattice import _native, catalogue
from offlattice.catalogue import Entry
from offlattice.engine import (
    Decapsulator,
    Decryptor,
    Encapsulator,
    Encryptor,
    Message,
    PrivateHandle,
    PublicHandle,
    Rng,
    Signer,
    Verifier,
    chunks,
)


class CpuEngine:
    """Runs a scheme in software, on the fastest back end that the processor has."""

    last_cycles = None

    def __init__(self, entry: Entry) -> None:
        self._family = _FAMILIES[entry.family](entry)

    def generate(self, rng: Rng, /) -> PrivateHandle:
        return self._family.generate(rng)

    def load_private(self, raw: bytes, /) -> PrivateHandle:
        return self._family.load_private(raw)

    def load_public(self, raw: bytes, /) -> PublicHandle:
        return self._family.load_public(raw)


class _Mayo:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def generate(self, rng: Rng, /) -> Signer:
        return self.load_private(rng(self._entry.seed_bytes))

    def load_private(self, raw: bytes, /) -> Signer:
        return _MayoPrivate(self._entry, raw)

    def load_public(self, raw: bytes, /) -> Verifier:
        return _MayoPublic(self._entry, raw)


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


class _McEliece:
    def __init__(self, entry: Entry) -> None:
        self._code = catalogue.mceliece_parameters(entry)

    def generate(self, rng: Rng, /) -> Decapsulator:
        return _McEliecePrivate(*self._code.generate(rng(self._code.seed_bytes)))

    def load_private(self, raw: bytes, /) -> Decapsulator:
        return _native.McElieceDecapsulator(self._code, raw)

    def load_public(self, raw: bytes, /) -> Encapsulator:
        return _native.McElieceEncapsulator(self._code, raw)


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


class _Mqq:
    def __init__(self, entry: Entry) -> None:
        self._seed_bytes = entry.seed_bytes

    def generate(self, rng: Rng, /) -> Decryptor:
        return self.load_private(rng(self._seed_bytes))

    def load_private(self, raw: bytes, /) -> Decryptor:
        return _MqqPrivate(raw)

    def load_public(self, raw: bytes, /) -> Encryptor:
        return _MqqPublic(raw)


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


class _Pmi:
    def __init__(self, entry: Entry) -> None:
        self._seed_bytes = entry.seed_bytes
        self._parameters = catalogue.pmi_parameters(entry)

    def generate(self, rng: Rng, /) -> Decryptor:
        return self.load_private(rng(self._seed_bytes))

    def load_private(self, raw: bytes, /) -> Decryptor:
        return _native.PmiPrivate(self._parameters, raw)

    def load_public(self, raw: bytes, /) -> Encryptor:
        return _native.PmiPublic(self._parameters, raw)


class _Mppk:
    def __init__(self, entry: Entry) -> None:
        self._seed_bytes = entry.seed_bytes
        self._parameters = _native.MppkParameters(entry.name)

    def generate(self, rng: Rng, /) -> Decapsulator:
        return self.load_private(rng(self._seed_bytes))

    def load_private(self, raw: bytes, /) -> Decapsulator:
        return _native.MppkDecapsulator(self._parameters, raw)

    def load_public(self, raw: bytes, /) -> Encapsulator:
        return _native.MppkEncapsulator(self._parameters, raw)


_FAMILIES: dict[str, type[_Mayo | _McEliece | _Mqq | _Pmi | _Mppk]] = {
    "mayo": _Mayo,
    "mceliece": _McEliece,
    "mqq": _Mqq,
    "pmi": _Pmi,
    "mppk": _Mppk,
}
