//! Products of scalar vectors with the matrices of the key.
//!
//! Everything is a product from the left, which scales whole rows and so never needs to know where
//! an entry ends. A product from the right is one from the left with the transpose.

use core::ops::Range;

use super::encoding::decode_entries;
use super::params::Params;
use crate::backend::Scratch;
use crate::backend::mayo::{Kernels, Keystream, Rows, Scalars};

/// P1 is generated in bands of this many of its longest rows, which stay in the level 2 cache.
const BAND_ROWS: usize = 16;
/// A matrix is transposed in panels of this many columns, which stay in the level 1 cache.
const PANEL_COLUMNS: usize = 32;

/// Scalar vectors, and the matrix to which their product is added. It has a row for each vector.
pub(super) type Product<'a> = (Scalars<'a>, &'a mut [u8]);

/// P1 followed by P2, as nibble strings.
pub(super) struct ExpandedMap(Scratch);

impl ExpandedMap {
    pub(super) fn new(kernels: Kernels, params: &Params, public_seed: &[u8]) -> Self {
        let len = p2_range(params).end;
        let mut bytes = Scratch::public(Keystream::buffer_len(len));
        let entries = kernels
            .keystream(public_seed, &[0; 16])
            .read(0..len, &mut bytes);
        decode_entries(kernels, params, entries);
        Self(bytes)
    }
}

fn p2_range(params: &Params) -> Range<usize> {
    let start = params.triangle_len(params.v());
    start..start + params.v() * params.o * params.entry_len()
}

fn band_len(params: &Params) -> usize {
    BAND_ROWS.max(params.o) * params.v() * params.entry_len()
}

/// Access to P1 and P2, whether they are stored or generated as they are needed.
pub(super) struct Map<'a> {
    kernels: Kernels,
    params: &'a Params,
    source: Source<'a>,
}

enum Source<'a> {
    Stored(&'a [u8]),
    Generated(Keystream, &'a mut [u8]),
}

impl<'a> Map<'a> {
    /// The room that [`Map::generated`] needs.
    pub(super) fn scratch_len(params: &Params) -> usize {
        Keystream::buffer_len(band_len(params))
    }

    pub(super) fn generated(
        kernels: Kernels,
        params: &'a Params,
        public_seed: &[u8],
        scratch: &'a mut [u8],
    ) -> Self {
        let source = Source::Generated(kernels.keystream(public_seed, &[0; 16]), scratch);
        Self {
            kernels,
            params,
            source,
        }
    }

    pub(super) fn stored(kernels: Kernels, params: &'a Params, map: &'a ExpandedMap) -> Self {
        Self {
            kernels,
            params,
            source: Source::Stored(&map.0),
        }
    }

    fn read(&mut self, range: Range<usize>) -> &[u8] {
        match &mut self.source {
            Source::Stored(bytes) => &bytes[range],
            Source::Generated(stream, buffer) => {
                let entries = stream.read(range, buffer);
                decode_entries(self.kernels, self.params, entries);
                entries
            }
        }
    }

    /// Rows `rows` of P1, each from the diagonal on.
    pub(super) fn p1(&mut self, rows: Range<usize>) -> &[u8] {
        let (params, v) = (self.params, self.params.v());
        let offset = |row| params.triangle_len(v) - params.triangle_len(v - row);
        self.read(offset(rows.start)..offset(rows.end))
    }

    /// All of P2, row by row.
    pub(super) fn p2(&mut self) -> &[u8] {
        self.read(p2_range(self.params))
    }

    /// Adds each product with P1 to the first v columns of its matrix, in one pass over P1.
    pub(super) fn multiply_p1(&mut self, products: &mut [Product<'_>]) {
        let (kernels, params) = (self.kernels, self.params);
        let (v, entry_len) = (params.v(), params.entry_len());
        let mut first = 0;
        while first < v {
            let rest = params.triangle_len(v - first);
            let fits = |&end: &usize| rest - params.triangle_len(v - end) <= band_len(params);
            let end = (first + 1..=v).take_while(fits).last().unwrap_or(v);
            let band = Rows::triangle(self.p1(first..end), end - first, v - first, entry_len);
            for (scalars, sums) in &mut *products {
                let stride = sums.len() / scalars.vectors();
                kernels.multiply(
                    &mut sums[first * entry_len..],
                    stride,
                    scalars.skip(first),
                    band,
                );
            }
            first = end;
        }
    }
}

/// The room that [`multiply_transpose`] needs for a matrix with `rows` rows.
pub(super) fn panel_len(params: &Params, rows: usize) -> usize {
    PANEL_COLUMNS * rows * params.entry_len()
}

/// Adds each product with the transpose of `matrix`, which has `rows` rows, to its matrix.
pub(super) fn multiply_transpose(
    kernels: Kernels,
    params: &Params,
    products: &mut [Product<'_>],
    matrix: &[u8],
    rows: usize,
    panel: &mut [u8],
) {
    let entry_len = params.entry_len();
    let (row_len, width) = (matrix.len() / rows, rows * entry_len);
    let columns = row_len / entry_len;
    for first in (0..columns).step_by(PANEL_COLUMNS) {
        let count = PANEL_COLUMNS.min(columns - first);
        for (i, row) in matrix.chunks_exact(row_len).enumerate() {
            let entries = Rows::dense(&row[first * entry_len..], count, entry_len);
            kernels.copy_entries(&mut panel[i * entry_len..], width, entries);
        }
        for (scalars, sums) in &mut *products {
            kernels.multiply(
                sums,
                width,
                scalars.skip(first),
                Rows::dense(panel, count, width),
            );
        }
    }
}

/// Adds the transpose of `matrix`, which has `rows` rows, to `sums`.
pub(super) fn add_transpose(
    kernels: Kernels,
    params: &Params,
    sums: &mut [u8],
    matrix: &[u8],
    rows: usize,
) {
    let entry_len = params.entry_len();
    let row_len = matrix.len() / rows;
    for (column, sum) in sums.chunks_exact_mut(rows * entry_len).enumerate() {
        let entries = Rows::strided(&matrix[column * entry_len..], rows, entry_len, row_len);
        kernels.add_entries(sum, entry_len, entries);
    }
}
