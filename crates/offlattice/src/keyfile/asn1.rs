//! The DER of PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280).

use alloc::{format, vec::Vec};

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef, Utf8StringRef};
use der::{Decode, Encode, ErrorKind, Header, Reader, SliceReader, Tag, Tagged};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

use super::{Format, Layout, Role, Secret, Stored, damaged, foreign, refuse};
use crate::{Error, Result};

/// Serves every scheme without an identifier of its own. Its parameter is the scheme's name.
const SHARED: ObjectIdentifier = ObjectIdentifier::new_unwrap(
    "1.2.840.113556.1.8000.2554.35228.64387.53574.17320.45671.13330548.3991521",
);

/// Arcs under which other people's keys are often found.
const FOREIGN: &[(&str, &str)] = &[
    ("1.2.840.113549.1.1.", "an RSA key"),
    ("1.2.840.10040.4.", "a DSA key"),
    ("1.2.840.10045.", "an elliptic-curve key"),
    ("1.3.101.", "an elliptic-curve key"),
];

/// The arcs of PKCS#5 and of PKCS#12's ciphers.
const ENCRYPTION: [&str; 2] = ["1.2.840.113549.1.5.", "1.2.840.113549.1.12.1."];

pub(super) fn encode_public(format: &Format, layout: Layout, raw: &[u8]) -> Result<Vec<u8>> {
    let encode = || {
        let wrapped = (format.has_layouts && layout == Layout::BouncyCastle)
            .then(|| OctetStringRef::new(raw)?.to_der())
            .transpose()?;
        SubjectPublicKeyInfoRef {
            algorithm: algorithm(format)?,
            subject_public_key: BitStringRef::from_bytes(wrapped.as_deref().unwrap_or(raw))?,
        }
        .to_der()
    };
    encode().map_err(unwritable)
}

pub(super) fn encode_private(format: &Format, layout: Layout, raw: &[u8]) -> Result<Secret> {
    let appended = if format.has_layouts && layout == Layout::OqsProvider {
        format.public_key_of(raw)?
    } else {
        Vec::new()
    };
    let content = Secret::new([raw, &appended].concat());
    let encode = || {
        let inner = Secret::new(OctetStringRef::new(&content)?.to_der()?);
        PrivateKeyInfoRef::new(algorithm(format)?, OctetStringRef::new(&inner)?).to_der()
    };
    encode().map(Secret::new).map_err(unwritable)
}

/// A reader that stands after the first `COUNT` headers, and their tags.
fn enter<const COUNT: usize>(der: &[u8]) -> Option<(SliceReader<'_>, [Tag; COUNT])> {
    let mut reader = SliceReader::new(der).ok()?;
    let mut tags = [Tag::Null; COUNT];
    for tag in &mut tags {
        *tag = Header::decode(&mut reader).ok()?.tag();
    }
    Some((reader, tags))
}

/// Which half of a pair the bytes begin like. They need not be complete.
pub(super) fn role_of(der: &[u8]) -> Option<Role> {
    match enter(der)?.1 {
        [Tag::Sequence, Tag::Integer] => Some(Role::Private),
        [Tag::Sequence, Tag::Sequence] if is_encrypted(der) => Some(Role::Private),
        [Tag::Sequence, Tag::Sequence] => Some(Role::Public),
        _ => None,
    }
}

/// Whether the bytes begin like an encrypted private key, as random ones never do.
pub(super) fn is_encrypted(der: &[u8]) -> bool {
    let Some((mut reader, [Tag::Sequence, Tag::Sequence])) = enter(der) else {
        return false;
    };
    reader.decode::<ObjectIdentifier>().is_ok_and(|oid| {
        let dotted = format!("{oid}");
        ENCRYPTION.iter().any(|arc| dotted.starts_with(arc))
    })
}

/// Whether the bytes hold the start of the scheme's identifier, as random ones never do.
pub(super) fn mentions(format: &Format, bytes: &[u8]) -> bool {
    let oid = format.oid().unwrap_or(SHARED);
    let start = &oid.as_bytes()[..oid.as_bytes().len().min(6)];
    role_of(bytes).is_some() && bytes.windows(start.len()).any(|window| window == start)
}

/// Reads the half that is wanted, or else whichever it is.
pub(super) fn decode(der: &[u8], wanted: Option<Role>) -> Result<Stored> {
    if let Some(what) = foreign_shape(der) {
        return Err(foreign(what));
    }
    let role = role_of(der).or(wanted).unwrap_or(Role::Private);
    match role {
        _ if wanted == Some(role.other()) => {
            // The other half of an RSA key would be of no more use.
            if let Some(algorithm) = algorithm_of(der).filter(|_| !is_encrypted(der)) {
                identify(algorithm)?;
            }
            Err(role.other().confused())
        }
        Role::Public => decode_public(der),
        Role::Private if is_encrypted(der) => Err(Error::PassphraseRequired),
        Role::Private => decode_private(der),
    }
}

