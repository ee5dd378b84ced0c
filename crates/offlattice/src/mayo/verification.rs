//! Verification. Everything here is public.

use super::encoding::{decode_entries, unpack};
use super::hash::Target;
use super::params::{MAX_ENTRY_LEN, PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, Product, row_len};
use super::whip::Whip;
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Buffer, carve, carved_len};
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
    let product_len = Product::len(params, k, n);
    let mut scratch = Buffer::with_room(carved_len(layout), product_len, carved_len(room_layout));
    let (bytes, room) = scratch.split();
    let [s, tables, p3, sps, whip] = carve(bytes, layout);
    let (product, room) = room.split_at_mut(product_len);
    let [target, map] = carve(room, room_layout);

    unpack(s, nibbles);
    let s = kernels.prepare(tables, Rows::dense(s, k, n));
    let target = Target::new(kernels, params, digest, salt, target);
    let mut map = match expanded {
        Some(map) => Map::kept(kernels, params, map),
        None => Map::generated(kernels, params, public_seed, map),
    };
    p3.copy_from_slice(encoded_p3);
    decode_entries(kernels, params, p3);

    let mut product = Product::new(kernels, params, k, n, product);
    map.p1(|first, band| product.add(first, s.skip(first), band));
    product.add(v, s, Rows::dense(map.p2(), v, o * entry_len));
    product.add(v, s.skip(v), Rows::triangle(p3, o, o, entry_len));
    product.add_lambda(target.lambda);
    kernels.multiply_add(sps, row_len(params, k), s, product.transposed());

    let value = &mut [0; MAX_ENTRY_LEN][..entry_len];
    Whip::new(kernels, params, 1, whip).value(value, sps);
    if value != target.value() {
        return Err(Error::InvalidSignature);
    }
    // Only a refused signature can be a secret: a signer's own, spoiled by a fault.
    scratch.spare_wiping();
    Ok(())
}
