"""Key files that version 0.1.0 wrote load for good."""

import hashlib

import pytest

import offlattice

# The SHA-256 of the private key's PEM and then the public key's, from the seed 00 01 02 ...
DIGESTS = {
    "mayo1-r1": "1f92756b995ac06b7c5d261cce5f80576a2863d319dab18fd56e95b3d750b09e",
    "mayo2-r2": "6f87d37f7ed1e02c885b800074b4ee1eb1af4bd7c02b097ceafac3781a159e69",
    "mayo5-r3": "dc9ac05e18e8a4188ddc66c601270fc18c3c75b77072311ef75d67ef92b1ac3c",
    "mceliece348864f": "78fc0db7fff6519ff880733954121c7e00822fad48e4b7d2bdb33e7b109ea9d9",
    "mceliece460896pcf": "9124d330c4b3c839d1e7b348dd16f17e1c39407afbdba4797e8e59faab841554",
    "mceliece6960119f": "b107435f38c50531cad49497e6fd6db75f2853f66416f5ccd85cf30ad19476f0",
}
PAIR = """
-----BEGIN PRIVATE KEY-----
MIGQAgEAMDkGIiqGSIb3FAG+QJN6gpMcg/cDg6JGgYcoguRnhq3QdIHzz2EME25p
ZWRlcnJlaXRlci00LTItMTYEUARO08wdpF7gS12mh/t4Fvw3UAv1tHcqCuzc9DxY
l6myDsn/////AAAAAA0ADgAPAAAABQACAA4ACwAIAAoABwAJAAEADQAGAAQADAAD
ADW2
-----END PRIVATE KEY-----
-----BEGIN PUBLIC KEY-----
MEYwOQYiKoZIhvcUAb5Ak3qCkxyD9wODokaBhyiC5GeGrdB0gfPPYQwTbmllZGVy
cmVpdGVyLTQtMi0xNgMJANlHMzz/qW2n
-----END PUBLIC KEY-----
"""


@pytest.mark.parametrize("name", DIGESTS)
def test_the_same_files_are_still_written_and_read(name):
    scheme = offlattice.scheme(name)
    key = scheme.from_seed(bytes(range(scheme.seed_size)))
    private, public = key.to_pem(), key.public_key().to_pem()
    assert hashlib.sha256(private + public).hexdigest() == DIGESTS[name]
    assert offlattice.load_private_key(private).private_bytes_raw() == key.private_bytes_raw()
    assert offlattice.load_public_key(public) == key.public_key()


def test_a_stored_pair_opens_a_stored_ciphertext():
    key = offlattice.load_private_key(PAIR, insecure=True)
    assert key.public_key() == offlattice.load_public_key(PAIR, insecure=True)
    secret = "a0b9135fb01d714859c827ed65b4470a298a8f8108e1d9d2924443b5eef9146f"
    assert key.decapsulate(b"\x5a").hex() == secret
