//! NIST's known-answer tests: their random generator, their inputs and their `.rsp` files.
//!
//! A file is a [`header`] and then one record for each of the first [`RECORDS`] cases. For each,
//! make a key and then sign or encapsulate, drawing from the one generator that the case gives.

mod drbg;

use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;

pub use drbg::{Drbg, Seed};

/// The number of records in a complete file.
pub const RECORDS: usize = 100;

/// The first lines of a file, for a title such as `MAYO-1`.
pub fn header(title: &str) -> String {
    format!("# {title}\n\n")
}

/// The generator that the inputs of every file come from.
fn inputs() -> Drbg {
    Drbg::new(&core::array::from_fn(|i| i as u8))
}

fn next_seed(drbg: &mut Drbg) -> Seed {
    let mut seed = [0; 48];
    drbg.fill(&mut seed);
    seed
}

/// The inputs of one record of a signature scheme's file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SignatureCase {
    /// The record's number, from 0.
    pub count: usize,
    /// Seeds the generator for key generation and signing.
    pub seed: Seed,
    /// The message to sign.
    pub message: Vec<u8>,
}

/// The cases for a signature scheme, without end.
pub fn signature_cases() -> impl Iterator<Item = SignatureCase> + Send + Sync {
    let mut drbg = inputs();
    (0..).map(move |count| {
        let seed = next_seed(&mut drbg);
        let mut message = vec![0; 33 * (count + 1)];
        drbg.fill(&mut message);
        SignatureCase {
            count,
            seed,
            message,
        }
    })
}

impl SignatureCase {
    /// The generator for this case.
    pub fn rng(&self) -> Drbg {
        Drbg::new(&self.seed)
    }

    /// The text of the record, with the empty line that ends it.
    pub fn record(&self, public_key: &[u8], private_key: &[u8], signature: &[u8]) -> String {
        let signed = [signature, &self.message].concat();
        record(&[
            ("count", &self.count),
            ("seed", &hex::encode_upper(self.seed)),
            ("mlen", &self.message.len()),
            ("msg", &hex::encode_upper(&self.message)),
            ("pk", &hex::encode_upper(public_key)),
            ("sk", &hex::encode_upper(private_key)),
            ("smlen", &signed.len()),
            ("sm", &hex::encode_upper(&signed)),
        ])
    }
}

/// The inputs of one record of a KEM's file, or of a block cipher's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KemCase {
    /// The record's number, from 0.
    pub count: usize,
    /// Seeds the generator for key generation and encapsulation.
    pub seed: Seed,
}

/// The cases for a KEM, without end.
pub fn kem_cases() -> impl Iterator<Item = KemCase> + Send + Sync {
    let mut drbg = inputs();
    (0..).map(move |count| KemCase {
        count,
        seed: next_seed(&mut drbg),
    })
}

impl KemCase {
    /// The generator for this case.
    pub fn rng(&self) -> Drbg {
        Drbg::new(&self.seed)
    }

    /// The text of the record, with the empty line that ends it.
    pub fn record(
        &self,
        public_key: &[u8],
        private_key: &[u8],
        ciphertext: &[u8],
        secret: &[u8],
    ) -> String {
        record(&[
            ("count", &self.count),
            ("seed", &hex::encode_upper(self.seed)),
            ("pk", &hex::encode_upper(public_key)),
            ("sk", &hex::encode_upper(private_key)),
            ("ct", &hex::encode_upper(ciphertext)),
            ("ss", &hex::encode_upper(secret)),
        ])
    }

    /// The same for a block cipher, whose plaintext is drawn after its key.
    pub fn encryption_record(
        &self,
        public_key: &[u8],
        private_key: &[u8],
        plaintext: &[u8],
        ciphertext: &[u8],
    ) -> String {
        record(&[
            ("count", &self.count),
            ("seed", &hex::encode_upper(self.seed)),
            ("mlen", &plaintext.len()),
            ("msg", &hex::encode_upper(plaintext)),
            ("pk", &hex::encode_upper(public_key)),
            ("sk", &hex::encode_upper(private_key)),
            ("clen", &ciphertext.len()),
            ("c", &hex::encode_upper(ciphertext)),
        ])
    }
}

fn record(fields: &[(&str, &dyn fmt::Display)]) -> String {
    let lines = fields
        .iter()
        .map(|(name, value)| format!("{name} = {value}\n"));
    lines.chain(["\n".into()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_case_is_nists() {
        let case = signature_cases().next().unwrap();
        assert!(hex::encode(case.seed).starts_with("061550234d158c5ec95595fe04ef7a25"));
        assert!(hex::encode(&case.message).starts_with("d81c4d8d734fcbfbeade3d3f8a039faa"));
        let mut drawn = [0; 16];
        case.rng().fill(&mut drawn);
        assert_eq!(hex::encode(drawn), "7c9935a0b07694aa0c6d10e4db6b1add");
    }

    #[test]
    fn only_signature_cases_draw_a_message_between_seeds() {
        assert!(
            hex::encode(signature_cases().nth(1).unwrap().seed).starts_with("64335bf29e5de628")
        );
        assert!(hex::encode(kem_cases().nth(1).unwrap().seed).starts_with("d81c4d8d734fcbfb"));
    }

    #[test]
    fn a_kem_record_has_nists_fields() {
        let case = kem_cases().next().unwrap();
        let seed = hex::encode_upper(case.seed);
        assert_eq!(
            case.record(&[0xab], &[1], &[2], &[3, 4]),
            format!("count = 0\nseed = {seed}\npk = AB\nsk = 01\nct = 02\nss = 0304\n\n")
        );
    }
}
