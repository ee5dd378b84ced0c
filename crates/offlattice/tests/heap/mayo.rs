//! No secret stays in freed memory.
//!
//! Secrets take many forms inside the kernels, so this does not look for known bytes. It
//! demands that freed blocks hold nothing but zeros and public data.

use std::collections::HashSet;
use std::hint::black_box;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use offlattice::mayo::{Digest, Params, PrivateKey, PublicKey};
use offlattice::signature::{Keypair, Signer, Verifier};
use shake::{ExtendableOutput, Shake256, Update};

use crate::watch;

fn shake(len: usize, parts: &[&[u8]]) -> Vec<u8> {
    let (mut shake, mut output) = (Shake256::default(), vec![0; len]);
    parts.iter().for_each(|part| shake.update(part));
    shake.finalize_xof_into(&mut output);
    output
}

fn keystream(key: &[u8], iv: &[u8], len: usize) -> Vec<u8> {
    let cipher = aes::Aes128::new_from_slice(key).unwrap();
    let iv = u128::from_be_bytes(iv.try_into().unwrap());
    let block = |index: u128| {
        let mut block = (iv ^ index).to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        block
    };
    (0..len as u128 / 16 + 32).flat_map(block).collect()
}

/// The number of 16-byte pieces, in the blocks that `work` frees, that are not zero or `public`.
/// Pieces that could be pointers or lengths, whose top bytes are zero, are let through.
fn leftovers(public: &HashSet<&[u8]>, work: impl FnMut()) -> usize {
    let freed = watch(work).unwiped;
    let is_number = |word: &[u8]| word[word.len().min(6)..].iter().all(|&byte| byte == 0);
    let pieces = freed.iter().flat_map(|block| block.chunks(16));
    pieces
        .filter(|piece| !piece.chunks(8).all(is_number) && !public.contains(piece))
        .count()
}

#[test]
fn freed_memory_holds_only_public_data() {
    // Round 1 rearranges its public streams, and is otherwise the same code.
    for &params in Params::ALL.iter().filter(|params| !params.has_bit_planes()) {
        let (seed, entry_len) = (shake(params.seed_len(), &[b"seed"]), params.m() / 2);
        let key = PrivateKey::from_seed(params, &seed).unwrap();
        let (public_key, signature) = (
            key.public_key().as_bytes(),
            key.sign_with_randomizer(b"", &seed).unwrap(),
        );
        let salt = &signature.as_bytes()[params.signature_len() - params.seed_len()..];
        let target = shake(entry_len + 32, &[Digest::of(params, b"").as_bytes(), salt]);
        let lambda = keystream(
            &target[entry_len..][..16],
            &target[entry_len + 16..],
            params.n() * entry_len,
        );
        let map = keystream(
            &public_key[..16],
            &[0; 16],
            params.n() * (params.n() + 1) / 2 * entry_len,
        );
        let sources = [public_key, signature.as_bytes(), &lambda, &map];
        let mut public: HashSet<&[u8]> =
            sources.iter().flat_map(|bytes| bytes.chunks(16)).collect();
        // A stored P2 may start and end in the middle of a block.
        let p2 = &map[params.v() * (params.v() + 1) / 2 * entry_len..];
        public.extend(p2[..params.v() * params.o() * entry_len].chunks(16));

        let life_of_a_key = || {
            let key = PrivateKey::from_seed(params, &seed).unwrap();
            key.public_key();
            for _ in 0..3 {
                key.sign_with_randomizer(b"", &seed).unwrap();
            }
            drop(key.clone());
        };
        assert_eq!(leftovers(&public, life_of_a_key), 0, "{params}");
        assert!(
            leftovers(&public, || drop(black_box(seed.clone()))) > 0,
            "a planted leak goes unseen"
        );
    }
}

/// For each round-3 set, in kB: the most that a compact key's operation borrows, on other back ends
/// and on `avx512-gfni`. Then what a private and a public key each keep once expanded, and take at
/// most while they expand. docs/how-it-works/mayo-software.md states these.
const KILOBYTES: [(&Params, [[isize; 2]; 3]); 4] = [
    (Params::MAYO1_R3, [[250, 250], [170, 340], [170, 320]]),
    (Params::MAYO2_R3, [[180, 180], [130, 280], [150, 270]]),
    (Params::MAYO3_R3, [[420, 540], [400, 790], [400, 780]]),
    (Params::MAYO5_R3, [[650, 820], [890, 1750], [880, 1730]]),
];

fn key(params: &'static Params) -> PrivateKey {
    PrivateKey::from_seed(params, &vec![1; params.seed_len()]).unwrap()
}

/// What is kept, and the peak, when `new` makes a key and `operation` uses it `uses` times.
fn kilobytes<Key>(uses: usize, new: impl Fn() -> Key, operation: impl Fn(&Key)) -> [isize; 2] {
    let usage = watch(|| {
        let key = new();
        (0..uses).for_each(|_| operation(&key));
        key
    });
    [usage.live / 1000, usage.peak / 1000]
}

#[test]
fn operations_take_the_stated_memory() {
    let has_large_bands = offlattice::backend::name() == "avx512-gfni";
    for (params, [compact, private, public]) in KILOBYTES {
        let compact = compact[usize::from(has_large_bands)];
        let (signer, signature) = (key(params), key(params).sign(b""));
        let verifier = signer.public_key();
        let sign = |key: &PrivateKey| drop(key.sign(b""));
        let sign_checked = |key: &PrivateKey| drop(key.checked().sign(b""));
        let verify = |key: &PublicKey| key.verify(b"", &signature).unwrap();
        let measured = [
            &kilobytes(1, || signer.clone(), sign_checked)[1..],
            &kilobytes(3, || signer.clone(), sign),
            &kilobytes(3, || verifier.clone(), verify),
        ]
        .concat();
        let stated = [&[compact][..], &private, &public].concat();
        let is_close = |(&real, &stated)| (stated * 9 / 10..=stated).contains(&real);
        assert!(
            measured.iter().zip(&stated).all(is_close),
            "{params}: {measured:?}"
        );
    }
}

#[test]
fn a_key_expands_at_once_at_its_second_use_or_never() {
    let params = Params::MAYO1_R3;
    let sign = |key: &PrivateKey| drop(key.checked().sign(b""));
    let is_expanded = |uses, prepare: fn(PrivateKey) -> PrivateKey| {
        kilobytes(uses, || prepare(key(params)), sign)[0] > 10
    };
    fn compact(key: PrivateKey) -> PrivateKey {
        key.keep_compact();
        key
    }
    fn expanded(key: PrivateKey) -> PrivateKey {
        key.expand();
        key
    }
    fn with_public_key(key: PrivateKey) -> PrivateKey {
        key.public_key();
        key
    }
    assert!(!is_expanded(1, |key| key) && is_expanded(2, |key| key));
    assert!(is_expanded(0, expanded) && is_expanded(0, |key| expanded(compact(key))));
    assert!(!is_expanded(3, compact) && !is_expanded(3, |key| compact(key).clone()));
    assert!(!is_expanded(3, |key| compact(with_public_key(key))));

    let (public, signature) = (key(params).verifying_key(), key(params).sign(b""));
    let verify = |key: &PublicKey| key.verify(b"", &signature).unwrap();
    public.keep_compact();
    assert!(kilobytes(3, || public.clone(), verify)[0] < 10);
}
