//! No secret stays in freed memory.
//!
//! Secrets take many forms inside the kernels, so this does not look for known bytes. It
//! demands that freed blocks hold nothing but zeros and public data.

use std::collections::HashSet;
use std::hint::black_box;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use offlattice::mayo::{Digest, Params, PrivateKey};
use offlattice::signature::Signer;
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

#[test]
fn an_operation_borrows_at_most_700_kb() {
    for &params in Params::ALL {
        let seed = vec![1; params.seed_len()];
        let key = || PrivateKey::from_seed(params, &seed).unwrap();
        let peak = watch(|| key().checked().sign(b"")).peak;
        assert!((10_000..=700_000).contains(&peak), "{params}: {peak}");
    }
}
