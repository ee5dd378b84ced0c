//! The specification's `MAYO.Verify`. S has the signature's k vectors as its rows.

use alloc::vec::Vec;

use super::encoding::{decode_entries, unpack};
use super::hash::Target;
use super::kernels::{Kernels, Rows, Tables};
use super::params::{PUBLIC_SEED_LEN, Params};
use super::products::{self, Product, row_len};
use super::scratch::{Room, Scratch, Space};
use super::square::Square;
use super::stream::{self, Stream};
use super::whip::Whip;
use crate::{Error, Result};

/// What is to be verified. All lengths but the signature's are already checked.
pub(super) struct Claim<'a> {
    pub(super) public_key: &'a [u8],
    pub(super) digest: &'a [u8],
    pub(super) signature: &'a [u8],
    /// A signer's own signature is a secret until it is found good, since a fault may have spoiled it.
    pub(super) is_secret: bool,
}

/// The whole triangle P, which is P1 and P2 above P3, for a verifier to keep.
pub(super) struct ExpandedPublic<K: Kernels>(K::Arranged);

impl<K: Kernels> ExpandedPublic<K> {
    pub(super) fn new(kernels: K, params: &Params, public_key: &[u8]) -> Self {
        let (n, o, entry_len) = (params.n, params.o, params.entry_len());
        let (public_seed, encoded_p3) = public_key.split_at(PUBLIC_SEED_LEN);
        let mut p = Vec::with_capacity(params.triangle_len(n));
        stream::with_whole(kernels, params, public_seed, |p1, p2| {
            for (left, right) in p1.iter().zip(p2.chunks(o * entry_len)) {
                p.extend_from_slice(left);
                p.extend_from_slice(right);
            }
        });
        let p3_start = p.len();
        p.extend_from_slice(encoded_p3);
        decode_entries(kernels, params, &mut p[p3_start..]);
        Self(kernels.arrange(Rows::triangle(&p, n, n, entry_len)))
    }
}

struct Workspace<'a, K: Kernels> {
    s: &'a mut [u8],
    s_tables: Tables<'a, K>,
    lambda: Room<'a>,
    /// Empty if the key is expanded.
    stream: Room<'a>,
    /// Empty unless P3 has to be decoded.
    p3: &'a mut [u8],
    /// SP.
    sp: Room<'a>,
    /// SPS'.
    sps: Square<'a>,
    whip: Whip<'a>,
    /// The value of the whipped map.
    y: &'a mut [u8],
}

impl<'a, K: Kernels> Workspace<'a, K> {
    #[inline(always)]
    fn new(space: &mut Space<'a>, params: &'a Params, is_compact: bool) -> Self {
        let Params { n, o, k, .. } = *params;
        Self {
            s: space.zeros(k * n),
            s_tables: Tables::new(space, k, n),
            lambda: Target::room(space, params),
            stream: if is_compact {
                stream::room::<K>(space, params)
            } else {
                &mut []
            },
            p3: space.zeros(if is_compact && params.has_bit_planes() {
                params.triangle_len(o)
            } else {
                0
            }),
            sp: products::room(space, params, k, n),
            sps: Square::new(space, params),
            whip: Whip::new(space, params, 1),
            y: space.zeros(params.entry_len()),
        }
    }
}

/// Accepts exactly when the whipped map takes S to the target.
pub(super) fn verify<K: Kernels>(
    kernels: K,
    params: &Params,
    expanded: Option<&ExpandedPublic<K>>,
    claim: &Claim<'_>,
) -> Result<()> {
    let Params { n, o, k, .. } = *params;
    let (v, entry_len) = (params.v(), params.entry_len());
    let (encoded_s, salt) =
        split_signature(params, claim.signature).ok_or(Error::InvalidSignature)?;
    let (public_seed, encoded_p3) = claim.public_key.split_at(PUBLIC_SEED_LEN);
    let is_compact = expanded.is_none();
    let mut scratch = Scratch::fitting(|space| _ = Workspace::<K>::new(space, params, is_compact));
    let mut work = Workspace::<K>::new(&mut scratch.space(), params, is_compact);

    let target = Target::new(kernels, params, claim.digest, salt, work.lambda);
    unpack(work.s, encoded_s);
    let s = work.s_tables.of_rows(kernels, Rows::dense(work.s, k, n));
    let s = if claim.is_secret {
        s
    } else {
        s.allow_vartime()
    };

    let mut sp = Product::new(kernels, params, s, n, work.sp);
    if let Some(key) = expanded {
        sp.start_with(&key.0);
    } else {
        let mut stream = Stream::new(kernels, params, public_seed, work.stream);
        stream.p1(|first, band| sp.add_block(first, first, band));
        sp.add_block(0, v, Rows::dense(stream.p2(), v, o * entry_len));
        let p3 = if params.has_bit_planes() {
            work.p3.copy_from_slice(encoded_p3);
            decode_entries(kernels, params, work.p3);
            work.p3
        } else {
            encoded_p3
        };
        sp.add_block(v, v, Rows::triangle(p3, o, o, entry_len));
    }
    sp.add_lambda(target.lambda);
    kernels.multiply_add(
        work.sps.rows_mut(),
        row_len(params, k),
        s,
        sp.transposed().into(),
    );

    work.whip.value(kernels, work.y, &mut work.sps);
    if work.y != target.value() {
        return Err(Error::InvalidSignature);
    }
    scratch.spare_wiping();
    Ok(())
}

/// The vectors and the salt of a well-formed signature.
fn split_signature<'a>(params: &Params, signature: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let elements = params.n * params.k;
    // The specification ignores a spare half byte, which would make signatures malleable.
    let is_well_formed = signature.len() == params.signature_len()
        && (elements.is_multiple_of(2) || signature[elements / 2] >> 4 == 0);
    is_well_formed.then(|| signature.split_at(elements.div_ceil(2)))
}
