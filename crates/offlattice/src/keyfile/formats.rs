//! What key files need to know of each family of schemes.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use der::asn1::ObjectIdentifier;

use super::{Role, refuse};
use crate::{Error, Result, mayo, mceliece};

struct Family {
    /// The schemes that have an object identifier of their own.
    identifiers: &'static [(&'static str, ObjectIdentifier)],
    /// Describes the scheme of this name. Outside the family it is an unknown scheme.
    format: fn(&str) -> Result<Format>,
}

const FAMILIES: &[Family] = &[
    MAYO,
    MCELIECE,
    #[cfg(feature = "research")]
    research::MQQ,
    #[cfg(feature = "research")]
    research::PMI,
    #[cfg(feature = "research")]
    research::MPPK,
];

const MAYO: Family = Family {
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
        let params = mayo::Params::by_name(name)?;
        Ok(Format {
            name: params.name().into(),
            public_bytes: params.public_key_len(),
            private_bytes: params.seed_len(),
            short_private_bytes: None,
            has_layouts: true,
            derive: |name, seed| {
                let key = mayo::PrivateKey::from_seed(mayo::Params::by_name(name)?, seed)?;
                Ok(key.public_key().as_bytes().into())
            },
        })
    },
};

/// The identifiers are those of ISO/IEC 18033-2 Amd 2, which leaves out the smallest size.
const MCELIECE: Family = Family {
    identifiers: &[
        ("mceliece460896", oid("1.0.18033.2.2.6.1")),
        ("mceliece460896f", oid("1.0.18033.2.2.6.2")),
        ("mceliece460896pc", oid("1.0.18033.2.2.6.3")),
        ("mceliece460896pcf", oid("1.0.18033.2.2.6.4")),
        ("mceliece6688128", oid("1.0.18033.2.2.6.5")),
        ("mceliece6688128f", oid("1.0.18033.2.2.6.6")),
        ("mceliece6688128pc", oid("1.0.18033.2.2.6.7")),
        ("mceliece6688128pcf", oid("1.0.18033.2.2.6.8")),
        ("mceliece6960119", oid("1.0.18033.2.2.6.9")),
        ("mceliece6960119f", oid("1.0.18033.2.2.6.10")),
        ("mceliece6960119pc", oid("1.0.18033.2.2.6.11")),
        ("mceliece6960119pcf", oid("1.0.18033.2.2.6.12")),
        ("mceliece8192128", oid("1.0.18033.2.2.6.13")),
        ("mceliece8192128f", oid("1.0.18033.2.2.6.14")),
        ("mceliece8192128pc", oid("1.0.18033.2.2.6.15")),
        ("mceliece8192128pcf", oid("1.0.18033.2.2.6.16")),
    ],
    format: |name| {
        let params: mceliece::Params = name.parse()?;
        Ok(Format {
            name: params.to_string(),
            public_bytes: params.public_key_len(),
            private_bytes: params.private_key_len(),
            short_private_bytes: Some(mceliece::Params::SHORT_PRIVATE_KEY_LEN),
            has_layouts: false,
            derive: |name, raw| {
                let key = mceliece::PrivateKey::from_bytes(name.parse()?, raw)?;
                Ok(key.public_key()?.as_bytes().into())
            },
        })
    },
};

#[cfg(feature = "research")]
mod research {
    use super::{Derive, Family, Format};
    use crate::Error;
    use crate::research::{SEED_LEN, mppk, mqq, pmi};

    pub(super) const MQQ: Family = Family {
        identifiers: &[],
        format: |name| {
            if !name.eq_ignore_ascii_case(mqq::NAME) {
                return Err(Error::UnknownScheme(name.into()));
            }
            let lengths = [mqq::PUBLIC_KEY_LEN, mqq::PRIVATE_KEY_LEN];
            Ok(seeded(mqq::NAME, lengths, |_, raw| {
                let key = mqq::PrivateKey::from_bytes(raw)?;
                Ok(key.public_key().as_bytes().into())
            }))
        },
    };

    pub(super) const PMI: Family = Family {
        identifiers: &[],
        format: |name| {
            let params = pmi::Params::by_name(name)?;
            let lengths = [params.public_key_len(), params.private_key_len()];
            Ok(seeded(params.name(), lengths, |name, raw| {
                let key = pmi::PrivateKey::from_bytes(pmi::Params::by_name(name)?, raw)?;
                Ok(key.public_key().as_bytes().into())
            }))
        },
    };

    pub(super) const MPPK: Family = Family {
        identifiers: &[],
        format: |name| {
            let params = mppk::Params::by_name(name)?;
            let lengths = [params.public_key_len(), params.private_key_len()];
            Ok(seeded(params.name(), lengths, |name, raw| {
                let key = mppk::PrivateKey::from_bytes(mppk::Params::by_name(name)?, raw)?;
                Ok(key.public_key()?.as_bytes().into())
            }))
        },
    };

    /// The format of a scheme whose private key may be stored as its seed.
    fn seeded(name: &str, [public_bytes, private_bytes]: [usize; 2], derive: Derive) -> Format {
        Format {
            name: name.into(),
            public_bytes,
            private_bytes,
            short_private_bytes: Some(SEED_LEN),
            has_layouts: false,
            derive,
        }
    }
}

const fn oid(dotted: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(dotted)
}

fn identifiers() -> impl Iterator<Item = (&'static str, ObjectIdentifier)> {
    FAMILIES
        .iter()
        .flat_map(|family| family.identifiers.iter().copied())
}

/// Computes the public key from the scheme's name and a private key.
type Derive = fn(&str, &[u8]) -> Result<Vec<u8>>;

/// How one scheme's keys are stored.
#[derive(Clone, Debug)]
pub(super) struct Format {
    pub(super) name: String,
    pub(super) public_bytes: usize,
    private_bytes: usize,
    /// The length of a second form of the private key, from which the scheme makes the first.
    short_private_bytes: Option<usize>,
    /// Whether [`super::Layout`] makes a difference.
    pub(super) has_layouts: bool,
    derive: Derive,
}

impl Format {
    pub(super) fn named(name: &str) -> Result<Self> {
        let mut answers = FAMILIES.iter().map(|family| (family.format)(name));
        let found = answers.find(|answer| !matches!(answer, Err(Error::UnknownScheme(_))));
        found.unwrap_or_else(|| Err(Error::UnknownScheme(name.into())))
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

    fn short_length(&self, role: Role) -> Option<usize> {
        self.short_private_bytes.filter(|_| role == Role::Private)
    }

    pub(super) fn fits(&self, role: Role, raw: &[u8]) -> bool {
        raw.len() == self.length(role) || Some(raw.len()) == self.short_length(role)
    }

    pub(super) fn check_length(&self, role: Role, raw: &[u8]) -> Result<()> {
        if self.fits(role, raw) {
            Ok(())
        } else {
            Err(self.wrong_length(role, raw))
        }
    }

    pub(super) fn wrong_length(&self, role: Role, raw: &[u8]) -> Error {
        let short = self.short_length(role).map(|bytes| format!(" or {bytes}"));
        refuse(format!(
            "a {role} of {} has {}{} bytes, not {}; check the scheme, and that the key is whole",
            self.name,
            self.length(role),
            short.unwrap_or_default(),
            raw.len()
        ))
    }
}
