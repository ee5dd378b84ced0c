//! Round-2 keys and signatures pass both ways between us and `sriracha-mayo`.

#![cfg(feature = "mayo")]

use getrandom::SysRng;
use offlattice::mayo::{Params, PrivateKey};
use offlattice::signature::RandomizedSigner;
use sriracha_mayo::{Mayo1, Mayo2, Mayo3, Mayo5, ParameterSet, SecretKey, Signature};

fn interoperate<Peer: ParameterSet>(params: &'static Params) {
    for round in 0..20 {
        let (seed, message) = (
            vec![round; params.seed_len()],
            vec![!round; 13 * usize::from(round)],
        );
        let key = PrivateKey::from_seed(params, &seed).unwrap();
        let (peer_public, peer_key) = SecretKey::<Peer>::from_seed(&seed).unwrap();
        assert_eq!(key.public_key().as_bytes(), peer_public.as_ref());

        let ours = key.sign_with_rng(&mut offlattice::rand_core::UnwrapErr(SysRng), &message);
        assert!(
            Signature::<Peer>::try_from(ours.as_bytes())
                .unwrap()
                .verify(&peer_public, &message)
        );
        let theirs = peer_key.sign(&message).unwrap();
        key.public_key()
            .verify_bytes(&message, theirs.as_ref())
            .unwrap();
    }
}

#[test]
fn round_2_interoperates() {
    interoperate::<Mayo1>(Params::MAYO1_R2);
    interoperate::<Mayo2>(Params::MAYO2_R2);
    interoperate::<Mayo3>(Params::MAYO3_R2);
    interoperate::<Mayo5>(Params::MAYO5_R2);
}
