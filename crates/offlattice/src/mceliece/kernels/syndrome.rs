//! The kernels of encapsulation: the error vector, and its product with the public key.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Vector;
use super::packed::LANES;
use super::vector::load;

/// Non-zero if two of the first `count` 16-bit lanes are equal.
///
/// They must be below 2^15, and two whole vectors of spare lanes must follow them.
pub(crate) fn has_repeat<V: Vector>(positions: &mut [V], count: usize) -> u64 {
    for (i, lane) in cast_slice_mut::<_, u16>(positions)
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
            let bytes: &[u8] = cast_slice(positions);
            let mut equal = V::ZERO;
            for (i, &earlier) in positions[..count.div_ceil(LANES)].iter().enumerate() {
                // Four at a time. Those beyond `count` are spare lanes, which match nothing earlier.
                for start in (LANES * i + 1..count).step_by(4) {
                    let later = &bytes[2 * start..2 * start + 38];
                    for shift in 0..4 {
                        equal = equal | earlier.eq16(load(later, 2 * shift));
                    }
                }
            }
            any(equal)
        },
    )
}

/// [`Vector::scatter`] for the positions in the first `count` 16-bit lanes.
pub(crate) fn scatter<V: Vector>(positions: &[V], count: usize, vector: &mut [V], next: &[u8]) {
    V::kernel(
        #[inline(always)]
        || V::scatter(&cast_slice(positions)[..count], vector, next),
    )
}

/// How many zero bytes must stand before and after the `vector` of [`add_product`].
pub(crate) const MARGIN: usize = 64;

/// Adds to bit i of `sum` the inner product of `vector` and row i of `matrix`, which has `rows` rows
/// of `width` bytes. Returns whether the last byte of any row has a bit of `padding`.
///
/// The caches set the pace. So the matrix is cut into eight bands, which are read side by side as
/// plain streams of aligned loads. `vector` is read from wherever it lines up with them, and what
/// they bring in from the neighbouring rows meets its margins. Portable vectors have too few
/// registers for that, and take a few neighbouring rows at a time.
#[inline(always)]
pub(crate) fn add_product<V: Vector>(
    matrix: &[u8],
    rows: usize,
    width: usize,
    padding: u8,
    vector: &[u8],
    sum: &mut [u8],
) -> bool {
    let matrix = &matrix[..rows * width];
    // Rows a band apart start at the same place in a vector, and in a byte of `sum`.
    let period = 32 >> width.trailing_zeros().min(2);
    let band = if width < MARGIN || !V::IN_REGISTERS {
        0
    } else {
        rows / 8 / period * period
    };
    let (stride, span) = (band * width, (width + 31).next_multiple_of(32));

    let mut last_bytes = 0;
    let mut recent = V::ZERO;
    for row in 0..band {
        // The first and the last rows give up alignment to stay inside the matrix.
        let start = row * width;
        let overrun = (start + 7 * stride + span).saturating_sub(matrix.len());
        let lead = ((matrix.as_ptr().addr() + start) % 32)
            .min(start)
            .max(overrun);
        let bands = &matrix[start - lead..][..7 * stride + span];
        let products = inner_products::<V>(bands, stride, &vector[MARGIN - lead..][..span]);
        if padding != 0 {
            for i in 0..8 {
                last_bytes |= matrix[start + i * stride + width - 1];
            }
        }
        recent = recent.shr64(1) & V::splat32(0x7f << 24) | products & V::splat32(1 << 31);
        if row % 8 == 7 {
            for (i, [.., byte]) in cast_slice::<V, [u8; 4]>(&[recent]).iter().enumerate() {
                sum[(i * band + row) / 8] ^= byte;
            }
        }
    }
    let vector = &vector[MARGIN..][..width.next_multiple_of(16)];
    let mut row = 8 * band;
    while (row + NEIGHBOURS - 1) * width + vector.len() <= matrix.len() {
        let bytes = &matrix[row * width..][..(NEIGHBOURS - 1) * width + vector.len()];
        sum[row / 8] ^= neighbouring_products(bytes, width, vector) << (row % 8);
        for i in 1..=NEIGHBOURS {
            last_bytes |= bytes[i * width - 1];
        }
        row += NEIGHBOURS;
    }
    for row in row..rows {
        let bytes = &matrix[row * width..][..width];
        let products = bytes.iter().zip(vector).fold(0, |sum, (a, b)| sum ^ a & b);
        sum[row / 8] ^= (products.count_ones() as u8 & 1) << (row % 8);
        last_bytes |= bytes[width - 1];
    }
    last_bytes & padding != 0
}

/// The inner products of `vector` with eight rows that lie `stride` bytes apart, each in the
/// top bit of a 32-bit lane. The length of `vector` is a multiple of 32.
#[inline(always)]
fn inner_products<V: Vector>(rows: &[u8], stride: usize, vector: &[u8]) -> V {
    let mut sums = [V::ZERO; 8];
    for j in 0..vector.len() / 32 {
        let bits = load::<V>(vector, 32 * j);
        for i in 0..8 {
            sums[i] = (sums[i] ^ load::<V>(rows, i * stride + 32 * j) & bits).pin();
        }
    }
    // Fold each row's sum into a 32-bit lane of its own.
    let [a, b, c, d, e, f, g, h] = sums;
    let even = a.fold(e, 7).fold(c.fold(g, 7), 6);
    let odd = b.fold(f, 7).fold(d.fold(h, 7), 6);
    even.fold(odd, 5).parity32()
}

/// The rows that share each load of the vector outside the bands.
const NEIGHBOURS: usize = 4;

/// A bit for the inner product of `vector` with each of the [`NEIGHBOURS`], which lie `width` bytes
/// apart. The length of `vector` is a multiple of 16.
#[inline(always)]
fn neighbouring_products(rows: &[u8], width: usize, vector: &[u8]) -> u8 {
    let mut sums = [[0u8; 16]; NEIGHBOURS];
    for (j, bits) in vector.as_chunks::<16>().0.iter().enumerate() {
        for (i, sum) in sums.iter_mut().enumerate() {
            let bytes = &rows[i * width + 16 * j..][..16];
            for lane in 0..16 {
                sum[lane] ^= bytes[lane] & bits[lane];
            }
        }
    }
    let mut products = 0;
    for (i, sum) in sums.into_iter().enumerate() {
        products |= (u128::from_ne_bytes(sum).count_ones() as u8 & 1) << i;
    }
    products
}

#[inline(always)]
fn any<V: Vector>(bits: V) -> u64 {
    let [a, b, c, d] = bits.limbs();
    a | b | c | d
}
