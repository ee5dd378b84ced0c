//! MAYO's kernels for GFNI, on registers of 256 and of 512 bits.

use core::arch::{asm, x86_64::*};
use core::ops::{BitAnd, BitOr, BitXor};

use super::aes;
use super::lanes::Ymm;
use crate::arch::x86_64::{Avx2Gfni, Avx512Gfni, HasAvx2, SELECT, pin};
use crate::mayo::kernels::vector::affine::{self, Affine, Block};
use crate::mayo::kernels::vector::byte_field::{self, ByteField};
use crate::mayo::kernels::vector::{Lanes, Shifts, multiply};
use crate::mayo::kernels::{Batch, Kernels, Rows, WORD};

/// The items of [`Kernels`] that are the same at both widths.
macro_rules! kernels_of_any_width {
    ($features:literal) => {
        multiply::products!();

        #[inline(always)]
        fn vectorised<R>(self, code: impl FnOnce() -> R) -> R {
            #[target_feature(enable = $features)]
            fn run<R>(code: impl FnOnce() -> R) -> R {
                code()
            }
            // SAFETY: the token proves these features.
            unsafe { run(code) }
        }
    };
}

impl Kernels for Avx2Gfni {
    kernels_of_any_width!("avx2,bmi1,bmi2,gfni");

    fn counter_mode(
        self,
        key: [u8; 16],
        iv: [u8; 16],
        first: usize,
        batches: &mut [Batch],
    ) -> &mut [u8] {
        aes::counter_mode(self.avx2(), key, iv, first, batches)
    }

    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        self.avx2().solve(x, columns, scratch)
    }
}

impl Kernels for Avx512Gfni {
    kernels_of_any_width!("avx512f,avx512bw,avx512vl,avx512vbmi,bmi1,bmi2,gfni,popcnt");

    const BAND_ENTRIES: usize = 6000;

    fn counter_mode(
        self,
        key: [u8; 16],
        iv: [u8; 16],
        first: usize,
        batches: &mut [Batch],
    ) -> &mut [u8] {
        aes::wide_counter_mode(self, key, iv, first, batches)
    }

    fn solver_len(unknowns: usize, entry_len: usize) -> usize {
        byte_field::solver_len(unknowns, entry_len)
    }

    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        byte_field::solve(self, x, columns, scratch)
    }
}

impl Lanes for Avx2Gfni {
    type Vector = Ymm;
    const LEN: usize = WORD;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Ymm {
        self.avx2().load(bytes)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], vector: Ymm) {
        self.avx2().store(bytes, vector);
    }
}

impl Shifts for Avx2Gfni {
    #[inline(always)]
    fn splat(self, byte: u8) -> Ymm {
        self.avx2().splat(byte)
    }

    #[inline(always)]
    fn shift_left(self, vector: Ymm, bits: u8) -> Ymm {
        self.avx2().shift_left(vector, bits)
    }

    #[inline(always)]
    fn shift_right(self, vector: Ymm, bits: u8) -> Ymm {
        self.avx2().shift_right(vector, bits)
    }
}

impl Affine for Avx2Gfni {
    type Narrow = Self;

    fn narrow(self) -> Self {
        self
    }

    #[inline(always)]
    fn add_in_place(self, sum: Ymm, term: Ymm) -> Ymm {
        // SAFETY: the token proves AVX2.
        Ymm(unsafe { pin((sum ^ term).0) })
    }

    #[inline(always)]
    fn splat_block(self, block: Block) -> Ymm {
        // SAFETY: the token proves AVX2.
        Ymm(unsafe { _mm256_set1_epi64x(block.cast_signed()) })
    }

    #[inline(always)]
    fn affine(self, bytes: Ymm, blocks: Ymm) -> Ymm {
        // SAFETY: the token proves AVX2 and GFNI.
        Ymm(unsafe { _mm256_gf2p8affine_epi64_epi8::<0>(bytes.0, blocks.0) })
    }
}

/// Only code that has seen an [`Avx512Gfni`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Zmm(__m512i);

/// Instructions that touch no memory, as a [`Zmm`].
macro_rules! avx512 {
    ($instructions:expr) => {
        // SAFETY: each use is in a method of the token, which proves the instructions.
        Zmm(unsafe { $instructions })
    };
}

operators!(Zmm: BitAnd::bitand = _mm512_and_si512, BitOr::bitor = _mm512_or_si512, BitXor::bitxor = _mm512_xor_si512);

