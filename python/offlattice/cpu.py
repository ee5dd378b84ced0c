"""The `cpu` engine: the Rust crate, through the bindings."""

from offlattice import _native
from offlattice.catalogue import Entry
from offlattice.engine import Message, PrivateHandle, PublicHandle, Rng, chunks


class CpuEngine:
    """Runs a scheme in software, on the fastest back end that the processor has."""

    last_cycles = None

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def generate(self, rng: Rng, /) -> PrivateHandle:
        return self.load_private(rng(self._entry.seed_bytes))

    def load_private(self, raw: bytes, /) -> PrivateHandle:
        return _MayoPrivate(self._entry, raw)

    def load_public(self, raw: bytes, /) -> PublicHandle:
        return _MayoPublic(self._entry, raw)


class _MayoPrivate:
    def __init__(self, entry: Entry, seed: bytes) -> None:
        self._key = _native.MayoSigner(entry.name, seed)
        self._randomizer_bytes = entry.seed_bytes

    def private_bytes(self) -> bytes:
        return self._key.private_bytes()

    def public_bytes(self) -> bytes:
        return self._key.public_bytes()

    def sign(self, message: Message, rng: Rng, /) -> bytes:
        pieces = message if type(message) is bytes else chunks(message)
        return self._key.sign(pieces, rng(self._randomizer_bytes))


class _MayoPublic:
    def __init__(self, entry: Entry, raw: bytes) -> None:
        self._key = _native.MayoVerifier(entry.name, raw)

    def verify(self, signature: bytes, message: Message, /) -> bool:
        return self._key.verify(signature, message if type(message) is bytes else chunks(message))
