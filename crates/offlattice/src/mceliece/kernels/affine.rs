//! The product of matrices by GFNI, which multiplies every byte by a matrix of 8 × 8 bits.
//!
//! A byte of a tile is eight columns of one row, so one instruction applies an 8 × 8 piece of the
//! right factor to 32 rows of the left. A register of 512 bits does two pieces side by side.

use bytemuck::{Pod, Zeroable, cast};

use super::tiles::{Block, Tile};

/// The matrix that changes nothing. As bytes, it is the single bits from the highest down.
const IDENTITY: u64 = 0x0102_0408_1020_4080;
/// The matrix that reverses the bits of a byte.
pub(super) const REVERSAL: u64 = IDENTITY.swap_bytes();

/// The instructions that the product needs, on registers of one or two vectors of four limbs.
pub(crate) trait Lanes: Copy {
    type Register: Pod;

    /// A copy of `vector` in each vector of a register.
    fn repeat(self, vector: [u64; 4]) -> Self::Register;

    /// Fills each vector with its own limb number `limb`.
    fn spread(self, register: Self::Register, limb: usize) -> Self::Register;

    fn xor(self, a: Self::Register, b: Self::Register) -> Self::Register;

    /// Multiplies each byte by the matrix in its limb: bit i of the result is the inner product of
    /// the byte with byte 7 − i of the matrix.
    fn affine(self, bytes: Self::Register, matrices: Self::Register) -> Self::Register;
}

/// Adds the product of `left` and `right` to `sum`. A tile fills `N` registers.
#[inline(always)]
pub(crate) fn add_product<L: Lanes, const N: usize>(
    lanes: L,
    sum: &mut [Tile<impl Pod>],
    left: &[Tile<impl Pod>],
    right: &Block<impl Pod>,
) {
    // Indexed by the byte of `left`, and then by the register of `sum`.
    let mut matrices = [[L::Register::zeroed(); N]; 8];
    for (matrices, &tile) in matrices.as_chunks_mut::<4>().0.iter_mut().zip(right) {
        for (i, rows) in cast::<_, [L::Register; N]>(tile).into_iter().enumerate() {
            // A limb has a row in each byte. The instruction wants columns, from the last down.
            let mirrored = lanes.affine(lanes.repeat([IDENTITY; 4]), rows);
            let columns = lanes.affine(mirrored, lanes.repeat([REVERSAL; 4]));
            for (limb, matrices) in matrices.iter_mut().enumerate() {
                matrices[i] = lanes.spread(columns, limb);
            }
        }
    }

    for (sum, left) in sum.iter_mut().zip(left) {
        let mut total: [L::Register; N] = cast(*sum);
        for (matrices, &bytes) in matrices.iter().zip(left) {
            let bytes = lanes.repeat(cast(bytes));
            for (total, &matrix) in total.iter_mut().zip(matrices) {
                *total = lanes.xor(*total, lanes.affine(bytes, matrix));
            }
        }
        *sum = cast(total);
    }
}