/// Recognises PKCS#1, SEC 1 and X.509 by their first two fields.
fn foreign_shape(der: &[u8]) -> Option<&'static str> {
    let whole = AnyRef::from_der(der).ok()?;
    let mut fields = SliceReader::new(whole.value()).ok()?;
    let mut next = || AnyRef::decode(&mut fields).ok().map(|field| field.tag());
    match (whole.tag(), next()?, next()?) {
        (Tag::Sequence, Tag::Integer, Tag::Integer) => Some("an RSA or DSA key"),
        (Tag::Sequence, Tag::Integer, Tag::OctetString) => Some("an elliptic-curve key"),
        (Tag::Sequence, Tag::Sequence, Tag::Sequence) => Some("a certificate"),
        _ => None,
    }
}

fn decode_public(der: &[u8]) -> Result<Stored> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(unreadable)?;
    let format = identify(info.algorithm)?;
    let raw = public_key(&format, info.subject_public_key)?;
    Stored::new(Role::Public, format, raw)
}

fn decode_private(der: &[u8]) -> Result<Stored> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(unreadable)?;
    let format = identify(info.algorithm)?;
    let content = octets(info.private_key.as_bytes()).map_err(unreadable)?;
    let (raw, appended) = match content.len().checked_sub(format.public_bytes) {
        Some(end) if format.has_layouts && format.fits(Role::Private, &content[..end]) => {
            (&content[..end], Some(&content[end..]))
        }
        _ => (content, None),
    };
    let key = Stored::new(Role::Private, format, raw)?;
    let attached = info.public_key.map(|bits| public_key(&key.format, bits));
    for claimed in appended.into_iter().chain(attached.transpose()?) {
        if claimed != key.format.public_key_of(raw)? {
            return Err(damaged("does not match the public key stored with it"));
        }
    }
    Ok(key)
}

/// The key in a bit string: bare, or in an OCTET STRING as BouncyCastle writes MAYO's.
fn public_key<'a>(format: &Format, bits: BitStringRef<'a>) -> Result<&'a [u8]> {
    let bytes = bits
        .as_bytes()
        .ok_or_else(|| damaged("ends in the middle of a byte"))?;
    match octets(bytes) {
        Ok(inner) if format.fits(Role::Public, inner) => Ok(inner),
        _ => format.check_length(Role::Public, bytes).map(|()| bytes),
    }
}

fn octets(der: &[u8]) -> der::Result<&[u8]> {
    <&OctetStringRef>::from_der(der).map(OctetStringRef::as_bytes)
}

pub(super) fn algorithm_of(der: &[u8]) -> Option<AlgorithmIdentifierRef<'_>> {
    let (mut reader, [_]) = enter(der)?;
    let _version: Option<u8> = reader.decode().ok()?;
    reader.decode().ok()
}

fn algorithm(format: &Format) -> der::Result<AlgorithmIdentifierRef<'_>> {
    let (oid, parameters) = match format.oid() {
        Some(oid) => (oid, None),
        None => (SHARED, Some(Utf8StringRef::new(&format.name)?.into())),
    };
    Ok(AlgorithmIdentifierRef { oid, parameters })
}

fn identify(AlgorithmIdentifierRef { oid, parameters }: AlgorithmIdentifierRef) -> Result<Format> {
    if oid == SHARED {
        let name = parameters
            .and_then(|any| any.decode_as::<Utf8StringRef>().ok())
            .ok_or_else(|| damaged("does not name its scheme"))?;
        return Format::named(name.as_str())
            .ok()
            .filter(|format| format.name == name.as_str())
            .ok_or_else(|| foreign(format_args!("a key of the scheme {:.40?}", name.as_str())));
    }
    let Some(format) = Format::identified_by(oid) else {
        let dotted = format!("{oid}");
        let known = FOREIGN.iter().find(|(arc, _)| dotted.starts_with(arc));
        return Err(match known {
            Some((_, what)) => foreign(what),
            None => foreign(format_args!("a key of the algorithm {dotted}")),
        });
    };
    if parameters.is_none_or(AnyRef::is_null) {
        Ok(format)
    } else {
        Err(damaged("has parameters that its algorithm does not take"))
    }
}

pub(super) fn unreadable(error: der::Error) -> Error {
    match error.kind() {
        ErrorKind::Incomplete { .. } => damaged("is cut short"),
        ErrorKind::TrailingData { .. } => damaged("has extra bytes after its end"),
        kind => damaged(format_args!("is damaged ({kind})")),
    }
}

pub(super) fn unwritable(error: der::Error) -> Error {
    refuse(format!("cannot write DER: {error}"))
}
