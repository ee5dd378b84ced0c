//! What the kernels need of a register of either width.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// 256 or 512 bits, numbered as in a little-endian byte string, which is also how they lie in memory.
///
/// A *level* is one bit of the position of a bit within a slice of registers. The lowest levels lie
/// inside a register, and the higher ones choose the register.
pub(crate) trait Register:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const ZERO: Self;

    /// The levels inside a register.
    const LEVELS: usize = (8 * size_of::<Self>()).ilog2() as usize;

    /// Whether the processor holds one of these for each bit of a field element. If not, unrolling
    /// only makes the code larger.
    const IN_REGISTERS: bool;

    /// The same value, computed here and now. Left to itself, the compiler reorders long sums
    /// until their terms no longer fit the registers.
    #[inline(always)]
    fn pin(self) -> Self {
        self
    }

    /// Reads `place` anew, where the compiler would keep an earlier copy and run out of registers.
    #[inline(always)]
    fn reload(place: &Self) -> Self {
        *place
    }

    fn splat64(lane: u64) -> Self;

    /// Fills each 256 bits with their own bit number `bit`, which is below 64.
    fn spread256(place: &Self, bit: usize) -> Self;

    /// The smaller and the larger of each two 32-bit lanes, which must have the same top bit.
    fn min_max32(self, other: Self) -> (Self, Self);
    /// The smaller and the larger of each two 64-bit lanes, which must have the same top bit.
    fn min_max64(self, other: Self) -> (Self, Self);

    /// Trades `level`, which is inside a register, for the choice between the two: the first
    /// result has the bits of both at whose positions `level` is clear. It is its own inverse.
    fn exchange(self, other: Self, level: usize) -> (Self, Self);

    /// Ones at the positions where `level`, which is inside a register, is set.
    #[inline(always)]
    fn level_mask(level: usize) -> Self {
        const IN_LIMB: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        if level < 6 {
            return Self::splat64(IN_LIMB[level]);
        }
        let mut mask = [Self::ZERO];
        for (i, limb) in cast_slice_mut::<_, u64>(&mut mask).iter_mut().enumerate() {
            *limb = (i as u64 >> (level - 6) & 1).wrapping_neg();
        }
        mask[0]
    }

    /// The two registers, with their bits swapped where `mask` is set.
    #[inline(always)]
    fn swap_where(self, other: Self, mask: Self) -> (Self, Self) {
        let change = (self ^ other) & mask;
        (self ^ change, other ^ change)
    }
}

/// The first 64 bits at `place`, read on their own.
#[inline(always)]
pub(crate) fn first_limb(place: &impl Register) -> u64 {
    u64::from_le(cast_slice(core::slice::from_ref(place))[0])
}
