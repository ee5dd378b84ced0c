//! Scheme names, raw keys, signatures and ciphertexts.
//!
//! Keys are too large to guess, so an input says how to spoil a good one: a byte each for the
//! scheme, the part and the manner, three for a position, and then the bytes to use.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use offlattice::kat::Drbg;
use offlattice::research::{mppk, mqq, pmi};
use offlattice::signature::Verifier;
use offlattice::{Error, Result, keyfile, mayo, mceliece};

/// The larger sets run the same code, more slowly.
const SCHEMES: &[&str] = &[
    "mayo1-r1",
    "mayo1-r2",
    "mayo1-r3",
    "mayo2-r3",
    "mceliece348864f",
    "mceliece348864pcf",
    "niederreiter-4-2-16",
    "niederreiter-5-3-24",
    "niederreiter-7-9-104",
    "niederreiter-9-13-512",
    "mqq160",
    "pmi84",
    "pmi136",
    "mppk115",
    "mppk116",
    "mppk117",
    "mppk415",
    "mppk416",
    "mppk417",
    "mppk325",
    "mppk326",
    "mppk327",
];

const MESSAGE: &[u8] = b"twenty bytes of text";
const PARTS: u8 = 5;
const MANNERS: u8 = 3;

/// A key pair, and a signature or ciphertext that goes with it.
struct Good {
    seed: Vec<u8>,
    private: Vec<u8>,
    public: Vec<u8>,
    output: Vec<u8>,
    /// The secret or plaintext.
    meaning: Vec<u8>,
}

pub fn check(input: &[u8]) {
    let Some((&[scheme, part, manner, a, b, c], bytes)) = input.split_first_chunk() else {
        return;
    };
    let name = SCHEMES[usize::from(scheme) % SCHEMES.len()];
    let good = cached(name);
    let position = u32::from_le_bytes([a, b, c, 0]) as usize;
    let spoil = |right: &[u8]| match manner % MANNERS {
        0 => bytes.to_vec(),
        1 => bytes.iter().copied().cycle().take(right.len()).collect(),
        _ => {
            let mut changed = right.to_vec();
            let rest = changed[position % right.len()..].iter_mut();
            rest.zip(bytes).for_each(|(byte, change)| *byte ^= change);
            changed
        }
    };
    match part % PARTS {
        0 => check_name(&String::from_utf8_lossy(bytes), position),
        1 | 2 => {
            let private = spoil(if part % PARTS == 1 {
                &good.seed
            } else {
                &good.private
            });
            let fits = [good.seed.len(), good.private.len()].contains(&private.len());
            assert!(use_private(name, &private, &good.output).is_err() || fits);
        }
        3 => {
            let public = spoil(&good.public);
            let fits = public.len() == good.public.len();
            assert!(use_public(name, &public, &good.output).is_err() || fits);
        }
        _ => check_output(name, &good, &spoil(&good.output)),
    }
}

/// Only the right signature verifies, and only the right ciphertext gives the secret.
fn check_output(name: &str, good: &Good, output: &[u8]) {
    let result = match Set::named(name).unwrap() {
        Set::Mayo(_) => use_public(name, &good.public, output),
        _ => use_private(name, &good.private, output),
    };
    assert!(result.is_err() || output.len() == good.output.len());
    // MPPK is malleable.
    if name.starts_with("mppk") && output != good.output {
        return;
    }
    assert_eq!(
        result.is_ok_and(|meaning| meaning == good.meaning),
        output == good.output
    );
}

