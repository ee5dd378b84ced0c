//! Keys as text: PEM and hex, in whatever form editors, shells and mail have left them.

use alloc::{format, string::String, vec::Vec};

use base64ct::{Base64, Encoding};
use der::pem::{self, LineEnding};
use zeroize::Zeroizing;

use super::{Role, Secret, damaged, foreign, refuse};
use crate::Result;

/// Marks of other kinds of file, as [`skeleton`] leaves them.
const FOREIGN: &[(&str, &str)] = &[
    ("-BEGINENCRYPTEDPRIVATEKEY-", "a key under a passphrase"),
    ("-BEGINRSA", "an RSA key"),
    ("-BEGINDSA", "a DSA key"),
    ("-BEGINEC", "an elliptic-curve key"),
    ("-BEGINOPENSSH", "an SSH key"),
    ("-BEGINSSH2", "an SSH key"),
    ("ssh-rsaAAAA", "an SSH key"),
    ("ssh-ed25519AAAA", "an SSH key"),
    ("ecdsa-sha2-", "an SSH key"),
    ("-BEGINPGP", "an OpenPGP file"),
    ("-BEGINCERTIFICATE", "a certificate"),
];

fn label(role: Role) -> &'static str {
    match role {
        Role::Public => "PUBLIC KEY",
        Role::Private => "PRIVATE KEY",
    }
}

pub(super) fn encode_pem(role: Role, der: &[u8]) -> Result<String> {
    pem::encode_string(label(role), LineEnding::LF, der)
        .map_err(|error| refuse(format!("cannot write PEM: {error}")))
}

/// The DER in the file's block for `role`, or `None` if the file is not PEM.
pub(super) fn decode_pem(file: &[u8], role: Role) -> Result<Option<Secret>> {
    let text = skeleton(file);
    let begin = |role| format!("-BEGIN{}-", label(role).replace(' ', ""));
    let mut found: Option<Secret> = None;
    for block in text.split(&begin(role)).skip(1) {
        let der = decode_block(block)?;
        if found.as_ref().is_some_and(|first| *first != der) {
            return Err(refuse(format!(
                "this holds more than one {role}; keep one to a file"
            )));
        }
        found = Some(der);
    }
    if found.is_some() {
        Ok(found)
    } else if text.contains(&begin(role.other())) {
        Err(role.confused())
    } else if let Some((_, what)) = FOREIGN.iter().find(|(mark, _)| text.contains(mark)) {
        Err(foreign(what))
    } else if text.contains("--BEGIN") || text.contains("--END") {
        Err(damaged(format_args!(
            "file has no line \"-----BEGIN {}-----\"",
            label(role)
        )))
    } else {
        Ok(None)
    }
}

fn decode_block(block: &str) -> Result<Secret> {
    let (body, _) = block
        .split_once("-END")
        .ok_or_else(|| damaged("is cut short before its END line"))?;
    let mut bytes = Secret::new(body.trim_matches('-').into());
    let length = Base64::decode_in_place(&mut bytes)
        .map_err(|_| damaged("is cut short or damaged: it is not valid base64"))?
        .len();
    bytes.truncate(length);
    Ok(bytes)
}

/// The characters that PEM is made of, without the rest. That undoes UTF-16, byte-order marks, line
/// ends (also those spelled `\n`), indentation and quoting alike. Every character of a key takes
/// the same path.
fn skeleton(file: &[u8]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(file.len()));
    let mut escaped = false;
    for &byte in file.iter().filter(|&&byte| byte != 0) {
        let is_line_end = escaped && matches!(byte, b'n' | b'r');
        let is_sign = (byte == b'+') | (byte == b'/') | (byte == b'=') | (byte == b'-');
        if (byte.is_ascii_alphanumeric() | is_sign) && !is_line_end {
            text.push(byte.into());
        }
        escaped = byte == b'\\';
    }
    text
}

/// The bytes that the file spells in hex, or `None` if it is not hex.
pub(super) fn decode_hex(file: &[u8]) -> Result<Option<Secret>> {
    /// Fewer digits among zero bytes are a raw key, such as a small number used as a seed.
    const FEWEST_DIGITS: usize = 8;

    let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let unmarked = marks.iter().find_map(|mark| file.strip_prefix(*mark));
    let mut digits = Secret::new(Vec::with_capacity(file.len()));
    for &byte in unmarked.unwrap_or(file) {
        if byte.is_ascii_hexdigit() {
            digits.push(byte);
        } else if matches!(byte, b'x' | b'X') && digits.last() == Some(&b'0') {
            digits.pop();
        } else if !(byte.is_ascii_whitespace() || matches!(byte, 0 | b':' | b',')) {
            return Ok(None);
        }
    }
    if digits.len() < FEWEST_DIGITS {
        return Ok(None);
    }
    if digits.len() % 2 == 1 {
        return Err(damaged("has an odd number of hex digits"));
    }
    // Arithmetic where the `hex` crate branches, since the digits may be secret.
    let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);
    let bytes = digits
        .chunks_exact(2)
        .map(|pair| value(pair[0]) << 4 | value(pair[1]));
    Ok(Some(Secret::new(bytes.collect())))
}
