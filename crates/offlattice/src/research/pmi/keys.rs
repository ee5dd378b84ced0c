//! Keys, encryption and decryption.

use alloc::{boxed::Box, vec::Vec};
use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::Params;
use super::trapdoor::{self, Trapdoor};
use crate::arch::{Backend, wiping_stack};
use crate::research::kernels::Bits;
use crate::research::public_map::PublicMap;
use crate::research::stream::{Seed, random_seed};
use crate::research::{SEED_LEN, has_spare_bits};
use crate::{Error, Result};

/// More stack than any private operation takes in an optimised build.
const STACK: usize = 40 << 10;

/// n + a quadratic polynomials in n variables.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    params: &'static Params,
    map: PublicMap,
}

impl PublicKey {
    /// Takes [`Params::public_key_len`] bytes.
    pub fn from_bytes(params: &'static Params, bytes: &[u8]) -> Result<Self> {
        PublicMap::from_bytes(params.public_shape(), bytes).map(|map| Self { params, map })
    }

    /// The key's parameter set.
    pub fn params(&self) -> &'static Params {
        self.params
    }

    /// The key's encoding.
    pub fn as_bytes(&self) -> &[u8] {
        self.map.as_bytes()
    }

    /// Encrypts a block. Equal blocks give equal ciphertexts.
    pub fn encrypt(&self, plaintext: &[u8]) -> Result<Vec<u8>> {
        Error::check_length("plaintext", plaintext, self.params.plaintext_len())?;
        if has_spare_bits(plaintext, self.params.n()) {
            return Err(Error::InvalidPlaintext("a spare bit of the block is set"));
        }
        Ok(self.map.encrypt(plaintext).to_bytes::<24>()[..self.params.ciphertext_len()].to_vec())
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey")
            .field("params", self.params)
            .finish_non_exhaustive()
    }
}

/// The two affine maps, the perturbation and the plus polynomials. They are wiped when dropped.
#[derive(Clone)]
pub struct PrivateKey(Box<Parts>);

/// Boxed, so that moving a key leaves no copy behind.
#[derive(Clone)]
struct Parts {
    seed: Option<Seed>,
    bytes: Zeroizing<Vec<u8>>,
    trapdoor: Trapdoor,
}

impl PrivateKey {
    /// Makes a key from one request to `rng` for [`SEED_LEN`] bytes.
    pub fn generate<R: TryCryptoRng + ?Sized>(
        params: &'static Params,
        rng: &mut R,
    ) -> Result<Self> {
        Self::from_bytes(params, &*random_seed(rng)?)
    }

    /// Takes a seed, or the [`Params::private_key_len`] bytes of a full key.
    pub fn from_bytes(params: &'static Params, bytes: &[u8]) -> Result<Self> {
        wiping_stack::<STACK, _>(|| {
            let seed = bytes.try_into().ok().map(Seed::new);
            let bytes = match seed {
                Some(_) => trapdoor::expand(params, bytes),
                None => bytes.to_vec().into(),
            };
            let trapdoor = Trapdoor::from_bytes(params, &bytes)?;
            Ok(Self(Box::new(Parts {
                seed,
                bytes,
                trapdoor,
            })))
        })
    }

    /// The key's parameter set.
    pub fn params(&self) -> &'static Params {
        self.0.trapdoor.params
    }

    /// The full key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The seed, if the key grew from one here.
    pub fn seed(&self) -> Option<&[u8; SEED_LEN]> {
        self.0.seed.as_deref()
    }

    /// Computes the public key, anew on each call.
    pub fn public_key(&self) -> PublicKey {
        PublicKey {
            params: self.params(),
            map: wiping_stack::<STACK, _>(|| self.0.trapdoor.public_map(Backend::current())),
        }
    }

    /// Decrypts a block. Fails with [`Error::DecryptionFailed`] if it has no plaintext, and with
    /// [`Error::AmbiguousCiphertext`] if it has several. All three do the same work, but for one
    /// last branch on that verdict.
    pub fn decrypt(&self, ciphertext: &[u8]) -> Result<Vec<u8>> {
        let block = self.decode(ciphertext)?;
        // The verdict picks a path only once all the work, the wipe included, is done.
        match wiping_stack::<STACK, _>(|| self.0.trapdoor.decrypt(Backend::current(), block)) {
            (_, 0) => Err(Error::DecryptionFailed),
            (plaintext, 1) => Ok(plaintext),
            _ => Err(Error::AmbiguousCiphertext),
        }
    }

    /// Every block that encrypts to `ciphertext`, in the order of the guesses that find them.
    /// Finding them takes the same time for every block. Each is then copied into its own `Vec`.
    pub fn candidates(&self, ciphertext: &[u8]) -> Result<Vec<Vec<u8>>> {
        let block = self.decode(ciphertext)?;
        Ok(wiping_stack::<STACK, _>(|| {
            self.0.trapdoor.candidates(Backend::current(), block)
        }))
    }

    fn decode(&self, ciphertext: &[u8]) -> Result<Bits> {
        let bits = self.params().public_shape().outputs;
        Error::check_length("ciphertext", ciphertext, self.params().ciphertext_len())?;
        if has_spare_bits(ciphertext, bits) {
            return Err(Error::InvalidCiphertext("a spare bit of the block is set"));
        }
        Ok(Bits::read(ciphertext, 0, bits))
    }
}

impl ZeroizeOnDrop for PrivateKey {}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey")
            .field("params", self.params())
            .finish_non_exhaustive()
    }
}
