//! The sets with free parameters.

use std::collections::HashMap;

use offlattice::Error;
use offlattice::mceliece::{Params, PrivateKey};
use proptest::prelude::*;

use crate::known_answers::first_record;
use crate::model::Model;
use crate::{Script, draw, encrypt, random_positions, rejection, rng};

fn set(m: usize, t: usize, n: usize) -> Params {
    Params::niederreiter(m, t, n).unwrap()
}

/// Every t that GF(2^m) allows, with the longest code.
fn all_degrees(m: usize) -> impl Iterator<Item = Params> {
    (2..).map_while(move |t| Params::niederreiter(m, t, 1 << m).ok())
}

/// These digests are ours. They freeze the derivation of keys from seeds, which key files rely on.
#[test]
fn known_answers_of_the_papers_sets() {
    for (name, digest) in [
        (
            "niederreiter-11-50-2048",
            "05a38cd12ae16dc6dc59d277fd9813a8969d19ae5e302111a700efa96055686e",
        ),
        (
            "niederreiter-13-119-6960",
            "1f26edd92f692589b136febe29f8f460785e8161550349fef32dd9c035f3b9f2",
        ),
        (
            "niederreiter-13-128-8192",
            "46bf662cd79a2f58c1c11fe4aaf858d30d36eb3a7304deed6b3f36beee6448ed",
        ),
    ] {
        assert_eq!(first_record(name.parse().unwrap()), digest, "{name}");
    }
}

fn agrees_with_the_model(params: Params, seed: [u8; 32]) {
    let (private, public) = params.generate_from_seed(&seed).unwrap();
    let (expected_private, expected_public) = Model(params).generate(&seed);
    assert!(private.as_bytes() == expected_private, "{params}");
    assert!(public.as_bytes() == expected_public, "{params}");
    assert_eq!(private.public_key().unwrap(), public);

    let (n, t) = (params.n(), params.t());
    let positions = random_positions(&mut rng(seed[0]), n, t + 1);
    let expected = encrypt(params, &expected_public, &positions[..t]);
    let (ciphertext, secret) = public
        .encapsulate(&mut Script([draw(params, &positions)].into()))
        .unwrap();
    assert_eq!(private.decapsulate(&ciphertext).unwrap(), secret);
    assert_eq!((ciphertext, secret.as_ref().to_vec()), expected);

    let (too_light, _) = encrypt(params, &expected_public, &positions[..t - 1]);
    assert_eq!(
        private.decapsulate(&too_light).unwrap().as_ref(),
        rejection(params, &expected_private, &too_light)
    );
}

