//! Every set of MAYO and Classic McEliece, on inputs of about the right length with any content.

use offlattice::kat::Drbg;
use offlattice::{Error, mayo, mceliece};
use proptest::prelude::*;
use proptest::sample::select;

/// A recipe for an input of about a given length.
#[derive(Clone, Debug)]
struct Input {
    /// Usually zero, or else no input would get past the check of its length.
    extra: isize,
    fill: Option<u8>,
    seed: u8,
}

impl Input {
    fn bytes(&self, len: usize) -> Vec<u8> {
        let mut bytes = vec![self.fill.unwrap_or(0); len.saturating_add_signed(self.extra)];
        if self.fill.is_none() {
            Drbg::new(&[self.seed; 48]).fill(&mut bytes);
        }
        bytes
    }
}

fn input() -> impl Strategy<Value = Input> {
    let extra = prop_oneof![8 => Just(0), 1 => -70..70isize, 1 => Just(isize::MIN)];
    let fill = prop_oneof![
        Just(None),
        Just(Some(0)),
        Just(Some(0xff)),
        any::<Option<u8>>()
    ];
    (extra, fill, any::<u8>()).prop_map(|(extra, fill, seed)| Input { extra, fill, seed })
}

fn is_wrong_length<T>(result: &Result<T, Error>) -> bool {
    matches!(result, Err(Error::InvalidLength { .. }))
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn mayo_signs_with_any_seed(
        params in select(mayo::Params::ALL), seed in input(), randomizer in input(), message: Vec<u8>,
    ) {
        let is_whole = seed.extra == 0 && randomizer.extra == 0;
        let [seed, randomizer] = [seed, randomizer].map(|input| input.bytes(params.seed_len()));
        let signed = mayo::PrivateKey::from_seed(params, &seed).and_then(|key| {
            let signature = key.sign_with_randomizer(&message, &randomizer)?;
            key.public_key().verify_bytes(&message, signature.as_bytes())
        });
        let is_right = if is_whole { signed.is_ok() } else { is_wrong_length(&signed) };
        prop_assert!(is_right, "{signed:?}");
    }

    #[test]
    fn mayo_refuses_any_forgery(
        params in select(mayo::Params::ALL), key in input(), signature in input(), message: Vec<u8>,
    ) {
        let signature = signature.bytes(params.signature_len());
        let loaded = mayo::PublicKey::from_bytes(params, &key.bytes(params.public_key_len()));
        prop_assert_eq!(is_wrong_length(&loaded), key.extra != 0);
        // The second use is of the expanded key.
        for key in [&loaded, &loaded].into_iter().flatten() {
            prop_assert_eq!(key.verify_bytes(&message, &signature), Err(Error::InvalidSignature));
        }
    }

    #[test]
    fn mceliece_decapsulates_anything(
        params in select(mceliece::Params::ALL.to_vec()), key in input(), ciphertext in input(),
    ) {
        let is_whole = key.extra == 0 && ciphertext.extra == 0;
        let key = key.bytes(params.private_key_len());
        let result = params.decapsulate(&key, &ciphertext.bytes(params.ciphertext_len()));
        prop_assert_eq!(is_wrong_length(&result), !is_whole);
        let is_padded = params.rows() % 8 != 0 && matches!(result, Err(Error::InvalidCiphertext(_)));
        prop_assert!(result.is_ok() || !is_whole || is_padded);
    }

    #[test]
    fn mceliece_encapsulates_to_anything(
        params in select(mceliece::Params::ALL.to_vec()), key in input(), seed: u8,
    ) {
        let bytes = key.bytes(params.public_key_len());
        let refusal = mceliece::PublicKey::from_bytes(params, &bytes).err();
        let result = params.encapsulate(&bytes, &mut Drbg::new(&[seed; 48]));
        prop_assert_eq!(is_wrong_length(&result), key.extra != 0);
        prop_assert_eq!(result.err(), refusal);
    }
}
