//! MQQ, PMI+ and MPPK from Rust. The Python tests hold them to a model.

#![cfg(feature = "research")]

use offlattice::Error;
use offlattice::kat::{Drbg, kem_cases};
use offlattice::kem::{Encapsulate, KeyExport, TryDecapsulate, TryKeyInit};
use offlattice::research::{mppk, mqq, pmi};
use sha2::{Digest, Sha256};

fn seed() -> [u8; 32] {
    std::array::from_fn(|i| i as u8)
}

fn assert_digest(record: &str, expected: &str) {
    assert_eq!(hex::encode(&Sha256::digest(record)[..8]), expected);
}

/// The first records of the known-answer files, for the processors that Python is not tested on.
#[test]
fn known_answers() -> Result<(), Error> {
    let case = kem_cases().next().unwrap();

    let mut rng = case.rng();
    let (key, mut block) = (mqq::PrivateKey::generate(&mut rng)?, [0; 20]);
    rng.fill(&mut block);
    let public = key.public_key();
    let ciphertext = public.encrypt(&block);
    assert_eq!(key.decrypt(&ciphertext), block);
    let record = case.encryption_record(public.as_bytes(), key.as_bytes(), &block, &ciphertext);
    assert_digest(&record, "ab248642536579ba");

    for (params, digest) in pmi::Params::ALL
        .iter()
        .zip(["d00a42c28a0c4e0e", "fa775efbfd3badc2"])
    {
        let mut rng = case.rng();
        let key = pmi::PrivateKey::generate(params, &mut rng)?;
        let mut block = vec![0; params.plaintext_len()];
        rng.fill(&mut block);
        block[params.plaintext_len() - 1] &= 0xff >> (8 * params.plaintext_len() - params.n());
        let public = key.public_key();
        let ciphertext = public.encrypt(&block)?;
        assert_eq!(key.decrypt(&ciphertext)?, block);
        let record = case.encryption_record(public.as_bytes(), key.as_bytes(), &block, &ciphertext);
        assert_digest(&record, digest);
    }

    for (name, digest) in [
        ("mppk115", "27b09ecc14688c34"),
        ("mppk327", "6c7cbe3107f2ce64"),
    ] {
        let mut rng = case.rng();
        let key = mppk::PrivateKey::generate(mppk::Params::by_name(name)?, &mut rng)?;
        let public = key.public_key()?;
        let (ciphertext, secret) = public.encapsulate(&mut rng)?;
        assert_eq!(key.decapsulate(&ciphertext)?, secret);
        let record = case.record(public.as_bytes(), key.as_bytes(), &ciphertext, &*secret);
        assert_digest(&record, digest);
    }
    Ok(())
}

#[test]
fn pmi_tells_its_failures_apart() -> Result<(), Error> {
    let key = pmi::PrivateKey::from_bytes(&pmi::Params::PMI84, &seed())?;
    let public = key.public_key();
    let twins = ["ad4e0b7f2bbb4320b0b80d", "09fff4fd3d9eab21198e0a"]
        .map(|block| hex::decode(block).unwrap());
    let ciphertext = public.encrypt(&twins[1])?;
    assert_eq!(key.candidates(&ciphertext)?, twins);
    assert_eq!(key.decrypt(&ciphertext), Err(Error::AmbiguousCiphertext));
    assert_eq!(key.decrypt(&[0; 13]), Err(Error::DecryptionFailed));
    assert!(matches!(
        key.decrypt(&[4; 13]),
        Err(Error::InvalidCiphertext(_))
    ));
    assert!(matches!(
        public.encrypt(&[16; 11]),
        Err(Error::InvalidPlaintext(_))
    ));
    Ok(())
}

#[test]
fn every_wrong_length_is_refused() -> Result<(), Error> {
    let (pmi84, mppk115) = (&pmi::Params::PMI84, &mppk::Params::MPPK115);
    let cipher = pmi::PrivateKey::from_bytes(pmi84, &seed())?;
    let kem = mppk::PrivateKey::from_bytes(mppk115, &seed())?;
    let public = cipher.public_key();
    for len in (0..700).chain([8649, 8651, 11_519, 11_521, 43_744, 43_746, 257_619, 257_621]) {
        let bytes = vec![0; len];
        let outcomes: [(Option<Error>, &[usize]); 9] = [
            (mqq::PrivateKey::from_bytes(&bytes).err(), &[32]),
            (mqq::PublicKey::from_bytes(&bytes).err(), &[]),
            (pmi::PrivateKey::from_bytes(pmi84, &bytes).err(), &[32]),
            (pmi::PublicKey::from_bytes(pmi84, &bytes).err(), &[]),
            (public.encrypt(&bytes).err(), &[11]),
            (cipher.decrypt(&bytes).err(), &[13]),
            (
                mppk::PrivateKey::from_bytes(mppk115, &bytes).err(),
                &[32, 83],
            ),
            (mppk::PublicKey::from_bytes(mppk115, &bytes).err(), &[250]),
            (kem.decapsulate(&bytes).err(), &[272]),
        ];
        for (error, right) in outcomes {
            assert_eq!(
                matches!(error, Some(Error::InvalidLength { .. })),
                !right.contains(&len)
            );
        }
        assert_eq!(mqq::Signature::try_from(&bytes[..]).is_ok(), len == 20);
    }
    Ok(())
}

