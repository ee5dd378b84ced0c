"""The `rtl` engine: every operation runs in the simulated core, and nowhere else."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hmac import compare_digest
from typing import Protocol

from offlattice.catalogue import Entry, Kind, expand_private_key, mceliece_parameters
from offlattice.engine import Message, PrivateHandle, PublicHandle, Rng, chunks
from offlattice.errors import (
    CoreError,
    InputError,
    InvalidCiphertext,
    InvalidKey,
    SigningFailed,
    UnsupportedOperation,
)
from offlattice.hardware import cipher, cores
from offlattice.hardware.design import Core, Value
from offlattice.hardware.registers import Code, Result
from offlattice.hardware.simulator import Outcome, Simulator


class Device(Protocol):
    """Where a core runs: a simulator, or a board."""

    def run(
        self,
        code: int,
        inputs: Sequence[bytes | Iterable[bytes]] = (),
        *,
        rng: Rng | None = None,
        export: bool = False,
    ) -> Outcome:
        """Run a command, as `Simulator.run` does."""


class RtlEngine:
    """One core, built when it is first needed, and shared by all keys and threads."""

    def __init__(
        self,
        entry: Entry,
        preset: str | None,
        settings: Mapping[str, Value],
        *,
        connect: Callable[[Core], Device] = Simulator,
    ) -> None:
        self.core = cores.configure(entry, preset, settings)
        self._connect = connect
        self._device: Device | None = None
        self._lock = threading.Lock()
        self._thread = threading.local()
        self._slots: dict[Code, object] = {}  # the token of the key that each load has left
        self._private = _PRIVATE[entry.kind]

    @property
    def last_cycles(self) -> int | None:
        """Clock cycles of this thread's last operation."""
        return getattr(self._thread, "cycles", None)

    def generate(self, rng: Rng, /) -> PrivateHandle:
        token = object()
        private, public = self.keygen(rng, token)
        return self._private(self, token, private, public)

    def load_private(self, raw: bytes, /) -> PrivateHandle:
        return self._private(self, object(), raw, None)

    def load_public(self, raw: bytes, /) -> PublicHandle:
        return _Public(self, raw)

    def keygen(self, rng: Rng, token: object) -> tuple[bytes, ...]:
        """Make a key that stays in the slot under `token`, and return both exported halves."""
        return self.run(Code.KEYGEN, rng=rng, key=(token, b""), export=True).outputs

    def run(
        self,
        code: Code,
        inputs: Sequence[bytes | Iterable[bytes]] = (),
        *,
        rng: Rng | None = None,
        key: tuple[object, bytes] = (None, b""),
        export: bool = False,
        allowed: Sequence[Result] = (),
    ) -> Outcome:
        """Run a command that ends in OK or as `allowed`. `key` is a token and the raw key."""
        command = self.core.command(code)
        token, raw = key
        load = Code.LOAD_PUBLIC_KEY if command.needs_public_key else Code.LOAD_KEY
        with self._turn() as device:
            if (command.needs_key or command.needs_public_key) and self._slots.get(
                load
            ) is not token:
                self._slots[load] = None
                loaded = device.run(load, [raw])
                if loaded.result is Result.REJECTED:
                    raise InvalidKey("a padding bit of the key is set; it has been damaged")
                _expect(load, loaded)
                self._slots[load] = token
            if command.replaces_key:
                self._slots[load] = None
            outcome = device.run(code, inputs, rng=rng, export=export)
            self._thread.cycles = outcome.cycles
            _expect(code, outcome, allowed)
            if outcome.result is Result.FAULT:
                self._slots[load] = None  # the fault may lie in the stored key
            if command.replaces_key and outcome.result is Result.OK:
                self._slots[load] = token
        return outcome

    @contextmanager
    def _turn(self) -> Iterator[Device]:
        if getattr(self._thread, "inside", False):
            raise InputError(
                "rng or the message file used the core that is waiting for it; "
                "give it a scheme object of its own"
            )
        with self._lock:
            try:
                self._thread.inside = True
                self._device = self._device or self._connect(self.core)
                yield self._device
            finally:
                self._thread.inside = False


def _expect(code: Code, outcome: Outcome, allowed: Sequence[Result] = ()) -> None:
    if outcome.result not in (Result.OK, *allowed):
        raise CoreError(f"the core ended {code.name} with {outcome.result.name}; please report it")


class _Signer:
    def __init__(self, engine: RtlEngine, token: object, raw: bytes, public: bytes | None) -> None:
        self._engine = engine
        self._key = (token, raw)
        self._raw = raw
        self._public = public

    def private_bytes(self) -> bytes:
        return self._raw

    def public_bytes(self) -> bytes:
        if self._public is None:
            # The private key is the seed, so the core can grow the same pair again.
            _, self._public = self._engine.keygen(lambda _: self._raw, self._key[0])
        return self._public

    def sign(self, message: Message, rng: Rng, /) -> bytes:
        allowed = [Result.EXHAUSTED, Result.FAULT]
        outcome = self._engine.run(
            Code.SIGN, [chunks(message)], rng=rng, key=self._key, allowed=allowed
        )
        if outcome.result is Result.FAULT:
            raise SigningFailed("the core found its own signature wrong and withheld it")
        if outcome.result is Result.EXHAUSTED:
            raise SigningFailed("every signing attempt failed; sign again with fresh randomness")
        return outcome.outputs[0]

    def sign_checked(self, message: Message, rng: Rng, /) -> bytes:
        if self._engine.core.values.get("verify_after_sign") != "on":
            raise UnsupportedOperation(
                "this core does not verify after signing; set verify_after_sign=on"
            )
        return self.sign(message, rng)


