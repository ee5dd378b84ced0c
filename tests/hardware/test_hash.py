"""The McEliece core's hash on its own, since each set fixes the few lengths that its core meets."""

import hashlib
import random

import pytest

from .unit import Unit

BLOCK = 136


def digest(unit, message, chance):
    """Absorb in pieces of any size, and squeeze a word."""
    unit.step(clear_i=1)
    while message:
        size = chance.choice((8, 8, chance.randint(1, 8)))
        piece, message = message[:size], message[size:]
        unit.until(
            "in_ready_o",
            in_valid_i=1,
            in_data_i=int.from_bytes(piece, "little"),
            in_bytes_i=len(piece),
            in_last_i=int(not message),
        )
    last = unit.until("out_valid_o", most=200, out_bytes_i=8, out_ready_i=1)[-1]
    return last.out_data_o.to_bytes(8, "little")


@pytest.mark.parametrize(
    "lengths",
    [
        pytest.param((1, BLOCK - 1, BLOCK, BLOCK + 1), id="edges"),
        pytest.param(range(1, 3 * BLOCK + 2), id="three-blocks", marks=pytest.mark.full),
    ],
)
def test_every_length_hashes_right(tmp_path, lengths):
    chance = random.Random(0)
    with Unit(tmp_path, "ol_shake256_bytes") as unit:
        for length in lengths:
            message = chance.randbytes(length)
            assert digest(unit, message, chance) == hashlib.shake_256(message).digest(8), length
