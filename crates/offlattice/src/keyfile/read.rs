//! Works out what form a key file has: PEM, DER, hex or raw.

use alloc::format;

use super::formats::Format;
use super::{MAX_FILE_BYTES, Role, Stored, asn1, damaged, refuse, text};
use crate::Result;

/// Reads the half that is wanted, or else whichever the file holds.
pub(super) fn decode(file: &[u8], wanted: Option<Role>, scheme: Option<&str>) -> Result<Stored> {
    decode_with(file, wanted, scheme, |der| asn1::decode(der, wanted))
}

/// The same, with `parse` to make a key of any DER in the file.
pub(super) fn decode_with(
    file: &[u8],
    wanted: Option<Role>,
    scheme: Option<&str>,
    parse: impl FnOnce(&[u8]) -> Result<Stored>,
) -> Result<Stored> {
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
    let key = match text::decode_pem(file, wanted.unwrap_or(Role::Private))? {
        Some(der) => parse(&der)?,
        None => {
            let hex = text::decode_hex(file)?;
            let bytes = hex.as_ref().map_or(file, |bytes| bytes);
            decode_binary(bytes, wanted, expected.as_ref(), parse)?
        }
    };
    match expected {
        Some(expected) if expected.name != key.format.name => Err(refuse(format!(
            "this is a key of {}, not of {}; use another key, or leave the scheme to the file",
            key.format.name, expected.name
        ))),
        _ => Ok(key),
    }
}

fn decode_binary(
    bytes: &[u8],
    wanted: Option<Role>,
    expected: Option<&Format>,
    parse: impl FnOnce(&[u8]) -> Result<Stored>,
) -> Result<Stored> {
    let is_der = asn1::role_of(bytes).is_some();
    let Some(format) = expected else {
        let advice =
            "this is no PEM or DER key; if it is raw or hex, name its scheme with --scheme";
        return if is_der {
            parse(bytes)
        } else {
            Err(refuse(advice))
        };
    };
    // A raw key may start as DER does, and DER may have been cut to the length of a raw key.
    if asn1::mentions(format, bytes) || asn1::is_encrypted(bytes) {
        return parse(bytes);
    }
    let roles = [Role::Private, Role::Public];
    let role = wanted.or_else(|| roles.into_iter().find(|&role| format.fits(role, bytes)));
    match role {
        Some(role) if format.fits(role, bytes) => Stored::new(role, format.clone(), bytes),
        _ if is_der => parse(bytes),
        Some(role) if format.fits(role.other(), bytes) => Err(role.confused()),
        Some(role) => Err(format.wrong_length(role, bytes)),
        None => Err(refuse(format!(
            "no key of {} has {} bytes; check the scheme, and that the key is whole",
            format.name,
            bytes.len()
        ))),
    }
}
