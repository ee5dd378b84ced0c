//! How much memory Classic McEliece takes, and what it leaves in memory that it frees.

use std::hint::black_box;

use offlattice::kat::Drbg;
use offlattice::mceliece::{Params, PrivateKey};

use crate::{Usage, watch};

/// What SHAKE256 takes before the seed is the only public value that is freed.
fn leftovers(usage: &Usage) -> usize {
    let is_prefix = |bytes: &[u8]| bytes == [64] || bytes.starts_with(b"niederreiter");
    usage
        .unwiped
        .iter()
        .filter(|bytes| !is_prefix(bytes))
        .count()
}

fn sets() -> Vec<Params> {
    let sets = [
        Params::MCELIECE348864,
        Params::MCELIECE6960119PCF,
        Params::MCELIECE8192128F,
    ];
    #[cfg(feature = "research")]
    let sets = sets
        .into_iter()
        .chain([Params::niederreiter(11, 50, 2048).unwrap()]);
    Vec::from_iter(sets)
}

#[test]
fn key_generation_takes_at_most_8_mb() {
    for params in sets() {
        let peak = watch(|| params.generate_from_seed(&[1; 32])).peak as usize;
        assert!(
            (params.public_key_len()..=8_000_000).contains(&peak),
            "{params}: {peak}"
        );
    }
}

#[test]
fn all_freed_memory_is_wiped() {
    assert_eq!(leftovers(&watch(|| drop(black_box(vec![1u8; 9])))), 1);
    for params in sets() {
        let usage = watch(|| {
            let mut rng = Drbg::new(&[2; 48]);
            let (private, public) = params.generate(&mut rng).unwrap();
            let (mut ciphertext, secret) = public.encapsulate(&mut rng).unwrap();
            drop(black_box(Box::new(secret)));
            private.decapsulate(&ciphertext).unwrap();
            ciphertext[0] ^= 1;
            params.decapsulate(private.as_bytes(), &ciphertext).unwrap();
            let expanded = PrivateKey::from_bytes(params, private.as_short_bytes()).unwrap();
            (public, ciphertext, black_box(expanded.clone()).public_key())
        });
        assert_eq!(leftovers(&usage), 0, "{params}");
    }
}