/// A set that has a name also works, if it is small enough to try.
fn check_name(name: &str, seed: usize) {
    let set = Set::named(name);
    let stored = keyfile::PublicKey::new(name, &[]);
    let is_known = matches!(stored, Ok(_) | Err(Error::KeyFile(_)));
    assert_eq!(set.is_some(), is_known);
    if let Some(Set::Code(params)) = set {
        assert_eq!(params.to_string().parse(), Ok(params));
        if params.m() <= 8 {
            match make(name, seed as u8) {
                Ok(good) => check_output(name, &good, &good.output),
                Err(error) => assert_eq!(error, Error::AttemptsExhausted),
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Set {
    Mayo(&'static mayo::Params),
    Code(mceliece::Params),
    Mqq,
    Pmi(&'static pmi::Params),
    Mppk(&'static mppk::Params),
}

impl Set {
    fn named(name: &str) -> Option<Self> {
        (mayo::Params::by_name(name).map(Self::Mayo))
            .or(name.parse().map(Self::Code))
            .or(pmi::Params::by_name(name).map(Self::Pmi))
            .or(mppk::Params::by_name(name).map(Self::Mppk))
            .ok()
            .or(name.eq_ignore_ascii_case(mqq::NAME).then_some(Self::Mqq))
    }
}

fn rng() -> Drbg {
    Drbg::new(&[1; 48])
}

fn block(bytes: &[u8]) -> Result<mqq::Block> {
    mqq::Signature::try_from(bytes)
        .map(Into::into)
        .map_err(|_| Error::InvalidSignature)
}

/// Loads a private key, and signs with it or opens `output`.
fn use_private(name: &str, raw: &[u8], output: &[u8]) -> Result<Vec<u8>> {
    Ok(match Set::named(name).unwrap() {
        Set::Mayo(params) => mayo::sign(params, raw, MESSAGE, &vec![0; params.seed_len()])?.into(),
        Set::Code(params) => {
            let key = mceliece::PrivateKey::from_bytes(params, raw)?;
            if params.is_niederreiter() {
                drop(key.public_key());
            }
            key.decapsulate(output)?.as_bytes().into()
        }
        Set::Mqq => mqq::PrivateKey::from_bytes(raw)?
            .decrypt(&block(output)?)
            .into(),
        Set::Pmi(params) => pmi::PrivateKey::from_bytes(params, raw)?.decrypt(output)?,
        Set::Mppk(params) => mppk::PrivateKey::from_bytes(params, raw)?
            .decapsulate(output)?
            .to_vec(),
    })
}

/// Loads a public key, and makes a ciphertext with it or verifies `output`.
fn use_public(name: &str, raw: &[u8], output: &[u8]) -> Result<Vec<u8>> {
    Ok(match Set::named(name).unwrap() {
        Set::Mayo(params) => mayo::verify(params, raw, MESSAGE, output).map(|()| Vec::new())?,
        Set::Code(params) => {
            mceliece::PublicKey::from_bytes(params, raw)?
                .encapsulate(&mut rng())?
                .0
        }
        Set::Mqq => {
            let key = mqq::PublicKey::from_bytes(raw)?;
            drop(key.verify(MESSAGE, &output.try_into().unwrap()));
            key.encrypt(&block(MESSAGE)?).into()
        }
        Set::Pmi(params) => {
            pmi::PublicKey::from_bytes(params, raw)?.encrypt(&vec![1; params.plaintext_len()])?
        }
        Set::Mppk(params) => {
            mppk::PublicKey::from_bytes(params, raw)?
                .encapsulate(&mut rng())?
                .0
        }
    })
}

fn make(name: &str, fill: u8) -> Result<Good> {
    let mut seed = vec![fill; 32];
    let set = Set::named(name).unwrap();
    let (private, public): (Vec<u8>, Vec<u8>) = match set {
        Set::Mayo(params) => {
            seed.resize(params.seed_len(), fill);
            let key = mayo::PrivateKey::from_seed(params, &seed)?;
            (seed.clone(), key.public_key().as_bytes().into())
        }
        Set::Code(params) => {
            let (key, public) = params.generate_from_seed(&seed)?;
            seed = key.as_short_bytes().into();
            (key.as_bytes().into(), public.as_bytes().into())
        }
        Set::Mqq => {
            let key = mqq::PrivateKey::from_bytes(&seed)?;
            (key.as_bytes().into(), key.public_key().as_bytes().into())
        }
        Set::Pmi(params) => {
            let key = pmi::PrivateKey::from_bytes(params, &seed)?;
            (key.as_bytes().into(), key.public_key().as_bytes().into())
        }
        Set::Mppk(params) => {
            let key = mppk::PrivateKey::from_bytes(params, &seed)?;
            (key.as_bytes().into(), key.public_key()?.as_bytes().into())
        }
    };
    let (output, meaning) = match set {
        Set::Mayo(_) => (use_private(name, &private, &[])?, Vec::new()),
        Set::Code(params) => {
            let (ciphertext, secret) = params.encapsulate(&public, &mut rng())?;
            (ciphertext, secret.as_bytes().into())
        }
        Set::Mqq => (use_public(name, &public, MESSAGE)?, MESSAGE.into()),
        Set::Pmi(params) => (
            use_public(name, &public, &[])?,
            vec![1; params.plaintext_len()],
        ),
        Set::Mppk(params) => {
            let key = mppk::PublicKey::from_bytes(params, &public)?;
            let (ciphertext, secret) = key.encapsulate(&mut rng())?;
            (ciphertext, secret.to_vec())
        }
    };
    Ok(Good {
        seed,
        private,
        public,
        output,
        meaning,
    })
}

fn cached(name: &'static str) -> Arc<Good> {
    static MADE: Mutex<BTreeMap<&str, Arc<Good>>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap();
    let entry = made.entry(name);
    entry
        .or_insert_with(|| make(name, 7).unwrap().into())
        .clone()
}

pub fn examples() -> Vec<Vec<u8>> {
    let mut examples = Vec::new();
    for (scheme, name) in (0..).zip(SCHEMES) {
        for (part, manner) in (0..PARTS).flat_map(|part| (0..MANNERS).map(move |m| (part, m))) {
            let bytes = if part == 0 { name.as_bytes() } else { &[1] };
            examples.push([&[scheme, part, manner, 0, 0, 0], bytes].concat());
        }
    }
    examples
}
