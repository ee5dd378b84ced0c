//! The nine parameter sets.

use core::fmt;

use super::{field, ring};
use crate::{Error, Result};

pub(super) const MAX_NOISE: usize = 7;
pub(super) const MAX_PUBLIC_KEY_LEN: usize = Params::MPPK417.public_key_len();
pub(super) const MAX_PRIVATE_KEY_LEN: usize = Params::MPPK327.private_key_len();
/// Φ', Ψ', N0' and Nn'.
pub(super) const SEGMENT_LEN: usize = 2 * field::LEN + 2 * ring::SUM_LEN;

/// One parameter set, MPPK-nλm.
#[derive(PartialEq, Eq)]
pub struct Params {
    name: &'static str,
    /// The degree of the base polynomial.
    pub(super) n: usize,
    /// The degree of the private polynomials.
    pub(super) lambda: usize,
    /// The number of noise variables.
    pub(super) m: usize,
}

macro_rules! sets {
    ($($constant:ident $digits:literal),*) => {
        $(
            #[doc = concat!("`mppk", $digits, "`, whose digits are n, λ and m.")]
            pub const $constant: Self = Self {
                name: concat!("mppk", $digits),
                n: $digits / 100,
                lambda: $digits / 10 % 10,
                m: $digits % 10,
            };
        )*

        /// All nine sets.
        pub const ALL: &[Self] = &[$(Self::$constant),*];
    };
}

impl Params {
    sets! {
        MPPK115 115, MPPK116 116, MPPK117 117,
        MPPK415 415, MPPK416 416, MPPK417 417,
        MPPK325 325, MPPK326 326, MPPK327 327
    }

    /// Finds a set by its name, in any letter case.
    pub fn by_name(name: &str) -> Result<&'static Self> {
        let found = Self::ALL
            .iter()
            .find(|set| set.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownScheme(name.into()))
    }

    /// The name, such as `mppk115`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The length of a public key.
    pub const fn public_key_len(&self) -> usize {
        2 * self.m * (self.rows() * field::LEN + ring::LEN)
    }

    /// The length of a full private key.
    pub const fn private_key_len(&self) -> usize {
        2 * (self.lambda + 1) * field::LEN + 3 * ring::LEN
    }

    /// The length of a ciphertext.
    pub const fn ciphertext_len(&self) -> usize {
        self.segments() * SEGMENT_LEN
    }

    /// The number of public rows of Φ, and of Ψ.
    pub(super) const fn rows(&self) -> usize {
        self.n + self.lambda - 1
    }

    pub(super) const fn segments(&self) -> usize {
        3 + self.lambda
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
