//! Verify-after-sign.

use rand_core::TryCryptoRng;
use zeroize::Zeroize;

use super::{Digest, PrivateKey, STACK, Signature};
use crate::backend::wiping_stack;
use crate::{Error, Result};

/// A private key that verifies each signature before handing it out, from [`PrivateKey::checked`].
///
/// A signature that a glitch or a flipped bit has spoiled can give away the key. This signer wipes
/// it and returns [`Error::Fault`]. Good signatures are the same as the key's own.
///
/// ```
/// use offlattice::mayo::{Params, PrivateKey};
/// use offlattice::signature::RandomizedSigner;
///
/// let key = PrivateKey::generate(Params::MAYO1_R3, &mut getrandom::SysRng)?;
/// let signature = key.checked().try_sign_with_rng(&mut getrandom::SysRng, b"firmware")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CheckedSigner<'a>(pub(super) &'a PrivateKey);

impl CheckedSigner<'_> {
    /// [`PrivateKey::sign_digest`], checked.
    pub fn sign_digest<R: TryCryptoRng + ?Sized>(
        &self,
        digest: &Digest,
        rng: &mut R,
    ) -> Result<Signature> {
        self.check(digest, self.0.sign_digest(digest, rng)?)
    }

    /// [`PrivateKey::sign_digest_with_randomizer`], checked.
    pub fn sign_digest_with_randomizer(
        &self,
        digest: &Digest,
        randomizer: &[u8],
    ) -> Result<Signature> {
        self.check(
            digest,
            self.0.sign_digest_with_randomizer(digest, randomizer)?,
        )
    }

    fn check(&self, digest: &Digest, mut signature: Signature) -> Result<Signature> {
        let public = self.0.public_key();
        if wiping_stack::<STACK, _>(|| public.verify_digest(digest, signature.as_bytes())).is_err()
        {
            signature.0.zeroize();
            return Err(Error::Fault);
        }
        Ok(signature)
    }
}

impl signature::Signer<Signature> for CheckedSigner<'_> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        let digest = Digest::of(self.0.params(), message);
        Ok(self.sign_digest_with_randomizer(&digest, self.0.zero_randomizer())?)
    }
}

impl signature::RandomizedSigner<Signature> for CheckedSigner<'_> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature> {
        Ok(self.sign_digest(&Digest::of(self.0.params(), message), rng)?)
    }
}