fn small_sets() -> impl Strategy<Value = Params> {
    (4..=14usize).prop_flat_map(|m| {
        let longest = 1024.min(1 << m);
        (2..=30.min((longest - 1) / m)).prop_flat_map(move |t| {
            (m * t / 8 + 1..=longest / 8).prop_map(move |bytes| set(m, t, 8 * bytes))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_sets_agree_with_the_model(params in small_sets(), seed: [u8; 32]) {
        agrees_with_the_model(params, seed);
    }
}

#[test]
fn corners_agree_with_the_model() {
    for (m, t, n) in [
        (4, 2, 16),
        (4, 3, 16),
        (5, 3, 16),
        (8, 8, 72),
        (8, 31, 256),
        (9, 56, 512),
        (14, 2, 32),
        (14, 4, 16384),
        (11, 50, 2048),
        (11, 129, 1432),
    ] {
        agrees_with_the_model(set(m, t, n), [t as u8; 32]);
    }
}

#[test]
#[ignore = "slow"]
fn the_largest_sets_agree_with_the_model() {
    for (m, t, n) in [(13, 119, 6960), (13, 128, 8192), (13, 257, 5512)] {
        agrees_with_the_model(set(m, t, n), [1; 32]);
    }
    crate::faults::on_a_small_stack(set(14, 443, 16384));
}

/// Short codes have every rare case: roots at zero, roots outside the support, repeated roots.
#[test]
fn every_ciphertext_of_a_tiny_set_decodes_as_defined() {
    for params in [
        set(4, 2, 16),
        set(4, 3, 16),
        set(5, 2, 24),
        set(5, 3, 24),
        set(7, 2, 40),
    ] {
        for seed in 0..2 {
            let (private, public) = params.generate(&mut rng(seed)).unwrap();
            let mut errors = vec![vec![]];
            for _ in 0..params.t() {
                let extend = |error: &Vec<usize>| {
                    let later = error.last().map_or(0, |last| last + 1)..params.n();
                    Vec::from_iter(later.map(|position| [error, &[position][..]].concat()))
                };
                errors = errors.iter().flat_map(extend).collect();
            }
            let valid: HashMap<_, _> = errors
                .iter()
                .map(|error| encrypt(params, public.as_bytes(), error))
                .collect();
            assert_eq!(valid.len(), errors.len());

            for syndrome in 0..1u16 << params.rows() {
                let ciphertext = &syndrome.to_le_bytes()[..params.ciphertext_len()];
                let expected = valid
                    .get(ciphertext)
                    .cloned()
                    .unwrap_or_else(|| rejection(params, private.as_bytes(), ciphertext));
                assert_eq!(
                    private.decapsulate(ciphertext).unwrap().as_ref(),
                    expected,
                    "{params} {syndrome}"
                );
            }
        }
    }
}

#[test]
fn about_29_percent_of_attempts_succeed() {
    let params = set(9, 9, 256);
    let first_tries = (0..3000u16)
        .map(|number| number.to_le_bytes().repeat(16))
        .filter(|seed| params.generate_from_seed(seed).unwrap().0.seed() == seed);
    // A random square is invertible with probability 0.2888: 866, with a standard deviation of 25.
    let successes = first_tries.count();
    assert!((791..=941).contains(&successes), "{successes}");
}

#[test]
fn impossible_parameters_name_their_condition() {
    for (numbers, condition) in [
        ("3-2-8", "from 4 to 14"),
        ("15-50-2048", "from 4 to 14"),
        ("99999999999999999999999-2-16", "from 4 to 14"),
        ("11-1-2048", "t >= 2"),
        ("11-50-2056", "n <= 2^m"),
        ("11-50-99999999999999999999999", "n <= 2^m"),
        ("11-50-2044", "multiple of 8"),
        ("11-8-88", "mt < n"),
        ("11-8-0", "mt < n"),
        ("11-99999999999999999999999-2048", "mt < n"),
        ("11-157-2048", "t^2 <= 12n"),
        ("11-50", "M-T-N"),
        ("11-50-2048-", "M-T-N"),
        ("11-+50-2048", "M-T-N"),
        ("M-T-N", "M-T-N"),
    ] {
        match format!("Niederreiter-{numbers}").parse::<Params>() {
            Err(Error::InvalidParameters(why)) => {
                assert!(why.contains(condition), "{numbers}: {why}")
            }
            other => panic!("{numbers}: {other:?}"),
        }
    }
}

#[test]
fn the_heaviest_error_vectors_can_still_be_drawn() {
    for params in [set(11, 156, 2048), set(12, 156, 2048)] {
        let (private, public) = params.generate(&mut rng(1)).unwrap();
        let (ciphertext, secret) = public.encapsulate(&mut rng(2)).unwrap();
        assert_eq!(private.decapsulate(&ciphertext).unwrap(), secret);
    }
}

#[test]
fn a_repeated_index_in_a_private_key_is_an_error() {
    let params = set(6, 4, 48);
    let mut key = params.generate(&mut rng(3)).unwrap().0.as_bytes().to_vec();
    key.copy_within(48..50, 170);
    assert!(matches!(
        PrivateKey::from_bytes(params, &key),
        Err(Error::InvalidKey(_))
    ));
}

#[test]
fn the_rule_gives_the_papers_polynomials_and_four_of_classic_mcelieces() {
    for classic in [
        Params::MCELIECE348864,
        Params::MCELIECE6688128,
        Params::MCELIECE6960119,
        Params::MCELIECE8192128,
    ] {
        let ours = set(classic.m(), classic.t(), classic.n());
        assert_eq!(ours.field_polynomial(), classic.field_polynomial());
        assert_eq!(ours.extension_polynomial(), classic.extension_polynomial());
    }
}

#[test]
fn each_field_polynomial_is_the_smallest_irreducible_one() {
    let divides = |d: u16, f: u16| {
        (0..=f.ilog2() - d.ilog2())
            .rev()
            .fold(f, |rest, shift| rest.min(rest ^ d << shift))
            == 0
    };
    for m in 4..=14 {
        let smallest = (1 << m..).find(|&f| !(2..2 << (m / 2)).any(|d| divides(d, f)));
        assert_eq!(Some(set(m, 2, 1 << m).field_polynomial()), smallest);
    }
}

/// Rabin's test, where the search uses Ben-Or's: y^(q^t) = y, and y^(q^d) − y is a unit for each
/// proper divisor d of t.
#[test]
fn extension_polynomials_are_irreducible() {
    for params in (4..=14).flat_map(|m| all_degrees(m).take(23)) {
        let (model, t) = (Model(params), params.t());
        let y: Vec<u16> = (0..t).map(|i| u16::from(i == 1)).collect();
        let mut conjugate = y.clone();
        for step in 1..=t {
            conjugate = (0..params.m()).fold(conjugate, |x, _| model.mul_extension(&x, &x));
            if step < t && t % step == 0 {
                let mut difference = conjugate.clone();
                difference[1] ^= 1;
                let multiples = model
                    .powers(&y, t)
                    .into_iter()
                    .map(|power| model.mul_extension(&power, &difference));
                assert!(model.systemize(multiples.collect()).is_some(), "{params}");
            }
        }
        assert_eq!(conjugate, y, "{params}");
    }
}

/// The digest freezes the rule.
#[test]
#[ignore = "slow"]
fn every_valid_m_and_t_has_an_extension_polynomial() {
    use sha2::{Digest, Sha256};
    let coefficients = (4..=14)
        .flat_map(all_degrees)
        .flat_map(|params| params.extension_polynomial());
    let bytes: Vec<u8> = coefficients.flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        hex::encode(Sha256::digest(bytes)),
        "2c10739d7b38590b86bea8380665085e1f072a960204484f568c9b9f43fc240f"
    );
}

/// Classic McEliece hashes no message, but here the length of the error vector is free.
#[test]
fn every_length_across_three_blocks_hashes_right() {
    for bytes in 4..=3 * 136 {
        let params = set(usize::ilog2(8 * bytes - 1) as usize + 1, 2, 8 * bytes);
        let (private, public) = params.generate(&mut rng(1)).unwrap();
        let positions = [1, params.n() - 1];
        let mut script = Script([draw(params, &positions)].into());
        let (ciphertext, secret) = public.encapsulate(&mut script).unwrap();
        let expected = encrypt(params, public.as_bytes(), &positions);
        assert_eq!(
            (&ciphertext, secret.as_ref()),
            (&expected.0, &expected.1[..])
        );
        assert_eq!(private.decapsulate(&ciphertext).unwrap(), secret);
    }
}
