//! All five families behind one interface, from bytes to bytes.

use offlattice::kat::Drbg;
use offlattice::research::{mppk, mqq, pmi};
use offlattice::signature::{Signer, Verifier};
use offlattice::{Result, mayo, mceliece};

const MESSAGE: &mqq::Block = b"twenty bytes of text";

/// A loaded key, which takes a signature or a ciphertext, or ignores it and makes one.
pub type Loaded = Box<dyn Fn(&[u8]) -> Result<Vec<u8>> + Send + Sync>;

#[derive(Clone, Copy)]
pub enum Set {
    Mayo(&'static mayo::Params),
    Code(mceliece::Params),
    Mqq,
    Pmi(&'static pmi::Params),
    Mppk(&'static mppk::Params),
}

/// A key pair, and a signature or ciphertext that goes with it.
pub struct Good {
    pub set: Set,
    pub seed: Vec<u8>,
    pub private: Vec<u8>,
    pub public: Vec<u8>,
    pub output: Vec<u8>,
    /// The secret or plaintext.
    pub meaning: Vec<u8>,
    /// The half of the pair that takes `output`.
    pub receiver: Loaded,
}

fn rng() -> Drbg {
    Drbg::new(&[1; 48])
}

fn plaintext(params: &pmi::Params) -> Vec<u8> {
    vec![1; params.plaintext_len()]
}

impl Set {
    pub fn named(name: &str) -> Option<Self> {
        (mayo::Params::by_name(name).map(Self::Mayo))
            .or(name.parse().map(Self::Code))
            .or(pmi::Params::by_name(name).map(Self::Pmi))
            .or(mppk::Params::by_name(name).map(Self::Mppk))
            .ok()
            .or(name.eq_ignore_ascii_case(mqq::NAME).then_some(Self::Mqq))
    }

    /// A key that signs, or opens a ciphertext.
    pub fn load_private(self, raw: &[u8]) -> Result<Loaded> {
        Ok(match self {
            Self::Mayo(params) => {
                let key = mayo::PrivateKey::from_seed(params, raw)?;
                Box::new(move |_| Ok(key.sign(MESSAGE).into()))
            }
            Self::Code(params) => {
                let key = mceliece::PrivateKey::from_bytes(params, raw)?;
                if params.is_niederreiter() {
                    drop(key.public_key());
                }
                Box::new(move |output| Ok(key.decapsulate(output)?.as_bytes().into()))
            }
            Self::Mqq => {
                let key = mqq::PrivateKey::from_bytes(raw)?;
                Box::new(move |output| {
                    let block = mqq::Signature::try_from(output)?.into();
                    Ok(key.decrypt(&block).into())
                })
            }
            Self::Pmi(params) => {
                let key = pmi::PrivateKey::from_bytes(params, raw)?;
                Box::new(move |output| key.decrypt(output))
            }
            Self::Mppk(params) => {
                let key = mppk::PrivateKey::from_bytes(params, raw)?;
                Box::new(move |output| Ok(key.decapsulate(output)?.to_vec()))
            }
        })
    }

    /// A key that verifies a signature, or makes a ciphertext. MQQ's does both.
    pub fn load_public(self, raw: &[u8]) -> Result<Loaded> {
        Ok(match self {
            Self::Mayo(params) => {
                let key = mayo::PublicKey::from_bytes(params, raw)?;
                Box::new(move |output| key.verify_bytes(MESSAGE, output).map(|()| Vec::new()))
            }
            Self::Code(params) => {
                let key = mceliece::PublicKey::from_bytes(params, raw)?;
                Box::new(move |_| Ok(key.encapsulate(&mut rng())?.0))
            }
            Self::Mqq => {
                let key = mqq::PublicKey::from_bytes(raw)?;
                Box::new(move |output| {
                    drop(key.verify(MESSAGE, &output.try_into()?));
                    Ok(key.encrypt(MESSAGE).into())
                })
            }
            Self::Pmi(params) => {
                let key = pmi::PublicKey::from_bytes(params, raw)?;
                Box::new(move |_| key.encrypt(&plaintext(params)))
            }
            Self::Mppk(params) => {
                let key = mppk::PublicKey::from_bytes(params, raw)?;
                Box::new(move |_| Ok(key.encapsulate(&mut rng())?.0))
            }
        })
    }

    /// Makes a pair from a seed whose bytes are all `fill`, and uses it once.
    pub fn make(self, fill: u8) -> Result<Good> {
        let mut seed = vec![fill; 32];
        let (private, public): (Vec<u8>, Vec<u8>) = match self {
            Self::Mayo(params) => {
                seed.resize(params.seed_len(), fill);
                let key = mayo::PrivateKey::from_seed(params, &seed)?;
                (seed.clone(), key.public_key().as_bytes().into())
            }
            Self::Code(params) => {
                let (key, public) = params.generate_from_seed(&seed)?;
                seed = key.as_short_bytes().into();
                (key.as_bytes().into(), public.as_bytes().into())
            }
            Self::Mqq => {
                let key = mqq::PrivateKey::from_bytes(&seed)?;
                (key.as_bytes().into(), key.public_key().as_bytes().into())
            }
            Self::Pmi(params) => {
                let key = pmi::PrivateKey::from_bytes(params, &seed)?;
                (key.as_bytes().into(), key.public_key().as_bytes().into())
            }
            Self::Mppk(params) => {
                let key = mppk::PrivateKey::from_bytes(params, &seed)?;
                (key.as_bytes().into(), key.public_key()?.as_bytes().into())
            }
        };
        let (output, meaning) = match self {
            Self::Mayo(_) => (self.load_private(&private)?(&[])?, Vec::new()),
            Self::Code(params) => {
                let (ciphertext, secret) = params.encapsulate(&public, &mut rng())?;
                (ciphertext, secret.as_bytes().into())
            }
            Self::Mqq => (self.load_public(&public)?(MESSAGE)?, MESSAGE.into()),
            Self::Pmi(params) => (self.load_public(&public)?(&[])?, plaintext(params)),
            Self::Mppk(params) => {
                let key = mppk::PublicKey::from_bytes(params, &public)?;
                let (ciphertext, secret) = key.encapsulate(&mut rng())?;
                (ciphertext, secret.to_vec())
            }
        };
        let receiver = match self {
            Self::Mayo(_) => self.load_public(&public)?,
            _ => self.load_private(&private)?,
        };
        Ok(Good {
            set: self,
            seed,
            private,
            public,
            output,
            meaning,
            receiver,
        })
    }
}
