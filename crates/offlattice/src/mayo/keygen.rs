//! What grows from a secret seed: the oil space, the public key and the expanded private key.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{encode_entry, unpack};
use super::hash::shake;
use super::params::{MAX_ENTRY_LEN, PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, PanelProduct, add_product, panels, row_len};
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Scratch, carve, declassify};

/// The bytes that a secret seed expands to: the public seed, and O as a nibble string.
fn expansion_len(params: &Params) -> usize {
    PUBLIC_SEED_LEN + (params.v() * params.o).div_ceil(2)
}

/// Fills `expansion`, and returns the public seed and O.
fn expand_seed<'a>(seed: &[u8], expansion: &'a mut [u8]) -> (&'a [u8], &'a [u8]) {
    shake(expansion, &[seed]);
    let (public_seed, oil) = expansion.split_at_mut(PUBLIC_SEED_LEN);
    // It is the start of the public key.
    declassify(public_seed);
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
        Scratch::len_of(Self::layout(params))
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
        let tables = &scratch[Scratch::len_of([o * v])..];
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
        PanelProduct::scratch_len(params),
        o * row_len(params, o),
    ];
    let mut scratch = Scratch::secret(Scratch::len_of(layout), Map::room_len(params));
    let (bytes, room) = scratch.split();
    let [expansion, tables, product, square] = carve(bytes, layout);

    let (public_seed, oil) = expand_seed(seed, expansion);
    let oil = kernels.prepare_columns(tables, oil, o, params.v());
    let map = Map::generate(kernels, params, public_seed, room);
    let mut product = PanelProduct::new(kernels, params, product);
    for columns in panels(params) {
        let transpose = product.transposed(&[(oil, map.p1(&columns))], Some(map.p2(columns.start)));
        add_product(kernels, square, oil, transpose, &columns);
    }

    let mut key = vec![0; params.public_key_len()];
    let (key_seed, p3) = key.split_at_mut(PUBLIC_SEED_LEN);
    key_seed.copy_from_slice(public_seed);
    let entry = |i: usize, j: usize| &square[i * row_len(params, o) + j * entry_len..][..entry_len];
    let upper = (0..o).flat_map(|i| (i..o).map(move |j| (i, j)));
    for (encoded, (i, j)) in p3.chunks_exact_mut(entry_len).zip(upper) {
        let sum = &mut [0; MAX_ENTRY_LEN][..entry_len];
        sum.copy_from_slice(entry(i, j));
        if i != j {
            kernels.add(sum, entry(j, i));
        }
        encode_entry(params, encoded, sum);
    }
    // It is the rest of the public key.
    declassify(p3);
    key
}

/// What a signer keeps between signatures: O, P1 and L = (P1 + P1')O + P2, in padded rows.
pub(super) struct ExpandedSecret {
    pub(super) map: ExpandedMap,
    oil: Scratch,
    pub(super) l: Scratch,
}

impl ExpandedSecret {
    pub(super) fn new(kernels: Kernels, params: &Params, seed: &[u8]) -> Self {
        let (v, o, entry_len) = (params.v(), params.o, params.entry_len());
        let mut oil_scratch = Scratch::secret(Oil::scratch_len(params), 0);
        let (oil, public_seed) = Oil::derive(kernels, params, seed, &mut oil_scratch);
        let mut room = Scratch::public(0, Map::room_len(params));
        let map = Map::generate(kernels, params, public_seed, room.split().1);

        let mut l = Scratch::secret(v * row_len(params, o), 0);
        let mut product = Scratch::secret(PanelProduct::scratch_len(params), 0);
        let mut product = PanelProduct::new(kernels, params, &mut product);
        for columns in panels(params) {
            let panel = map.p1(&columns);
            let transpose =
                product.transposed(&[(oil.scalars, panel)], Some(map.p2(columns.start)));
            kernels.add(&mut l[columns.start * row_len(params, o)..], transpose);
            // A row of the panel is its own transpose, read as a column of entries.
            for (sums, row) in l.chunks_exact_mut(row_len(params, o)).zip(panel.iter()) {
                add_product(
                    kernels,
                    sums,
                    oil.scalars,
                    row,
                    &(columns.end - row.len() / entry_len..columns.end),
                );
            }
        }
        Self {
            map: ExpandedMap::keep(kernels, map),
            oil: oil_scratch,
            l,
        }
    }

    pub(super) fn oil(&self, params: &Params) -> Oil<'_> {
        Oil::recall(params, &self.oil)
    }
}
