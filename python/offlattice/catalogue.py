"""The schemes: their names, kinds and standing. Sizes and parameters come from the bindings."""

import difflib
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from offlattice import _native
from offlattice.errors import UnknownScheme


class Kind(StrEnum):
    """What a scheme does."""

    SIGNATURE = "signature"
    KEM = "kem"


class Status(StrEnum):
    """How far a scheme can be trusted."""

    CANDIDATE = "candidate"
    SUPERSEDED = "superseded"
    WEAKENED = "weakened"
    RESEARCH = "research"
    BROKEN = "broken"

    @property
    def insecure(self) -> bool:
        """Whether making or using such a key has to be asked for in so many words."""
        return self in (Status.RESEARCH, Status.BROKEN)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One scheme, at one size and in one version."""

    name: str  # in full, as in `mayo1-r3`
    family: str  # `mayo` or `mceliece`; also the folder of its core under rtl/
    kind: Kind
    status: Status
    reason: str  # one sentence on the status
    public_key_bytes: int
    private_key_bytes: int
    seed_bytes: int
    # A size is 0 if the scheme has no such thing.
    short_private_key_bytes: int = 0
    signature_bytes: int = 0
    ciphertext_bytes: int = 0
    kat_title: str  # heads its known-answer file
    aliases: tuple[str, ...] = ()


_MAYO_STANDING = {
    3: (
        Status.CANDIDATE,
        "In round 3 of NIST's process for additional signatures, and not yet a standard.",
    ),
    2: (
        Status.SUPERSEDED,
        "Round 3 replaced it after new attacks, one of which puts MAYO2 at about 113 bits.",
    ),
    1: (
        Status.SUPERSEDED,
        "Replaced by rounds 2 and 3, and kept for comparison with published figures.",
    ),
}


def _mayo_entry(mayo: _native.MayoParameters) -> Entry:
    status, reason = _MAYO_STANDING[mayo.round]
    return Entry(
        name=mayo.name,
        family="mayo",
        kind=Kind.SIGNATURE,
        status=status,
        reason=reason,
        public_key_bytes=mayo.public_key_bytes,
        private_key_bytes=mayo.seed_bytes,
        seed_bytes=mayo.seed_bytes,
        signature_bytes=mayo.signature_bytes,
        kat_title=f"MAYO{'-' if mayo.round == 3 else '_'}{mayo.level}",
        aliases=(mayo.name.removesuffix("-r3"),) if mayo.round == 3 else (),
    )


_CLASSIC_STANDING = (
    Status.WEAKENED,
    "Heuristic estimates from 2026 put key recovery at 2^94 to 2^102 bit operations, "
    "below the claimed security categories.",
)
_NIEDERREITER_STANDING = (
    Status.RESEARCH,
    "Its parameters are free and follow no specification, and small ones give no security at all.",
)
# The sets that Wang, Szefer and Niederhagen measured.
_NIEDERREITER_LISTED = (
    "niederreiter-11-50-2048",
    "niederreiter-13-119-6960",
    "niederreiter-13-128-8192",
)


def _mceliece_entry(code: _native.McElieceParameters) -> Entry:
    status, reason = _NIEDERREITER_STANDING if code.niederreiter else _CLASSIC_STANDING
    return Entry(
        name=code.name,
        family="mceliece",
        kind=Kind.KEM,
        status=status,
        reason=reason,
        public_key_bytes=code.public_key_bytes,
        private_key_bytes=code.private_key_bytes,
        seed_bytes=code.seed_bytes,
        short_private_key_bytes=code.short_private_key_bytes,
        ciphertext_bytes=code.ciphertext_bytes,
        kat_title=f"kem/{code.name}",
    )


@cache
def entries() -> tuple[Entry, ...]:
    """Return the schemes that `list` shows, in its order. `lookup` finds any Niederreiter set."""
    codes = [*_native.mceliece_sets(), *map(_native.McElieceParameters, _NIEDERREITER_LISTED)]
    return (*map(_mayo_entry, _native.mayo_sets()), *map(_mceliece_entry, codes))


@cache
def _by_name() -> dict[str, Entry]:
    return {name: entry for entry in entries() for name in (*entry.aliases, entry.name)}


def lookup(name: str) -> Entry:
    """Find a scheme by its name in any letter case, or suggest the nearest one."""
    known = _by_name()
    wanted = name.lower()
    if wanted in known:
        return known[wanted]
    if wanted.startswith("niederreiter-") and wanted.isascii():
        try:
            return _mceliece_entry(_native.McElieceParameters(wanted))
        except UnknownScheme as error:
            raise UnknownScheme(f"there is no scheme {name!r}: {error}") from None
    candidates = list(known)
    if len(numbers := re.findall("[0-9]+", wanted)) == 3:
        candidates.append("-".join(["niederreiter", *numbers]))
    nearest = max(candidates, key=lambda other: difflib.SequenceMatcher(a=wanted, b=other).ratio())
    raise UnknownScheme(
        f"unknown scheme {name!r}; the nearest is {nearest}, and `offlattice list` shows all"
    )


def mayo_parameters(entry: Entry) -> _native.MayoParameters:
    """Return the dimensions and tables of a MAYO set."""
    return _native.MayoParameters(entry.name)


def mceliece_parameters(entry: Entry) -> _native.McElieceParameters:
    """Return the dimensions, polynomials and bounds of a Classic McEliece or Niederreiter set."""
    return _native.McElieceParameters(entry.name)
