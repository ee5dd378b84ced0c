"""`offlattice kat` against the digests of known answers from other implementations."""

import hashlib
import os
import subprocess

import pytest

from offlattice import catalogue

# Rounds 1 and 2: the files in the designers' repository, PQCMayo/MAYO-C. Round 3: files recomputed
# from NIST's inputs, whose first records have the digests that the designers publish.
DIGESTS = {
    "mayo1-r1": "fd783eccd93aee1fbd58b8059ff37594b97c77f36f2060fb947007f02eb11df6",
    "mayo2-r1": "5b1870c9fcf015e8ff2ed271a266962ef94ce462a0c5e43d74cdb87ef826e531",
    "mayo3-r1": "23d260a513c32704af0cf8a3360b4bceb7c04118eda3ee211283353646641f40",
    "mayo5-r1": "7e84d31baff6117903e800dcd2e8cf68f03d816f350a3f3e7991e73d0688d11f",
    "mayo1-r2": "4e56d600d7c0027952dd40725cb9ff05c0b5b10550dcdd72b17ce904f70e86de",
    "mayo2-r2": "a68435c4f30e4b0ed64ce8c82eb1d732fbad91399accf3416409542e57bdc966",
    "mayo3-r2": "6727eb49619fd83f22882b767622e2328e1f6b45fc34fcf320d9a5105a70f06d",
    "mayo5-r2": "828e5c3e0632f03a2a3d25fe552a29b0a1372b7e7327d4a56ed0bb24696930ac",
    "mayo1-r3": "4b25af7e1aadcf28831abe0627170b39cf45f603ced5a52ba2e0655d7e638497",
    "mayo2-r3": "a4776e43ec93464a190d719ac9328873c034b9f4489c8835b169a59354367a9e",
    "mayo3-r3": "aa4b05c9f6b974ec3ad0f73bcbd4785c170786ed9f04d5ff02c38847344ff584",
    "mayo5-r3": "7ab823a8282c2ff56a65e46c686707b74c239223f6dad9d2f023568cfb603a51",
}

# The `summary` of each set's first three records, as libmceliece 20260622 computes them.
KEM_DIGESTS = {
    "mceliece348864": "2eff5e8280e15180942bb926c1d948e86ef6fbf2ffe6139189c433003f5866b5",
    "mceliece348864f": "26776d58515d5c47dc2583a59f1cf1ca20edd3b5a747bd98a3b3d84072f4b512",
    "mceliece348864pc": "cac1ade332d2ba365ac469886d7a88b406b4ac6a20242f7087bb4db3c70869c0",
    "mceliece348864pcf": "b639290005d139a1e8db3700435e564c82a3e764eeff088776ef842c2a2ba106",
    "mceliece460896": "ba8adaba94176434a55888334d2ae1536f2db44709140c0d50720a416ab8f05e",
    "mceliece460896f": "71e74d00f8cda61a8dc07857d59b379bbcc691fc6f5b19e0b494f5b7c792f99a",
    "mceliece460896pc": "1ff4be46056f371f271e64148273f85864e18d6097e38aef3178b6713b3ee221",
    "mceliece460896pcf": "08ec64a1d365f420aaba4bce3466a72ee7d9948461b91a56b681602c776b32c8",
    "mceliece6688128": "152b0b884b3437dbe09d58b707d232cc61f1cc20c42e89b5624ca54a55d1d132",
    "mceliece6688128f": "a9ca19237a360e82fa440b4b2eeb1228f809e52e70cf11de05bbeac34ac16a42",
    "mceliece6688128pc": "584e37ebfa7a6d2f4f1adb089c681eb0cfc4b18e6b7c57d526a1bd46e4edb1e8",
    "mceliece6688128pcf": "7be126b6d28f82de64345f57801002c60b4da5ef2ff1094b532bcf67bfe6a5c6",
    "mceliece6960119": "aa3921ca421f5f1bcba44d9a23e247b858d2207278b860828bc22bb850db1d95",
    "mceliece6960119f": "be41dbaf90f79d71248b37059b547aee302c5e86c40a1bc557f710fc769e48c3",
    "mceliece6960119pc": "50ec7fd6a812991a9ee0369ca077715e0217844be7068ccaa0fca5d87cd54512",
    "mceliece6960119pcf": "911e77d86dc420b82a3c41544d21921b088632836b507d6c6e749b050b307c04",
    "mceliece8192128": "8bd955276685bb5c62106a9abcbfddf3e3af062b20757a722148db109357888d",
    "mceliece8192128f": "42762d63a48567871fccfddbe70941a41ea2962938aec2ad903d09e1ea9c309a",
    "mceliece8192128pc": "4cc3686a28a100819b43903475f705439e791a7773f8879933802fdde00f72f3",
    "mceliece8192128pcf": "d84409397c2db79d41e63f9650b0f344c2d8a73532fe8bae9387616d62f1228b",
}
CLASSIC = [entry.name for entry in catalogue.entries() if entry.name.startswith("mceliece")]


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def summary(file):
    """The digest of one line for each record, in which the two keys stand as their digests."""
    lines = ""
    for record in file.split("\n\n")[1:-1]:
        count, seed, pk, sk, ct, ss = (line.split(" = ")[1] for line in record.splitlines())
        keys = (sha256(bytes.fromhex(key)) for key in (pk, sk))
        lines += " ".join([count, seed, *keys, ct, ss]).lower() + "\n"
    return sha256(lines.encode())


def with_portable_back_end(*command):
    return subprocess.check_output(command, env=os.environ | {"OFFLATTICE_BACKEND": "portable"})


@pytest.mark.parametrize("name", [e.name for e in catalogue.entries() if e.family == "mayo"])
def test_whole_file(cli, name):
    assert sha256(cli("kat", name).succeeded().encode()) == DIGESTS[name]


def test_count_gives_the_start_of_the_file(cli):
    start = cli("kat", "mayo2", "--count", 2).succeeded()
    assert start.count("count = ") == 2
    assert cli("kat", "mayo2", "--count", 3).succeeded().startswith(start + "count = 2\n")


def test_the_portable_back_end_can_be_forced_and_agrees(program):
    report = with_portable_back_end(program, "bench", "mayo1", "--seconds", "0", "--json")
    assert b'"portable"' in report
    assert sha256(with_portable_back_end(program, "kat", "mayo1")) == DIGESTS["mayo1-r3"]


@pytest.mark.parametrize("name", CLASSIC)
def test_first_kem_records(cli, name):
    assert summary(cli("kat", name, "--count", 3).succeeded()) == KEM_DIGESTS[name]


@pytest.mark.parametrize(
    "name", [CLASSIC[0], *(pytest.param(name, marks=pytest.mark.full) for name in CLASSIC[1:])]
)
def test_first_kem_records_on_the_portable_back_end(program, name):
    file = with_portable_back_end(program, "kat", name, "--count", "3")
    assert summary(file.decode()) == KEM_DIGESTS[name]


def test_the_layout_of_a_kem_file(cli):
    header, record, end = cli("kat", "mceliece348864", "--count", 1).succeeded().split("\n\n")
    assert (header, end) == ("# kem/mceliece348864", "")
    published_by_pqclean = "6f0f50626df15ce403c0c1d5f91648245282afebcac90e5db3595ce9b20b1817"
    assert sha256(f"{record}\n".encode()) == published_by_pqclean
