//! What grows from a secret seed: the oil space, the public key and the expanded private key.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{encode_entries, unpack};
use super::hash::shake;
use super::params::{PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, Product, row_len};
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Buffer, Public, carve, carved_len, declassify};

/// The bytes that a secret seed expands to: the public seed, and O as a nibble string.
fn expansion_len(params: &Params) -> usize {
    PUBLIC_SEED_LEN + (params.v() * params.o).div_ceil(2)
}

/// Fills `expansion`, and returns the public seed and O.
fn expand_seed<'a>(seed: &[u8], expansion: &'a mut [u8]) -> (&'a [u8], &'a [u8]) {
    shake(expansion, &[seed]);
    let (public_seed, oil) = expansion.split_at_mut(PUBLIC_SEED_LEN);
    declassify(public_seed, Public::Key);
    (public_seed, oil)
}

/// The secret matrix O, as a signer needs it.
#[derive(Clone, Copy)]
pub(super) struct Oil<'a> {
    /// Its o columns, with one element in each byte.
    pub(super) columns: Rows<'a>,
    /// The same columns, ready to multiply by.
    pub(super) scalars: Scalars<'a>,
}

impl<'a> Oil<'a> {
    /// The sizes of the columns, their tables, the seed's expansion and O's elements.
    fn layout(params: &Params) -> [usize; 4] {
        let (v, o) = (params.v(), params.o);
        [
            o * v,
            Scalars::tables_len(o, v),
            expansion_len(params),
            v * o,
        ]
    }

    pub(super) fn scratch_len(params: &Params) -> usize {
        carved_len(Self::layout(params))
    }

    /// Expands `seed` into O and the public seed.
    pub(super) fn derive(
        kernels: Kernels,
        params: &Params,
        seed: &[u8],
        scratch: &'a mut [u8],
    ) -> (Self, &'a [u8]) {
        let (v, o) = (params.v(), params.o);
        let [columns, tables, expansion, elements] = carve(scratch, Self::layout(params));
        let (public_seed, nibbles) = expand_seed(seed, expansion);
        unpack(elements, nibbles);
        for (c, column) in columns.chunks_exact_mut(v).enumerate() {
            for (element, row) in column.iter_mut().zip(elements.chunks_exact(o)) {
                *element = row[c];
            }
        }
        let scalars = kernels.prepare_columns(tables, nibbles, o, v);
        (
            Self {
                columns: Rows::dense(columns, o, v),
                scalars,
            },
            public_seed,
        )
    }

    /// Finds O again in the scratch space that [`Oil::derive`] filled.
    fn recall(params: &Params, scratch: &'a [u8]) -> Self {
        let (v, o) = (params.v(), params.o);
        let tables = &scratch[carved_len([o * v])..];
        Self {
            columns: Rows::dense(scratch, o, v),
            scalars: Scalars::prepared(tables, o, v),
        }
    }
}

/// Computes the encoded public key.
///
/// The specification folds O'(P1 O + P2) into a triangle. Folding cannot tell O'P1 O from its
/// transpose, so this folds O'((O'P1)' + P2), in which every product is from the left.
pub(super) fn public_key(kernels: Kernels, params: &Params, seed: &[u8]) -> Vec<u8> {
    let (o, entry_len) = (params.o, params.entry_len());
    let layout = [
        expansion_len(params),
        Scalars::tables_len(o, params.v()),
        o * row_len(params, o),
    ];
    let product_len = Product::len(params, o, params.v());
    let mut scratch = Buffer::with_room(carved_len(layout), product_len, Map::room_len(params));
    let (bytes, room) = scratch.split();
    let (product, room) = room.split_at_mut(product_len);
    let [expansion, tables, square] = carve(bytes, layout);

    let (public_seed, oil) = expand_seed(seed, expansion);
    let oil = kernels.prepare_columns(tables, oil, o, params.v());
    let mut map = Map::generated(kernels, params, public_seed, room);
    let mut product = Product::new(kernels, params, o, params.v(), product);
    map.p1(|first, band| product.add(first, oil.skip(first), band));
    let stride = row_len(params, o);
    kernels.multiply_add(square, stride, oil, product.transposed().plus(map.p2()));

    let mut key = vec![0; params.public_key_len()];
    let (key_seed, p3) = key.split_at_mut(PUBLIC_SEED_LEN);
    key_seed.copy_from_slice(public_seed);
    let mut rest = &mut *p3;
    for i in 0..o {
        let row;
        (row, rest) = rest.split_at_mut((o - i) * entry_len);
        let diagonal = &square[i * (stride + entry_len)..];
        row.copy_from_slice(&diagonal[..row.len()]);
        if i + 1 < o {
            let column = Rows::strided(&diagonal[stride..], o - i - 1, entry_len, stride);
            kernels.add_entries(&mut row[entry_len..], entry_len, column);
        }
    }
    encode_entries(params, p3);
    declassify(p3, Public::Key);
    key
}

/// What a signer keeps between signatures: O, P1 and L = (P1 + P1')O + P2, in padded rows.
pub(super) struct ExpandedSecret {
    pub(super) map: ExpandedMap,
    oil: Buffer,
    pub(super) l: Buffer,
}

impl ExpandedSecret {
    pub(super) fn new(kernels: Kernels, params: &Params, seed: &[u8]) -> Self {
        let (v, o, entry_len) = (params.v(), params.o, params.entry_len());
        let mut oil_scratch = Buffer::zeroed(Oil::scratch_len(params));
        let (oil, public_seed) = Oil::derive(kernels, params, seed, &mut oil_scratch);
        let mut room = Buffer::with_room(0, 0, Map::room_len(params));
        let mut map = Map::generated(kernels, params, public_seed, room.split().1);

        let stride = row_len(params, o);
        let mut l = Buffer::zeroed(v * stride);
        let mut product = Buffer::with_room(0, Product::len(params, o, v), 0);
        let mut product = Product::new(kernels, params, o, v, product.split().1);
        map.p1(|first, band| {
            product.add(first, oil.scalars.skip(first), band);
            // A row of P1 is its own transpose, read as a column of entries.
            for (i, row) in (first..).zip(band.iter()) {
                let column = Rows::dense(row, v - i, entry_len);
                kernels.multiply_add(&mut l[i * stride..], entry_len, oil.scalars.skip(i), column);
            }
        });
        for (c, row) in product.rows().iter().enumerate() {
            kernels.add_entries(
                &mut l[c * entry_len..],
                stride,
                Rows::dense(row, v, entry_len),
            );
        }
        for (sums, row) in l
            .chunks_exact_mut(stride)
            .zip(map.p2().chunks(o * entry_len))
        {
            kernels.add(sums, row);
        }
        Self {
            map: ExpandedMap::new(kernels, params, public_seed),
            oil: oil_scratch,
            l,
        }
    }

    pub(super) fn oil(&self, params: &Params) -> Oil<'_> {
        Oil::recall(params, &self.oil)
    }
}
