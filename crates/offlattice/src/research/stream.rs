//! Seeds, and the bytes that grow from them.

use alloc::{vec, vec::Vec};

use rand_core::TryCryptoRng;
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};
use zeroize::Zeroizing;

use super::SEED_LEN;
use crate::{Error, Result};

pub(super) type Seed = Zeroizing<[u8; SEED_LEN]>;

/// Makes one request to `rng`.
pub(super) fn random_seed<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Seed> {
    let mut seed = Seed::default();
    rng.try_fill_bytes(&mut *seed).map_err(|_| Error::Rng)?;
    Ok(seed)
}

/// SHAKE256 of a label and a secret. Each draw takes the next whole bytes.
pub(super) struct Stream(Shake256Reader);

impl Stream {
    pub(super) fn new(label: &str, secret: &[u8]) -> Self {
        let mut shake = Shake256::default();
        shake.update(label.as_bytes());
        shake.update(secret);
        Self(shake.finalize_xof())
    }

    pub(super) fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.read(&mut bytes);
        bytes
    }

    pub(super) fn bytes(&mut self, len: usize) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(vec![0; len]);
        self.0.read(&mut bytes);
        bytes
    }
}
