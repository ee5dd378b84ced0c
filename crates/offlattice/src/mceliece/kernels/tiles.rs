//! Binary matrices in the layout that [`Kernels::add_product`](super::Kernels::add_product) multiplies.
//!
//! A *strip* is 64 columns of a matrix, as a slice of tiles from the top down.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::vector::transpose;
use super::{Register, Vector};
use crate::arch::Buffer;

/// 32 rows of 64 columns. Byte i of vector j has columns 8j to 8j + 7 of row i.
pub(crate) type Tile<V> = [V; 8];

/// 64 rows of 64 columns.
pub(crate) type Block<V> = [Tile<V>; 2];

/// How many blocks, from the diagonal down, are searched for the 64 pivots of a strip.
///
/// The 128 spare rows miss a pivot that lower rows would have had with a chance of about 2^−128.
/// The attempt is then discarded, as if the matrix were singular.
pub(crate) const WINDOW: usize = 3;

/// Cuts rows of 256 columns into four strips, which lie end to end in `strips`.
pub(crate) fn from_rows<V: Vector>(rows: &[V], strips: &mut [Tile<V>]) {
    V::kernel(
        #[inline(always)]
        || {
            let height = rows.len() / 32;
            for (i, &square) in rows.as_chunks::<32>().0.iter().enumerate() {
                let mut square = square;
                transpose(&mut square, 3);
                for (strip, tile) in square.as_chunks().0.iter().enumerate() {
                    strips[strip * height + i] = *tile;
                }
            }
        },
    )
}

/// Undoes [`from_rows`].
pub(crate) fn to_rows<V: Vector>(strips: &[Tile<V>], rows: &mut [V]) {
    V::kernel(
        #[inline(always)]
        || {
            let height = rows.len() / 32;
            for (i, square) in rows.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                for (strip, tile) in square.as_chunks_mut().0.iter_mut().enumerate() {
                    *tile = strips[strip * height + i];
                }
                transpose(square, 3);
            }
        },
    )
}

/// One row of a strip.
#[inline(always)]
pub(crate) fn row<V: Vector>(strip: &[Tile<V>], i: usize) -> u64 {
    let tile: &[[u8; 32]] = cast_slice(&strip[i / 32]);
    u64::from_le_bytes(core::array::from_fn(|j| tile[j][i % 32]))
}

#[inline(always)]
fn set_row<V: Vector>(strip: &mut [Tile<V>], i: usize, row: u64) {
    for (bytes, byte) in cast_slice_mut::<_, [u8; 32]>(&mut strip[i / 32])
        .iter_mut()
        .zip(row.to_le_bytes())
    {
        bytes[i % 32] = byte;
    }
}

/// Finds sums of the top rows of `strip` whose first `width` columns are the identity matrix.
///
/// Row i of `recipe[b]` says which rows of block b go into sum i. The sums can replace the first
/// `width` rows without loss of rank. The result, which is secret, is zero if there are no such sums.
pub(crate) fn find_pivots<V: Vector>(
    strip: &[Tile<V>],
    width: usize,
    recipe: &mut [Block<V>; WINDOW],
) -> u64 {
    V::kernel(
        #[inline(always)]
        || {
            // Each row's 64 columns, and then the recipe for it.
            let mut rows = Buffer::<V>::zeroed((32 * strip.len()).min(64 * WINDOW));
            for (i, limbs) in cast_slice_mut::<_, [u64; 4]>(&mut rows)
                .iter_mut()
                .enumerate()
            {
                limbs[0] = row(strip, i).to_le();
                limbs[1 + i / 64] = (1u64 << (i % 64)).to_le();
            }

            let mut all_found = !V::ZERO;
            for column in 0..width {
                let (pivot, found) = sum_to_pivot(&mut rows, column);
                all_found = all_found & found;
                let pivots = if V::HAS_DOUBLES {
                    pivot.join(pivot)
                } else {
                    cast(pivot)
                };
                for rows in cast_slice_mut::<V, V::Wide>(&mut rows) {
                    *rows = *rows ^ pivots & V::Wide::spread256(rows, column);
                }
                rows[column] = pivot;
            }

            for (i, row) in rows[..width].iter().enumerate() {
                for (block, &limb) in recipe.iter_mut().zip(&row.limbs()[1..]) {
                    set_row(block, i, limb);
                }
            }
            all_found.limbs()[0]
        },
    )
}

/// The sum of the row on the diagonal, which it clears, and enough of those below it to have a 1
/// in `column`. With it come ones if there were enough.
#[inline(always)]
fn sum_to_pivot<V: Vector>(rows: &mut [V], column: usize) -> (V, V) {
    let (mut pivot, mut found) = (rows[column], V::spread256(&rows[column], column));
    rows[column] = V::ZERO;

    // In doubles, the even rows and the odd ones are searched apart.
    let (mut sums, mut ones) = ([V::Wide::ZERO], [V::Wide::ZERO]);
    let start = if V::HAS_DOUBLES {
        column.div_ceil(2)
    } else {
        column + 1
    };
    for rows in &cast_slice::<V, V::Wide>(rows)[start..] {
        sums[0] = sums[0] ^ *rows & !ones[0];
        ones[0] = ones[0] | V::Wide::spread256(rows, column);
    }
    for (&sum, &one) in cast_slice::<_, V>(&sums)
        .iter()
        .zip(cast_slice::<_, V>(&ones))
    {
        pivot = pivot ^ sum & !found;
        found = found | one;
    }
    (pivot, found)
}
