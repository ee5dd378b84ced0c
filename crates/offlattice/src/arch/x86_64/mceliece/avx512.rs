//! Vectors compiled for AVX-512, which has twice the registers and ternary logic, and their doubles.
//!
//! Code elsewhere gets hold of these types only from a token that proves that the processor has
//! AVX-512. Every SAFETY comment that says "AVX-512" relies on that.

use core::arch::{asm, x86_64::*};
use core::mem::{MaybeUninit, transmute};
use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::avx2::Encoding;
use crate::arch::x86_64::SELECT;
use crate::mceliece::kernels::Register;

/// Evaluates intrinsics that touch only registers.
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: AVX-512.
        unsafe { $intrinsics }
    };
}

/// The same value, computed here and now, in any of the 32 registers.
macro_rules! pin {
    ($value:expr, $register:ty) => {{
        #[inline]
        #[target_feature(enable = "avx512f,avx512vl")]
        fn pin(mut value: $register) -> $register {
            // SAFETY: the assembly is only a comment.
            unsafe { asm!("/* {:z} */", inout(zmm_reg) value, options(nomem, nostack, preserves_flags)) };
            value
        }
        avx512!(pin($value))
    }};
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Evex;

impl Encoding for Evex {
    type Wide = Zmm;

    #[inline(always)]
    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi1,bmi2,gfni,popcnt"
        )]
        fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
            // An aligned local aligns the frame, so that spilled vectors do not straddle cache lines.
            let anchor = MaybeUninit::<Zmm>::uninit();
            core::hint::black_box(&anchor);
            body()
        }
        // SAFETY: AVX-512, whose proof covers all these features.
        unsafe { with_avx512(body) }
    }

    #[inline(always)]
    fn pin(value: __m256i) -> __m256i {
        pin!(value, __m256i)
    }

    #[inline(always)]
    fn reload(place: &__m256i) -> __m256i {
        *place
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Zmm(__m512i);

operators!(Zmm: BitAnd::bitand = _mm512_and_si512, BitOr::bitor = _mm512_or_si512, BitXor::bitxor = _mm512_xor_si512);

impl Not for Zmm {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat64(!0)
    }
}

impl Register for Zmm {
    // SAFETY: `__m512i` is 64 bytes of any value.
    const ZERO: Self = unsafe { transmute([0u8; 64]) };
    const IN_REGISTERS: bool = true;

    #[inline(always)]
    fn pin(self) -> Self {
        Self(pin!(self.0, __m512i))
    }

    #[inline(always)]
    fn splat64(lane: u64) -> Self {
        Self(avx512!(_mm512_set1_epi64(lane.cast_signed())))
    }

    #[inline(always)]
    fn spread256(place: &Self, bit: usize) -> Self {
        let firsts = avx512!(_mm512_permutex_epi64::<0>(place.0));
        let is_set = avx512!(_mm512_test_epi64_mask(firsts, Self::splat64(1 << bit).0));
        Self(avx512!(_mm512_maskz_set1_epi64(is_set, -1)))
    }

    #[inline(always)]
    fn min_max32(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        avx512!((Self(_mm512_min_epi32(a, b)), Self(_mm512_max_epi32(a, b))))
    }

    #[inline(always)]
    fn min_max64(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        avx512!((Self(_mm512_min_epi64(a, b)), Self(_mm512_max_epi64(a, b))))
    }

    #[inline(always)]
    fn exchange(self, other: Self, level: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (low, high) = match level {
            0..5 => {
                let (upper, bits) = (Self::level_mask(level).0, Self::splat64(1 << level).0);
                let raised = avx512!(_mm512_sllv_epi64(b, bits));
                let lowered = avx512!(_mm512_srlv_epi64(a, bits));
                avx512!((
                    _mm512_ternarylogic_epi64::<SELECT>(raised, a, upper),
                    _mm512_ternarylogic_epi64::<SELECT>(b, lowered, upper),
                ))
            }
            5 => avx512!((
                _mm512_mask_shuffle_epi32::<0xa0>(a, 0xaaaa, b),
                _mm512_mask_shuffle_epi32::<0xf5>(b, 0x5555, a),
            )),
            6 => avx512!((_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b))),
            7 => avx512!((
                _mm512_mask_shuffle_i64x2::<0xa0>(a, 0xcc, b, b),
                _mm512_mask_shuffle_i64x2::<0xf5>(b, 0x33, a, a),
            )),
            _ => avx512!((
                _mm512_shuffle_i64x2::<0x44>(a, b),
                _mm512_shuffle_i64x2::<0xee>(a, b)
            )),
        };
        (Self(low), Self(high))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use bytemuck::cast_slice;

    use super::*;
    use crate::arch::x86_64::Avx512Gfni;
    use crate::kat::Drbg;
    use crate::mceliece::kernels::twin::{Double, random};

    fn outcomes<R: Register>() -> Vec<u8> {
        let [a, b]: [R; 2] = random(&mut Drbg::new(&[3; 48]));
        let no_signs = R::splat64(0x7fff_ffff_7fff_ffff);
        let (c, d) = (a & no_signs, b & no_signs);
        let mut pairs = vec![(a | b, a ^ !b), c.min_max32(d), c.min_max64(d)];
        pairs.extend((0..R::LEVELS).map(|level| a.exchange(b, level)));
        pairs.extend((0..64).map(|bit| (R::spread256(&a, bit), R::spread256(&b, bit))));
        let registers: Vec<[R; 2]> = pairs.into_iter().map(Into::into).collect();
        cast_slice(&registers).to_vec()
    }

    #[test]
    fn the_doubles_match_their_twin_if_this_processor_has_them() {
        assert_eq!(outcomes::<Double>().len(), (3 + 9 + 64) * 128);
        if Avx512Gfni::detect().is_some() {
            assert_eq!(Evex::kernel(outcomes::<Zmm>), outcomes::<Double>());
        }
    }
}
