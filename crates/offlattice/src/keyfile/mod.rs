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
mod text;

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use zeroize::Zeroizing;

use crate::{Error, Result};
use formats::Format;

/// No key file is longer, so a reader can stop after this many bytes and one more.
pub const MAX_FILE_BYTES: usize = 16 << 20;

type Secret = Zeroizing<Vec<u8>>;

/// A public key and its scheme.
#[derive(Clone, Debug)]
pub struct PublicKey {
    format: Format,
    raw: Vec<u8>,
}

impl PublicKey {
    /// Takes a key in its specification's encoding.
    pub fn new(scheme: &str, raw: &[u8]) -> Result<Self> {
        let format = Format::named(scheme)?;
        format.check_length(Role::Public, raw)?;
        let raw = raw.to_vec();
        Ok(Self { format, raw })
    }

    /// Reads PEM or DER or, if `scheme` is given, raw or hex bytes too. A file that names another
    /// scheme than `scheme` is refused.
    pub fn decode(file: &[u8], scheme: Option<&str>) -> Result<Self> {
        let (format, raw) = decode(file, Role::Public, scheme)?;
        let raw = raw.to_vec();
        Ok(Self { format, raw })
    }

    /// The full name of the scheme, such as `mayo1-r3`.
    pub fn scheme(&self) -> &str {
        &self.format.name
    }

    /// The key in its specification's encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.raw
    }

    /// A SubjectPublicKeyInfo in DER.
    pub fn to_der(&self) -> Result<Vec<u8>> {
        asn1::encode_public(&self.format, &self.raw)
    }

    /// A SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self) -> Result<String> {
        text::encode_pem(Role::Public, &self.to_der()?)
    }
}

/// A private key and its scheme. It is wiped when dropped.
#[derive(Clone)]
pub struct PrivateKey {
    format: Format,
    raw: Secret,
}

impl PrivateKey {
    /// Takes a key in its specification's encoding. A short McEliece key, or a seed, stays short.
    pub fn new(scheme: &str, raw: &[u8]) -> Result<Self> {
        let format = Format::named(scheme)?;
        format.check_length(Role::Private, raw)?;
        let raw = raw.to_vec().into();
        Ok(Self { format, raw })
    }

    /// Reads a file as [`PublicKey::decode`] does. A public key inside it must be this key's own.
    pub fn decode(file: &[u8], scheme: Option<&str>) -> Result<Self> {
        let (format, raw) = decode(file, Role::Private, scheme)?;
        Ok(Self { format, raw })
    }

    /// The full name of the scheme, such as `mayo1-r3`.
    pub fn scheme(&self) -> &str {
        &self.format.name
    }

    /// The key in its specification's encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.raw
    }

    /// Unencrypted PKCS#8 in DER.
    pub fn to_der(&self) -> Result<Zeroizing<Vec<u8>>> {
        asn1::encode_private(&self.format, &self.raw)
    }

    /// Unencrypted PKCS#8 in PEM.
    pub fn to_pem(&self) -> Result<Zeroizing<String>> {
        text::encode_pem(Role::Private, &self.to_der()?).map(Zeroizing::new)
    }
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey")
            .field("scheme", &self.scheme())
            .finish_non_exhaustive()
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

fn decode(file: &[u8], role: Role, scheme: Option<&str>) -> Result<(Format, Secret)> {
    let expected = scheme.map(Format::named).transpose()?;
    if file.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(refuse(format!(
            "this is over {limit} MB, which no key file is; check the path"
        )));
    }
    if file.is_empty() {
        return Err(damaged("file is empty"));
    }
    let (format, raw) = match text::decode_pem(file, role)? {
        Some(der) => asn1::decode(&der, role)?,
        None => {
            let hex = text::decode_hex(file)?;
            decode_binary(hex.as_ref().map_or(file, |bytes| bytes), role, &expected)?
        }
    };
    match expected {
        Some(expected) if expected.name != format.name => Err(refuse(format!(
            "this is a key of {}, not of {}; use another key, or leave the scheme to the file",
            format.name, expected.name
        ))),
        _ => Ok((format, raw)),
    }
}

fn decode_binary(bytes: &[u8], role: Role, expected: &Option<Format>) -> Result<(Format, Secret)> {
    // A raw key may start as DER does, and DER may have been cut to the length of a raw key.
    let is_raw = |format: &Format| format.fits(role, bytes) && !asn1::mentions(format, bytes);
    match expected {
        Some(format) if is_raw(format) => Ok((format.clone(), bytes.to_vec().into())),
        _ if asn1::role_of(bytes).is_some() => asn1::decode(bytes, role),
        Some(format) if format.fits(role.other(), bytes) => Err(role.confused()),
        Some(format) => Err(format.wrong_length(role, bytes)),
        None => Err(refuse(
            "this is no PEM or DER key; if it is raw or hex, name its scheme with --scheme",
        )),
    }
}
