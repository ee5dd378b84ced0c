//! What a processor supplies to MAYO. docs/how-it-works/mayo-software.md explains the layouts.
//!
//! No branch or address in a kernel depends on a field element, unless its name says `vartime`.

mod entries;
mod lanes;
mod matrix;
mod portable;
mod scalars;
mod strips;
#[cfg(test)]
pub(super) mod tests;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) mod vector;
mod walk;
mod word;

use core::mem::MaybeUninit;
use core::ops::Range;

use bytemuck::Pod;

pub(crate) use entries::{add, add_entries, copy_entries};
pub(crate) use matrix::{Matrix, Rows, Transposed};
pub(crate) use scalars::Scalars;
pub(super) use scalars::Tables;
pub(crate) use word::{Limbs, WORD, Word};

use super::Params;
use super::cache::Shared;
use crate::arch::zeroed;

/// The bytes of key stream that are made at a time.
pub(crate) const BATCH: usize = 256;
pub(crate) type Batch = [MaybeUninit<u8>; BATCH];

/// The most unknowns, plus one for y, that the solver of the vector back ends takes.
const MAX_COLUMNS: usize = 160;

/// The kernels of one back end. All but the portable ones need rows and m-vectors of at least a
/// [`WORD`]: see [`is_toy`].
pub(crate) trait Kernels: Copy + Shared {
    /// The elements in one position of a pair of vectors, ready to multiply by.
    type Table: Pod + Shared;
    /// A triangular matrix, stored as this back end multiplies it fastest.
    type Arranged: Shared;

    /// The most entries of P1 that are generated at a time. They share the level 2 cache with
    /// their products, to which each further band must add again.
    const BAND_ENTRIES: usize = 3500;

    /// Runs `code` compiled for this back end's instructions, as far as it is inlined.
    fn vectorised<R>(self, code: impl FnOnce() -> R) -> R;

    /// Fills `batches`, from the one numbered `first`, with AES-128(`key`, `iv` XOR j) for
    /// j = 0, 1, ... below 2^32. All of it is public, and is not wiped.
    fn counter_mode(
        self,
        key: [u8; 16],
        iv: [u8; 16],
        first: usize,
        batches: &mut [Batch],
    ) -> &mut [u8];

    /// Makes a multiple of eight `tables`, each from one byte of `pairs`. The same two vectors come
    /// again every `step` bytes, and `pairs` goes on for a step and a [`WORD`] more.
    fn tabulate(self, tables: &mut [Self::Table], pairs: &[u8], step: usize);

    fn arrange(self, triangle: Rows<'_>) -> Self::Arranged;

    /// For each vector a, adds to a row of `sums` the sum over i of a(i) times row i of `matrix`.
    /// The rows of `sums` start `stride` bytes apart.
    fn multiply_add(
        self,
        sums: &mut [u8],
        stride: usize,
        scalars: Scalars<'_, Self::Table>,
        matrix: Matrix<'_>,
    );

    /// Like [`Kernels::multiply_add`] with sums that start as zeros. `room` has exactly `stride`
    /// bytes for each vector.
    fn multiply<'a>(
        self,
        room: &'a mut [MaybeUninit<u8>],
        stride: usize,
        scalars: Scalars<'_, Self::Table>,
        rows: Rows<'_>,
    ) -> &'a mut [u8] {
        let sums = zeroed(room);
        self.multiply_add(sums, stride, scalars, rows.into());
        sums
    }

    /// Like [`Kernels::multiply`], for a matrix from [`Kernels::arrange`].
    fn multiply_arranged<'a>(
        self,
        room: &'a mut [MaybeUninit<u8>],
        stride: usize,
        scalars: Scalars<'_, Self::Table>,
        triangle: &Self::Arranged,
    ) -> &'a mut [u8];

    /// The room that [`Kernels::solve`] needs for columns of `entry_len` bytes.
    fn solver_len(unknowns: usize, entry_len: usize) -> usize {
        (unknowns + 1).next_multiple_of(2) * portable::column_len(entry_len).max(MAX_COLUMNS / 2)
    }

    /// Solves Ax = y, given the columns of A and then y, with one element of `x` in each byte.
    ///
    /// An unknown whose column depends on those before it is zero. Returns 1 if the rows of A are
    /// independent, and otherwise 0, with no meaning in `x`. `scratch` is
    /// [`Kernels::solver_len`] zeros.
    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        portable::solve(x, columns, scratch)
    }
}

/// Whether the set has rows that would not fill a register, so that only portable kernels take it.
pub(super) fn is_toy(params: &Params) -> bool {
    params.entry_len() < WORD || params.v() < WORD
}

/// The room that [`keystream`] needs for `len` bytes.
pub(super) fn keystream_room(len: usize) -> usize {
    len.next_multiple_of(BATCH) + BATCH
}

/// Some `bytes` of the stream of [`Kernels::counter_mode`]. `key` and `iv` have 16 bytes each.
pub(super) fn keystream<'a>(
    kernels: impl Kernels,
    key: &[u8],
    iv: &[u8],
    bytes: Range<usize>,
    room: &'a mut [MaybeUninit<u8>],
) -> &'a mut [u8] {
    let (key, iv) = (key.as_chunks().0[0], iv.as_chunks().0[0]);
    let first = bytes.start / BATCH;
    let batches = &mut room.as_chunks_mut().0[..bytes.end.div_ceil(BATCH) - first];
    &mut kernels.counter_mode(key, iv, first, batches)[bytes.start % BATCH..][..bytes.len()]
}
