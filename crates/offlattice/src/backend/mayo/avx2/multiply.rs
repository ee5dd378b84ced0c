//! Scalar vectors times a matrix, one strip of 32 bytes at a time, from the top row down.

use core::arch::x86_64::*;
use core::array::from_fn;

use super::{Rows, Scalars, WORD, load, load_table, nibbles, splat, store};
use crate::backend::mayo::matrix::TABLE;

/// A pair of vectors takes two registers for its sums.
const MAX_PAIRS: usize = 6;

#[target_feature(enable = "avx2")]
pub(super) fn multiply(sums: &mut [u8], stride: usize, scalars: Scalars<'_>, rows: Rows<'_>) {
    let pairs = scalars.vectors().div_ceil(2);
    let per_pass = pairs.div_ceil(pairs.div_ceil(MAX_PAIRS));
    for first in (0..pairs).step_by(per_pass) {
        let pass = match per_pass.min(pairs - first) {
            1 => pass::<1>,
            2 => pass::<2>,
            3 => pass::<3>,
            4 => pass::<4>,
            5 => pass::<5>,
            _ => pass::<MAX_PAIRS>,
        };
        pass(
            &mut sums[2 * first * stride..],
            stride,
            scalars,
            first,
            rows,
        );
    }
}

/// Does the work of `PAIRS` pairs of vectors, from pair `first` on.
#[target_feature(enable = "avx2")]
fn pass<const PAIRS: usize>(
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    first: usize,
    rows: Rows<'_>,
) {
    let Rows {
        bytes,
        count,
        width,
        indent,
        ..
    } = rows;
    let tables: [_; PAIRS] = from_fn(|pair| scalars.pair(first + pair, count));
    let vectors = (scalars.vectors() - 2 * first).min(2 * PAIRS);
    assert!(width >= WORD && stride >= width && sums.len() >= (vectors - 1) * stride + width);

    // The rows that reach across the whole strip.
    let mut whole = if indent == 0 { count } else { 1 };
    for unfinished in (0..width).step_by(WORD) {
        // The last strip moves left to end with the rows.
        let at = unfinished.min(width - WORD);
        whole += usize::from(whole < count && whole * indent <= at);

        let mut strip = [[_mm256_setzero_si256(); 2]; PAIRS];
        let (mut offset, mut step) = (at, rows.stride);
        for row in 0..whole.min(count) {
            // SAFETY: `offset` is that of byte `at` of this row, which is stored from
            // row * indent <= at up to width >= at + 32. `Rows` has all its rows within `bytes`.
            let data = load(unsafe { bytes.get_unchecked(offset..offset + WORD) });
            accumulate(&mut strip, &tables, row, data);
            step -= indent;
            offset += step;
        }
        // An entry is no shorter than a strip, so at most one row starts inside it.
        if whole < count && whole * indent < at + WORD {
            let data = clear_front(load(&bytes[offset..]), whole * indent - at);
            accumulate(&mut strip, &tables, whole, data);
        }

        for (pair, [mut low, mut high]) in strip.into_iter().enumerate() {
            if at < unfinished {
                [low, high] = [
                    clear_front(low, unfinished - at),
                    clear_front(high, unfinished - at),
                ];
            }
            for (vector, product) in (2 * pair..).zip(separate(low, high)) {
                if pair + 1 < PAIRS || vector < vectors {
                    // SAFETY: vector < vectors and at + 32 <= width, so the assertion covers this.
                    let sum = unsafe {
                        sums.get_unchecked_mut(vector * stride + at..)
                            .get_unchecked_mut(..WORD)
                    };
                    store(sum, _mm256_xor_si256(load(sum), product));
                }
            }
        }
    }
}

/// Adds one row. Each pair sums the products of the low nibbles and of the high nibbles apart.
#[inline]
#[target_feature(enable = "avx2")]
fn accumulate<const PAIRS: usize>(
    strip: &mut [[__m256i; 2]; PAIRS],
    tables: &[&[[u8; TABLE]]; PAIRS],
    row: usize,
    data: __m256i,
) {
    let [low, high] = nibbles(data);
    for (sums, tables) in strip.iter_mut().zip(tables) {
        let table = load_table(&tables[row]);
        sums[0] = _mm256_xor_si256(sums[0], _mm256_shuffle_epi8(table, low));
        sums[1] = _mm256_xor_si256(sums[1], _mm256_shuffle_epi8(table, high));
    }
}

/// Turns a pair's sums by nibble of the data into its sums by vector.
#[inline]
#[target_feature(enable = "avx2")]
fn separate(low: __m256i, high: __m256i) -> [__m256i; 2] {
    let swap = _mm256_and_si256(
        _mm256_xor_si256(_mm256_srli_epi16::<4>(low), high),
        splat(15),
    );
    [
        _mm256_xor_si256(low, _mm256_slli_epi16::<4>(swap)),
        _mm256_xor_si256(high, swap),
    ]
}

/// Clears the first `len` bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn clear_front(data: __m256i, len: usize) -> __m256i {
    static MASKS: [[u8; WORD]; 2] = [[0; WORD], [0xff; WORD]];
    _mm256_and_si256(data, load(&MASKS.as_flattened()[WORD - len..]))
}
