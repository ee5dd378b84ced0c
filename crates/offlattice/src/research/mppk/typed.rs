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
//! Secrets come back as plain arrays, which the caller must wipe.

use core::marker::PhantomData;

use hybrid_array::sizes::{U32, U250, U272, U300, U340, U350, U490};
use hybrid_array::{Array, ArraySize};
use kem::{
    Ciphertext, Decapsulator, Encapsulate, Generate, InvalidKey, Kem, Key, KeyExport, KeyInit,
    KeySizeUser, SharedKey, TryDecapsulate, TryKeyInit,
};
use rand_core::{CryptoRng, TryCryptoRng};
use zeroize::ZeroizeOnDrop;

use super::{Params, PrivateKey, PublicKey};
use crate::research::stream::Seed;
use crate::{Error, Result};

mod sealed {
    pub trait Sealed {}
}

/// A parameter set, as a type.
pub trait Set:
    Kem<SharedKeySize = U32, EncapsulationKey = EncapsulationKey<Self>> + sealed::Sealed
{
    /// The same set as a value.
    const PARAMS: &'static Params;
    /// The length of a public key.
    type PublicKeySize: ArraySize;
}

/// A [`PublicKey`] of the set `S`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncapsulationKey<S>(PublicKey, PhantomData<S>);

/// A [`PrivateKey`] of the set `S`. It is imported and exported as its seed.
#[derive(Clone, Debug)]
pub struct DecapsulationKey<S>(PrivateKey, EncapsulationKey<S>);

impl<S> AsRef<PublicKey> for EncapsulationKey<S> {
    fn as_ref(&self) -> &PublicKey {
        &self.0
    }
}

impl<S: Set> KeySizeUser for EncapsulationKey<S> {
    type KeySize = S::PublicKeySize;
}

impl<S: Set> TryKeyInit for EncapsulationKey<S> {
    fn new(key: &Key<Self>) -> Result<Self, InvalidKey> {
        let key = PublicKey::from_bytes(S::PARAMS, key).map_err(|_| InvalidKey)?;
        Ok(Self(key, PhantomData))
    }
}

impl<S: Set> KeyExport for EncapsulationKey<S> {
    fn to_bytes(&self) -> Key<Self> {
        Array::from_fn(|i| self.0.bytes[i])
    }
}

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

impl<S> AsRef<PrivateKey> for DecapsulationKey<S> {
    fn as_ref(&self) -> &PrivateKey {
        &self.0
    }
}

impl<S> ZeroizeOnDrop for DecapsulationKey<S> {}

impl<S: Set> KeySizeUser for DecapsulationKey<S> {
    type KeySize = U32;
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

impl<S: Set> Generate for DecapsulationKey<S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = Seed::default();
        rng.try_fill_bytes(&mut *seed)?;
        Ok(KeyInit::new((&*seed).into()))
    }
}

impl<S: Set> Decapsulator for DecapsulationKey<S> {
    type Kem = S;

    fn encapsulation_key(&self) -> &EncapsulationKey<S> {
        &self.1
    }
}

macro_rules! sets {
    ($($name:ident $params:ident $public:ident $ciphertext:ident;)*) => {$(
        #[doc = concat!("[`Params::", stringify!($params), "`] as a type.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name;

        impl sealed::Sealed for $name {}

        impl Set for $name {
            const PARAMS: &'static Params = &Params::$params;
            type PublicKeySize = $public;
        }

        impl Kem for $name {
            type DecapsulationKey = DecapsulationKey<Self>;
            type EncapsulationKey = EncapsulationKey<Self>;
            type SharedKeySize = U32;
            type CiphertextSize = $ciphertext;
        }

        impl TryDecapsulate for DecapsulationKey<$name> {
            type Error = Error;

            fn try_decapsulate(&self, ciphertext: &Ciphertext<$name>) -> Result<SharedKey<$name>> {
                Ok((*self.0.decapsulate(ciphertext)?).into())
            }
        }

        const _: () = {
            assert!(size_of::<Array<u8, $public>>() == Params::$params.public_key_len());
            assert!(size_of::<Ciphertext<$name>>() == Params::$params.ciphertext_len());
        };
    )*};
}

sets! {
    Mppk115 MPPK115 U250 U272;
    Mppk116 MPPK116 U300 U272;
    Mppk117 MPPK117 U350 U272;
    Mppk415 MPPK415 U490 U272;
    Mppk325 MPPK325 U490 U340;
}
