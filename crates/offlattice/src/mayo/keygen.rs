//! What grows from a secret seed: the oil space, the public key and the expanded private key.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{encode_entry, unpack};
use super::hash::shake;
use super::params::{MAX_ENTRY_LEN, PUBLIC_SEED_LEN, Params};
use super::products::{ExpandedMap, Map, add_transpose, multiply_transpose, panel_len};
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Scratch, carve, declassify};

/// The secret matrix O.
#[derive(Clone, Copy)]
pub(super) struct Oil<'a> {
    /// Its o columns, with one element in each byte.
    pub(super) columns: Rows<'a>,
    /// The same columns, ready to multiply by.
    pub(super) scalars: Scalars<'a>,
}

impl<'a> Oil<'a> {
    /// The sizes of the columns, their tables, the hash and its elements.
    fn layout(params: &Params) -> [usize; 4] {
        let (v, o) = (params.v(), params.o);
        [
            o * v,
            Scalars::tables_len(o, v),
            PUBLIC_SEED_LEN + (v * o).div_ceil(2),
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
    ) -> (Self, [u8; PUBLIC_SEED_LEN]) {
        let (v, o) = (params.v(), params.o);
        let [columns, tables, hash, elements] = carve(scratch, Self::layout(params));
        shake(kernels, hash, &[seed]);
        let mut public_seed = [0; PUBLIC_SEED_LEN];
        public_seed.copy_from_slice(&hash[..PUBLIC_SEED_LEN]);
        // It is the start of the public key.
        declassify(&mut public_seed);

        unpack(elements, &hash[PUBLIC_SEED_LEN..]);
        for (c, column) in columns.chunks_exact_mut(v).enumerate() {
            for (element, row) in column.iter_mut().zip(elements.chunks_exact(o)) {
                *element = row[c];
            }
        }
        let columns = Rows::dense(columns, o, v);
        (
            Self {
                columns,
                scalars: kernels.prepare(tables, columns),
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
/// The specification folds O'(P1 O + P2) into a triangle. Folding cannot tell a matrix from its
/// transpose, so this starts from Y = O'P1 + P2' and folds O'Y'.
pub(super) fn public_key(kernels: Kernels, params: &Params, seed: &[u8]) -> Vec<u8> {
    let (v, o, entry_len) = (params.v(), params.o, params.entry_len());
    let secret = [
        Oil::scratch_len(params),
        o * v * entry_len,
        panel_len(params, o),
        o * o * entry_len,
    ];
    let mut scratch = Scratch::new(Scratch::len_of(secret), Map::scratch_len(params));
    let (secret_part, band) = scratch.split();
    let [oil, y, panel, square] = carve(secret_part, secret);

    let (oil, public_seed) = Oil::derive(kernels, params, seed, oil);
    let mut map = Map::generated(kernels, params, &public_seed, band);
    map.multiply_p1(&mut [(oil.scalars, y)]);
    add_transpose(kernels, params, y, map.p2(), v);
    multiply_transpose(kernels, params, &mut [(oil.scalars, square)], y, o, panel);

    let mut key = vec![0; params.public_key_len()];
    let (key_seed, p3) = key.split_at_mut(PUBLIC_SEED_LEN);
    key_seed.copy_from_slice(&public_seed);
    let entry = |i: usize, j: usize| &square[(i * o + j) * entry_len..][..entry_len];
    let upper = (0..o).flat_map(|i| (i..o).map(move |j| (i, j)));
    for (encoded, (i, j)) in p3.chunks_exact_mut(entry_len).zip(upper) {
        let sum = &mut [0; MAX_ENTRY_LEN][..entry_len];
        sum.copy_from_slice(entry(i, j));
        if i != j {
            kernels.add_entries(sum, entry_len, Rows::dense(entry(j, i), 1, entry_len));
        }
        encode_entry(params, encoded, sum);
    }
    // It is the rest of the public key.
    declassify(p3);
    key
}

/// What a signer keeps between signatures: O, P1 and L = (P1 + P1')O + P2.
pub(super) struct ExpandedSecret {
    pub(super) map: ExpandedMap,
    oil: Scratch,
    pub(super) l: Scratch,
}

impl ExpandedSecret {
    pub(super) fn new(kernels: Kernels, params: &Params, seed: &[u8]) -> Self {
        let (v, o, entry_len) = (params.v(), params.o, params.entry_len());
        let mut oil_scratch = Scratch::secret(Oil::scratch_len(params));
        let (oil, public_seed) = Oil::derive(kernels, params, seed, &mut oil_scratch);
        let expanded = ExpandedMap::new(kernels, params, &public_seed);
        let mut map = Map::stored(kernels, params, &expanded);

        let mut l = Scratch::secret(v * o * entry_len);
        l.copy_from_slice(map.p2());
        let mut from_left = Scratch::secret(l.len());
        map.multiply_p1(&mut [(oil.scalars, &mut from_left)]);
        add_transpose(kernels, params, &mut l, &from_left, o);
        for (i, row) in l.chunks_exact_mut(o * entry_len).enumerate() {
            let entries = Rows::dense(map.p1(i..i + 1), v - i, entry_len);
            kernels.multiply(row, entry_len, oil.scalars.skip(i), entries);
        }
        Self {
            map: expanded,
            oil: oil_scratch,
            l,
        }
    }

    pub(super) fn oil(&self, params: &Params) -> Oil<'_> {
        Oil::recall(params, &self.oil)
    }
}
