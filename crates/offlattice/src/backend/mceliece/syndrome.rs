//! The kernels of encapsulation: the error vector, and its product with the public key.

use super::berlekamp_massey::lane_starts;
use super::packed::{LANES, get};
use super::{Buffer, Vector, cast, cast_mut};

/// Non-zero if two of the first `count` 16-bit lanes are equal.
///
/// They must be below 2^15, and a whole vector of spare lanes must follow them.
pub(crate) fn has_repeat<V: Vector>(positions: &mut [V], count: usize) -> u64 {
    for (i, lane) in cast_mut::<_, u16>(positions)
        .iter_mut()
        .enumerate()
        .skip(count)
    {
        *lane = (0x8000 | i as u16).to_le();
    }
    V::kernel(
        #[inline(always)]
        || {
            // Each vector meets the 16 lanes that start at each later place.
            let bytes: &[u8] = cast(positions);
            let mut equal = V::ZERO;
            for start in 1..count {
                let later = load::<V>(bytes, 2 * start);
                for &earlier in &positions[..start.div_ceil(LANES)] {
                    equal = equal | earlier.eq16(later);
                }
            }
            any(equal)
        },
    )
}

/// Sets the bits of `vector` whose positions are in the first `count` 16-bit lanes.
pub(crate) fn scatter<V: Vector>(positions: &[V], count: usize, vector: &mut [V]) {
    V::kernel(
        #[inline(always)]
        || {
            for (i, part) in vector.chunks_mut(4).enumerate() {
                let mut bits = [V::ZERO; 4];
                let mut starts = [V::ZERO; 4];
                for (j, starts) in starts.iter_mut().enumerate() {
                    *starts = lane_starts::<V>() | V::splat32(256 * (4 * i + j) as u32);
                }
                for k in 0..count {
                    let position = V::splat32(get(positions, k).into());
                    for (bits, &starts) in bits.iter_mut().zip(&starts) {
                        *bits = *bits | position.one_hot32(starts);
                    }
                }
                part.copy_from_slice(&bits[..part.len()]);
            }
        },
    )
}

/// Adds to bit i of `sum` the inner product of `vector` and row i of `matrix`, whose rows are as
/// long as `vector`. Returns the OR of the rows' last bytes, where any padding is.
pub(crate) fn add_product<V: Vector>(matrix: &[u8], vector: &[u8], sum: &mut [u8]) -> u8 {
    let width = vector.len();
    let vectors = width.div_ceil(32);
    // Rows are read in whole vectors. What is read of the next row meets zeros.
    let vector = Buffer::<V>::padded(vector, vectors);
    let span = 7 * width + 32 * vectors;
    V::kernel(
        #[inline(always)]
        || {
            let mut last_bytes = 0;
            for (i, sum) in sum.iter_mut().enumerate() {
                let rest = &matrix[8 * i * width..];
                *sum ^= match rest.get(..span) {
                    Some(rows) => eight_rows(rows, width, &vector, &mut last_bytes),
                    None => {
                        let rows = Buffer::padded(&rest[..rest.len().min(8 * width)], span);
                        eight_rows(&rows, width, &vector, &mut last_bytes)
                    }
                };
            }
            last_bytes
        },
    )
}

#[inline(always)]
fn eight_rows<V: Vector>(rows: &[u8], width: usize, vector: &[V], last_bytes: &mut u8) -> u8 {
    let mut sums = [V::ZERO; 8];
    let mut chunks: [&[[u8; 32]]; 8] = [&[]; 8];
    for (i, chunks) in chunks.iter_mut().enumerate() {
        *chunks = &rows[i * width..].as_chunks().0[..vector.len()];
    }
    for (j, &bits) in vector.iter().enumerate() {
        for i in 0..8 {
            sums[i] = sums[i] ^ V::load(&chunks[i][j]) & bits;
        }
    }
    for i in 1..=8 {
        *last_bytes |= rows[i * width - 1];
    }
    // Fold each row's sum into a 32-bit lane of its own.
    for (level, half) in [(7, 4), (6, 2), (5, 1)] {
        for i in 0..half {
            let (low, high) = sums[i].exchange(sums[i + half], level);
            sums[i] = low ^ high;
        }
    }
    sums[0].parity32().signs32()
}

#[inline(always)]
fn load<V: Vector>(bytes: &[u8], start: usize) -> V {
    V::load(&bytes[start..].as_chunks().0[0])
}

#[inline(always)]
fn any<V: Vector>(bits: V) -> u64 {
    let [a, b, c, d] = bits.limbs();
    a | b | c | d
}
