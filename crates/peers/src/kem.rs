//! A KEM of any crate, ready to be timed from raw key bytes.

use std::hint::black_box;

use getrandom::SysRng;
use offlattice::mceliece;
use offlattice::research::mppk;

use crate::{Operation, timed};

pub const OPERATIONS: [&str; 3] = ["keygen", "encap", "decap"];

pub struct Kem {
    pub name: String,
    /// The crate that computes it.
    pub source: &'static str,
    /// The bytes in a public key, a private key and a ciphertext.
    pub sizes: [usize; 3],
    /// Each of the [`OPERATIONS`].
    pub operations: [Operation; 3],
}

impl Kem {
    pub fn mppk(params: &'static mppk::Params) -> Self {
        let generate = move || mppk::PrivateKey::generate(params, &mut SysRng).unwrap();
        let key = generate();
        let public = key.public_key().unwrap().as_bytes().to_vec();
        let encapsulate = move || {
            let public = mppk::PublicKey::from_bytes(params, black_box(&public)).unwrap();
            public.encapsulate(&mut SysRng).unwrap()
        };
        let (ciphertext, secret) = encapsulate();
        let decapsulate = move || {
            let key = mppk::PrivateKey::from_bytes(params, black_box(key.as_bytes())).unwrap();
            key.decapsulate(&ciphertext).unwrap()
        };
        assert_eq!(decapsulate(), secret);
        Self {
            name: params.name().into(),
            source: "offlattice",
            sizes: [
                params.public_key_len(),
                params.private_key_len(),
                params.ciphertext_len(),
            ],
            operations: [
                Box::new(timed(generate)),
                Box::new(timed(encapsulate)),
                Box::new(timed(decapsulate)),
            ],
        }
    }

    pub fn mceliece(params: mceliece::Params) -> Self {
        let generate = move || params.generate(&mut SysRng).unwrap();
        let (private, public) = generate();
        let encapsulate = move || {
            params
                .encapsulate(black_box(public.as_bytes()), &mut SysRng)
                .unwrap()
        };
        let (ciphertext, secret) = encapsulate();
        let decapsulate = move || {
            params
                .decapsulate(black_box(private.as_bytes()), &ciphertext)
                .unwrap()
        };
        assert_eq!(decapsulate(), secret);
        Self {
            name: params.to_string(),
            source: "offlattice",
            sizes: [
                params.public_key_len(),
                params.private_key_len(),
                params.ciphertext_len(),
            ],
            operations: [
                Box::new(timed(generate)),
                Box::new(timed(encapsulate)),
                Box::new(timed(decapsulate)),
            ],
        }
    }
}

/// The [`Kem`] in a module of a `pqcrypto` crate, whose key types hold raw bytes.
#[macro_export]
macro_rules! pqcrypto_kem {
    ($name:literal, $source:ident::$module:ident) => {{
        use $source::$module as peer;
        let (public, private) = peer::keypair();
        let (secret, ciphertext) = peer::encapsulate(&public);
        assert!(peer::decapsulate(&ciphertext, &private) == secret);
        $crate::Kem {
            name: $name.into(),
            source: stringify!($source),
            sizes: [
                peer::public_key_bytes(),
                peer::secret_key_bytes(),
                peer::ciphertext_bytes(),
            ],
            operations: [
                Box::new($crate::timed(peer::keypair)),
                Box::new($crate::timed(move || peer::encapsulate(&public))),
                Box::new($crate::timed(move || {
                    peer::decapsulate(&ciphertext, &private)
                })),
            ],
        }
    }};
}
