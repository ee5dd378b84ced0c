//! No input makes the library panic, and what it accepts is consistent.
//!
//! Each module has a `check` for any bytes and some `examples` to start from. Here seeded edits
//! drive them, and in `crates/fuzz` libFuzzer does.

#![cfg(all(feature = "passphrase", feature = "research"))]

mod key_files;
mod raw;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// One of the examples, with a few stretches replaced by other bytes.
fn edited(examples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let edit = (
        any::<Index>(),
        0..4usize,
        prop::collection::vec(any::<u8>(), 0..4),
    );
    (select(examples), prop::collection::vec(edit, 0..4)).prop_map(|(mut input, edits)| {
        for (place, removed, inserted) in edits {
            // Headers have the most to get wrong.
            let reach = if removed % 2 == 0 {
                input.len()
            } else {
                input.len().min(120)
            };
            let start = place.index(reach + 1);
            input.splice(start..input.len().min(start + removed), inserted);
        }
        input
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn key_and_signature_files(input in edited(key_files::examples())) {
        key_files::check(&input);
    }

    #[test]
    fn names_and_raw_bytes(input in edited(raw::examples())) {
        raw::check(&input);
    }
}
