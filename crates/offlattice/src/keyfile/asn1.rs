//! The DER of PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280).

use alloc::{format, vec::Vec};

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier, OctetStringRef, Utf8StringRef};
use der::{Decode, Encode, ErrorKind, Header, Reader, SliceReader, Tag};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

use super::{Format, Role, Secret, damaged, foreign, refuse};
use crate::{Error, Result};

/// Serves every scheme without an identifier of its own. Its parameter is the scheme's name.
const SHARED: ObjectIdentifier = ObjectIdentifier::new_unwrap(
    "1.2.840.113556.1.8000.2554.35228.64387.53574.17320.45671.13330548.3991521",
);

/// Arcs under which other people's keys are often found.
const FOREIGN: &[(&str, &str)] = &[
    ("1.2.840.113549.1.1.", "an RSA key"),
    ("1.2.840.113549.1.5.", "a key under a passphrase"),
    ("1.2.840.10040.4.", "a DSA key"),
    ("1.2.840.10045.", "an elliptic-curve key"),
    ("1.3.101.", "an elliptic-curve key"),
];

pub(super) fn encode_public(format: &Format, raw: &[u8]) -> Result<Vec<u8>> {
    let encode = || {
        SubjectPublicKeyInfoRef {
            algorithm: algorithm(format)?,
            subject_public_key: BitStringRef::from_bytes(raw)?,
        }
        .to_der()
    };
    encode().map_err(unwritable)
}

pub(super) fn encode_private(format: &Format, raw: &[u8]) -> Result<Secret> {
    let appended = if format.appends_public_key {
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

/// Which half of a pair the bytes begin like. They need not be complete.
pub(super) fn role_of(der: &[u8]) -> Option<Role> {
    let mut reader = SliceReader::new(der).ok()?;
    let mut enter = || Header::decode(&mut reader).ok().map(|header| header.tag());
    match (enter()?, enter()?) {
        (Tag::Sequence, Tag::Integer) => Some(Role::Private),
        (Tag::Sequence, Tag::Sequence) => Some(Role::Public),
        _ => None,
    }
}

/// Whether the bytes hold the start of the scheme's identifier, as random ones never do.
pub(super) fn mentions(format: &Format, bytes: &[u8]) -> bool {
    let oid = format.oid().unwrap_or(SHARED);
    let start = &oid.as_bytes()[..oid.as_bytes().len().min(6)];
    role_of(bytes).is_some() && bytes.windows(start.len()).any(|window| window == start)
}

pub(super) fn decode(der: &[u8], role: Role) -> Result<(Format, Secret)> {
    if role_of(der) == Some(role.other()) {
        // An encrypted key, too, starts with an algorithm.
        if let Some(algorithm) = first_algorithm(der) {
            identify(algorithm)?;
        }
        return Err(role.confused());
    }
    match role {
        Role::Public => decode_public(der),
        Role::Private => decode_private(der),
    }
}

fn decode_public(der: &[u8]) -> Result<(Format, Secret)> {
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(unreadable)?;
    let format = identify(info.algorithm)?;
    let raw = public_key(&format, info.subject_public_key)?.to_vec();
    Ok((format, raw.into()))
}

fn decode_private(der: &[u8]) -> Result<(Format, Secret)> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(unreadable)?;
    let format = identify(info.algorithm)?;
    let content = octets(info.private_key.as_bytes()).map_err(unreadable)?;
    let (raw, appended) = match content.len().checked_sub(format.public_bytes) {
        Some(end) if format.appends_public_key && format.fits(Role::Private, &content[..end]) => {
            (&content[..end], Some(&content[end..]))
        }
        _ => (content, None),
    };
    format.check_length(Role::Private, raw)?;
    let attached = info.public_key.map(|bits| public_key(&format, bits));
    for claimed in appended.into_iter().chain(attached.transpose()?) {
        if claimed != format.public_key_of(raw)? {
            return Err(damaged("does not match the public key stored with it"));
        }
    }
    Ok((format, raw.to_vec().into()))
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

fn first_algorithm(der: &[u8]) -> Option<AlgorithmIdentifierRef<'_>> {
    let mut reader = SliceReader::new(der).ok()?;
    Header::decode(&mut reader).ok()?;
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

fn unreadable(error: der::Error) -> Error {
    match error.kind() {
        ErrorKind::Incomplete { .. } => damaged("is cut short"),
        ErrorKind::TrailingData { .. } => damaged("has extra bytes after its end"),
        kind => damaged(format_args!("is damaged ({kind})")),
    }
}

fn unwritable(error: der::Error) -> Error {
    refuse(format!("cannot write DER: {error}"))
}
