//! Names, raw keys, signatures and ciphertexts of all five families.

#![no_main]

use std::hash::{DefaultHasher, Hasher};

use offlattice_fuzz::raw::{self, Effort};
use offlattice_fuzz::seed_corpus;

/// One input in this many may make a key or load a large one, which costs as much as all the rest.
const FULL_EVERY: u64 = 64;

/// A hash decides, so an input always does the same and its mutations do not inherit the choice.
fn effort(input: &[u8]) -> Effort {
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    match hasher.finish() % FULL_EVERY {
        0 => Effort::Full,
        _ => Effort::Light,
    }
}

libfuzzer_sys::fuzz_target!(
    init: seed_corpus("raw", &raw::examples()),
    |input: &[u8]| raw::check(input, effort(input))
);
