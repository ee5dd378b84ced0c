//! Packed GF(16) arithmetic in plain integers, which compilers turn into vector instructions.

use core::array::from_fn;
use core::ops::{BitXor, BitXorAssign};

/// The bytes in a [`Word`], and the least that a row or an m-vector has.
pub(crate) const WORD: usize = 32;

/// Multiplies 16 packed elements by x.
#[inline(always)]
pub(super) const fn times_x(elements: u64) -> u64 {
    let top = elements & 0x8888_8888_8888_8888;
    (elements ^ top) << 1 ^ top >> 3 ^ top >> 2
}

/// 64 packed elements.
#[derive(Clone, Copy)]
pub(crate) struct Word([u64; 4]);

impl Word {
    pub(crate) const ZERO: Self = Self([0; 4]);

    #[inline(always)]
    pub(crate) fn load(bytes: &[u8]) -> Self {
        let limbs = bytes[..WORD].as_chunks().0;
        Self(from_fn(|i| u64::from_le_bytes(limbs[i])))
    }

    #[inline(always)]
    pub(crate) fn store(self, bytes: &mut [u8]) {
        for (limb, value) in bytes[..WORD].as_chunks_mut().0.iter_mut().zip(self.0) {
            *limb = value.to_le_bytes();
        }
    }

    /// The word that starts half a byte after `early`, given the one a whole byte after it.
    #[inline(always)]
    pub(crate) fn between(early: Self, late: Self) -> Self {
        Self(from_fn(|i| early.0[i] >> 4 | late.0[i] << 4))
    }

    #[inline(always)]
    pub(crate) fn times_x(self) -> Self {
        Self(from_fn(|i| times_x(self.0[i])))
    }
}

impl BitXor for Word {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] ^ other.0[i]))
    }
}

impl BitXorAssign for Word {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}
