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
            for (i, &earlier) in positions[..count.div_ceil(LANES)].iter().enumerate() {
                for start in LANES * i + 1..count {
                    equal = equal | earlier.eq16(load(bytes, 2 * start));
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

/// Adds to bit i of `sum` the inner product of `vector` and row i of `matrix`, which has `width`
/// bytes. `vector` is padded with zeros, which meet whatever is read beyond the end of a row.
///
/// Returns whether the last byte of any row has a bit of `padding`.
#[inline(always)]
pub(crate) fn add_product<V: Vector>(
    matrix: &[u8],
    width: usize,
    padding: u8,
    vector: &[V],
    sum: &mut [u8],
) -> bool {
    let vector = &vector[..width.div_ceil(32)];
    let span = 7 * width + 32 * vector.len();
    let mut last_bytes = 0;
    for (i, sum) in sum.iter_mut().enumerate() {
        let mut rows = &matrix[8 * i * width..];
        let last_rows;
        if rows.len() < span {
            last_rows = Buffer::padded(rows, span);
            rows = &last_rows;
        }
        let rows = &rows[..span];
        *sum ^= eight_rows(rows, width, vector);
        if padding != 0 {
            for i in 1..=8 {
                last_bytes |= rows[i * width - 1];
            }
        }
    }
    last_bytes & padding != 0
}

#[inline(always)]
fn eight_rows<V: Vector>(rows: &[u8], width: usize, vector: &[V]) -> u8 {
    let mut sums = [V::ZERO; 8];
    for j in 0..vector.len() {
        // The processor cannot foresee eight short rows read side by side, so ask for the next eight.
        for line in 0..4 {
            V::prefetch(rows.as_ptr().wrapping_add(8 * width + 256 * j + 64 * line));
        }
        let bits = V::reload(&vector[j]);
        for i in 0..8 {
            sums[i] = (sums[i] ^ load::<V>(rows, i * width + 32 * j) & bits).pin();
        }
    }
    // Fold each row's sum into a 32-bit lane of its own.
    let [a, b, c, d, e, f, g, h] = sums;
    let even = a.fold(e, 7).fold(c.fold(g, 7), 6);
    let odd = b.fold(f, 7).fold(d.fold(h, 7), 6);
    even.fold(odd, 5).parity32().signs32()
}

#[inline(always)]
fn load<V: Vector>(bytes: &[u8], start: usize) -> V {
    V::load(&bytes[start..start + 32].as_chunks().0[0])
}

#[inline(always)]
fn any<V: Vector>(bits: V) -> u64 {
    let [a, b, c, d] = bits.limbs();
    a | b | c | d
}
