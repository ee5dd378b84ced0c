//! NEON's instructions under the names that MAYO's vector kernels use.

use core::arch::aarch64::*;
use core::arch::asm;
use core::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{cast, pod_read_unaligned};

use crate::arch::aarch64::Neon;
use crate::mayo::kernels::WORD;
use crate::mayo::kernels::vector::{Lanes, Shifts, Shuffles};

/// Two registers, which are the halves of a word.
#[derive(Clone, Copy)]
pub(crate) struct Pair(pub(super) [uint8x16_t; 2]);

/// Instructions that touch no memory.
macro_rules! neon {
    ($instructions:expr) => {
        // SAFETY: this module exists only in a program that is compiled for NEON.
        unsafe { $instructions }
    };
}

/// The same instructions on the low halves of some pairs, and on their high halves.
macro_rules! each_half {
    (|$($pair:ident),*| $instructions:expr) => {
        Pair([
            { $(let $pair = $pair.0[0];)* neon!($instructions) },
            { $(let $pair = $pair.0[1];)* neon!($instructions) },
        ])
    };
}

impl Pair {
    fn twice(half: uint8x16_t) -> Self {
        Self([half; 2])
    }

    /// The same value, of which the compiler then knows nothing.
    #[inline(always)]
    fn opaque(self) -> Self {
        let Self([mut low, mut high]) = self;
        // SAFETY: the assembly is only a comment.
        unsafe {
            asm!("/* {:v} {:v} */", inout(vreg) low, inout(vreg) high, options(nomem, nostack, preserves_flags));
        }
        Self([low, high])
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $instruction:ident),*) => {$(
        impl $operator for Pair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let pair = self;
                each_half!(|pair, other| $instruction(pair, other))
            }
        }
    )*};
}
operators!(
    BitAnd::bitand = vandq_u8,
    BitOr::bitor = vorrq_u8,
    BitXor::bitxor = veorq_u8
);

impl Lanes for Neon {
    type Vector = Pair;
    const LEN: usize = WORD;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Pair {
        self.halves(&bytes[..WORD], &bytes[WORD / 2..WORD])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], Pair([low, high]): Pair) {
        let halves = bytes[..WORD].as_chunks_mut::<16>().0;
        (halves[0], halves[1]) = (cast(low), cast(high));
    }
}

impl Shifts for Neon {
    #[inline(always)]
    fn splat(self, byte: u8) -> Pair {
        Pair::twice(neon!(vdupq_n_u8(byte)))
    }

    #[inline(always)]
    fn shift_left(self, vector: Pair, bits: u8) -> Pair {
        each_half!(|vector| vshlq_u8(vector, vdupq_n_s8(bits.cast_signed())))
    }

    #[inline(always)]
    fn shift_right(self, vector: Pair, bits: u8) -> Pair {
        each_half!(|vector| vshlq_u8(vector, vdupq_n_s8(-bits.cast_signed())))
    }

    #[inline(always)]
    fn nibbles(self, bytes: Pair) -> [Pair; 2] {
        [
            bytes & self.splat(15),
            each_half!(|bytes| vshrq_n_u8::<4>(bytes)),
        ]
    }

    #[inline(always)]
    fn transpose_nibbles(self, [first, second]: [Pair; 2]) -> [Pair; 2] {
        [
            each_half!(|first, second| vsliq_n_u8::<4>(first, second)),
            each_half!(|first, second| vsriq_n_u8::<4>(second, first)),
        ]
    }
}

macro_rules! one_instruction {
    ($($method:ident = $instruction:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, a: Pair, b: Pair) -> Pair {
            each_half!(|a, b| $instruction(a, b))
        }
    )*};
}

impl Shuffles for Neon {
    one_instruction! {
        shuffle = vqtbl1q_u8,
        clear = vbicq_u8,
        equal = vceqq_u8,
        min = vminq_u8,
        wrapping_add = vaddq_u8,
        wrapping_sub = vsubq_u8,
        saturating_add = vqaddq_u8,
    }

    #[inline(always)]
    fn halves(self, low: &[u8], high: &[u8]) -> Pair {
        Pair([
            pod_read_unaligned(&low[..16]),
            pod_read_unaligned(&high[..16]),
        ])
    }

    #[inline(always)]
    fn table(self, table: &[u8; 16]) -> Pair {
        Pair::twice(cast(*table))
    }

    #[inline(always)]
    fn select(self, signs: Pair, if_set: Pair, if_clear: Pair) -> Pair {
        // A compiler that saw one sign in every byte could branch on it.
        let mask = each_half!(|signs| vcltzq_s8(vreinterpretq_s8_u8(signs))).opaque();
        each_half!(|mask, if_set, if_clear| vbslq_u8(mask, if_set, if_clear))
    }

    #[inline(always)]
    fn least(self, Pair([low, high]): Pair) -> Pair {
        self.splat(neon!(vminvq_u8(vminq_u8(low, high)))).opaque()
    }

    #[inline(always)]
    fn sum(self, Pair([low, high]): Pair) -> Pair {
        Pair::twice(neon!({
            let mut sum = veorq_u8(low, high);
            sum = veorq_u8(sum, vextq_u8::<8>(sum, sum));
            sum = veorq_u8(sum, vextq_u8::<4>(sum, sum));
            sum = veorq_u8(sum, vextq_u8::<2>(sum, sum));
            veorq_u8(sum, vextq_u8::<1>(sum, sum))
        }))
    }

    #[inline(always)]
    fn broadcast(self, Pair([low, high]): Pair, index: usize) -> Pair {
        let index = (index % WORD) as u8;
        Pair::twice(neon!(vqtbl2q_u8(
            uint8x16x2_t(low, high),
            vdupq_n_u8(index)
        )))
    }

    #[inline(always)]
    fn first_byte(self, vector: Pair) -> u8 {
        neon!(vgetq_lane_u8::<0>(vector.0[0]))
    }

    #[inline(always)]
    fn zip_bytes(self, a: Pair, b: Pair) -> [Pair; 2] {
        [
            each_half!(|a, b| vzip1q_u8(a, b)),
            each_half!(|a, b| vzip2q_u8(a, b)),
        ]
    }

    #[inline(always)]
    fn zip_pairs(self, a: Pair, b: Pair) -> [Pair; 2] {
        [
            each_half!(|a, b| cast(vzip1q_u16(cast(a), cast(b)))),
            each_half!(|a, b| cast(vzip2q_u16(cast(a), cast(b)))),
        ]
    }

    #[inline(always)]
    fn unzip(self, Pair([low, high]): Pair) -> Pair {
        Pair(neon!([vuzp1q_u8(low, high), vuzp2q_u8(low, high)]))
    }
}
