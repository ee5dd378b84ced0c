from typing import final

__version__: str

@final
class MayoParameters:
    """One MAYO parameter set."""

    def __new__(cls, name: str) -> MayoParameters: ...
    @property
    def name(self) -> str: ...
    @property
    def round(self) -> int: ...
    @property
    def kat_title(self) -> str: ...
    @property
    def n(self) -> int: ...
    @property
    def m(self) -> int: ...
    @property
    def o(self) -> int: ...
    @property
    def k(self) -> int: ...
    @property
    def tail(self) -> list[int]:
        """The low coefficients of the reduction polynomial, constant term first."""
    @property
    def seed_bytes(self) -> int:
        """The length of the private key, of the salt and of the randomizer."""
    @property
    def digest_bytes(self) -> int: ...
    @property
    def public_key_bytes(self) -> int: ...
    @property
    def signature_bytes(self) -> int: ...
    @property
    def bit_planes(self) -> bool:
        """Whether entries of the public matrices are encoded as bit planes."""
    @property
    def linear_term(self) -> bool: ...
    @property
    def exponents(self) -> list[list[int]]:
        """The symmetric k x k table of the powers of z."""

def mayo_sets() -> list[MayoParameters]: ...
