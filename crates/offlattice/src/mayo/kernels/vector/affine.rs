//! Products by GFNI's affine instruction, which applies a matrix of 8 by 8 bits to each byte.
//!
//! A byte holds an element from each of two rows, and the matrix is the 2 by 2 block of scalars by
//! which two vectors take those rows. So each byte gives four products.

use super::Shifts;
use crate::mayo::kernels::word::times_x;
use crate::mayo::kernels::{Kernels, WORD};

/// The bit matrix of the scalars in one position of a pair of vectors, and in the next position.
pub(crate) type Block = u64;

/// The matrix that changes nothing.
pub(crate) const IDENTITY: Block = 0x0102_0408_1020_4080;

/// The [`Block`] of a linear map of bytes.
macro_rules! block {
    (|$byte:ident| $image:expr) => {{
        let (mut block, mut index) = (0, 0);
        while index < 64 {
            let $byte = 1 << (index % 8);
            block |= (($image >> (7 - index / 8) & 1) as Block) << index;
            index += 1;
        }
        block
    }};
}
pub(super) use block;

const TIMES_X: Block = block!(|pair| times_x(pair));
const TIMES_X_SQUARED: Block = block!(|pair| times_x(times_x(pair)));

pub(crate) trait Affine: Kernels<Table = Block> + Shifts {
    /// The same processor with registers of one [`WORD`], for rows that would not fill its own.
    type Narrow: Affine;

    /// Whether it is AVX-512, with 32 registers and an XOR of three. Otherwise there are 16.
    const IS_WIDE: bool = Self::LEN > WORD;

    fn narrow(self) -> Self::Narrow;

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
    for (block, (&upper, &lower)) in blocks.iter_mut().zip(pairs.iter().zip(&pairs[step..])) {
        let once = u64::from(upper) << 32 | u64::from(lower);
        let twice = once << 8 | once;
        *block = twice << 16 | twice;
    }
    // The columns of each matrix, from the top byte down, are both pairs times 1, x, x^2 and x^3.
    let factors = [
        (TIMES_X, 0x00ff_00ff_00ff_00ff),
        (TIMES_X_SQUARED, 0x0000_ffff_0000_ffff),
    ];
    for blocks in bytemuck::cast_slice_mut(blocks).chunks_exact_mut(A::LEN) {
        let mut columns = cpu.load(blocks);
        for (factor, bytes) in factors {
            let products = cpu.affine(columns, cpu.splat_block(factor));
            columns = columns ^ (columns ^ products) & cpu.splat_block(bytes);
        }
        // Applied to the bytes of the identity, those give the rows.
        cpu.store(blocks, cpu.affine(cpu.splat_block(IDENTITY), columns));
    }
}
