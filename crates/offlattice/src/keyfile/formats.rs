//! What key files need to know of each family of schemes.

use alloc::{format, string::String, vec::Vec};

use der::asn1::ObjectIdentifier;

use super::{Role, refuse};
use crate::{Error, Result, mayo};

struct Family {
    /// The schemes that have an object identifier of their own.
    identifiers: &'static [(&'static str, ObjectIdentifier)],
    /// Describes the scheme of this name, if it is in the family.
    format: fn(&str) -> Option<Format>,
}

const FAMILIES: &[Family] = &[Family {
    identifiers: &[
        ("mayo1-r3", oid("1.3.9999.8.1.5")),
        ("mayo2-r3", oid("1.3.9999.8.2.5")),
        ("mayo3-r3", oid("1.3.9999.8.3.5")),
        ("mayo5-r3", oid("1.3.9999.8.5.5")),
        ("mayo1-r2", oid("1.3.9999.8.1.3")),
        ("mayo2-r2", oid("1.3.9999.8.2.3")),
        ("mayo3-r2", oid("1.3.9999.8.3.3")),
        ("mayo5-r2", oid("1.3.9999.8.5.3")),
    ],
    format: |name| {
        let params = mayo::Params::by_name(name).ok()?;
        Some(Format {
            name: params.name().into(),
            public_bytes: params.public_key_len(),
            private_bytes: params.seed_len(),
            appends_public_key: true,
            derive: |name, seed| {
                let key = mayo::PrivateKey::from_seed(mayo::Params::by_name(name)?, seed)?;
                Ok(key.public_key().as_bytes().into())
            },
        })
    },
}];

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

fn identifiers() -> impl Iterator<Item = (&'static str, ObjectIdentifier)> {
    FAMILIES
        .iter()
        .flat_map(|family| family.identifiers.iter().copied())
}

/// How one scheme's keys are stored.
#[derive(Clone, Debug)]
pub(super) struct Format {
    pub(super) name: String,
    pub(super) public_bytes: usize,
    private_bytes: usize,
    /// Whether the private key is written with the public key after it, as oqs-provider does.
    pub(super) appends_public_key: bool,
    /// Computes the public key from the scheme's name and a private key.
    derive: fn(&str, &[u8]) -> Result<Vec<u8>>,
}

impl Format {
    pub(super) fn named(name: &str) -> Result<Self> {
        let found = FAMILIES.iter().find_map(|family| (family.format)(name));
        found.ok_or_else(|| Error::UnknownScheme(name.into()))
    }

    pub(super) fn identified_by(wanted: ObjectIdentifier) -> Option<Self> {
        let (name, _) = identifiers().find(|&(_, oid)| oid == wanted)?;
        Self::named(name).ok()
    }

    pub(super) fn oid(&self) -> Option<ObjectIdentifier> {
        identifiers().find_map(|(name, oid)| (name == self.name).then_some(oid))
    }

    pub(super) fn public_key_of(&self, private: &[u8]) -> Result<Vec<u8>> {
        (self.derive)(&self.name, private)
    }

    fn length(&self, role: Role) -> usize {
        match role {
            Role::Public => self.public_bytes,
            Role::Private => self.private_bytes,
        }
    }

    pub(super) fn fits(&self, role: Role, raw: &[u8]) -> bool {
        raw.len() == self.length(role)
    }

    pub(super) fn check_length(&self, role: Role, raw: &[u8]) -> Result<()> {
        if self.fits(role, raw) {
            Ok(())
        } else {
            Err(self.wrong_length(role, raw))
        }
    }

    pub(super) fn wrong_length(&self, role: Role, raw: &[u8]) -> Error {
        refuse(format!(
            "a {role} of {} has {} bytes, not {}; check the scheme, and that the key is whole",
            self.name,
            self.length(role),
            raw.len()
        ))
    }
}
