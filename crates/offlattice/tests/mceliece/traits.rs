//! The traits of the `kem` crate give the same bytes as the keys themselves.

use offlattice::Error;
use offlattice::kem::{
    Decapsulate, Decapsulator, Encapsulate, FromSeed, Kem, KeyExport, TryDecapsulate, TryKeyInit,
};
use offlattice::mceliece::Params;
use offlattice::mceliece::typed::*;

use crate::rng;

fn agrees<S: Set>() {
    let (private, public) = S::PARAMS.generate(&mut rng(1)).unwrap();
    let (typed_private, typed_public) = S::generate_keypair_from_rng(&mut rng(1));
    assert_eq!(typed_public.as_ref(), &public);
    assert_eq!(
        EncapsulationKey::new_from_slice(public.as_bytes()),
        Ok(typed_public.clone())
    );

    let (ciphertext, secret) = typed_public.encapsulate_with_rng(&mut rng(2));
    assert_eq!(ciphertext[..], public.encapsulate(&mut rng(2)).unwrap().0);
    assert_eq!(
        private.decapsulate(&ciphertext).unwrap().as_ref(),
        &secret[..]
    );
    assert_eq!(typed_private.try_decapsulate(&ciphertext).unwrap(), secret);
}

#[test]
fn each_size_agrees_with_the_plain_interface_on_a_small_stack() {
    let each_size = || {
        agrees::<McEliece348864>();
        agrees::<McEliece460896pcf>();
        agrees::<McEliece6688128pc>();
        agrees::<McEliece6960119f>();
        agrees::<McEliece8192128f>();
    };
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(each_size)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn keys_are_exported_and_converted() {
    let (private, public) = McEliece348864f::from_seed(&[3; 32].into());
    assert_eq!(private.to_bytes(), [3; 32]);
    assert!(public.to_bytes()[..] == *public.as_ref().as_bytes());

    let converted =
        DecapsulationKey::<McEliece348864f>::try_from(private.as_ref().clone()).unwrap();
    assert_eq!(converted.encapsulation_key(), &public);
    let (ciphertext, secret) = public.encapsulate_with_rng(&mut rng(4));
    assert_eq!(converted.decapsulate(&ciphertext), secret);
    let mismatch = DecapsulationKey::<McEliece348864pcf>::try_from(private.as_ref().clone());
    assert!(matches!(mismatch, Err(Error::SchemeMismatch { .. })));
}

#[test]
fn padding_and_wrong_lengths_are_errors() {
    let (private, public) = McEliece6960119f::generate_keypair_from_rng(&mut rng(5));
    let (mut ciphertext, _) = public.encapsulate_with_rng(&mut rng(6));
    assert!(private.try_decapsulate_slice(&ciphertext[1..]).is_err());
    ciphertext[193] |= 0x80;
    assert!(private.try_decapsulate(&ciphertext).is_err());
    let ones = vec![0xff; Params::MCELIECE6960119F.public_key_len()];
    assert!(EncapsulationKey::<McEliece6960119f>::new_from_slice(&ones).is_err());
}
