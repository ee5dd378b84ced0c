//! The MPPK key encapsulation mechanism, in its nine sets.
//!
//! **The scheme is broken:** the public key and the ciphertext give away the shared secret in
//! milliseconds, as `examples/mppk_recovery.py` shows.
//!
//! ```
//! use offlattice::research::mppk::{Params, PrivateKey};
//! let mut rng = getrandom::SysRng;
//!
//! let key = PrivateKey::generate(&Params::MPPK115, &mut rng)?;
//! let (ciphertext, sent) = key.public_key()?.encapsulate(&mut rng)?;
//! assert_eq!(key.decapsulate(&ciphertext)?, sent);
//! # Ok::<(), offlattice::Error>(())
//! ```

mod decap;
mod field;
mod params;
mod private_key;
mod public_key;
mod ring;
pub mod typed;

pub use params::Params;
pub use private_key::PrivateKey;
pub use public_key::PublicKey;

use zeroize::Zeroizing;

use super::stream::Stream;
use field::Element;

/// The key that encapsulation and decapsulation agree on.
pub type SharedSecret = Zeroizing<[u8; 32]>;

/// More stack than any operation takes in an optimised build.
const STACK: usize = 4 << 10;

/// The elements that a shared secret is hashed from.
type Message = [Element; 4];

fn hash(label: &str, message: &Message) -> Stream {
    Stream::new(label, message.map(Element::to_bytes).as_flattened())
}

fn shared_secret(message: &Message) -> SharedSecret {
    hash("MPPK key", message).array().into()
}

/// What the fifth segment of a quadratic set carries, to tell the right roots from the others.
fn check_element(message: &Message) -> Element {
    let word = u64::from_le_bytes(hash("MPPK check", message).array());
    Element::new((word & (u64::MAX >> 1)) + 1)
}
