//! Inputs that must be refused.

use offlattice::mayo::{self, Digest, Params, PrivateKey, PublicKey};
use offlattice::rand_core::{TryCryptoRng, TryRng};
use offlattice::signature::Signer;
use offlattice::{Error, Result};

const MESSAGE: &[u8] = b"message";

fn key(params: &'static Params) -> PrivateKey {
    PrivateKey::from_seed(params, &vec![9; params.seed_len()]).unwrap()
}

/// Every truncation of `bytes`, and `bytes` with zeros after it.
fn wrong_lengths(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let padded = [bytes, &[0; 40]].concat();
    (0..padded.len())
        .filter(|&len| len != bytes.len())
        .map(move |len| padded[..len].into())
}

fn is_length_error<T>(result: Result<T>, bytes: &[u8]) -> bool {
    matches!(result, Err(Error::InvalidLength { actual, .. }) if actual == bytes.len())
}

#[test]
fn wrong_lengths_are_refused() {
    for params in Params::ALL {
        let key = key(params);
        let (public, signature) = (key.public_key(), key.sign(MESSAGE));
        for bytes in wrong_lengths(key.seed()) {
            assert!(is_length_error(
                PrivateKey::from_seed(params, &bytes),
                &bytes
            ));
            assert!(is_length_error(
                key.sign_with_randomizer(MESSAGE, &bytes),
                &bytes
            ));
        }
        for bytes in wrong_lengths(Digest::of(params, MESSAGE).as_bytes()) {
            assert!(is_length_error(Digest::from_bytes(params, &bytes), &bytes));
        }
        for bytes in wrong_lengths(public.as_bytes()) {
            assert!(is_length_error(
                PublicKey::from_bytes(params, &bytes),
                &bytes
            ));
        }
        for bytes in wrong_lengths(signature.as_bytes()) {
            assert_eq!(
                public.verify_bytes(MESSAGE, &bytes),
                Err(Error::InvalidSignature)
            );
        }
    }
}

#[test]
fn a_change_to_any_byte_of_a_signature_is_refused() {
    for params in Params::ALL {
        let key = key(params);
        let signature = key.sign(MESSAGE);
        for index in 0..params.signature_len() {
            let mut changed = signature.as_bytes().to_vec();
            changed[index] ^= 1 << (index % 8);
            assert!(
                key.public_key().verify_bytes(MESSAGE, &changed).is_err(),
                "{params}, byte {index}"
            );
        }
    }
}

#[test]
fn the_spare_half_byte_must_be_zero() {
    let key = key(Params::MAYO3_R1);
    for spare in 0..16 {
        let mut signature = Vec::from(key.sign(MESSAGE));
        signature[544] |= spare << 4;
        assert_eq!(
            key.public_key().verify_bytes(MESSAGE, &signature).is_ok(),
            spare == 0
        );
    }
}

#[test]
fn rounds_with_the_same_keys_stay_apart() {
    for (old, new) in [
        (Params::MAYO3_R2, Params::MAYO3_R3),
        (Params::MAYO5_R2, Params::MAYO5_R3),
    ] {
        for (signer, other) in [(key(old), key(new)), (key(new), key(old))] {
            let public = other.public_key();
            assert_eq!(signer.public_key().as_bytes(), public.as_bytes());
            assert!(signer != other && signer.public_key() != public);

            let signature = signer.sign(MESSAGE);
            let verdict = mayo::verify(
                other.params(),
                public.as_bytes(),
                MESSAGE,
                signature.as_bytes(),
            );
            assert_eq!(verdict, Err(Error::InvalidSignature));
            let digest = Digest::of(signer.params(), MESSAGE);
            assert!(matches!(
                public.verify_digest(&digest, signature.as_bytes()),
                Err(Error::SchemeMismatch { .. })
            ));
            assert!(matches!(
                other.sign_digest_with_randomizer(&digest, other.seed()),
                Err(Error::SchemeMismatch { .. })
            ));
        }
    }
}

#[test]
fn a_failing_generator_is_an_error() {
    struct Broken;
    impl TryCryptoRng for Broken {}
    impl TryRng for Broken {
        type Error = std::fmt::Error;

        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            Err(std::fmt::Error)
        }

        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            Err(std::fmt::Error)
        }

        fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
            Err(std::fmt::Error)
        }
    }
    let params = Params::MAYO1_R3;
    assert_eq!(PrivateKey::generate(params, &mut Broken), Err(Error::Rng));
    assert_eq!(
        key(params).sign_digest(&Digest::of(params, MESSAGE), &mut Broken),
        Err(Error::Rng)
    );
}
