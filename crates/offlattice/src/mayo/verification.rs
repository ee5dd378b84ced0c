//! Verification. Everything here is public.

use super::encoding::{decode_entries, unpack};
use super::hash::Target;
use super::params::{MAX_ENTRY_LEN, PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, multiply_transpose, panel_len};
use super::whip::Whip;
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Scratch, carve};
use crate::{Error, Result};

/// Accepts exactly when the whipped map takes the signature's vectors S to the target.
pub(super) fn verify(
    kernels: Kernels,
    params: &Params,
    public_key: &[u8],
    expanded: Option<&ExpandedMap>,
    digest: &[u8],
    signature: &[u8],
) -> Result<()> {
    let Params { n, o, k, .. } = *params;
    let (v, entry_len) = (params.v(), params.entry_len());
    if signature.len() != params.signature_len() {
        return Err(Error::InvalidSignature);
    }
    let (nibbles, salt) = signature.split_at((n * k).div_ceil(2));
    // The specification ignores a spare half byte, which would make signatures malleable.
    if n * k % 2 == 1 && nibbles[n * k / 2] >> 4 != 0 {
        return Err(Error::InvalidSignature);
    }

    let (public_seed, encoded_p3) = public_key.split_at(PUBLIC_SEED_LEN);
    let row_len = n * entry_len;
    let layout = [
        k * n,
        Scalars::tables_len(k, n),
        encoded_p3.len(),
        Target::scratch_len(params),
        k * row_len,
        panel_len(params, k),
        k * k * entry_len,
        Whip::scratch_len(params),
        if expanded.is_some() {
            0
        } else {
            Map::scratch_len(params)
        },
    ];
    let mut scratch = Scratch::public(Scratch::len_of(layout));
    let [s, tables, p3, target, sp, panel, sps, whip, band] = carve(&mut scratch, layout);

    unpack(s, nibbles);
    let s = kernels.prepare(tables, Rows::dense(s, k, n));
    p3.copy_from_slice(encoded_p3);
    decode_entries(kernels, params, p3);
    let target = Target::new(kernels, params, digest, salt, target);
    // In row 0 of SP, lambda gives the linear term of each vector i the exponent Z(0, i).
    if let Some(lambda) = target.lambda {
        sp[..row_len].copy_from_slice(lambda);
    }

    let mut map = match expanded {
        Some(map) => Map::stored(kernels, params, map),
        None => Map::generated(kernels, params, public_seed, band),
    };
    map.multiply_p1(&mut [(s, sp)]);
    let oil_columns = &mut sp[v * entry_len..];
    kernels.multiply(
        oil_columns,
        row_len,
        s,
        Rows::dense(map.p2(), v, o * entry_len),
    );
    kernels.multiply(
        oil_columns,
        row_len,
        s.skip(v),
        Rows::triangle(p3, o, o, entry_len),
    );
    multiply_transpose(kernels, params, &mut [(s, sps)], sp, k, panel);

    let value = &mut [0; MAX_ENTRY_LEN][..entry_len];
    Whip::new(kernels, params, whip).value(value, sps);
    if value == target.value() {
        Ok(())
    } else {
        Err(Error::InvalidSignature)
    }
}
