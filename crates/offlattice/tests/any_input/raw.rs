//! Scheme names, raw keys, signatures and ciphertexts.
//!
//! Keys are too large to guess, so an input says how to spoil a good one: a byte each for the
//! scheme, the part and the manner, three for a position, and then the bytes to use.

use std::sync::OnceLock;

use offlattice::{Error, keyfile};

use crate::schemes::{Good, Set};

/// The larger sets of each family run the same code, more slowly.
const SCHEMES: [&str; 22] = [
    "niederreiter-4-2-16",
    "niederreiter-5-3-24",
    "niederreiter-7-9-104",
    "mppk115",
    "mppk116",
    "mppk117",
    "mppk415",
    "mppk416",
    "mppk417",
    "mppk325",
    "mppk326",
    "mppk327",
    "mayo1-r1",
    "mayo1-r2",
    "mayo1-r3",
    "mayo2-r3",
    "mceliece348864f",
    "mceliece348864pcf",
    "niederreiter-9-13-512",
    "mqq160",
    "pmi84",
    "pmi136",
];

/// How many of [`SCHEMES`], from the first, have keys that are quick to load.
const SMALL: usize = 12;

#[derive(Clone, Copy)]
enum Part {
    Name,
    Seed,
    Private,
    Public,
    /// The signature or ciphertext.
    Output,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// The bytes take the part's place.
    Replace,
    /// The bytes are repeated to the part's length.
    Fill,
    /// The bytes are added to the part, from the position on.
    Flip,
}

const PARTS: [Part; 5] = [
    Part::Name,
    Part::Seed,
    Part::Private,
    Part::Public,
    Part::Output,
];
const MANNERS: [Manner; 3] = [Manner::Replace, Manner::Fill, Manner::Flip];

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Full,
    /// No key is made for a name, and a small set stands in where a large key would be loaded.
    #[allow(dead_code, reason = "only the fuzzer is short of time")]
    Light,
}

pub fn check(input: &[u8], effort: Effort) {
    let Some((&[scheme, part, manner, a, b, c], bytes)) = input.split_first_chunk() else {
        return;
    };
    let part = PARTS[usize::from(part) % PARTS.len()];
    let manner = MANNERS[usize::from(manner) % MANNERS.len()];
    let position = u32::from_le_bytes([a, b, c, 0]) as usize;
    let spoil = |right: &[u8]| match manner {
        Manner::Replace => bytes.to_vec(),
        Manner::Fill => bytes.iter().copied().cycle().take(right.len()).collect(),
        Manner::Flip => {
            let mut changed = right.to_vec();
            let rest = changed[position % right.len()..].iter_mut();
            rest.zip(bytes).for_each(|(byte, change)| *byte ^= change);
            changed
        }
    };

    let scheme = usize::from(scheme) % SCHEMES.len();
    let chosen = good(scheme);
    let keys = [&chosen.seed, &chosen.private, &chosen.public];
    let will_load = manner != Manner::Replace || keys.iter().any(|key| key.len() == bytes.len());
    let pair = match effort {
        Effort::Light if will_load => good(scheme % SMALL),
        _ => chosen,
    };
    match part {
        Part::Name => {
            let set = check_name(&String::from_utf8_lossy(bytes));
            if let (Some(set), Effort::Full) = (set, effort) {
                check_named_set(set, position as u8);
            }
        }
        Part::Seed => check_private(pair, &spoil(&pair.seed)),
        Part::Private => check_private(pair, &spoil(&pair.private)),
        Part::Public => check_public(pair, &spoil(&pair.public)),
        Part::Output => check_output(chosen, &spoil(&chosen.output)),
    }
}

fn good(scheme: usize) -> &'static Good {
    static MADE: [OnceLock<Good>; SCHEMES.len()] = [const { OnceLock::new() }; _];
    MADE[scheme].get_or_init(|| Set::named(SCHEMES[scheme]).unwrap().make(7).unwrap())
}

/// Key files know the same names as the families do, and a name finds no set but its own.
pub fn check_name(name: &str) -> Option<Set> {
    let (set, lower) = (Set::named(name), name.to_lowercase());
    let stored = keyfile::PublicKey::new(name, &[]);
    let is_known = matches!(stored, Ok(_) | Err(Error::KeyFile(_)));
    assert_eq!(set.is_some(), is_known);
    match set {
        Some(Set::Mayo(params)) => assert!(params.name().starts_with(&lower)),
        Some(Set::Code(params)) => {
            let words = lower.split('-').map(|word| word.trim_start_matches('0'));
            assert_eq!(params.to_string(), Vec::from_iter(words).join("-"));
            assert_eq!(params.to_string().parse(), Ok(params));
        }
        _ => {}
    }
    set
}

/// A set with free parameters also works, if it is small enough to try.
fn check_named_set(set: Set, fill: u8) {
    if matches!(set, Set::Code(params) if params.m() <= 8) {
        match set.make(fill) {
            Ok(good) => check_output(&good, &good.output),
            Err(error) => assert_eq!(error, Error::AttemptsExhausted),
        }
    }
}

fn check_private(good: &Good, raw: &[u8]) {
    if let Ok(key) = good.set.load_private(raw) {
        assert!([good.seed.len(), good.private.len()].contains(&raw.len()));
        drop(key(&good.output));
    }
}

fn check_public(good: &Good, raw: &[u8]) {
    if let Ok(key) = good.set.load_public(raw) {
        assert_eq!(raw.len(), good.public.len());
        drop(key(&good.output));
    }
}

/// Only the right signature verifies, and only the right ciphertext gives the secret.
fn check_output(good: &Good, output: &[u8]) {
    let result = (good.receiver)(output);
    assert!(result.is_err() || output.len() == good.output.len());
    // MPPK is malleable.
    if matches!(good.set, Set::Mppk(_)) && output != good.output {
        return;
    }
    assert_eq!(
        result.is_ok_and(|meaning| meaning == good.meaning),
        output == good.output
    );
}

pub fn examples() -> Vec<Vec<u8>> {
    let mut examples = Vec::new();
    for (scheme, name) in (0..).zip(SCHEMES) {
        for (number, part) in (0..).zip(PARTS) {
            let bytes = match part {
                Part::Name => name.as_bytes(),
                _ => &[1],
            };
            for manner in 0..MANNERS.len() as u8 {
                examples.push([&[scheme, number, manner, 0, 0, 0], bytes].concat());
            }
        }
    }
    examples
}
