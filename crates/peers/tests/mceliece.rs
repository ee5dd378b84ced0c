//! Keys and ciphertexts pass both ways between us and two other crates.

#![cfg(feature = "mceliece")]

use getrandom::SysRng;
use offlattice::mceliece::{Params, PrivateKey, PublicKey};
use offlattice::rand_core::UnwrapErr;
use pq_mceliece::Algorithm;

#[test]
fn all_18_sets_of_pq_mceliece() {
    let algorithms = Algorithm::enabled_algorithms();
    assert_eq!(algorithms.len(), 18);
    for peer in algorithms {
        let params: Params = peer.name().parse().unwrap();

        // Their keys in our code.
        let (peer_public, peer_private) = peer.generate_keypair(UnwrapErr(SysRng));
        let private = PrivateKey::from_bytes(params, peer_private.value()).unwrap();
        let public = PublicKey::from_bytes(params, peer_public.value()).unwrap();
        assert_eq!(private.public_key().unwrap(), public);
        let (ciphertext, secret) = peer_public.encapsulate(UnwrapErr(SysRng)).unwrap();
        assert_eq!(
            private.decapsulate(ciphertext.value()).unwrap().as_ref(),
            secret.value()
        );

        // Our keys in theirs.
        let (private, public) = params.generate(&mut SysRng).unwrap();
        let peer_private = peer
            .decapsulation_key_from_bytes(private.as_bytes())
            .unwrap();
        let peer_public = peer
            .encapsulation_key_from_bytes(public.as_bytes())
            .unwrap();
        let (ciphertext, secret) = peer_public.encapsulate(UnwrapErr(SysRng)).unwrap();
        assert_eq!(
            private.decapsulate(ciphertext.value()).unwrap().as_ref(),
            secret.value()
        );

        // Our ciphertext, and then the same one spoilt, which both must reject alike.
        let (mut ciphertext, secret) = public.encapsulate(&mut SysRng).unwrap();
        let theirs = |ciphertext: &[u8]| {
            peer_private
                .decapsulate(&peer.ciphertext_from_bytes(ciphertext).unwrap())
                .unwrap()
        };
        assert_eq!(theirs(&ciphertext).value(), secret.as_ref());
        ciphertext[0] ^= 1;
        assert_eq!(
            theirs(&ciphertext).value(),
            private.decapsulate(&ciphertext).unwrap().as_ref()
        );
    }
}

#[test]
fn the_designers_code_on_the_set_with_padding() {
    use pqcrypto_classicmceliece::mceliece6960119f as peer;
    use pqcrypto_traits::kem::{Ciphertext, PublicKey, SecretKey, SharedSecret};

    let exchange = || {
        let params = Params::MCELIECE6960119F;
        let (peer_public, peer_private) = peer::keypair();
        let (ciphertext, secret) = params
            .encapsulate(peer_public.as_bytes(), &mut SysRng)
            .unwrap();
        let ciphertext = peer::Ciphertext::from_bytes(&ciphertext).unwrap();
        assert_eq!(
            peer::decapsulate(&ciphertext, &peer_private).as_bytes(),
            secret.as_ref()
        );
        assert_eq!(
            params
                .decapsulate(peer_private.as_bytes(), ciphertext.as_bytes())
                .unwrap(),
            secret
        );

        let (private, public) = params.generate(&mut SysRng).unwrap();
        let (secret, ciphertext) =
            peer::encapsulate(&peer::PublicKey::from_bytes(public.as_bytes()).unwrap());
        assert_eq!(
            private.decapsulate(ciphertext.as_bytes()).unwrap().as_ref(),
            secret.as_bytes()
        );
        let peer_private = peer::SecretKey::from_bytes(private.as_bytes()).unwrap();
        assert_eq!(
            peer::decapsulate(&ciphertext, &peer_private).as_bytes(),
            secret.as_bytes()
        );
    };
    // That code keeps whole public keys on the stack.
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    thread.spawn(exchange).unwrap().join().unwrap();
}
