//! Multiplication tables. Entry t of the table of a byte is t times each half of that byte.

use core::arch::x86_64::*;

use super::{WORD, load, load_table, nibbles, splat, store};
use crate::backend::mayo::matrix::TABLE;
use crate::backend::mayo::word::times_x;

/// The bytes of the four tables that are made at a time.
pub(super) const QUAD: usize = 4 * TABLE;

/// Every element times x^`power`, moved up by `shift` bits.
const fn times_x_table(power: u32, shift: u32) -> [u8; 16] {
    let (mut table, mut element) = ([0; 16], 0);
    while element < 16 {
        let (mut product, mut factors) = (element as u64, 0);
        while factors < power {
            product = times_x(product);
            factors += 1;
        }
        table[element] = (product << shift) as u8;
        element += 1;
    }
    table
}

const TIMES_X_POWERS: [[[u8; 16]; 2]; 3] = [
    [times_x_table(1, 0), times_x_table(1, 4)],
    [times_x_table(2, 0), times_x_table(2, 4)],
    [times_x_table(3, 0), times_x_table(3, 4)],
];

#[target_feature(enable = "avx2")]
pub(super) fn prepare(tables: &mut [u8], pairs: &[u8]) {
    for (tables, pairs) in tables
        .as_chunks_mut()
        .0
        .chunks_mut(WORD / 4)
        .zip(pairs.chunks(WORD))
    {
        fill(tables, 0, load(pairs));
    }
}

/// Makes the tables of as many of the 32 bytes of `pairs` as there is room for, but for the
/// first `skip` quads.
///
/// Entry t is the sum of two multiples of the byte, by the low and by the high two bits of t.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn fill(tables: &mut [[u8; QUAD]], skip: usize, pairs: __m256i) {
    // With even bytes in the low half and odd ones in the high, a register holds two neighbours.
    let sorted = _mm256_shuffle_epi8(
        pairs,
        load_table(&[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]),
    );
    let by_1 = _mm256_permute4x64_epi64::<0b11_01_10_00>(sorted);
    let [low, high] = nibbles(by_1);
    let times = |[for_low, for_high]: &[[u8; 16]; 2]| {
        _mm256_or_si256(
            _mm256_shuffle_epi8(load_table(for_low), low),
            _mm256_shuffle_epi8(load_table(for_high), high),
        )
    };
    let by_low_bits = spans(by_1, times(&TIMES_X_POWERS[0]));
    let by_high_bits = spans(times(&TIMES_X_POWERS[1]), times(&TIMES_X_POWERS[2]));

    let low_bits = load_table(&[0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
    let high_bits = load_table(&[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
    for quad in 0..WORD / 4 {
        let Some(tables) = tables.get_mut(quad) else {
            break;
        };
        if quad < skip {
            continue;
        }
        for half in 0..2 {
            let span = splat((quad % 2 * 8 + half * 4) as u8);
            let low = _mm256_shuffle_epi8(by_low_bits[quad / 2], _mm256_or_si256(low_bits, span));
            let high =
                _mm256_shuffle_epi8(by_high_bits[quad / 2], _mm256_or_si256(high_bits, span));
            store(&mut tables[half * WORD..], _mm256_xor_si256(low, high));
        }
    }
}

/// The four bytes 0, a, b, a + b for each byte of `a` and `b`.
#[inline]
#[target_feature(enable = "avx2")]
fn spans(a: __m256i, b: __m256i) -> [__m256i; 4] {
    let (zero, sum) = (_mm256_setzero_si256(), _mm256_xor_si256(a, b));
    let front = [_mm256_unpacklo_epi8(zero, a), _mm256_unpacklo_epi8(b, sum)];
    let back = [_mm256_unpackhi_epi8(zero, a), _mm256_unpackhi_epi8(b, sum)];
    [
        _mm256_unpacklo_epi16(front[0], front[1]),
        _mm256_unpackhi_epi16(front[0], front[1]),
        _mm256_unpacklo_epi16(back[0], back[1]),
        _mm256_unpackhi_epi16(back[0], back[1]),
    ]
}
