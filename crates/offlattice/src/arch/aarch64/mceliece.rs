//! Vectors in pairs of NEON registers.
//!
//! This module is compiled only for targets that have NEON throughout. Every SAFETY comment that
//! says "NEON" relies on that.

use core::arch::{aarch64::*, asm};
use core::mem::transmute;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast, cast_slice, pod_read_unaligned};

use super::Neon;
use crate::arch::subsets::subsets;
use crate::mceliece::kernels::tiles::{Block, Tile};
use crate::mceliece::kernels::{Kernels, Register, Vector, first_limb, lane_starts};

/// The low 128 bits, and the high.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Pair([uint8x16_t; 2]);

/// Evaluates intrinsics that touch only registers.
macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: NEON.
        unsafe { $intrinsics }
    };
}

/// Applies an intrinsic to the low halves and to the high halves, in lanes of the size it takes.
macro_rules! each_half {
    ($intrinsic:expr, $($operand:expr),*) => {
        Pair(neon!([
            cast($intrinsic($(cast($operand.0[0])),*)),
            cast($intrinsic($(cast($operand.0[1])),*)),
        ]))
    };
}

macro_rules! bitwise {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Pair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_half!($intrinsic, self, other)
            }
        }
    )*};
}
bitwise!(BitAnd bitand vandq_u8, BitOr bitor vorrq_u8, BitXor bitxor veorq_u8);

impl Not for Pair {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each_half!(vmvnq_u8, self)
    }
}

/// The same value, computed here and now.
#[inline(always)]
fn pin(mut value: uint8x16_t) -> uint8x16_t {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {:v} */", inout(vreg) value, options(nomem, nostack, preserves_flags)) };
    value
}

impl Register for Pair {
    // SAFETY: the registers are 32 bytes of any value.
    const ZERO: Self = unsafe { transmute([0u8; 32]) };
    const IN_REGISTERS: bool = true;

    #[inline(always)]
    fn pin(self) -> Self {
        Self([pin(self.0[0]), pin(self.0[1])])
    }

    #[inline(always)]
    fn reload(place: &Self) -> Self {
        // SAFETY: a reference is valid for reading.
        unsafe { core::ptr::read_volatile(place) }
    }

    #[inline(always)]
    fn splat64(lane: u64) -> Self {
        Self([cast(neon!(vdupq_n_u64(lane))); 2])
    }

    #[inline(always)]
    fn min_max32(self, other: Self) -> (Self, Self) {
        (
            each_half!(vminq_u32, self, other),
            each_half!(vmaxq_u32, self, other),
        )
    }

    #[inline(always)]
    fn min_max64(self, other: Self) -> (Self, Self) {
        self.swap_where(other, each_half!(vcgtq_u64, self, other))
    }

    #[inline(always)]
    fn exchange(self, other: Self, level: usize) -> (Self, Self) {
        macro_rules! both {
            ($first:expr, $second:expr) => {
                (
                    each_half!($first, self, other),
                    each_half!($second, self, other),
                )
            };
        }
        match level {
            0..2 => self.exchange_in_limbs(other, level),
            2 => (
                each_half!(vsliq_n_u8::<4>, self, other),
                each_half!(vsriq_n_u8::<4>, other, self),
            ),
            3 => both!(vtrn1q_u8, vtrn2q_u8),
            4 => both!(vtrn1q_u16, vtrn2q_u16),
            5 => both!(vtrn1q_u32, vtrn2q_u32),
            6 => both!(vtrn1q_u64, vtrn2q_u64),
            _ => (Self([self.0[0], other.0[0]]), Self([self.0[1], other.0[1]])),
        }
    }

    #[inline(always)]
    fn spread256(place: &Self, bit: usize) -> Self {
        Self::splat64(first_limb(place)).spread64(bit)
    }
}

impl Vector for Pair {
    type Wide = Self;

    #[inline(never)]
    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(bytes: &[u8; 32]) -> Self {
        pod_read_unaligned(bytes)
    }

    #[inline(always)]
    fn from_limbs(limbs: [u64; 4]) -> Self {
        cast(limbs)
    }

    #[inline(always)]
    fn limbs(self) -> [u64; 4] {
        cast(self)
    }

