//! Verification. Everything here is public.

use super::encoding::{decode_entries, unpack};
use super::hash::Target;
use super::params::{MAX_ENTRY_LEN, PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, PanelProduct, add_lambda, add_product, panels, row_len};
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
    let layout = [
        k * n,
        Scalars::tables_len(k, n),
        encoded_p3.len(),
        PanelProduct::scratch_len(params),
        k * row_len(params, k),
        Whip::scratch_len(params, 1),
    ];
    let room_layout = [
        Target::room_len(params),
        if expanded.is_some() {
            0
        } else {
            Map::room_len(params)
        },
    ];
    let mut scratch = Scratch::public(Scratch::len_of(layout), Scratch::len_of(room_layout));
    let (bytes, room) = scratch.split();
    let [s, tables, p3, product, sps, whip] = carve(bytes, layout);
    let [target, map] = carve(room, room_layout);

    unpack(s, nibbles);
    let s = kernels.prepare(tables, Rows::dense(s, k, n));
    let target = Target::new(kernels, params, digest, salt, target);
    let map = match expanded {
        Some(map) => map.map(params),
        None => Map::generate(kernels, params, public_seed, map),
    };
    let mut product = PanelProduct::new(kernels, params, product);
    let mut finish = |transpose: &mut [u8], columns| {
        add_lambda(kernels, params, transpose, target.lambda, &columns);
        add_product(kernels, sps, s, transpose, &columns);
    };
    for columns in panels(params) {
        finish(product.transposed(&[(s, map.p1(&columns))], None), columns);
    }
    let p2 = Rows::dense(map.p2(0), v, o * entry_len);
    p3.copy_from_slice(encoded_p3);
    decode_entries(kernels, params, p3);
    let p3 = Rows::triangle(p3, o, &(0..o), entry_len);
    finish(product.transposed(&[(s, p2), (s.skip(v), p3)], None), v..n);

    let value = &mut [0; MAX_ENTRY_LEN][..entry_len];
    Whip::new(kernels, params, 1, whip).value(value, sps);
    if value == target.value() {
        Ok(())
    } else {
        Err(Error::InvalidSignature)
    }
}
