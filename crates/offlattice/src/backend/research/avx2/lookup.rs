//! Look-ups by masks and byte shuffles.

use core::arch::x86_64::*;

use super::super::{Operation, Symbols, Table13};
use super::{load, map::fold};

#[target_feature(enable = "avx2")]
pub(in super::super) fn chain(
    operations: &[Operation; 8],
    schedule: &[u8; 31],
    y: &Symbols,
) -> Symbols {
    let mut x = *y;
    let mut last = _mm_cvtsi32_si128(y.0[0].into());
    for i in 1..32 {
        // The column depends on y alone, so only the shuffles wait for the step before.
        let operation = &operations[usize::from(schedule[i - 1] & 7)];
        let symbol = _mm256_set1_epi8(y.0[i] as i8);
        let mut column = load(&operation.constant.0);
        for k in 0..5 {
            // A sign of 0 clears a byte, and a positive one keeps it.
            let bit = _mm256_and_si256(symbol, _mm256_set1_epi8(1 << k));
            column = _mm256_xor_si256(column, _mm256_sign_epi8(load(&operation.steps[k].0), bit));
        }
        let low = _mm_shuffle_epi8(_mm256_castsi256_si128(column), last);
        let high = _mm_shuffle_epi8(_mm256_extracti128_si256::<1>(column), last);
        last = _mm_blendv_epi8(low, high, _mm_slli_epi16::<3>(last));
        x.0[i] = _mm_cvtsi128_si32(last) as u8;
    }
    x
}

#[target_feature(enable = "avx2")]
pub(in super::super) fn get(table: &Table13, index: u16) -> u16 {
    let one = _mm256_set1_epi16(1);
    let mut chosen = [_mm256_setzero_si256(); 8];
    let mut distance = _mm256_set1_epi16((index >> 7) as i16);
    for row in table.0.as_chunks::<128>().0 {
        let wanted = _mm256_cmpeq_epi16(distance, _mm256_setzero_si256());
        for j in 0..8 {
            chosen[j] = _mm256_xor_si256(chosen[j], _mm256_and_si256(load(&row[16 * j..]), wanted));
        }
        distance = _mm256_sub_epi16(distance, one);
    }
    let places = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let mut place = _mm256_set1_epi16((index & 127) as i16);
    let mut entry = _mm256_setzero_si256();
    for part in chosen {
        entry = _mm256_or_si256(
            entry,
            _mm256_and_si256(part, _mm256_cmpeq_epi16(place, places)),
        );
        place = _mm256_sub_epi16(place, _mm256_set1_epi16(16));
    }
    let pair = fold(entry);
    (pair | pair >> 16) as u16
}
