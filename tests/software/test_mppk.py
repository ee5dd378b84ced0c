"""MPPK against a model, its ways to fail, and the example that breaks it."""

import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import offlattice
from offlattice import catalogue

from .ciphers import SEED, key_of
from .research_model import Mppk, P, dot, number

NAMES = [entry.name for entry in catalogue.entries() if entry.family == "mppk"]
BOTH_DEGREES = ["mppk115", "mppk325"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "mppk_recovery.py"


def replaced(data, start, size, value):
    return data[:start] + value.to_bytes(size, "little") + data[start + size :]


def test_sizes():
    entries = [catalogue.lookup(name) for name in NAMES]
    assert [e.public_key_bytes for e in entries] == [250, 300, 350, *[490, 588, 686] * 2]
    assert [e.private_key_bytes for e in entries] == [83] * 6 + [99] * 3
    assert [e.ciphertext_bytes for e in entries] == [272] * 6 + [340] * 3


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_ciphertexts_are_the_models(name):
    scheme, rng = offlattice.scheme(name, insecure=True), random.Random(name)
    for _ in range(60):
        seed, coins = rng.randbytes(32), rng.randbytes(32)
        key, expected = scheme.from_seed(seed), Mppk(name, seed)
        assert key.private_bytes_raw() == expected.raw
        assert key.public_key().public_bytes_raw() == expected.public
        secret, ciphertext = key.public_key().encapsulate(rng={32: coins}.pop)
        assert (secret, ciphertext) == expected.encapsulate(coins)
        assert key.decapsulate(ciphertext) == secret
        assert scheme.private_key(expected.raw).decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", NAMES)
def test_the_example_recovers_secrets_from_public_data_alone(name):
    recover, rng = runpy.run_path(str(EXAMPLE))["recover"], random.Random(name).randbytes
    for _ in range(20):
        public = offlattice.scheme(name, insecure=True).generate(rng=rng).public_key()
        secret, ciphertext = public.encapsulate(rng=rng)
        assert recover(name, public.public_bytes_raw(), ciphertext) == secret


def test_the_example_runs():
    out = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    assert [line.split()[:2] for line in out.splitlines()] == [
        [f"{n}:", "recovered"] for n in NAMES
    ]


@pytest.mark.parametrize("name", BOTH_DEGREES)
def test_a_vanishing_base_polynomial_is_a_failure(name):
    expected, s = Mppk(name, SEED), 12345
    at_s = [sum(row[j] * s**i for i, row in enumerate(expected.c)) for j in range(5)]
    noise = [1, 2, 3, 4, -dot(at_s[:4], [1, 2, 3, 4]) * pow(at_s[4], -1, P) % P]
    with pytest.raises(offlattice.DecryptionFailed):
        key_of(name).decapsulate(expected.encapsulate(SEED, s, noise)[1])


def test_a_root_of_either_private_polynomial_decrypts():
    expected = Mppk("mppk115", SEED)
    for constant, slope in (expected.f, expected.h):
        secret, ciphertext = expected.encapsulate(SEED, -constant * pow(slope, -1, P) % P)
        assert key_of("mppk115").decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", BOTH_DEGREES)
def test_the_largest_elements_decrypt(name):
    secret, ciphertext = Mppk(name, SEED).encapsulate(SEED, P - 1, [P - 1] * 5)
    assert key_of(name).decapsulate(ciphertext) == secret


@pytest.mark.parametrize("name", BOTH_DEGREES)
def test_only_the_quadratic_sets_notice_a_change(name):
    key, (secret, ciphertext) = key_of(name), Mppk(name, SEED).encapsulate(SEED)
    for place, byte in enumerate(ciphertext):
        changed = replaced(ciphertext, place, 1, byte ^ 1)
        if name == "mppk115":
            assert key.decapsulate(changed) != secret
        else:
            with pytest.raises(offlattice.DecryptionFailed):
                key.decapsulate(changed)


@pytest.mark.parametrize("name", BOTH_DEGREES)
def test_malformed_ciphertexts_are_refused(name):
    key, (_, ciphertext) = key_of(name), Mppk(name, SEED).encapsulate(SEED)
    limits = [(0, 8, P), (8, 8, P), (16, 26, 2**203), (42, 26, 2**203)]
    bad = [ciphertext[:length] for length in range(len(ciphertext))] + [ciphertext + b"\0"]
    for segment in range(0, len(ciphertext), 68):
        bad += [replaced(ciphertext, segment + at, size, limit) for at, size, limit in limits]
    for data in bad:
        with pytest.raises(offlattice.InvalidCiphertext):
            key.decapsulate(data)
    with pytest.raises(offlattice.DecryptionFailed):
        key.decapsulate(bytes(len(ciphertext)))


@pytest.mark.parametrize("name", BOTH_DEGREES)
def test_malformed_keys_are_refused(name):
    scheme, expected = key_of(name).scheme, Mppk(name, SEED)
    raw, at = expected.raw, len(expected.raw) - 51
    t = number(raw[at : at + 17])
    bad = [replaced(raw, start, 8, value) for start in range(0, at, 8) for value in (0, P)]
    bad += [raw[: at // 2] * 2 + raw[at:]]
    bad += [replaced(raw, at, 17, value) for value in (0, t - 1, t - 2**135)]
    bad += [replaced(raw, at + start, 17, value) for start in (17, 34) for value in (0, t, t + 1)]
    bad += [replaced(replaced(raw, at, 17, 2**136 - 1), at + 17, 17, 3)]
    for data in bad:
        with pytest.raises(offlattice.InvalidKey):
            scheme.private_key(data)
    with pytest.raises(offlattice.InvalidKey, match="prime"):
        scheme.public_key(replaced(expected.public, 72, 8, P))


def test_quadratics_with_one_common_root_are_refused():
    raw = Mppk("mppk325", SEED).raw
    polynomials = b"".join(c.to_bytes(8, "little") for c in (2, 3, 1, 3, 4, 1))
    with pytest.raises(offlattice.InvalidKey, match="share a root"):
        key_of("mppk325").scheme.private_key(polynomials + raw[48:])


def test_a_raw_private_key_has_no_public_key():
    key = key_of("mppk115")
    with pytest.raises(offlattice.UnsupportedOperation, match="seed"):
        key.scheme.private_key(key.private_bytes_raw()).public_key()
