//! What grows from a secret seed: the oil space, the public key and the expanded private key.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{encode_entries, unpack};
use super::hash::shake;
use super::kernels::{Kernels, Rows, Scalars, Tables, add, add_entries};
use super::params::{PUBLIC_SEED_LEN, Params};
use super::products::{self, Product, row_len};
use super::scratch::{Room, Scratch, Space};
use super::stream::{self, Stream};
use crate::arch::{Buffer, Public, declassify};

/// The secret matrix O, as a signer needs it.
#[derive(Clone, Copy)]
pub(super) struct Oil<'a, K: Kernels> {
    /// Its o columns, with one element in each byte.
    pub(super) columns: Rows<'a>,
    /// The same columns, ready to multiply by.
    pub(super) scalars: Scalars<'a, K::Table>,
}

/// Room for what a secret seed expands to.
pub(super) struct SeedWorkspace<'a, K: Kernels> {
    /// The public seed, and then O as a nibble string.
    hash: &'a mut [u8],
    tables: Tables<'a, K>,
    /// O row by row, and column by column. Only a signer has room for these.
    elements: &'a mut [u8],
    columns: &'a mut [u8],
}

impl<'a, K: Kernels> SeedWorkspace<'a, K> {
    #[inline(always)]
    fn new(space: &mut Space<'a>, params: &Params) -> Self {
        let (v, o) = (params.v(), params.o);
        Self {
            hash: space.zeros(PUBLIC_SEED_LEN + (v * o).div_ceil(2)),
            tables: Tables::new(space, o, v),
            elements: &mut [],
            columns: &mut [],
        }
    }

    #[inline(always)]
    pub(super) fn for_signing(space: &mut Space<'a>, params: &Params) -> Self {
        Self {
            elements: space.zeros(params.v() * params.o),
            columns: space.zeros(params.v() * params.o),
            ..Self::new(space, params)
        }
    }

    /// Returns the public seed and O.
    pub(super) fn expand(
        &mut self,
        kernels: K,
        params: &Params,
        seed: &[u8],
    ) -> (&[u8], Oil<'_, K>) {
        let (v, o) = (params.v(), params.o);
        let (public_seed, nibbles) = hash_seed(self.hash, seed);
        unpack(self.elements, nibbles);
        for (c, column) in self.columns.chunks_exact_mut(v).enumerate() {
            for (element, row) in column.iter_mut().zip(self.elements.chunks_exact(o)) {
                *element = row[c];
            }
        }
        let oil = Oil {
            columns: Rows::dense(self.columns, o, v),
            scalars: self.tables.of_columns(kernels, nibbles),
        };
        (public_seed, oil)
    }
}

/// Fills `hash`, and returns the public seed and O as a nibble string.
fn hash_seed<'a>(hash: &'a mut [u8], seed: &[u8]) -> (&'a [u8], &'a [u8]) {
    shake(hash, &[seed]);
    let (public_seed, oil) = hash.split_at_mut(PUBLIC_SEED_LEN);
    declassify(public_seed, Public::Key);
    (public_seed, oil)
}

struct Workspace<'a, K: Kernels> {
    seed: SeedWorkspace<'a, K>,
    stream: Room<'a>,
    /// O'P1.
    op: Room<'a>,
    /// The o by o matrix that is folded into P3.
    square: &'a mut [u8],
}

impl<'a, K: Kernels> Workspace<'a, K> {
    #[inline(always)]
    fn new(space: &mut Space<'a>, params: &Params) -> Self {
        Self {
            seed: SeedWorkspace::new(space, params),
            stream: stream::room::<K>(space, params),
            op: products::room(space, params, params.o, params.v()),
            square: space.zeros(params.o * row_len(params, params.o)),
        }
    }
}

