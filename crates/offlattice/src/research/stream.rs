//! Seeds, and the bytes that grow from them.

use alloc::{vec, vec::Vec};

use rand_core::TryCryptoRng;
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};
use zeroize::Zeroizing;

use super::SEED_LEN;
use crate::{Error, Result};

const RATE: usize = 136;

pub(super) type Seed = Zeroizing<[u8; SEED_LEN]>;

/// Makes one request to `rng`.
pub(super) fn random_seed<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Seed> {
    let mut seed = Seed::default();
    rng.try_fill_bytes(&mut *seed).map_err(|_| Error::Rng)?;
    Ok(seed)
}

/// SHAKE256 of a label and a secret. Each draw takes the next whole bytes.
pub(super) struct Stream {
    reader: Shake256Reader,
    /// MPPK draws single words, and each call to the reader picks a back end anew.
    block: [u8; RATE],
    used: usize,
}

impl Stream {
    #[inline]
    pub(super) fn new(label: &str, secret: &[u8]) -> Self {
        let mut shake = Shake256::default();
        shake.update(label.as_bytes());
        shake.update(secret);
        Self {
            reader: shake.finalize_xof(),
            block: [0; _],
            used: RATE,
        }
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> [u8; N] {
        if let Some(&bytes) = self.block[self.used..].first_chunk() {
            self.used += N;
            return bytes;
        }
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    pub(super) fn bytes(&mut self, len: usize) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(vec![0; len]);
        self.fill(&mut bytes);
        bytes
    }

    fn fill(&mut self, mut bytes: &mut [u8]) {
        while !bytes.is_empty() {
            if self.used == RATE {
                self.reader.read(&mut self.block);
                self.used = 0;
            }
            let (now, later) = bytes.split_at_mut(bytes.len().min(RATE - self.used));
            now.copy_from_slice(&self.block[self.used..][..now.len()]);
            self.used += now.len();
            bytes = later;
        }
    }
}
