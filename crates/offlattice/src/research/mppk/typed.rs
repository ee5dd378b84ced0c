//! The traits of the [`kem`] crate, for the five sets whose public keys its arrays can hold.
//!
//! ```
//! use offlattice::kem::{Encapsulate, Kem, TryDecapsulate};
//! use offlattice::research::mppk::typed::Mppk115;
//! let mut rng = offlattice::rand_core::UnwrapErr(getrandom::SysRng);
//!
//! let (private, public) = Mppk115::generate_keypair_from_rng(&mut rng);
//! let (ciphertext, sent) = public.encapsulate_with_rng(&mut rng);
//! assert_eq!(private.try_decapsulate(&ciphertext)?, sent);
//! # Ok::<(), offlattice::Error>(())
//! ```
//!
//! The other four have public keys of 588 and 686 bytes, for which `hybrid-array` has no size.
//! Secrets come back as plain arrays, which the caller must wipe.

use core::marker::PhantomData;

use hybrid_array::sizes::{U250, U272, U300, U340, U350, U490};
use kem::{Ciphertext, Encapsulate, Key, KeyExport, KeyInit, SharedKey, TryDecapsulate};
use rand_core::CryptoRng;

use super::{Params, PrivateKey, PublicKey};
use crate::kem_types::{key_types, set_type};
use crate::research::stream::Seed;
use crate::{Error, Result};

key_types!(&'static Params);

impl<S: Set> Encapsulate for EncapsulationKey<S> {
    type Kem = S;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (Ciphertext<S>, SharedKey<S>) {
        let (mut seed, mut ciphertext) = (Seed::default(), Ciphertext::<S>::default());
        rng.fill_bytes(&mut *seed);
        let secret = self.0.encapsulate_into(&*seed, &mut ciphertext);
        (ciphertext, (*secret).into())
    }
}

impl<S: Set> KeyInit for DecapsulationKey<S> {
    fn new(seed: &Key<Self>) -> Self {
        let private = PrivateKey::from_bytes(S::PARAMS, seed).expect("every seed gives a key");
        let public = private.public_key().expect("it grew from a seed").clone();
        Self(private, EncapsulationKey(public, PhantomData))
    }
}

impl<S: Set> KeyExport for DecapsulationKey<S> {
    fn to_bytes(&self) -> Key<Self> {
        (*self.0.seed().expect("it grew from a seed")).into()
    }
}

macro_rules! sets {
    ($($name:ident $params:ident $public:ident $ciphertext:ident;)*) => {$(
        set_type!($name, $params: &'static Params = &Params::$params, $public, $ciphertext);

        impl TryDecapsulate for DecapsulationKey<$name> {
            type Error = Error;

            fn try_decapsulate(&self, ciphertext: &Ciphertext<$name>) -> Result<SharedKey<$name>> {
                Ok((*self.0.decapsulate(ciphertext)?).into())
            }
        }
    )*};
}

sets! {
    Mppk115 MPPK115 U250 U272;
    Mppk116 MPPK116 U300 U272;
    Mppk117 MPPK117 U350 U272;
    Mppk415 MPPK415 U490 U272;
    Mppk325 MPPK325 U490 U340;
}
