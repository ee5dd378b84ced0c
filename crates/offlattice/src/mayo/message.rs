//! Message digests, through which messages of any length are signed and verified.

use core::fmt;

use shake::{ExtendableOutput, Shake256, Update};

use super::params::{MAX_DIGEST_LEN, Params};
use crate::{Error, Result};

/// Hashes a message piece by piece. With the `std` feature it is a `std::io::Write`.
///
/// ```
/// use offlattice::mayo::{Hasher, Params, PrivateKey};
///
/// let key = PrivateKey::generate(Params::MAYO1_R3, &mut getrandom::SysRng)?;
/// let mut hasher = Hasher::new(key.params());
/// hasher.update(b"firm");
/// hasher.update(b"ware");
/// let signature = key.sign_digest(&hasher.finalize(), &mut getrandom::SysRng)?;
/// key.public_key().verify_bytes(b"firmware", signature.as_bytes())?;
/// # Ok::<(), offlattice::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hasher {
    params: &'static Params,
    shake: Shake256,
}

impl Hasher {
    /// Starts an empty message.
    pub fn new(params: &'static Params) -> Self {
        Self {
            params,
            shake: Shake256::default(),
        }
    }

    /// Appends `data` to the message.
    pub fn update(&mut self, data: &[u8]) {
        self.shake.update(data);
    }

    /// Ends the message.
    pub fn finalize(self) -> Digest {
        let mut bytes = [0; MAX_DIGEST_LEN];
        self.shake
            .finalize_xof_into(&mut bytes[..self.params.digest_len()]);
        Digest {
            params: self.params,
            bytes,
        }
    }
}

#[cfg(feature = "std")]
impl std::io::Write for Hasher {
    fn write(&mut self, data: &[u8]) -> std::io::Result<usize> {
        self.update(data);
        Ok(data.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The SHAKE256 digest of a message. Signing it is the same as signing the message.
#[derive(Clone, PartialEq, Eq)]
pub struct Digest {
    params: &'static Params,
    bytes: [u8; MAX_DIGEST_LEN],
}

impl Digest {
    /// Hashes a whole message.
    pub fn of(params: &'static Params, message: &[u8]) -> Self {
        let mut hasher = Hasher::new(params);
        hasher.update(message);
        hasher.finalize()
    }

    /// Takes the first [`Params::digest_len`] bytes of SHAKE256 of a message, computed elsewhere.
    pub fn from_bytes(params: &'static Params, digest: &[u8]) -> Result<Self> {
        Error::check_length("digest", digest, params.digest_len())?;
        let mut bytes = [0; MAX_DIGEST_LEN];
        bytes[..digest.len()].copy_from_slice(digest);
        Ok(Self { params, bytes })
    }

    /// The digest's [`Params::digest_len`] bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.params.digest_len()]
    }

    /// The digest's bytes, if it was made for `params`.
    pub(super) fn bytes_for(&self, params: &Params) -> Result<&[u8]> {
        if self.params.name() != params.name() {
            let (expected, actual) = (params.name().into(), self.params.name().into());
            return Err(Error::SchemeMismatch { expected, actual });
        }
        Ok(self.as_bytes())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Digest({}, {})",
            self.params,
            hex::encode(self.as_bytes())
        )
    }
}
