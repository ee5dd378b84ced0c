//! Key files: PKCS#8 and SubjectPublicKeyInfo, in DER and PEM.
//!
//! The types here pair a key's raw bytes with the exact name of its scheme.
//!
//! ```
//! use offlattice::keyfile::PrivateKey;
//!
//! let pem = PrivateKey::new("mayo1-r3", &[7; 24])?.to_pem()?;
//! let key = PrivateKey::decode(pem.as_bytes(), None)?;
//! assert_eq!((key.scheme(), key.as_bytes()), ("mayo1-r3", &[7; 24][..]));
//! # Ok::<(), offlattice::Error>(())
//! ```

mod asn1;
mod formats;
mod keys;
#[cfg(feature = "passphrase")]
mod passphrase;
mod read;
mod text;

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use zeroize::Zeroizing;

use crate::{Error, Result};
use formats::Format;
pub use keys::{Key, Layout, PrivateKey, PublicKey};
pub use text::decode_signature;

/// No key file is longer, so a reader can stop after this many bytes and one more.
pub const MAX_FILE_BYTES: usize = 16 << 20;

type Secret = Zeroizing<Vec<u8>>;

/// A raw key of the right length.
struct Stored {
    role: Role,
    format: Format,
    raw: Secret,
}

impl Stored {
    fn new(role: Role, format: Format, raw: &[u8]) -> Result<Self> {
        format.check_length(role, raw)?;
        let raw = raw.to_vec().into();
        Ok(Self { role, format, raw })
    }
}

/// Which half of a key pair.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Public,
    Private,
}

impl Role {
    fn other(self) -> Self {
        match self {
            Self::Public => Self::Private,
            Self::Private => Self::Public,
        }
    }

    /// The error for finding the other half where this one belongs.
    fn confused(self) -> Error {
        let other = self.other();
        refuse(format!(
            "this is a {other} where a {self} belongs; use the other file of the pair"
        ))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Public => "public key",
            Self::Private => "private key",
        })
    }
}

fn refuse(why: impl Into<String>) -> Error {
    Error::KeyFile(why.into())
}

fn damaged(how: impl fmt::Display) -> Error {
    refuse(format!("the key {how}; restore it from a good copy"))
}

fn foreign(what: impl fmt::Display) -> Error {
    refuse(format!(
        "this is {what}, which offlattice does not read; make a key with `offlattice keygen`"
    ))
}
