//! Products by GFNI's affine instruction, which applies a matrix of 8 by 8 bits to each byte.
//!
//! A byte holds an element from each of two rows, and the matrix is the 2 by 2 block of scalars by
//! which two vectors take those rows. So each byte gives four products.

use super::Shifts;
use super::multiply;
use crate::mayo::kernels::word::times_x;
use crate::mayo::kernels::{Kernels, Matrix, Scalars, WORD};

/// The bit matrix of the scalars in one position of a pair of vectors, and in the next position.
pub(crate) type Block = u64;

/// The matrix that changes nothing.
pub(crate) const IDENTITY: Block = 0x0102_0408_1020_4080;

pub(crate) trait Affine: Kernels<Table = Block> + Shifts {
    /// Whether it is AVX-512, with 32 registers and an XOR of three. Otherwise there are 16.
    const IS_WIDE: bool = Self::LEN > WORD;

    /// A sum that the compiler may not regroup with others, which would take more registers.
    #[inline(always)]
    fn add_in_place(self, sum: Self::Vector, term: Self::Vector) -> Self::Vector {
        sum ^ term
    }

    #[inline(always)]
    fn add_two_in_place(self, sum: Self::Vector, [a, b]: [Self::Vector; 2]) -> Self::Vector {
        sum ^ a ^ b
    }

    fn splat_block(self, block: Block) -> Self::Vector;

    /// Bit j of each result is the parity of the byte AND byte 7 - j of the block in its place.
    fn affine(self, bytes: Self::Vector, blocks: Self::Vector) -> Self::Vector;
}

/// For [`Kernels::tabulate`].
pub(crate) fn tabulate(cpu: impl Affine, blocks: &mut [Block], pairs: &[u8], step: usize) {
    cpu.vectorised(
        #[inline(always)]
        || fill(cpu, blocks, pairs, step),
    );
}

#[inline(always)]
fn fill<A: Affine>(cpu: A, blocks: &mut [Block], pairs: &[u8], step: usize) {
    // The columns of each matrix, from the top byte down: both pairs times 1, x, x^2 and x^3.
    for (block, (&upper, &lower)) in blocks.iter_mut().zip(pairs.iter().zip(&pairs[step..])) {
        let by_1 = u64::from(upper) << 32 | u64::from(lower);
        let by_x = times_x(by_1);
        let by_x2 = times_x(by_x);
        *block = by_1 << 24 | by_x << 16 | by_x2 << 8 | times_x(by_x2);
    }
    // Applied to the bytes of the identity, those give the rows.
    for blocks in bytemuck::cast_slice_mut(blocks).chunks_exact_mut(A::LEN) {
        cpu.store(
            blocks,
            cpu.affine(cpu.splat_block(IDENTITY), cpu.load(blocks)),
        );
    }
}

/// For [`Kernels::multiply_add`] on `wide` registers, which a column of m-vectors may not fill.
pub(crate) fn add_at_either_width<W: Affine>(
    wide: W,
    narrow: impl Affine,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: Matrix<'_>,
) {
    if matrix.size()[1] < W::LEN {
        multiply::add(narrow, sums, stride, scalars, matrix);
    } else {
        multiply::add(wide, sums, stride, scalars, matrix);
    }
}