impl Lanes for Avx512Gfni {
    type Vector = Zmm;
    const LEN: usize = size_of::<Zmm>();

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Zmm {
        // SAFETY: the token proves AVX-512, the slice has 64 bytes, and any alignment will do.
        Zmm(unsafe { _mm512_loadu_si512(bytes[..Self::LEN].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], vector: Zmm) {
        // SAFETY: the token proves AVX-512, the slice has 64 bytes, and any alignment will do.
        unsafe { _mm512_storeu_si512(bytes[..Self::LEN].as_mut_ptr().cast(), vector.0) }
    }
}

impl Shifts for Avx512Gfni {
    #[inline(always)]
    fn splat(self, byte: u8) -> Zmm {
        avx512!(_mm512_set1_epi8(byte.cast_signed()))
    }

    #[inline(always)]
    fn shift_left(self, vector: Zmm, bits: u8) -> Zmm {
        avx512!(_mm512_sll_epi16(vector.0, _mm_cvtsi32_si128(bits.into())))
    }

    #[inline(always)]
    fn shift_right(self, vector: Zmm, bits: u8) -> Zmm {
        avx512!(_mm512_srl_epi16(vector.0, _mm_cvtsi32_si128(bits.into())))
    }

    #[inline(always)]
    fn transpose_nibbles(self, [first, second]: [Zmm; 2]) -> [Zmm; 2] {
        let (raised, lowered) = (self.shift_left(second, 4), self.shift_right(first, 4));
        let low_halves = self.splat(15).0;
        [
            avx512!(_mm512_ternarylogic_epi64::<SELECT>(
                first.0, raised.0, low_halves
            )),
            avx512!(_mm512_ternarylogic_epi64::<SELECT>(
                lowered.0, second.0, low_halves
            )),
        ]
    }
}

impl Affine for Avx512Gfni {
    type Narrow = Avx2Gfni;

    fn narrow(self) -> Avx2Gfni {
        self.avx2_gfni()
    }

    /// The compiler would put each sum in a new register, and move all back at the end of a turn.
    #[inline(always)]
    fn add_two_in_place(self, sum: Zmm, [a, b]: [Zmm; 2]) -> Zmm {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn xor_of_three(mut sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            // SAFETY: the instruction changes only `sum`.
            unsafe {
                asm!("vpternlogq {}, {}, {}, 0x96", inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b,
                    options(nomem, nostack, preserves_flags));
            }
            sum
        }
        avx512!(xor_of_three(sum.0, a.0, b.0))
    }

    #[inline(always)]
    fn splat_block(self, block: Block) -> Zmm {
        avx512!(_mm512_set1_epi64(block.cast_signed()))
    }

    #[inline(always)]
    fn affine(self, bytes: Zmm, blocks: Zmm) -> Zmm {
        avx512!(_mm512_gf2p8affine_epi64_epi8::<0>(bytes.0, blocks.0))
    }
}

impl ByteField for Avx512Gfni {
    #[inline(always)]
    fn byte_products(self, a: Zmm, b: Zmm) -> Zmm {
        avx512!(_mm512_gf2p8mul_epi8(a.0, b.0))
    }

    #[inline(always)]
    fn byte_inverses(self, bytes: Zmm) -> Zmm {
        let identity = self.splat_block(affine::IDENTITY);
        avx512!(_mm512_gf2p8affineinv_epi64_epi8::<0>(bytes.0, identity.0))
    }

    #[inline(always)]
    fn pick<const WORDS: usize>(self, words: [Zmm; WORDS], index: Zmm) -> Zmm {
        match words[..] {
            [low, high] => avx512!(_mm512_permutex2var_epi8(low.0, index.0, high.0)),
            _ => avx512!(_mm512_permutexvar_epi8(index.0, words[0].0)),
        }
    }

    #[inline(always)]
    fn nonzero_bytes(self, bytes: Zmm) -> u64 {
        // SAFETY: the token proves AVX-512 BW.
        unsafe { _mm512_test_epi8_mask(bytes.0, bytes.0) }
    }

    #[inline(always)]
    fn chosen_bytes(self, bytes: Zmm, chosen: u64) -> Zmm {
        avx512!(_mm512_maskz_mov_epi8(chosen, bytes.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mayo::kernels::vector::twin::{Twin, field_outcomes, outcomes};

    #[test]
    fn each_instruction_that_this_processor_has_matches_its_twin() {
        if let Some(cpu) = Avx2Gfni::detect() {
            assert_eq!(outcomes(cpu), outcomes(Twin::<4>));
        }
        if let Some(cpu) = Avx512Gfni::detect() {
            assert_eq!(outcomes(cpu), outcomes(Twin::<8>));
            assert_eq!(field_outcomes(cpu), field_outcomes(Twin::<8>));
        }
        assert!(outcomes(Twin::<8>).starts_with(&outcomes(Twin::<4>)));
    }
}
