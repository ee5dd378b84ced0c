"""NIST known-answer files, computed on any engine."""

from collections.abc import Iterator
from itertools import islice

from offlattice import _native, catalogue
from offlattice.keys import Scheme

RECORDS = _native.KAT_RECORDS


def response_file(scheme: Scheme, count: int = RECORDS) -> Iterator[str]:
    """Yield the `.rsp` file record by record. An engine that cannot make one yields nothing."""
    header = _native.kat_header(catalogue.lookup(scheme.name).kat_title)
    for case in islice(_native.SignatureCases(), count):
        key = scheme.generate(rng=case.rng)
        signature = key.sign(case.message, rng=case.rng)
        public = key.public_key().public_bytes_raw()
        yield header + case.record(public, key.private_bytes_raw(), signature)
        header = ""
