//! Names, raw keys, signatures and ciphertexts of MAYO, Classic McEliece and Niederreiter.

#![no_main]

use offlattice_fuzz::{raw, seed_corpus};

libfuzzer_sys::fuzz_target!(
    init: seed_corpus("standard", &raw::examples(raw::STANDARD)),
    |input: &[u8]| raw::check(raw::STANDARD, input)
);