    #[inline(always)]
    fn splat16(lane: u16) -> Self {
        Self([cast(neon!(vdupq_n_u16(lane))); 2])
    }

    #[inline(always)]
    fn splat32(lane: u32) -> Self {
        Self([cast(neon!(vdupq_n_u32(lane))); 2])
    }

    #[inline(always)]
    fn shl64(self, bits: usize) -> Self {
        each_half!(vshlq_u64, self, Self::splat64(bits as u64))
    }

    #[inline(always)]
    fn shr64(self, bits: usize) -> Self {
        each_half!(vshlq_u64, self, Self::splat64(bits.wrapping_neg() as u64))
    }

    #[inline(always)]
    fn next_limbs(self, above: Self) -> Self {
        each_half!(vextq_u8::<8>, self, Self([self.0[1], above.0[0]]))
    }

    #[inline(always)]
    fn previous_limbs(self) -> Self {
        each_half!(vextq_u8::<8>, Self([self.0[1], self.0[0]]), self)
    }

    #[inline(always)]
    fn eq16(self, other: Self) -> Self {
        each_half!(vceqq_u16, self, other)
    }

    #[inline(always)]
    fn spread16(self, bit: usize) -> Self {
        each_half!(vtstq_u16, self, Self::splat16(1 << bit))
    }

    #[inline(always)]
    fn spread32(self, bit: usize) -> Self {
        each_half!(vtstq_u32, self, Self::splat32(1 << bit))
    }

    #[inline(always)]
    fn spread64(self, bit: usize) -> Self {
        each_half!(vtstq_u64, self, Self::splat64(1 << bit))
    }

    #[inline(always)]
    fn signs32(self) -> u8 {
        let weights: Self = cast([1u32, 2, 4, 8, 16, 32, 64, 128]);
        let Self([low, high]) = self.spread32(31) & weights;
        neon!(vaddvq_u32(cast(vorrq_u8(low, high)))) as u8
    }

    #[inline(always)]
    fn one_hot(position: u16, index: usize) -> Self {
        let exponent = each_half!(
            vsubq_u32,
            Self::splat32(position.into()),
            lane_starts::<Self>(index)
        );
        // A shift reads only the lowest byte of its count, and gives zero for 32.
        let exponent = each_half!(vminq_u32, exponent, Self::splat32(32));
        each_half!(vshlq_u32, Self::splat32(1), exponent)
    }
}

impl Kernels for Neon {
    type Vector = Pair;

    /// The method of the four Russians, with each table in a register.
    ///
    /// A table has the 16 sums of four rows of `right`, for 8 columns. One `tbl` looks up a nibble
    /// of 16 rows of `left` in it.
    fn add_product(&self, sum: &mut [Tile<Pair>], left: &[Tile<Pair>], right: &Block<Pair>) {
        let look_up = |table, index| neon!(vqtbl1q_u8(table, index));
        let add = |a, b| neon!(veorq_u8(a, b));

        // Indexed by the nibble of `left`, and then by the byte of `sum`.
        let mut tables = [[Pair::ZERO.0[0]; 8]; 16];
        let subsets: [[uint8x16_t; 4]; 4] = cast(const { subsets::<16>() });
        for (quarter, tables) in tables.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            for (tables, patterns) in tables.iter_mut().zip(&subsets) {
                for (table, rows) in tables.iter_mut().zip(&right[quarter / 2]) {
                    let pick = |i: usize| look_up(rows.0[quarter % 2], patterns[i]);
                    *table = add(add(pick(0), pick(1)), add(pick(2), pick(3)));
                }
            }
        }

        let tables: &[[[uint8x16_t; 8]; 2]] = cast_slice(&tables);
        for (sum, left) in sum.iter_mut().zip(left) {
            let mut total = *sum;
            for (tables, &byte) in tables.iter().zip(left) {
                let nibbles = [
                    byte & Pair::splat16(0x0f0f),
                    each_half!(vshrq_n_u8::<4>, byte),
                ];
                for (tables, Pair([low, high])) in tables.iter().zip(nibbles) {
                    for (total, &table) in total.iter_mut().zip(tables) {
                        *total = (*total ^ Pair([look_up(table, low), look_up(table, high)])).pin();
                    }
                }
            }
            *sum = total;
        }
    }
}