/// The encoded public key of the specification's `MAYO.CompactKeyGen`.
///
/// That folds O'(P1 O + P2) into a triangle. Folding cannot tell O'P1 O from its transpose, so
/// this folds O'((O'P1)' + P2), in which every product is from the left.
pub(super) fn public_key<K: Kernels>(kernels: K, params: &Params, seed: &[u8]) -> Vec<u8> {
    let mut scratch = Scratch::fitting(|space| _ = Workspace::<K>::new(space, params));
    let mut work = Workspace::<K>::new(&mut scratch.space(), params);

    let (public_seed, oil) = hash_seed(work.seed.hash, seed);
    let oil = work.seed.tables.of_columns(kernels, oil);
    let mut stream = Stream::new(kernels, params, public_seed, work.stream);
    let mut op = Product::new(kernels, params, oil, params.v(), work.op);
    stream.p1(|first, band| op.add_block(first, first, band));
    let inner = op.transposed().plus(stream.p2());
    kernels.multiply_add(work.square, row_len(params, params.o), oil, inner.into());

    let mut key = vec![0; params.public_key_len()];
    let (key_seed, p3) = key.split_at_mut(PUBLIC_SEED_LEN);
    key_seed.copy_from_slice(public_seed);
    fold(kernels, params, p3, work.square);
    encode_entries(params, p3);
    declassify(p3, Public::Key);
    key
}

/// The specification's `Upper`: adds each entry below the diagonal to its mirror image.
fn fold(kernels: impl Kernels, params: &Params, mut triangle: &mut [u8], square: &[u8]) {
    let (o, entry_len, stride) = (params.o, params.entry_len(), row_len(params, params.o));
    for i in 0..o {
        let row;
        (row, triangle) = triangle.split_at_mut((o - i) * entry_len);
        let diagonal = &square[i * (stride + entry_len)..];
        row.copy_from_slice(&diagonal[..row.len()]);
        if i + 1 < o {
            let column = Rows::strided(&diagonal[stride..], o - i - 1, entry_len, stride);
            add_entries(kernels, &mut row[entry_len..], entry_len, column);
        }
    }
}

/// What the specification's `MAYO.ExpandSK` gives a signer to keep: O, P1 and L.
pub(super) struct ExpandedSecret<K: Kernels> {
    oil_columns: Buffer,
    oil_tables: Buffer<K::Table>,
    pub(super) p1: K::Arranged,
    /// In padded rows.
    pub(super) l: Buffer,
}

impl<K: Kernels> ExpandedSecret<K> {
    pub(super) fn new(kernels: K, params: &Params, seed: &[u8]) -> Self {
        let mut scratch =
            Scratch::fitting(|space| _ = SeedWorkspace::<K>::for_signing(space, params));
        let mut work = SeedWorkspace::for_signing(&mut scratch.space(), params);
        let (public_seed, oil) = work.expand(kernels, params, seed);
        stream::with_whole(kernels, params, public_seed, |p1, p2| Self {
            oil_columns: Buffer::from_slice(oil.columns.bytes()),
            oil_tables: Buffer::from_slice(oil.scalars.tables(params.v())),
            l: compute_l(kernels, params, oil.scalars, p1, p2),
            p1: kernels.arrange(p1),
        })
    }

    pub(super) fn oil(&self, params: &Params) -> Oil<'_, K> {
        Oil {
            columns: Rows::dense(&self.oil_columns, params.o, params.v()),
            scalars: Scalars::new(&self.oil_tables, params.o),
        }
    }
}

/// L = P1 O + (O'P1)' + P2.
fn compute_l<K: Kernels>(
    kernels: K,
    params: &Params,
    oil: Scalars<'_, K::Table>,
    p1: Rows<'_>,
    p2: &[u8],
) -> Buffer {
    let (v, o, entry_len) = (params.v(), params.o, params.entry_len());
    let stride = row_len(params, o);
    let mut l = Buffer::zeroed(v * stride);
    let rows = p1.iter().zip(p2.chunks(o * entry_len));
    for (i, (sums, (p1_row, p2_row))) in l.chunks_exact_mut(stride).zip(rows).enumerate() {
        // A row of P1 is its own transpose, read as a column of entries.
        let column = Rows::dense(p1_row, v - i, entry_len);
        kernels.multiply_add(sums, entry_len, oil.skip(i), column.into());
        add(kernels, sums, p2_row);
    }

    let mut scratch = Scratch::fitting(|space| _ = products::room(space, params, o, v));
    let room = products::room(&mut scratch.space(), params, o, v);
    let mut op = Product::new(kernels, params, oil, v, room);
    op.add_block(0, 0, p1);
    for (c, row) in op.rows().iter().enumerate() {
        add_entries(
            kernels,
            &mut l[c * entry_len..],
            stride,
            Rows::dense(row, v, entry_len),
        );
    }
    l
}
