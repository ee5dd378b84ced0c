//! Registers of bytes, over which kernels are written once for several processors.
//!
//! Code that is generic over these traits must be `#[inline(always)]` all the way up to
//! [`Kernels::vectorised`](super::Kernels::vectorised), or each instruction becomes a call.

use core::ops::{BitAnd, BitOr, BitXor};

/// The widest register, in bytes.
pub(crate) const MAX_LANES: usize = 64;

/// A processor's registers. A value of the implementing type proves that it has them.
pub(crate) trait Lanes: Copy {
    type Vector: Copy
        + BitAnd<Output = Self::Vector>
        + BitOr<Output = Self::Vector>
        + BitXor<Output = Self::Vector>;

    /// The bytes in a vector: one or two [`WORD`](super::WORD)s.
    const LEN: usize;

    /// Reads the first of `bytes`.
    fn load(self, bytes: &[u8]) -> Self::Vector;

    /// Overwrites the first of `bytes`.
    fn store(self, bytes: &mut [u8], vector: Self::Vector);
}

/// The bytes of a vector with ones in all but its first `len`.
#[inline]
pub(crate) fn tail_mask(len: usize) -> &'static [u8] {
    /// The zeros end in the middle of a cache line, so that no mask of 32 bytes spans two.
    #[repr(C, align(64))]
    struct Masks([[u8; MAX_LANES / 2]; 5]);
    static MASKS: Masks = Masks([[0; 32], [0; 32], [0; 32], [0xff; 32], [0xff; 32]]);
    &MASKS.0.as_flattened()[3 * MAX_LANES / 2 - len.min(MAX_LANES)..]
}
