"""Commands for a core, each with the answer that the software gives."""

import hashlib
from dataclasses import dataclass, field

from offlattice.cpu import CpuEngine
from offlattice.hardware.design import Core
from offlattice.hardware.registers import Code, Result

MESSAGE_BYTES = 32


@dataclass(frozen=True)
class Step:
    """One command and its right answer."""

    title: str
    code: Code
    inputs: tuple[bytes, ...] = field(default=(), repr=False)
    entropy: bytes = field(default=b"", repr=False)
    outputs: tuple[bytes, ...] = field(default=(), repr=False)
    export: bool = False
    result: Result = Result.OK


def steps(core: Core, variant: int = 0) -> list[Step]:
    """Return steps that use every command of the core, in an order that works from reset.

    The keys are public: they follow from the scheme's name and `variant`.
    """
    entry = core.entry

    def fixed(label: str, size: int) -> bytes:
        return hashlib.shake_256(f"{entry.name} {variant} {label}".encode()).digest(size)

    # Two keys, so that signing cannot pass on what key generation has left behind.
    software = CpuEngine(entry)
    seed = fixed("seed", entry.seed_bytes)
    made = software.generate(lambda _: seed)
    key = software.generate(lambda size: fixed("other seed", size))
    message, randomizer = fixed("message", MESSAGE_BYTES), fixed("randomizer", entry.seed_bytes)
    signature = key.sign(message, lambda _: randomizer)
    signed = (signature, key.public_bytes())
    pair = (made.private_bytes(), made.public_bytes())
    everything = [
        Step("make a key", Code.KEYGEN, entropy=seed, outputs=pair, export=True),
        Step("load a key", Code.LOAD_KEY, (key.private_bytes(),)),
        Step("sign", Code.SIGN, (message,), randomizer, (signature,)),
        Step("verify", Code.VERIFY, (*signed, message)),
        Step("reject a forgery", Code.VERIFY, (*signed, message[::-1]), result=Result.REJECTED),
    ]
    return [step for step in everything if core.has(step.code)]
