//! Keys and signatures as text, in whatever form editors, shells and mail have left them.

use alloc::{format, string::String, vec::Vec};

use base64ct::{Base64, Base64Unpadded, Encoding};
use der::pem::{self, LineEnding};
use zeroize::Zeroizing;

use super::{MAX_FILE_BYTES, Role, Secret, damaged, foreign, refuse};
use crate::Result;

/// Marks of other kinds of file, as [`skeleton`] leaves them.
const FOREIGN: &[(&str, &str)] = &[
    ("-BEGINRSA", "an RSA key"),
    ("-BEGINDSA", "a DSA key"),
    ("-BEGINEC", "an elliptic-curve key"),
    ("-BEGINOPENSSH", "an SSH key"),
    ("-BEGINSSH2", "an SSH key"),
    ("ssh-rsaAAAA", "an SSH key"),
    ("ssh-ed25519AAAA", "an SSH key"),
    ("ssh-dssAAAA", "an SSH key"),
    ("ecdsa-sha2-", "an SSH key"),
    ("opensshcomAAAA", "an SSH key"),
    ("PuTTY-User-Key-File", "an SSH key"),
    ("-BEGINPGP", "an OpenPGP file"),
    ("-BEGINCERTIFICATE", "a certificate"),
];

/// The kinds of PEM block that hold a key.
#[derive(Clone, Copy)]
pub(super) enum Block {
    Public,
    Private,
    Encrypted,
}

impl Block {
    fn label(self) -> &'static str {
        match self {
            Self::Public => "PUBLIC KEY",
            Self::Private => "PRIVATE KEY",
            Self::Encrypted => "ENCRYPTED PRIVATE KEY",
        }
    }

    /// The DER in this kind of block, which may be there several times.
    fn find_in(self, text: &str) -> Result<Option<Secret>> {
        let begin = format!("-BEGIN{}-", self.label().replace(' ', ""));
        let mut found: Option<Secret> = None;
        for block in text.split(&begin).skip(1) {
            let der = decode_block(block)?;
            if found.as_ref().is_some_and(|first| *first != der) {
                let what = self.label().to_lowercase();
                return Err(refuse(format!(
                    "this holds more than one {what}; keep one to a file"
                )));
            }
            found = Some(der);
        }
        Ok(found)
    }
}

pub(super) fn encode_pem(block: Block, der: &[u8]) -> Result<String> {
    pem::encode_string(block.label(), LineEnding::LF, der)
        .map_err(|error| refuse(format!("cannot write PEM: {error}")))
}

/// The DER of the preferred half, or else of the other, or `None` if the file is not PEM.
pub(super) fn decode_pem(file: &[u8], preferred: Role) -> Result<Option<Secret>> {
    let text = skeleton(file);
    let blocks = match preferred {
        Role::Public => [Block::Public, Block::Private, Block::Encrypted],
        Role::Private => [Block::Private, Block::Encrypted, Block::Public],
    };
    for block in blocks {
        if let Some(der) = block.find_in(&text)? {
            return Ok(Some(der));
        }
    }
    if let Some((_, what)) = FOREIGN.iter().find(|(mark, _)| text.contains(mark)) {
        Err(foreign(what))
    } else if text.contains("--BEGIN") || text.contains("--END") {
        Err(damaged(format_args!(
            "file has no line \"-----BEGIN {}-----\"",
            blocks[0].label()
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

fn without_mark(file: &[u8]) -> &[u8] {
    let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
    let unmarked = marks.iter().find_map(|mark| file.strip_prefix(*mark));
    unmarked.unwrap_or(file)
}

/// The bytes that the file spells in hex, or `None` if it is not hex.
pub(super) fn decode_hex(file: &[u8]) -> Result<Option<Secret>> {
    /// Fewer digits among zero bytes are a raw key, such as a small number used as a seed.
    const FEWEST_DIGITS: usize = 8;

    let mut digits = Secret::new(Vec::with_capacity(file.len()));
    for &byte in without_mark(file) {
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

/// Reads a signature of `length` bytes that is raw, in hex or in base64. `None` if there is none.
///
/// Many files give the same signature, so compare or hash the result and not the file.
///
/// ```
/// use offlattice::keyfile::decode_signature;
///
/// for file in [&b"hello"[..], b"68656c6c6f\n", b"aGVs\r\nbG8="] {
///     assert_eq!(decode_signature(file, 5).unwrap(), b"hello");
/// }
/// ```
pub fn decode_signature(file: &[u8], length: usize) -> Option<Vec<u8>> {
    if file.len() > MAX_FILE_BYTES {
        return None;
    }
    let fits = |bytes: &Vec<u8>| bytes.len() == length;
    let hex = || decode_hex(file).ok().flatten().map(|bytes| bytes.to_vec());
    (file.len() == length)
        .then(|| file.to_vec())
        .or_else(|| hex().filter(fits))
        .or_else(|| decode_base64(file).filter(fits))
}

/// Takes either alphabet, with or without padding. It is not for secrets.
fn decode_base64(file: &[u8]) -> Option<Vec<u8>> {
    let text: String = without_mark(file)
        .iter()
        .filter(|&&byte| byte != 0 && !byte.is_ascii_whitespace())
        .map(|&byte| match byte {
            b'-' => '+',
            b'_' => '/',
            other => other.into(),
        })
        .collect();
    Base64Unpadded::decode_vec(text.trim_end_matches('=')).ok()
}
