//! Products of scalar vectors with the matrices of the key.
//!
//! Everything is a product from the left, which scales whole rows and so never needs to know where
//! an entry ends. A product from the right is one from the left with the transpose.

use super::kernels::{Kernels, Rows, Scalars, Transposed, WORD, add};
use super::params::Params;
use super::scratch::{Room, Space};
use crate::arch::CACHE_LINE;

/// The bytes in a row of `entries` m-vectors, padded so that every row starts on a whole word.
#[inline]
pub(super) fn row_len(params: &Params, entries: usize) -> usize {
    (entries * params.entry_len()).next_multiple_of(WORD)
}

/// An odd number of cache lines, so that the rows do not compete for one set of the cache.
#[inline]
fn stride(width: usize) -> usize {
    width.next_multiple_of(CACHE_LINE) | CACHE_LINE
}

/// The room that a [`Product`] of `vectors` vectors with a matrix of `columns` columns needs.
#[inline(always)]
pub(super) fn room<'a>(
    space: &mut Space<'a>,
    params: &Params,
    vectors: usize,
    columns: usize,
) -> Room<'a> {
    space.secret_room(vectors * stride(columns * params.entry_len()))
}

/// Some vectors times a matrix that comes in blocks: a padded row of entries for each vector.
pub(super) struct Product<'a, K: Kernels> {
    kernels: K,
    scalars: Scalars<'a, K::Table>,
    entry_len: usize,
    width: usize,
    /// The first block turns this into `sums`.
    room: Option<Room<'a>>,
    sums: &'a mut [u8],
}

impl<'a, K: Kernels> Product<'a, K> {
    pub(super) fn new(
        kernels: K,
        params: &Params,
        scalars: Scalars<'a, K::Table>,
        columns: usize,
        room: Room<'a>,
    ) -> Self {
        Self {
            kernels,
            scalars,
            entry_len: params.entry_len(),
            width: columns * params.entry_len(),
            room: Some(room),
            sums: &mut [],
        }
    }

    /// Takes the block whose first entry is in `row` and `column`. The first block is at the left.
    pub(super) fn add_block(&mut self, row: usize, column: usize, block: Rows<'_>) {
        let (stride, scalars) = (stride(self.width), self.scalars.skip(row));
        if let Some(room) = self.room.take() {
            assert!(column == 0);
            self.sums = self.kernels.multiply(room, stride, scalars, block);
        } else {
            let sums = &mut self.sums[column * self.entry_len..];
            self.kernels
                .multiply_add(sums, stride, scalars, block.into());
        }
    }

    /// Takes the triangle of an expanded key as the first block.
    pub(super) fn start_with(&mut self, triangle: &K::Arranged) {
        let room = self.room.take().expect("this is the first block");
        self.sums =
            self.kernels
                .multiply_arranged(room, stride(self.width), self.scalars, triangle);
    }

    /// Adds the coefficients of the linear term, if there is one, to the first vector's row. There
    /// they give the linear term of each vector i the exponent Z(0, i).
    pub(super) fn add_lambda(&mut self, lambda: Option<&[u8]>) {
        if let Some(lambda) = lambda {
            add(self.kernels, self.sums, &lambda[..self.width]);
        }
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        Rows::strided(
            self.sums,
            self.scalars.vectors(),
            self.width,
            stride(self.width),
        )
    }

    pub(super) fn transposed(&self) -> Transposed<'_> {
        self.rows().transposed(self.entry_len)
    }
}
