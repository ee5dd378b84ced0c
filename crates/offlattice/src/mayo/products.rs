//! The matrices of the key, and products of scalar vectors with them.
//!
//! Everything is a product from the left, which scales whole rows and so never needs to know where
//! an entry ends. A product from the right is one from the left with the transpose.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::encoding::decode_entries;
use super::params::Params;
use crate::backend::Buffer;
use crate::backend::mayo::{Arranged, Kernels, Rows, Scalars, Transposed, WORD};

/// The most of P1 that is generated at a time. It shares the level 2 cache with its products.
fn band_len(params: &Params) -> usize {
    3500 * params.entry_len()
}

/// The bytes in a row of `entries` m-vectors, padded so that every row starts on a whole word.
pub(super) fn row_len(params: &Params, entries: usize) -> usize {
    (entries * params.entry_len()).next_multiple_of(WORD)
}

/// Where row `row` of P1 starts in the key stream. Row v is the start of P2.
fn row_start(params: &Params, row: usize) -> usize {
    params.triangle_len(params.v()) - params.triangle_len(params.v() - row)
}

fn p2_bytes(params: &Params) -> Range<usize> {
    let start = row_start(params, params.v());
    start..start + params.v() * params.o * params.entry_len()
}

/// The matrices P1 and P2, as nibble strings.
pub(super) struct Map<'a> {
    kernels: Kernels,
    params: &'a Params,
    source: Source<'a>,
}

enum Source<'a> {
    Seed(&'a [u8], &'a mut [MaybeUninit<u8>]),
    Kept(&'a ExpandedMap),
}

impl<'a> Map<'a> {
    /// The room that [`Map::generated`] needs.
    pub(super) fn room_len(params: &Params) -> usize {
        let p2 = p2_bytes(params);
        Kernels::keystream_room(p2.start.min(band_len(params)).max(p2.len()))
    }

    /// A map whose parts are generated in `room` whenever they are asked for.
    pub(super) fn generated(
        kernels: Kernels,
        params: &'a Params,
        public_seed: &'a [u8],
        room: &'a mut [MaybeUninit<u8>],
    ) -> Self {
        let source = Source::Seed(public_seed, room);
        Self {
            kernels,
            params,
            source,
        }
    }

    pub(super) fn kept(kernels: Kernels, params: &'a Params, map: &'a ExpandedMap) -> Self {
        let source = Source::Kept(map);
        Self {
            kernels,
            params,
            source,
        }
    }

    /// Passes P1 to `visit` in bands of rows, each with the number of its first row and column.
    pub(super) fn p1(&mut self, mut visit: impl FnMut(usize, Rows<'_>)) {
        let (params, v) = (self.params, self.params.v());
        let (seed, room) = match &mut self.source {
            Source::Seed(seed, room) => (seed, room),
            Source::Kept(map) => return visit(0, map.p1.rows()),
        };
        let mut first = 0;
        while first < v {
            let (start, mut end) = (row_start(params, first), v);
            while row_start(params, end) - start > band_len(params) {
                end -= 1;
            }
            let band = generate(
                self.kernels,
                params,
                seed,
                start..row_start(params, end),
                room,
            );
            visit(
                first,
                Rows::triangle(band, end - first, v - first, params.entry_len()),
            );
            first = end;
        }
    }

    /// The rows of P2, back to back.
    pub(super) fn p2(&mut self) -> &[u8] {
        match &mut self.source {
            Source::Seed(seed, room) => {
                generate(self.kernels, self.params, seed, p2_bytes(self.params), room)
            }
            Source::Kept(map) => &map.p2,
        }
    }
}

/// Some whole entries of P1 and P2.
fn generate<'a>(
    kernels: Kernels,
    params: &Params,
    public_seed: &[u8],
    bytes: Range<usize>,
    room: &'a mut [MaybeUninit<u8>],
) -> &'a [u8] {
    let entries = kernels.keystream(public_seed, &[0; 16], bytes, room);
    decode_entries(kernels, params, entries);
    entries
}

/// P1 and P2, kept for the back end that made them.
pub(super) struct ExpandedMap {
    p1: Arranged,
    p2: Vec<u8>,
}

impl ExpandedMap {
    pub(super) fn new(kernels: Kernels, params: &Params, public_seed: &[u8]) -> Self {
        let (p2, v) = (p2_bytes(params), params.v());
        let mut room = Buffer::with_room(0, 0, Kernels::keystream_room(p2.end));
        let entries = generate(kernels, params, public_seed, 0..p2.end, room.split().1);
        Self {
            p1: kernels.arrange(Rows::triangle(entries, v, v, params.entry_len())),
            p2: entries[p2].into(),
        }
    }
}

/// A sum of products of some vectors with parts of the key: a padded row of entries for each vector.
pub(super) struct Product<'a> {
    kernels: Kernels,
    entry_len: usize,
    vectors: usize,
    width: usize,
    /// The first product turns this into `sums`.
    room: Option<&'a mut [MaybeUninit<u8>]>,
    sums: &'a mut [u8],
}

impl<'a> Product<'a> {
    pub(super) fn len(params: &Params, vectors: usize, columns: usize) -> usize {
        vectors * Self::stride(columns * params.entry_len())
    }

    /// An odd number of cache lines, so that the rows do not compete for one set of the cache.
    fn stride(width: usize) -> usize {
        width.next_multiple_of(64) | 64
    }

    pub(super) fn new(
        kernels: Kernels,
        params: &Params,
        vectors: usize,
        columns: usize,
        room: &'a mut [MaybeUninit<u8>],
    ) -> Self {
        let entry_len = params.entry_len();
        let width = columns * entry_len;
        Self {
            kernels,
            entry_len,
            vectors,
            width,
            room: Some(&mut room[..Self::len(params, vectors, columns)]),
            sums: &mut [],
        }
    }

    /// Adds the product of `scalars` and `rows` to the columns from `column` on, which for the
    /// first product is 0.
    pub(super) fn add(&mut self, column: usize, scalars: Scalars<'_>, rows: Rows<'_>) {
        let stride = Self::stride(self.width);
        if let Some(room) = self.room.take() {
            assert!(column == 0);
            self.sums = self.kernels.multiply(room, stride, scalars, rows);
        } else {
            let sums = &mut self.sums[column * self.entry_len..];
            self.kernels.multiply_add(sums, stride, scalars, rows);
        }
    }

    /// Adds the coefficients of the linear term, if there is one, to the first vector's row. There
    /// they give the linear term of each vector i the exponent Z(0, i).
    pub(super) fn add_lambda(&mut self, lambda: Option<&[u8]>) {
        if let Some(lambda) = lambda {
            self.kernels.add(self.sums, &lambda[..self.width]);
        }
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        Rows::strided(
            self.sums,
            self.vectors,
            self.width,
            Self::stride(self.width),
        )
    }

    pub(super) fn transposed(&self) -> Transposed<'_> {
        self.rows().transposed(self.entry_len)
    }
}
