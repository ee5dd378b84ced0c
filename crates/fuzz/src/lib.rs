//! The checks that the property tests also run.

#[path = "../../offlattice/tests/any_input/key_files.rs"]
pub mod key_files;
#[path = "../../offlattice/tests/any_input/raw.rs"]
pub mod raw;
#[path = "../../offlattice/tests/any_input/schemes.rs"]
mod schemes;

use std::{fs, path::Path};

/// Puts the examples in a target's corpus, which libFuzzer reads after this.
pub fn seed_corpus(target: &str, examples: &[Vec<u8>]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, example) in examples.iter().enumerate() {
        fs::write(folder.join(format!("example-{number}")), example).unwrap();
    }
}
