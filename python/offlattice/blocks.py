"""Runs of cipher blocks: the checks before an engine sees them, and the verdict afterwards."""

from offlattice.errors import AmbiguousBlock, InputError, InvalidBlock


def check(data: bytes, bits: int, what: str, error: type[InputError]) -> None:
    """Raise `error` unless `data` is one or more blocks of `bits` bits, each in whole bytes."""
    size = (bits + 7) // 8
    if not data or len(data) % size:
        raise error(
            f"a {what} is one or more whole blocks of {size} bytes, and this has {len(data)} "
            "bytes; no padding is added or removed"
        )
    if used := bits % 8:
        last_bytes = data[size - 1 :: size]
        if max(last_bytes) >> used:
            index = next(index for index, byte in enumerate(last_bytes) if byte >> used)
            raise error(
                f"block {index} of this {what} has a spare bit set; a block has {bits} bits, "
                f"so the top {8 - used} bits of its last byte must be zero"
            )


def trimmed(block: bytes, bits: int) -> bytes:
    """Clear the spare bits, so that any bytes of the right length make a block."""
    return (int.from_bytes(block, "little") % (1 << bits)).to_bytes(len(block), "little")


def plaintext(found: list[tuple[bytes, ...]]) -> bytes:
    """Join the blocks' plaintexts, or raise the error of the first that has none or several."""
    try:
        return b"".join([only for (only,) in found])
    except ValueError:
        failures = {index: some for index, some in enumerate(found) if len(some) != 1}
    index, candidates = next(iter(failures.items()))
    block = f"block {index}"
    if len(failures) > 1:
        block += f", the first of {len(failures)} that fail,"
    if candidates:
        raise AmbiguousBlock(
            f"{block} is ambiguous: {len(candidates)} plaintexts share its ciphertext; "
            "choose among the candidates, or have it encrypted under another key",
            failures,
        )
    raise InvalidBlock(
        f"{block} is invalid: no plaintext has its ciphertext; "
        "it has changed, or is for another key",
        failures,
    )
