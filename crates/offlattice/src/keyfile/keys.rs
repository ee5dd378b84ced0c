//! A key's raw bytes with its scheme: what a file holds.

use alloc::{string::String, vec::Vec};
use core::fmt;

use zeroize::Zeroizing;

use super::formats::Format;
use super::text::{self, Block};
use super::{Role, Secret, Stored, asn1, read};
use crate::Result;

/// How a MAYO key lies in its file. Both are always read, and other schemes have only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The bare public key, and the seed with the public key after it.
    #[default]
    OqsProvider,
    /// The public key in an OCTET STRING, and the seed alone.
    BouncyCastle,
}

/// Either half of a key pair.
#[derive(Clone, Debug)]
pub enum Key {
    /// The half that anyone may have.
    Public(PublicKey),
    /// The secret half.
    Private(PrivateKey),
}

impl Key {
    /// Reads a file as [`PublicKey::decode`] does. If it holds both halves, this is the private one.
    pub fn decode(file: &[u8], scheme: Option<&str>) -> Result<Self> {
        let stored = read::decode(file, None, scheme)?;
        Ok(match stored.role {
            Role::Public => Self::Public(PublicKey::of(stored)),
            Role::Private => Self::Private(PrivateKey::of(stored)),
        })
    }
}

/// A public key and its scheme.
#[derive(Clone, Debug)]
pub struct PublicKey {
    format: Format,
    raw: Vec<u8>,
    layout: Layout,
}

impl PublicKey {
    /// Takes a key in its specification's encoding.
    pub fn new(scheme: &str, raw: &[u8]) -> Result<Self> {
        Stored::new(Role::Public, Format::named(scheme)?, raw).map(Self::of)
    }

    fn of(Stored { format, raw, .. }: Stored) -> Self {
        Self {
            format,
            raw: raw.to_vec(),
            layout: Layout::default(),
        }
    }

    /// Reads PEM or DER or, if `scheme` is given, raw or hex bytes too. A file that names another
    /// scheme than `scheme` is refused.
    pub fn decode(file: &[u8], scheme: Option<&str>) -> Result<Self> {
        read::decode(file, Some(Role::Public), scheme).map(Self::of)
    }

    /// Chooses the layout to write. Without this it is the default, whichever was read.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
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
        asn1::encode_public(&self.format, self.layout, &self.raw)
    }

    /// A SubjectPublicKeyInfo in PEM.
    pub fn to_pem(&self) -> Result<String> {
        text::encode_pem(Block::Public, &self.to_der()?)
    }
}

/// A private key and its scheme. It is wiped when dropped.
#[derive(Clone)]
pub struct PrivateKey {
    format: Format,
    raw: Secret,
    layout: Layout,
}

impl PrivateKey {
    /// Takes a key in its specification's encoding. A short McEliece key, or a seed, stays short.
    pub fn new(scheme: &str, raw: &[u8]) -> Result<Self> {
        Stored::new(Role::Private, Format::named(scheme)?, raw).map(Self::of)
    }

    pub(super) fn of(Stored { format, raw, .. }: Stored) -> Self {
        Self {
            format,
            raw,
            layout: Layout::default(),
        }
    }

    /// Reads a file as [`PublicKey::decode`] does. A public key inside it must be this key's own.
    ///
    /// An encrypted file gives [`crate::Error::PassphraseRequired`]. The feature `passphrase` adds
    /// `decode_encrypted`, which reads it.
    pub fn decode(file: &[u8], scheme: Option<&str>) -> Result<Self> {
        read::decode(file, Some(Role::Private), scheme).map(Self::of)
    }

    /// Chooses the layout to write. Without this it is the default, whichever was read.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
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
        asn1::encode_private(&self.format, self.layout, &self.raw)
    }

    /// Unencrypted PKCS#8 in PEM.
    pub fn to_pem(&self) -> Result<Zeroizing<String>> {
        text::encode_pem(Block::Private, &self.to_der()?).map(Zeroizing::new)
    }
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey")
            .field("scheme", &self.scheme())
            .finish_non_exhaustive()
    }
}
