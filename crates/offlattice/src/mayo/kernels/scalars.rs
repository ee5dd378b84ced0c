//! Vectors of scalars, in the form that a back end multiplies by.

use super::{Kernels, Rows, WORD};
use crate::mayo::scratch::Space;

/// Vectors go in pairs. Each position has one table `T` for each pair, and these lie back to back.
#[derive(Clone, Copy)]
pub(crate) struct Scalars<'a, T> {
    tables: &'a [T],
    vectors: usize,
    are_public: bool,
}

impl<'a, T> Scalars<'a, T> {
    pub(crate) fn new(tables: &'a [T], vectors: usize) -> Self {
        Self {
            tables,
            vectors,
            are_public: false,
        }
    }

    /// Lets the time of a product depend on these vectors.
    pub(crate) fn allow_vartime(self) -> Self {
        Self {
            are_public: true,
            ..self
        }
    }

    pub(super) fn are_public(&self) -> bool {
        self.are_public
    }

    pub(crate) fn vectors(&self) -> usize {
        self.vectors
    }

    pub(crate) fn pairs(&self) -> usize {
        self.vectors.div_ceil(2)
    }

    /// The same vectors without their first `count` elements.
    pub(crate) fn skip(self, count: usize) -> Self {
        Self {
            tables: &self.tables[count * self.pairs()..],
            ..self
        }
    }

    /// The tables of the first `count` positions.
    pub(crate) fn tables(&self, count: usize) -> &'a [T] {
        &self.tables[..count * self.pairs()]
    }
}

/// Room for making [`Scalars`] of one size.
pub(crate) struct Tables<'a, K: Kernels> {
    tables: &'a mut [K::Table],
    /// One byte for each table, with the first vector's element in its low half.
    pairs: &'a mut [u8],
    vectors: usize,
    len: usize,
}

impl<'a, K: Kernels> Tables<'a, K> {
    /// For `vectors` vectors of `len` elements.
    #[inline(always)]
    pub(crate) fn new(space: &mut Space<'a>, vectors: usize, len: usize) -> Self {
        let step = vectors.div_ceil(2);
        let count = (step * len).next_multiple_of(8);
        Self {
            tables: space.zeros(count),
            pairs: space.zeros(count + step + WORD),
            vectors,
            len,
        }
    }

    /// The rows of `vectors`, which have one element in each byte.
    pub(crate) fn of_rows(&mut self, kernels: K, vectors: Rows<'_>) -> Scalars<'_, K::Table> {
        if self.vectors == 1 {
            self.pairs[..self.len].copy_from_slice(vectors.bytes());
            return self.tabulate(kernels);
        }
        let step = self.vectors.div_ceil(2);
        let mut rows = vectors.iter();
        for pair in 0..step {
            let first = rows.next().unwrap_or_default();
            // The spare vector of the last pair may be anything.
            let second = rows.next().unwrap_or(first);
            join(&mut self.pairs[pair..], step, first, second);
        }
        self.tabulate(kernels)
    }

    /// The columns of a matrix that is given row by row, as one nibble string.
    pub(crate) fn of_columns(&mut self, kernels: K, nibbles: &[u8]) -> Scalars<'_, K::Table> {
        if self.vectors.is_multiple_of(2) {
            self.pairs[..nibbles.len()].copy_from_slice(nibbles);
            return self.tabulate(kernels);
        }
        // Every other row starts in the middle of a byte. The spare vector takes whatever follows.
        let step = self.vectors.div_ceil(2);
        for row in 0..self.len {
            // What runs over into the next row is overwritten.
            for pair in (0..step).step_by(7) {
                let seven_pairs = nibbles_from(nibbles, row * self.vectors + 2 * pair);
                self.pairs[row * step + pair..][..8].copy_from_slice(&seven_pairs.to_le_bytes());
            }
        }
        self.tabulate(kernels)
    }

    fn tabulate(&mut self, kernels: K) -> Scalars<'_, K::Table> {
        kernels.tabulate(self.tables, self.pairs, self.vectors.div_ceil(2));
        Scalars::new(self.tables, self.vectors)
    }
}

/// Writes an element of `first` and one of `second` into every `step`th byte of `pairs`, which
/// goes on for a step more.
fn join(pairs: &mut [u8], step: usize, first: &[u8], second: &[u8]) {
    let (first, first_rest) = first.as_chunks();
    let (second, second_rest) = second.as_chunks();
    let (whole, rest) = pairs.split_at_mut(8 * step * first.len());
    let eights = whole.chunks_exact_mut(8 * step);
    for (places, (&first, &second)) in eights.zip(first.iter().zip(second)) {
        let eight = u64::from_le_bytes(first) | u64::from_le_bytes(second) << 4;
        for (i, byte) in eight.to_le_bytes().into_iter().enumerate() {
            places[i * step] = byte;
        }
    }
    for (i, (first, second)) in first_rest.iter().zip(second_rest).enumerate() {
        rest[i * step] = first | second << 4;
    }
}

/// At least 15 elements from number `first` on, with zeros after the last.
fn nibbles_from(nibbles: &[u8], first: usize) -> u64 {
    let rest = &nibbles[first / 2..];
    let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 8];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    u64::from_le_bytes(bytes) >> (first % 2 * 4)
}
