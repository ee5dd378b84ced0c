//! PMI+, the Matsumoto-Imai cipher with internal perturbation and plus polynomials.
//!
//! **For research only:** it claims just 2^80, and its blocks are short enough for Grover's search.
//! Two plaintexts can share a ciphertext: one block of `pmi84` in 16,600 does not decrypt.
//!
//! ```
//! use offlattice::research::pmi::{Params, PrivateKey};
//!
//! let key = PrivateKey::generate(&Params::PMI136, &mut getrandom::SysRng)?;
//! let ciphertext = key.public_key().encrypt(b"seventeen letters")?;
//! assert!(key.candidates(&ciphertext)?.contains(&b"seventeen letters".to_vec()));
//! # Ok::<(), offlattice::Error>(())
//! ```

mod keys;
mod params;
mod power;
#[cfg(feature = "internals")]
mod roots;
mod trapdoor;

pub use keys::{PrivateKey, PublicKey};
pub use params::{Params, Step};
#[cfg(feature = "internals")]
#[doc(hidden)]
pub use roots::Roots;
