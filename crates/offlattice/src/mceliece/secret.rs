//! The shared secret, and the hash that makes it.

use core::fmt;

use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

use super::Params;

/// The key that encapsulation and decapsulation agree on. It compares in constant time.
#[derive(Clone, ZeroizeOnDrop)]
pub struct SharedSecret([u8; Params::SHARED_SECRET_LEN]);

impl SharedSecret {
    /// The secret itself.
    pub fn as_bytes(&self) -> &[u8; Params::SHARED_SECRET_LEN] {
        &self.0
    }

    /// Hash(`prefix` ‖ `vector` ‖ `ciphertext`).
    pub(super) fn derive(prefix: u8, vector: &[u8], ciphertext: &[u8]) -> Self {
        let mut secret = Self([0; _]);
        shake256(&[&[prefix], vector, ciphertext]).read(&mut secret.0);
        secret
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl PartialEq for SharedSecret {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl Eq for SharedSecret {}

impl fmt::Debug for SharedSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedSecret").finish_non_exhaustive()
    }
}

/// Hash(2 ‖ `error`), which ends the ciphertext of a `pc` set.
pub(super) fn confirmation(error: &[u8]) -> [u8; 32] {
    let mut hash = [0; 32];
    shake256(&[&[2], error]).read(&mut hash);
    hash
}

pub(super) fn shake256(parts: &[&[u8]]) -> Shake256Reader {
    let mut shake = Shake256::default();
    parts.iter().for_each(|part| shake.update(part));
    shake.finalize_xof()
}
