"""`offlattice kat` against the SHA-256 of each complete known-answer file."""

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


@pytest.mark.parametrize("name", [e.name for e in catalogue.entries() if e.family == "mayo"])
def test_whole_file(cli, name):
    assert hashlib.sha256(cli("kat", name).succeeded().encode()).hexdigest() == DIGESTS[name]


def test_count_gives_the_start_of_the_file(cli):
    start = cli("kat", "mayo2", "--count", 2).succeeded()
    assert start.count("count = ") == 2
    assert cli("kat", "mayo2", "--count", 3).succeeded().startswith(start + "count = 2\n")


def test_the_portable_back_end_can_be_forced_and_agrees(program):
    def run(*arguments):
        environment = os.environ | {"OFFLATTICE_BACKEND": "portable"}
        return subprocess.check_output([program, *arguments], env=environment)

    assert b'"portable"' in run("bench", "mayo1", "--seconds", "0", "--json")
    assert hashlib.sha256(run("kat", "mayo1")).hexdigest() == DIGESTS["mayo1-r3"]
