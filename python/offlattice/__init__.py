"""Post-quantum cryptography that does not rest on lattices."""

from offlattice.errors import Error, InvalidSignature

__all__ = ["Error", "InvalidSignature"]
