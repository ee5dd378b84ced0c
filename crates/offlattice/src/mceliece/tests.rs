//! Tests that need a chosen back end or an inner step. The rest are in tests/mceliece.

use alloc::{vec, vec::Vec};

use shake::XofReader;

use super::decap::{Decapsulate, Load};
use super::encap::Encapsulate;
use super::kernels::tests::{Runner, run};
use super::keygen::{Generate, Publish};
use super::secret::shake256;
use super::{Params, ordering};
use crate::Error;
use crate::arch::Backend;

/// Every output of one back end, for a valid and a spoilt ciphertext.
fn transcript(runner: Runner, params: &Params) -> Vec<Vec<u8>> {
    let (private_key, public_key) = run(
        runner,
        Generate {
            params,
            seed: &[9; 32],
            attempts: 100,
        },
    )
    .unwrap();
    let (private_key, public_key) = (&private_key[..], &public_key[..]);
    assert!(
        run(
            runner,
            Publish {
                params,
                private_key
            }
        )
        .unwrap()
            == public_key
    );
    let decoder = &run(
        runner,
        Load {
            params,
            private_key,
        },
    )
    .unwrap();

    let mut outputs = vec![private_key.to_vec(), public_key.to_vec()];
    let mut stream = shake256(&[b"draws"]);
    for spoil in [0, 1, 0, 2] {
        let draw = &mut |bytes: &mut [u8]| {
            stream.read(bytes);
            Ok(())
        };
        let (mut ciphertext, sent) = run(
            runner,
            Encapsulate {
                params,
                public_key,
                draw,
            },
        )
        .unwrap();
        ciphertext[0] ^= spoil;
        let received = run(
            runner,
            Decapsulate {
                params,
                decoder,
                ciphertext: &ciphertext,
            },
        )
        .unwrap();
        assert_eq!(sent == received, spoil == 0);
        outputs.extend([ciphertext, received.as_ref().to_vec()]);
    }
    outputs
}

#[test]
fn back_ends_agree() {
    let sets = [
        Params::MCELIECE348864,
        Params::MCELIECE460896PCF,
        Params::MCELIECE6960119F,
        Params::MCELIECE8192128F,
    ];
    #[cfg(feature = "research")]
    let sets = sets
        .into_iter()
        .chain((4..=14).map(|m| Params::niederreiter(m, m - 2, 1 << m).unwrap()));
    for params in sets {
        let expected = transcript(Runner::Real(Backend::Portable), &params);
        for backend in Backend::available().skip(1) {
            assert!(
                transcript(Runner::Real(backend), &params) == expected,
                "{params} on {}",
                backend.name()
            );
        }
    }
}

/// Small sets, since the twin is slow. The last two have the fields of Classic McEliece.
#[cfg(feature = "research")]
fn sets_for_the_twin() -> impl Iterator<Item = Params> {
    let sets = [
        (5, 3, 24),
        (9, 7, 512),
        (10, 20, 1000),
        (12, 9, 1024),
        (13, 8, 768),
    ];
    sets.into_iter()
        .map(|(m, t, n)| Params::niederreiter(m, t, n).unwrap())
}

#[cfg(feature = "research")]
#[test]
fn the_twin_agrees() {
    for params in sets_for_the_twin() {
        let expected = transcript(Runner::Real(Backend::Portable), &params);
        assert!(transcript(Runner::Twin, &params) == expected, "{params}");
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(debug_assertions)))]
#[ignore = "runs under Valgrind"]
fn the_twin_hides_its_secrets() {
    use crate::arch::taint::{assert_hides_its_secrets, classify};

    assert_hides_its_secrets(|| {
        let (params, mut seed) = (&Params::MCELIECE348864F, [9; 32]);
        classify(&mut seed);
        let generate = Generate {
            params,
            seed: &seed,
            attempts: 100,
        };
        let (private_key, _) = &run(Runner::Twin, generate).unwrap();
        let decoder = &run(
            Runner::Twin,
            Load {
                params,
                private_key,
            },
        )
        .unwrap();
        let ciphertext = &vec![1; params.ciphertext_len()];
        let secret = run(
            Runner::Twin,
            Decapsulate {
                params,
                decoder,
                ciphertext,
            },
        );
        secret.unwrap().as_bytes()[0]
    });
}

#[test]
fn key_generation_gives_up_with_an_error() {
    let params = &Params::MCELIECE348864;
    let mut seed = [0; 32];
    crate::kat::kem_cases()
        .next()
        .unwrap()
        .rng()
        .fill(&mut seed);
    // The first known answer needs three attempts.
    let error = |attempts| {
        run(
            Runner::Real(Backend::current()),
            Generate {
                params,
                seed: &seed,
                attempts,
            },
        )
        .err()
    };
    assert_eq!((error(2), error(3)), (Some(Error::AttemptsExhausted), None));
}

#[cfg(feature = "research")]
#[test]
fn the_shuffle_is_uniform() {
    const SHUFFLES: usize = 48_000;
    let params = Params::niederreiter(4, 2, 16).unwrap();
    let mut stream = shake256(&[b"shuffle"]);
    // Where each index lands, and the relative order of the first four entries.
    let (mut places, mut patterns) = ([0; 256], [0; 24]);
    for _ in 0..SHUFFLES {
        let ordering = ordering::by_shuffling_vartime(&params, &mut stream).unwrap();
        for (place, &index) in ordering.iter().enumerate() {
            places[16 * place + usize::from(index)] += 1;
        }
        let smaller = |i: usize| ordering[..i].iter().filter(|&&x| x < ordering[i]).count();
        patterns[smaller(1) + 2 * smaller(2) + 6 * smaller(3)] += 1;
    }
    let chi_squared = |counts: &[u32]| {
        let mean = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
        counts
            .iter()
            .map(|&count| (f64::from(count) - mean).powi(2) / mean)
            .sum::<f64>()
    };
    // The means are 240 and 23, and the bounds are about four standard deviations above.
    assert!(chi_squared(&places) < 330.0 && chi_squared(&patterns) < 52.0);
}

#[test]
fn the_shuffle_gives_up_on_a_stream_that_it_always_rejects() {
    struct Ones;
    impl XofReader for Ones {
        fn read(&mut self, bytes: &mut [u8]) {
            bytes.fill(0xff);
        }
    }
    assert!(ordering::by_shuffling_vartime(&Params::MCELIECE348864, &mut Ones).is_none());
}
