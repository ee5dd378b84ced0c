//! What MQQ, PMI+ and MPPK leave in memory that they free.

use std::hint::black_box;

use offlattice::research::{mppk, mqq, pmi};

use crate::{Usage, watch};

const SEED: &[u8] = b"thirty-two bytes that are secret";

/// Each key leaves one block, with its addresses and lengths, and none holds a word of the key.
fn assert_only_public(blocks: usize, key: &[u8], usage: &Usage) {
    assert_eq!(usage.unwiped.len(), blocks);
    let words = [SEED, key].map(|secret| secret.as_chunks::<8>().0).concat();
    for left in usage.unwiped.iter().flat_map(|block| block.windows(8)) {
        let is_short = left.iter().filter(|&&byte| byte != 0).count() < 4;
        assert!(
            is_short || words.iter().all(|word| word != left),
            "a secret is left"
        );
    }
}

#[test]
#[should_panic = "a secret is left"]
fn a_planted_leftover_is_found() {
    let key = mqq::PrivateKey::from_bytes(SEED).unwrap();
    let usage = watch(|| drop(black_box(key.as_bytes()[800..808].to_vec())));
    assert_only_public(1, key.as_bytes(), &usage);
}

#[test]
fn mqq_wipes_it() {
    let key = mqq::PrivateKey::from_bytes(SEED).unwrap();
    let usage = watch(|| {
        let grown = black_box(mqq::PrivateKey::from_bytes(SEED).unwrap());
        let loaded = black_box(mqq::PrivateKey::from_bytes(grown.as_bytes()).unwrap());
        black_box(loaded.clone()).decrypt(&[1; 20])
    });
    assert_only_public(3, key.as_bytes(), &usage);
    // The one block is the list of the public map's values.
    assert_eq!(watch(|| key.public_key()).unwiped.len(), 1);
}

#[test]
fn pmi_wipes_it() {
    for params in pmi::Params::ALL {
        let key = pmi::PrivateKey::from_bytes(params, SEED).unwrap();
        let plaintext = vec![2; params.plaintext_len()];
        let block = key.public_key().encrypt(&plaintext).unwrap();
        let usage = watch(|| {
            let grown = black_box(pmi::PrivateKey::from_bytes(params, SEED).unwrap());
            let loaded = black_box(pmi::PrivateKey::from_bytes(params, grown.as_bytes()).unwrap());
            let invalid = black_box(loaded.clone()).decrypt(&[0; 20][..block.len()]);
            (invalid, loaded.decrypt(&block), loaded.candidates(&block))
        });
        // Two keys are made. With AVX2, each has three evaluators that only point to their tables.
        let evaluators = 6 * usize::from(offlattice::backend::name().starts_with("avx"));
        assert_only_public(3 + evaluators, key.as_bytes(), &usage);
        let short_blocks = usage.unwiped.iter().filter(|block| block.len() <= 64);
        assert_eq!(short_blocks.count(), evaluators);
        assert_eq!(watch(|| key.public_key()).unwiped.len(), 1);
    }
}

#[test]
fn mppk_wipes_it() {
    for params in mppk::Params::ALL {
        let key = mppk::PrivateKey::from_bytes(params, SEED).unwrap();
        let usage = watch(|| {
            let grown = black_box(mppk::PrivateKey::from_bytes(params, SEED).unwrap());
            let loaded = black_box(mppk::PrivateKey::from_bytes(params, grown.as_bytes()).unwrap());
            let public = grown.public_key().unwrap();
            let (ciphertext, _) = public.encapsulate(&mut getrandom::SysRng).unwrap();
            let secret = black_box(loaded.clone()).decapsulate(&ciphertext).unwrap();
            drop(black_box(Box::new(secret)));
            ciphertext
        });
        assert_only_public(3, key.as_bytes(), &usage);
        // The loaded keys have no public key, which leaves them two addresses.
        let left = |block: &Vec<u8>| block.iter().filter(|&&byte| byte != 0).count();
        assert!(usage.unwiped[..2].iter().all(|block| left(block) <= 24));
        let public = key.public_key().unwrap().as_bytes().to_vec();
        assert!(left(&usage.unwiped[2]) <= 24 + left(&public));
    }
}
