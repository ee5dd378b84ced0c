//! The random generator of NIST's known-answer tests.

use core::{convert::Infallible, fmt};

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

/// The seed of a [`Drbg`].
pub type Seed = [u8; 48];

/// The AES-256 CTR-DRBG of SP 800-90A, with no derivation function and no reseeding.
///
/// It is for known answers only, and does not wipe its state. Each request ends with an update, so
/// two short requests give other bytes than one long one.
#[derive(Clone)]
pub struct Drbg {
    cipher: Aes256,
    counter: u128,
}

impl Drbg {
    /// Starts a generator.
    pub fn new(seed: &Seed) -> Self {
        let mut drbg = Self {
            cipher: Aes256::new(&[0; 32].into()),
            counter: 0,
        };
        drbg.update(seed);
        drbg
    }

    /// Answers one request.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.keystream(bytes);
        self.update(&[0; 48]);
    }

    fn keystream(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            self.cipher.encrypt_block(&mut block);
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }

    fn update(&mut self, data: &Seed) {
        let (mut key, mut counter) = ([0; 32], [0; 16]);
        self.keystream(&mut key);
        self.keystream(&mut counter);
        for (byte, mask) in key.iter_mut().chain(&mut counter).zip(data) {
            *byte ^= mask;
        }
        self.cipher = Aes256::new(&key.into());
        self.counter = u128::from_be_bytes(counter);
    }
}

impl fmt::Debug for Drbg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drbg").finish_non_exhaustive()
    }
}

impl TryRng for Drbg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Drbg {}
