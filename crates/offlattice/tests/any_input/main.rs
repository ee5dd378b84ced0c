//! No input makes the library panic, and what it accepts is consistent.
//!
//! `key_files` and `raw` each have a `check` for any bytes and some `examples` to start from. In
//! `every_family` seeded edits drive them, and in `crates/fuzz` libFuzzer does.

#![cfg(all(feature = "passphrase", feature = "research"))]

mod every_family;
mod every_set;
mod key_files;
mod raw;
mod schemes;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
