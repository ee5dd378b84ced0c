//! Vectors made of four ordinary integers.

use core::array::from_fn;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::tiles::Tile;
use super::{Register, Vector, first_limb};
use crate::arch::mask;

/// The portable vector, and the form in which keys and tables store any vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Word([u64; 4]);

const EACH_8: u64 = 0x0101_0101_0101_0101;
const EACH_16: u64 = 0x0001_0001_0001_0001;
const EACH_32: u64 = 0x0000_0001_0000_0001;

impl Word {
    #[inline(always)]
    fn map(self, f: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |a, _| f(a))
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b) = (self.limbs(), other.limbs());
        Self::from_limbs([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }

    /// Fills each lane of `width` bits with its bit number `bit`; `each` has a 1 in every lane.
    #[inline(always)]
    fn spread(self, bit: usize, width: u32, each: u64) -> Self {
        self.map(|limb| {
            let bits = limb >> bit & each;
            (bits << width).wrapping_sub(bits)
        })
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Word {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Word {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(u64::not)
    }
}

impl Register for Word {
    const ZERO: Self = Self([0; 4]);
    const IN_REGISTERS: bool = false;

    #[inline(always)]
    fn splat64(lane: u64) -> Self {
        Self::from_limbs([lane; 4])
    }

    #[inline(always)]
    fn min_max32(self, other: Self) -> (Self, Self) {
        // With the top bits forced, no borrow leaves a lane; one that stays set means `other ≥ self`.
        const TOP: u64 = EACH_32 << 31;
        let ordered = other.zip(self, |b, a| (b | TOP).wrapping_sub(a & !TOP));
        self.swap_where(other, (!ordered).spread32(31))
    }

    #[inline(always)]
    fn min_max64(self, other: Self) -> (Self, Self) {
        self.swap_where(other, other.zip(self, u64::wrapping_sub).spread64(63))
    }

    #[inline(always)]
    fn exchange(self, other: Self, level: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        match level {
            0..6 => self.exchange_in_limbs(other, level),
            6 => (
                Self([a[0], b[0], a[2], b[2]]),
                Self([a[1], b[1], a[3], b[3]]),
            ),
            _ => (
                Self([a[0], a[1], b[0], b[1]]),
                Self([a[2], a[3], b[2], b[3]]),
            ),
        }
    }

    #[inline(always)]
    fn spread256(place: &Self, bit: usize) -> Self {
        Self::splat64(first_limb(place)).spread64(bit)
    }
}

impl Vector for Word {
    type Wide = Self;

    #[inline(never)]
    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(bytes: &[u8; 32]) -> Self {
        Self(from_fn(|i| u64::from_ne_bytes(bytes.as_chunks().0[i])))
    }

    #[inline(always)]
    fn from_limbs([a, b, c, d]: [u64; 4]) -> Self {
        Self([a.to_le(), b.to_le(), c.to_le(), d.to_le()])
    }

    #[inline(always)]
    fn limbs(self) -> [u64; 4] {
        // The change of byte order, if there is one, is its own inverse.
        Self::from_limbs(self.0).0
    }

    #[inline(always)]
    fn splat16(lane: u16) -> Self {
        Self::splat64(u64::from(lane).wrapping_mul(EACH_16))
    }

    #[inline(always)]
    fn splat32(lane: u32) -> Self {
        Self::splat64(u64::from(lane).wrapping_mul(EACH_32))
    }

    #[inline(always)]
    fn shl64(self, bits: usize) -> Self {
        self.map(|limb| limb << bits)
    }

    #[inline(always)]
    fn shr64(self, bits: usize) -> Self {
        self.map(|limb| limb >> bits)
    }

    #[inline(always)]
    fn next_limbs(self, above: Self) -> Self {
        Self([self.0[1], self.0[2], self.0[3], above.0[0]])
    }

    #[inline(always)]
    fn previous_limbs(self) -> Self {
        Self([self.0[3], self.0[0], self.0[1], self.0[2]])
    }

    #[inline(always)]
    fn eq16(self, other: Self) -> Self {
        const LOW: u64 = 0x7fff * EACH_16;
        let differs = (self ^ other).map(|x| (x & LOW).wrapping_add(LOW) | x);
        (!differs).spread16(15)
    }

    #[inline(always)]
    fn spread16(self, bit: usize) -> Self {
        self.spread(bit, 16, EACH_16)
    }

    #[inline(always)]
    fn spread32(self, bit: usize) -> Self {
        self.spread(bit, 32, EACH_32)
    }

    #[inline(always)]
    fn spread64(self, bit: usize) -> Self {
        self.map(|limb| mask::from_bit(limb >> bit))
    }

    #[inline(always)]
    fn signs32(self) -> u8 {
        let pairs = self
            .limbs()
            .map(|limb| (limb >> 31 & 1 | limb >> 62 & 2) as u8);
        pairs[0] | pairs[1] << 2 | pairs[2] << 4 | pairs[3] << 6
    }

    #[inline(always)]
    fn one_hot(position: u16, index: usize) -> Self {
        let is_elsewhere = |limb: usize| mask::nonzero(u64::from(position / 64) ^ limb as u64);
        Self::from_limbs(from_fn(|i| {
            1 << (position % 64) & !is_elsewhere(4 * index + i)
        }))
    }

    /// The place within a vector is worked out once for each position, and not for each vector.
    #[inline(always)]
    fn scatter(positions: &[u16], vector: &mut [Self], _: &[u8]) {
        for positions in positions.chunks(4) {
            // A short chunk repeats a position, which sets its bit again.
            let positions: [u16; 4] =
                from_fn(|i| u16::from_le(positions[i.min(positions.len() - 1)]));
            let bits = positions.map(|position| Self::one_hot(position % 256, 0));
            for (index, vector) in (0..).zip(&mut *vector) {
                for (position, bits) in positions.into_iter().zip(bits) {
                    let is_here = mask::less(u64::from(position / 256) ^ index, 1);
                    *vector = *vector | bits & Self::splat64(is_here);
                }
            }
        }
    }
}

/// Adds each row of `right` under a mask: a table in memory would be addressed by secrets.
pub(super) fn add_product(sum: &mut [Tile<Word>], left: &[Tile<Word>], right: &[[u8; 32]]) {
    let right = &right[..16];
    let rows: [[u64; 64]; 8] = from_fn(|column| {
        from_fn(|row| u64::from(right[row / 32 * 8 + column][row % 32]).wrapping_mul(EACH_8))
    });
    let mut masks = [[Word::ZERO; 8]; 8];
    for (sum, left) in sum.iter_mut().zip(left) {
        for (masks, bytes) in masks.iter_mut().zip(left) {
            for (bit, mask) in masks.iter_mut().enumerate() {
                *mask = bytes.spread(bit, 8, EACH_8);
            }
        }
        for (sum, rows) in sum.iter_mut().zip(&rows) {
            for (&mask, &row) in masks.as_flattened().iter().zip(rows) {
                *sum = *sum ^ mask & Word::splat64(row);
            }
        }
    }
}
