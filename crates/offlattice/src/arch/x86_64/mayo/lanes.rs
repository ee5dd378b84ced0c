//! AVX2's instructions under the names that MAYO's vector kernels use.

use core::arch::x86_64::*;
use core::ops::{BitAnd, BitOr, BitXor};

use crate::arch::x86_64::Avx2;
use crate::mayo::kernels::WORD;
use crate::mayo::kernels::vector::{Lanes, Shifts, Shuffles};

/// Only code that has seen an [`Avx2`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Ymm(pub(super) __m256i);

/// Instructions that need only AVX2 and touch no memory, as a [`Ymm`].
macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: each use is in a method of the token, which proves AVX2.
        Ymm(unsafe { $instructions })
    };
}

operators!(Ymm:
    BitAnd::bitand = _mm256_and_si256,
    BitOr::bitor = _mm256_or_si256,
    BitXor::bitxor = _mm256_xor_si256
);

/// The first 16 of `bytes`.
#[inline(always)]
pub(super) fn load_half(bytes: &[u8]) -> __m128i {
    // SAFETY: x86-64 has SSE2, the slice has 16 bytes, and the load takes any alignment.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}

impl Lanes for Avx2 {
    type Vector = Ymm;
    const LEN: usize = WORD;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Ymm {
        // SAFETY: the token proves AVX2, the slice has 32 bytes, and the load takes any alignment.
        Ymm(unsafe { _mm256_loadu_si256(bytes[..WORD].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], vector: Ymm) {
        // SAFETY: the token proves AVX2, the slice has 32 bytes, and the store takes any alignment.
        unsafe { _mm256_storeu_si256(bytes[..WORD].as_mut_ptr().cast(), vector.0) }
    }
}

impl Shifts for Avx2 {
    #[inline(always)]
    fn splat(self, byte: u8) -> Ymm {
        avx2!(_mm256_set1_epi8(byte.cast_signed()))
    }

    #[inline(always)]
    fn shift_left(self, vector: Ymm, bits: u8) -> Ymm {
        avx2!(_mm256_sll_epi16(vector.0, _mm_cvtsi32_si128(bits.into())))
    }

    #[inline(always)]
    fn shift_right(self, vector: Ymm, bits: u8) -> Ymm {
        avx2!(_mm256_srl_epi16(vector.0, _mm_cvtsi32_si128(bits.into())))
    }
}

macro_rules! one_instruction {
    ($($method:ident = $instruction:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, a: Ymm, b: Ymm) -> Ymm {
            avx2!($instruction(a.0, b.0))
        }
    )*};
}

impl Shuffles for Avx2 {
    one_instruction! {
        shuffle = _mm256_shuffle_epi8,
        equal = _mm256_cmpeq_epi8,
        min = _mm256_min_epu8,
        wrapping_add = _mm256_add_epi8,
        wrapping_sub = _mm256_sub_epi8,
        saturating_add = _mm256_adds_epu8,
    }

    #[inline(always)]
    fn halves(self, low: &[u8], high: &[u8]) -> Ymm {
        avx2!(_mm256_set_m128i(load_half(high), load_half(low)))
    }

    #[inline(always)]
    fn table(self, table: &[u8; 16]) -> Ymm {
        avx2!(_mm256_broadcastsi128_si256(load_half(table)))
    }

    #[inline(always)]
    fn select(self, signs: Ymm, if_set: Ymm, if_clear: Ymm) -> Ymm {
        avx2!(_mm256_blendv_epi8(if_clear.0, if_set.0, signs.0))
    }

    #[inline(always)]
    fn clear(self, vector: Ymm, mask: Ymm) -> Ymm {
        avx2!(_mm256_andnot_si256(mask.0, vector.0))
    }

    #[inline(always)]
    fn least(self, Ymm(vector): Ymm) -> Ymm {
        avx2!({
            let high = _mm256_extracti128_si256::<1>(vector);
            let half = _mm_min_epu8(_mm256_castsi256_si128(vector), high);
            let even = _mm_min_epu8(half, _mm_srli_epi16::<8>(half));
            _mm256_broadcastb_epi8(_mm_minpos_epu16(even))
        })
    }

    #[inline(always)]
    fn sum(self, Ymm(mut sum): Ymm) -> Ymm {
        avx2!({
            sum = _mm256_xor_si256(sum, _mm256_permute2x128_si256::<1>(sum, sum));
            sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<8>(sum, sum));
            sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<4>(sum, sum));
            sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<2>(sum, sum));
            _mm256_xor_si256(sum, _mm256_alignr_epi8::<1>(sum, sum))
        })
    }

    #[inline(always)]
    fn broadcast(self, vector: Ymm, index: usize) -> Ymm {
        let four = avx2!(_mm256_permutevar8x32_epi32(
            vector.0,
            _mm256_set1_epi32((index / 4) as i32)
        ));
        self.shuffle(four, self.splat((index % 4) as u8))
    }

    #[inline(always)]
    fn first_byte(self, vector: Ymm) -> u8 {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cvtsi256_si32(vector.0) as u8 }
    }

    #[inline(always)]
    fn zip_bytes(self, Ymm(a): Ymm, Ymm(b): Ymm) -> [Ymm; 2] {
        [
            avx2!(_mm256_unpacklo_epi8(a, b)),
            avx2!(_mm256_unpackhi_epi8(a, b)),
        ]
    }

    #[inline(always)]
    fn zip_pairs(self, Ymm(a): Ymm, Ymm(b): Ymm) -> [Ymm; 2] {
        [
            avx2!(_mm256_unpacklo_epi16(a, b)),
            avx2!(_mm256_unpackhi_epi16(a, b)),
        ]
    }

    #[inline(always)]
    fn unzip(self, vector: Ymm) -> Ymm {
        let order = self.table(&[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
        avx2!(_mm256_permute4x64_epi64::<0b11_01_10_00>(
            self.shuffle(vector, order).0
        ))
    }
}