class _Decapsulator:
    def __init__(self, engine: RtlEngine, token: object, raw: bytes, public: bytes | None) -> None:
        self._engine = engine
        self._code = mceliece_parameters(engine.core.entry)
        self._raw = self._code.expand(raw)  # the core exports the short key and loads the full one
        self._key = (token, self._raw)
        self._public = public

    def private_bytes(self) -> bytes:
        return self._raw

    def public_bytes(self) -> bytes:
        if self._public is None:
            seed = self._raw[: self._code.seed_bytes]
            short, public = self._engine.keygen(lambda _: seed, object())
            if not compare_digest(self._code.expand(short), self._raw):
                raise InvalidKey(
                    "the private key did not grow from its own seed, so the core cannot "
                    "find its public key; use the cpu engine"
                )
            self._public = public
        return self._public

    def decapsulate(self, ciphertext: bytes, /) -> bytes:
        outcome = self._engine.run(
            Code.DECAP, [ciphertext], key=self._key, allowed=[Result.REJECTED]
        )
        if outcome.result is Result.REJECTED:
            raise InvalidCiphertext("a padding bit of the ciphertext is set; it has been damaged")
        return outcome.outputs[0]


class _Decryptor:
    def __init__(self, engine: RtlEngine, token: object, raw: bytes, public: bytes | None) -> None:
        self._engine = engine
        self._raw = expand_private_key(engine.core.entry, raw)  # refuses what software would
        self._key = (token, self._raw)

    def private_bytes(self) -> bytes:
        return self._raw

    def public_bytes(self) -> bytes:
        raise UnsupportedOperation(self._engine.core.refusals["keygen"])

    def sign(self, message: Message, rng: Rng, /) -> bytes:
        raise UnsupportedOperation(self._engine.core.refusals["sign"])

    def decrypt(self, blocks: bytes, /) -> list[tuple[bytes, ...]]:
        entry = self._engine.core.entry
        asked = cipher.split(blocks, entry.ciphertext_bytes)
        answers = self._ask(map(cipher.slot, asked))
        found = []
        for block, answer in zip(asked, answers, strict=True):
            count = answer[-1] if cipher.is_ambiguous(entry) else 1
            picks = (cipher.slot(block, pick) for pick in range(1, count + 1))
            slots = self._ask(picks) if count > 1 else [answer] * count
            found.append(tuple(slot[: entry.plaintext_bytes] for slot in slots))
        return found

    def _ask(self, slots: Iterable[bytes]) -> list[bytes]:
        outcome = self._engine.run(Code.DECRYPT, [b"".join(slots)], key=self._key)
        return cipher.split(outcome.outputs[0])


class _Public:
    def __init__(self, engine: RtlEngine, raw: bytes) -> None:
        self._engine = engine
        self._raw = raw
        self._key = (object(), raw)

    def encrypt(self, blocks: bytes, /) -> bytes:
        core = self._engine.core
        if core.public_key not in (None, self._raw):
            raise InvalidKey("another public key is built into this core")
        packet = b"".join(map(cipher.slot, cipher.split(blocks, core.entry.plaintext_bytes)))
        (slots,) = self._engine.run(Code.ENCRYPT, [packet], key=self._key).outputs
        return b"".join(slot[: core.entry.ciphertext_bytes] for slot in cipher.split(slots))

    def verify(self, signature: bytes, message: Message, /) -> bool:
        inputs = (signature, self._raw, chunks(message))
        return self._engine.run(Code.VERIFY, inputs, allowed=[Result.REJECTED]).result is Result.OK

    def encapsulate(self, rng: Rng, /) -> tuple[bytes, bytes]:
        allowed = [Result.REJECTED, Result.EXHAUSTED]
        outcome = self._engine.run(Code.ENCAP, [self._raw], rng=rng, allowed=allowed)
        if outcome.result is Result.REJECTED:
            raise InvalidKey("a padding bit of the public key is set; it has been damaged")
        if outcome.result is Result.EXHAUSTED:
            raise InputError("no draw gave an error vector; check that rng is random")
        ciphertext, secret = outcome.outputs
        return secret, ciphertext


_PRIVATE: dict[Kind, Callable[[RtlEngine, object, bytes, bytes | None], PrivateHandle]] = {
    Kind.SIGNATURE: _Signer,
    Kind.KEM: _Decapsulator,
    Kind.ENCRYPTION: _Decryptor,
}