#[test]
fn the_kem_traits_give_the_bytes_of_mppks_own_keys() {
    use mppk::typed::*;

    fn agrees<S: Set>() {
        let rng = |seed| Drbg::new(&[seed; 48]);
        let key = mppk::PrivateKey::generate(S::PARAMS, &mut rng(1)).unwrap();
        let public = key.public_key().unwrap();
        let (typed_private, typed_public) = S::generate_keypair_from_rng(&mut rng(1));
        assert_eq!(typed_public.to_bytes()[..], *public.as_bytes());
        let imported = EncapsulationKey::<S>::new_from_slice(public.as_bytes());
        assert_eq!(imported.unwrap(), typed_public);

        let (ciphertext, secret) = typed_public.encapsulate_with_rng(&mut rng(2));
        let expected = public.encapsulate(&mut rng(2)).unwrap();
        assert_eq!(
            (&ciphertext[..], &secret[..]),
            (&expected.0[..], &expected.1[..])
        );
        assert_eq!(typed_private.try_decapsulate(&ciphertext).unwrap(), secret);
    }
    agrees::<Mppk115>();
    agrees::<Mppk116>();
    agrees::<Mppk117>();
    agrees::<Mppk415>();
    agrees::<Mppk325>();
}

#[test]
#[cfg(feature = "std")]
fn a_reader_can_be_copied_into_mqqs_hasher() {
    let (mut copied, mut whole) = (mqq::Hasher::default(), mqq::Hasher::default());
    std::io::copy(&mut &[7; 100_000][..], &mut copied).unwrap();
    whole.update(&[7; 100_000]);
    assert_eq!(copied.finalize(), whole.finalize());
}

#[test]
fn inputs_may_lie_at_any_offset() -> Result<(), Error> {
    let (pmi84, mppk325) = (&pmi::Params::PMI84, &mppk::Params::MPPK325);
    let rng = || Drbg::new(&[1; 48]);
    let mqq = mqq::PrivateKey::from_bytes(&seed())?;
    let pmi = pmi::PrivateKey::from_bytes(pmi84, &seed())?;
    let mppk = mppk::PrivateKey::from_bytes(mppk325, &seed())?;
    let (mqq_public, pmi_public) = (mqq.public_key(), pmi.public_key());
    let (mqq_block, pmi_block) = ([7; 20], [7; 11]);
    let mqq_ciphertext = mqq_public.encrypt(&mqq_block);
    let pmi_ciphertext = pmi_public.encrypt(&pmi_block)?;
    let sent = mppk.public_key()?.encapsulate(&mut rng())?;

    for offset in 0..64 {
        let at = |bytes: &[u8]| [&vec![0; offset], bytes].concat();

        let key = mqq::PublicKey::from_bytes(&at(mqq_public.as_bytes())[offset..])?;
        assert_eq!(
            key.encrypt(at(&mqq_block).last_chunk().unwrap()),
            mqq_ciphertext
        );
        let key = mqq::PrivateKey::from_bytes(&at(mqq.as_bytes())[offset..])?;
        assert_eq!(
            key.decrypt(at(&mqq_ciphertext).last_chunk().unwrap()),
            mqq_block
        );

        let key = pmi::PublicKey::from_bytes(pmi84, &at(pmi_public.as_bytes())[offset..])?;
        assert_eq!(key.encrypt(&at(&pmi_block)[offset..])?, pmi_ciphertext);
        let key = pmi::PrivateKey::from_bytes(pmi84, &at(pmi.as_bytes())[offset..])?;
        assert_eq!(key.decrypt(&at(&pmi_ciphertext)[offset..])?, pmi_block);

        let key =
            mppk::PublicKey::from_bytes(mppk325, &at(mppk.public_key()?.as_bytes())[offset..])?;
        assert_eq!(key.encapsulate(&mut rng())?, sent);
        let key = mppk::PrivateKey::from_bytes(mppk325, &at(mppk.as_bytes())[offset..])?;
        assert_eq!(key.decapsulate(&at(&sent.0)[offset..])?, sent.1);
    }
    Ok(())
}
