//! Names, raw keys, signatures and ciphertexts of MQQ, PMI+ and MPPK.

#![no_main]

use offlattice_fuzz::{raw, seed_corpus};

libfuzzer_sys::fuzz_target!(
    init: seed_corpus("research", &raw::examples(raw::RESEARCH)),
    |input: &[u8]| raw::check(raw::RESEARCH, input)
);
