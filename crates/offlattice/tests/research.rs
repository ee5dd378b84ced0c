//! MQQ, PMI+ and MPPK from Rust. The Python tests hold them to a model.

#![cfg(feature = "research")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use offlattice::Error;
use offlattice::kat::kem_cases;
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

thread_local!(static UNWIPED: Cell<usize> = const { Cell::new(0) });

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises carry over.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and was initialised when it was.
        let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
        UNWIPED.set(UNWIPED.get() + bytes.iter().filter(|&&byte| byte != 0).count());
        // SAFETY: the caller's promises carry over.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The non-zero bytes in all that `operation` frees, once the public tables have been built.
fn unwiped<R>(operation: impl Fn() -> R) -> usize {
    operation();
    UNWIPED.set(0);
    drop(black_box(operation()));
    UNWIPED.get()
}

#[test]
fn private_keys_leave_nothing_in_freed_memory() {
    assert_eq!(unwiped(|| seed().to_vec()), 31);
    let mqq = || mqq::PrivateKey::from_bytes(&seed()).unwrap();
    assert_eq!(unwiped(|| mqq().clone().decrypt(&[1; 20])), 0);
    let pmi = || pmi::PrivateKey::from_bytes(&pmi::Params::PMI84, &seed()).unwrap();
    assert_eq!(unwiped(|| pmi().clone()), 0);
    // The list of candidates leaves an address and a capacity.
    assert!(unwiped(|| pmi().decrypt(&[1; 13])) <= 9);

    // An MPPK key frees one block, in which only its public key and two addresses may be left.
    let mppk = |bytes: &[u8]| mppk::PrivateKey::from_bytes(&mppk::Params::MPPK325, bytes).unwrap();
    let seeded = mppk(&seed());
    assert!(unwiped(|| mppk(seeded.as_bytes())) <= 24);
    let public = seeded.public_key().unwrap().as_bytes();
    assert!(unwiped(|| mppk(&seed())) <= 24 + public.iter().filter(|&&byte| byte != 0).count());
}
