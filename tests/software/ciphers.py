"""Keys and blocks for the tests of the research schemes."""

import random
from functools import cache

import offlattice
from offlattice import catalogue

SEED = bytes(range(32))
# Two blocks with one ciphertext under the pmi84 key of SEED, in the order of their guesses.
AMBIGUOUS = tuple(map(bytes.fromhex, ["ad4e0b7f2bbb4320b0b80d", "09fff4fd3d9eab21198e0a"]))


@cache
def key_of(name):
    return offlattice.scheme(name, insecure=True).from_seed(SEED)


def random_blocks(name, count, seed=0):
    entry, rng = catalogue.lookup(name), random.Random(seed)
    values = (rng.getrandbits(entry.plaintext_bits) for _ in range(count))
    return [value.to_bytes(entry.plaintext_bytes, "little") for value in values]
