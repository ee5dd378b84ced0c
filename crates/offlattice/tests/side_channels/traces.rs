//! Two secrets must run the same instructions at the same addresses.
//!
//! Unlike Valgrind, this sees the machine code that users run: VAES, GFNI, AVX-512, and the Keccak
//! that the `keccak` crate picks for the processor. It finds only what these two secrets bring out.

use std::hint::black_box;
use std::process::Command;

use offlattice::kat::Drbg;
use offlattice::scheme::RngFn;
use offlattice::{backend, mayo, mceliece};

use crate::stepping::{Difference, compare};

/// Set in the copy of a test that runs alone.
const ALONE: &str = "OFFLATTICE_STEPPING";

/// Runs `work` in a process of its own for each of `backends`, and prints what they print.
fn on_each(backends: impl IntoIterator<Item = &'static str>, work: impl FnOnce()) {
    if std::env::var_os(ALONE).is_some() {
        work();
        return println!("ran on {}.", backend::name());
    }
    let [program, arguments @ ..] = crate::this_test_alone();
    for name in backends {
        let run = Command::new(&program)
            .args(&arguments)
            .envs([(ALONE, "1"), ("OFFLATTICE_BACKEND", name)])
            .output()
            .unwrap();
        let [printed, errors] =
            [&run.stdout, &run.stderr].map(|text| String::from_utf8_lossy(text));
        println!("{printed}{errors}");
        assert!(run.status.success() && printed.contains(&format!("ran on {name}.")));
    }
}

/// The back end in use if `OFFLATTICE_BACKEND` is set, and otherwise all but `portable`. Valgrind
/// runs its kernels whole, and they would take minutes to step through.
fn vector_backends() -> Vec<&'static str> {
    if std::env::var_os("OFFLATTICE_BACKEND").is_some() {
        return vec![backend::name()];
    }
    backend::available()
        .filter(|&name| name != "portable")
        .collect()
}

fn assert_alike<R>(name: &str, secrets: [&[u8]; 2], operation: impl Fn(&[u8]) -> R) {
    assert_ne!(secrets[0], secrets[1]);
    let steps = compare(secrets, operation).unwrap_or_else(|how| panic!("{name}: {how:?}"));
    assert!(steps > 1000, "{name} was not stepped through");
    println!("{name}: the same {steps} steps");
}

fn seeds(len: usize) -> [Vec<u8>; 2] {
    [1, 2].map(|byte| vec![byte; len])
}

/// How many attempts a signature takes is public. Each of these seeds signs at the first.
fn step_through_mayo(params: &'static mayo::Params) {
    let [a, b] = seeds(params.seed_len());
    let key = |seed: &[u8]| mayo::PrivateKey::from_seed(params, seed).unwrap();
    assert_alike("keygen", [&a, &b], |seed| {
        _ = black_box(key(seed).public_key())
    });
    assert_alike("sign", [&a, &b], |seed| {
        mayo::sign(params, seed, b"", seed).unwrap()
    });
    assert_alike("expand and sign", [&a, &b], |seed| {
        let key = key(seed);
        key.expand();
        key.sign_with_randomizer(b"", seed).unwrap()
    });
}

#[test]
#[ignore = "steps through millions of instructions"]
fn mayo_takes_one_path() {
    on_each(vector_backends(), || {
        step_through_mayo(mayo::Params::MAYO1_R3)
    });
}

#[test]
#[ignore = "steps through millions of instructions"]
fn mceliece_takes_one_path() {
    on_each(vector_backends(), || {
        let params = mceliece::Params::MCELIECE348864PCF;
        let [(key, public), (other, _)] =
            seeds(32).map(|seed| params.generate_from_seed(&seed).unwrap());

        // Discarded values and draws are public, so these have none.
        let draws = [1, 27].map(|gap| {
            let positions = (0..params.draw_len() as u16 / 2).map(|i| i * gap);
            Vec::from_iter(positions.flat_map(u16::to_le_bytes))
        });
        assert_alike("encap", [&draws[0], &draws[1]], |draw| {
            let mut replay = RngFn(|bytes: &mut [u8]| {
                bytes.copy_from_slice(draw);
                Ok(())
            });
            public.encapsulate(&mut replay).unwrap()
        });

        // One key accepts the ciphertext, and the other rejects it.
        let (ciphertext, _) = public.encapsulate(&mut Drbg::new(&[1; 48])).unwrap();
        assert_alike("decap", [key.as_bytes(), other.as_bytes()], |key| {
            params.decapsulate(key, &ciphertext).unwrap()
        });
    });
}

/// Small sets that reach what the two above do not: a solver whose columns take two registers of
/// AVX-512, and the sorts of McEliece's key generation.
#[test]
#[cfg(feature = "research")]
#[ignore = "steps through millions of instructions"]
fn long_columns_and_sorts_take_one_path() {
    on_each(vector_backends(), || {
        let params = mayo::Params::custom(46, 130, 12, 11).unwrap();
        let [a, b] = seeds(params.seed_len());
        assert_alike("sign", [&a, &b], |seed| {
            mayo::sign(params, seed, b"", seed).unwrap()
        });

        let params = mceliece::Params::niederreiter(9, 7, 512).unwrap();
        let [(a, _), (b, _)] = seeds(32).map(|seed| params.generate_from_seed(&seed).unwrap());
        assert_alike("load", [a.as_bytes(), b.as_bytes()], |key| {
            mceliece::PrivateKey::from_bytes(params, key).unwrap()
        });
    });
}

/// The quick form: SHAKE256 of a secret, then AES and the products of MAYO's smallest key.
#[test]
fn mayo_key_generation_takes_one_path() {
    on_each([backend::name()], || {
        let params = mayo::Params::MAYO1_R3;
        let [a, b] = seeds(params.seed_len());
        assert_alike("keygen", [&a, &b], |seed| {
            _ = black_box(
                mayo::PrivateKey::from_seed(params, seed)
                    .unwrap()
                    .public_key(),
            )
        });
    });
}

#[test]
fn planted_leaks_are_found() {
    on_each([backend::name()], || {
        let secrets: [&[u8]; 2] = [&[0], &[1]];
        let table = black_box([0u8; 256]);
        assert!(compare(secrets, |secret| table[7] ^ secret[0]).is_ok());

        let branch = compare(secrets, |secret| {
            (0..secret[0]).for_each(|i| _ = black_box(i))
        });
        assert!(matches!(branch, Err(Difference::Branch(_))), "{branch:?}");
        let look_up = compare(secrets, |secret| table[usize::from(secret[0])]);
        assert!(
            matches!(look_up, Err(Difference::Address(_))),
            "{look_up:?}"
        );
    });
}
