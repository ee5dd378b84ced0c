//! Tests that choose a back end or look inside an operation. The rest are in `tests/mayo`.

use alloc::vec;
use alloc::vec::Vec;

use super::kernels::tests::{Check, on_back_ends, on_back_ends_and_twins};
use super::kernels::{Kernels, is_toy};
use super::keygen::{ExpandedSecret, public_key};
use super::signing::{Request, sign};
use super::verification::{Claim, ExpandedPublic, verify};
use super::vinegar::Derivations;
use super::{Digest, Params, jobs};
use crate::arch::{Cpu, Job, Portable};
use crate::{Error, Result};

/// A key and a message, both made from small numbers.
struct Case {
    params: &'static Params,
    seed: Vec<u8>,
    digest: Digest,
}

impl Case {
    fn new(params: &'static Params, key: u8, message: u32) -> Self {
        Self {
            params,
            seed: vec![key; params.seed_len()],
            digest: Digest::of(params, &message.to_le_bytes()),
        }
    }

    fn sign<K: Kernels>(
        &self,
        kernels: K,
        expanded: Option<&ExpandedSecret<K>>,
        last_counter: u8,
    ) -> Result<Vec<u8>> {
        let request = Request {
            seed: &self.seed,
            digest: self.digest.as_bytes(),
            randomizer: &self.seed,
            derivations: Derivations::Two,
            last_counter,
        };
        sign(kernels, self.params, expanded, &request)
    }

    /// Checks that every back end, with compact and expanded keys, gives the same valid signature.
    fn check_everywhere(&self) {
        let agreement = Agreement {
            case: self,
            key: public_key(Portable, self.params, &self.seed),
            signature: self.sign(Portable, None, u8::MAX).unwrap(),
        };
        // The twins take seconds for a large set.
        if self.params.n < 87 {
            on_back_ends_and_twins(is_toy(self.params), &agreement);
        } else {
            on_back_ends(is_toy(self.params), &agreement);
        }
    }
}

struct Agreement<'a> {
    case: &'a Case,
    key: Vec<u8>,
    signature: Vec<u8>,
}

impl Check for Agreement<'_> {
    fn run<K: Kernels>(&self, kernels: K, name: &str) {
        let Case {
            params,
            seed,
            digest,
        } = self.case;
        assert_eq!(
            public_key(kernels, params, seed),
            self.key,
            "{params} {name}"
        );
        for expanded in [None, Some(&ExpandedSecret::new(kernels, params, seed))] {
            let signature = self.case.sign(kernels, expanded, u8::MAX).unwrap();
            assert_eq!(signature, self.signature, "{params} {name}");
        }

        let mut forged = self.signature.clone();
        forged[0] ^= 1;
        let public = ExpandedPublic::new(kernels, params, &self.key);
        for (expanded, is_secret) in [(None, false), (Some(&public), false), (Some(&public), true)]
        {
            let verdicts = [&self.signature, &forged].map(|signature| {
                let claim = Claim {
                    public_key: &self.key,
                    digest: digest.as_bytes(),
                    signature,
                    is_secret,
                };
                verify(kernels, params, expanded, &claim)
            });
            assert_eq!(
                verdicts,
                [Ok(()), Err(Error::InvalidSignature)],
                "{params} {name}"
            );
        }
    }
}

#[test]
fn back_ends_agree() {
    for (number, params) in (0..).zip(Params::ALL) {
        Case::new(params, number, number.into()).check_everywhere();
    }
}

/// Each set meets a limit of some kernel: toys, the narrowest rows that vectors take, one vector,
/// several passes, more unknowns than the vector solver takes, and more than a mebibyte of P1.
#[test]
#[cfg(feature = "research")]
fn back_ends_agree_on_custom_sets() {
    for [n, m, o, k] in [
        [14, 16, 4, 5],
        [30, 256, 12, 22],
        [40, 64, 8, 8],
        [97, 66, 66, 1],
        [99, 66, 67, 1],
        [43, 66, 7, 11],
        [45, 158, 10, 16],
        [60, 130, 14, 10],
        [200, 160, 10, 17],
    ] {
        Case::new(Params::custom(n, m, o, k).unwrap(), 1, 0).check_everywhere();
    }
}

/// Finds the first message whose signature takes exactly `retries` retries.
struct FindRetries {
    params: &'static Params,
    retries: u8,
}

impl Job for FindRetries {
    type Output = u32;

    fn run<C: Cpu>(self, cpu: C) -> u32 {
        let Self { params, retries } = self;
        let key = ExpandedSecret::new(cpu, params, &Case::new(params, 1, 0).seed);
        let needs_them = |&message: &u32| {
            let case = Case::new(params, 1, message);
            case.sign(cpu, Some(&key), retries - 1).is_err()
                && case.sign(cpu, Some(&key), retries).is_ok()
        };
        (0..100_000).find(needs_them).unwrap()
    }
}

/// Checks such a message everywhere, and returns its number.
fn check_retries(params: &'static Params, retries: u8) -> u32 {
    let message = jobs::run(params, FindRetries { params, retries });
    Case::new(params, 1, message).check_everywhere();
    message
}

#[test]
fn one_and_two_retries() {
    // `tests/side_channels/taint.rs` relies on this message.
    assert_eq!(check_retries(Params::MAYO1_R3, 1), 10);
    check_retries(Params::MAYO1_R3, 2);
    check_retries(Params::MAYO2_R3, 1);
}

#[test]
#[ignore = "tries thousands of messages for each set"]
fn rare_retries() {
    for params in [
        Params::MAYO1_R2,
        Params::MAYO3_R2,
        Params::MAYO3_R3,
        Params::MAYO5_R3,
    ] {
        check_retries(params, 1);
    }
}

#[test]
fn running_out_of_attempts_is_an_error() {
    let case = Case::new(Params::MAYO2_R2, 1, 0);
    // Without a linear term, L = 0 makes every system singular.
    struct WithoutL<'a>(&'a Case);
    impl Check for WithoutL<'_> {
        fn run<K: Kernels>(&self, kernels: K, name: &str) {
            let mut key = ExpandedSecret::new(kernels, self.0.params, &self.0.seed);
            key.l.fill(0);
            assert_eq!(
                self.0.sign(kernels, Some(&key), u8::MAX),
                Err(Error::AttemptsExhausted),
                "{name}"
            );
        }
    }
    on_back_ends(false, &WithoutL(&case));
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(debug_assertions)))]
#[ignore = "runs under Valgrind"]
fn the_twins_hide_their_secrets() {
    use super::kernels::vector::twin::Twin;
    use crate::arch::taint::{assert_hides_its_secrets, classify};

    /// Returns a byte of L.
    fn use_secret(kernels: impl Kernels, params: &'static Params) -> u8 {
        let mut case = Case::new(params, 1, 0);
        classify(&mut case.seed[..]);
        public_key(kernels, params, &case.seed);
        let key = ExpandedSecret::new(kernels, params, &case.seed);
        for expanded in [None, Some(&key)] {
            case.sign(kernels, expanded, u8::MAX).unwrap();
        }
        key.l[0]
    }
    assert_hides_its_secrets(|| {
        use_secret(Twin::<4>, Params::MAYO1_R3);
        // Its columns take two registers each.
        use_secret(Twin::<8>, Params::MAYO5_R3);
        use_secret(Twin::<8>, Params::MAYO1_R3)
    });
}
