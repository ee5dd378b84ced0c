//! MAYO, an oil-and-vinegar signature over GF(16), in the versions of NIST's rounds 1, 2 and 3.
//!
//! ```
//! use offlattice::mayo::{Params, PrivateKey, PublicKey};
//! use offlattice::signature::{RandomizedSigner, Verifier};
//!
//! let mut rng = getrandom::SysRng;
//! let key = PrivateKey::generate(Params::MAYO1_R3, &mut rng)?;
//! let signature = key.try_sign_with_rng(&mut rng, b"firmware")?;
//!
//! let public = PublicKey::from_bytes(Params::MAYO1_R3, key.public_key().as_bytes())?;
//! public.verify(b"firmware", &signature)?;
//! assert!(public.verify(b"malware", &signature).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A key's first operation works from its compact form. The second expands the key, which takes
//! from 70 kB to 1 MB and makes every later operation faster. A key's `expand` does that at once,
//! and its `keep_compact` never. [`sign`] and [`verify`] keep nothing. A long message goes through a [`Hasher`].

mod cache;
mod checked;
#[cfg(feature = "research")]
mod custom;
mod encoding;
#[cfg(test)]
mod faults;
mod hash;
mod jobs;
pub(crate) mod kernels;
mod keygen;
mod message;
mod params;
mod private_key;
mod products;
mod public_key;
mod scratch;
mod signature;
mod signing;
mod square;
mod stream;
#[cfg(test)]
mod tests;
mod traits;
mod verification;
mod vinegar;
mod whip;

pub use self::signature::Signature;
pub use checked::CheckedSigner;
pub use message::{Digest, Hasher};
pub use params::Params;
pub use private_key::PrivateKey;
pub use public_key::PublicKey;

use crate::Result;

/// More stack than any operation on a private key takes in an optimised build.
const STACK: usize = 12 << 10;

/// Signs `message` with the raw private key `seed`.
///
/// The randomizer has [`Params::seed_len`] bytes. They should be fresh and random; fixed ones make
/// signing deterministic.
pub fn sign(
    params: &'static Params,
    seed: &[u8],
    message: &[u8],
    randomizer: &[u8],
) -> Result<Signature> {
    PrivateKey::from_seed(params, seed)?.sign_with_randomizer(message, randomizer)
}

/// Checks a raw signature of `message` against a raw public key.
pub fn verify(
    params: &'static Params,
    public_key: &[u8],
    message: &[u8],
    signature: &[u8],
) -> Result<()> {
    PublicKey::from_bytes(params, public_key)?.verify_bytes(message, signature)
}
