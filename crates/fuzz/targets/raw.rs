//! Names, raw keys, signatures and ciphertexts of all five families.

#![no_main]

use offlattice_fuzz::{raw, seed_corpus};

libfuzzer_sys::fuzz_target!(
    init: seed_corpus("raw", &raw::examples()),
    |input: &[u8]| raw::check(input)
);
