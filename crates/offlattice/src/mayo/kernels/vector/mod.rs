//! The logic of the vector back ends, over traits that `arch` implements instruction by instruction.

#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod affine;
#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod byte_field;
#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod multiply;
#[cfg(any(target_arch = "x86_64", test))]
mod pass;
#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod prepared;
mod solve;
pub(crate) mod tables;
#[cfg(test)]
pub(crate) mod twin;

pub(crate) use solve::solve;

pub(crate) use super::lanes::Lanes;
#[cfg(any(target_arch = "x86_64", test))]
pub(crate) use super::lanes::MAX_LANES;
pub(crate) use super::{lanes::tail_mask, matrix::Shape, strips::strips};

/// What moves elements within bytes.
pub(crate) trait Shifts: Lanes {
    fn splat(self, byte: u8) -> Self::Vector;

    /// Shifts each byte by less than 8 `bits`. In come zeros, or what a neighbour has shifted out.
    fn shift_left(self, vector: Self::Vector, bits: u8) -> Self::Vector;
    fn shift_right(self, vector: Self::Vector, bits: u8) -> Self::Vector;

    /// The low and the high half of each byte.
    #[inline(always)]
    fn nibbles(self, bytes: Self::Vector) -> [Self::Vector; 2] {
        [
            bytes & self.splat(15),
            self.shift_right(bytes, 4) & self.splat(15),
        ]
    }

    /// Exchanges the high half of each byte of the first with the low half of the second's.
    #[inline(always)]
    fn transpose_nibbles(self, [first, second]: [Self::Vector; 2]) -> [Self::Vector; 2] {
        let swap = (self.shift_right(first, 4) ^ second) & self.splat(15);
        [first ^ self.shift_left(swap, 4), second ^ swap]
    }
}

/// Registers of one [`WORD`](super::WORD), in two halves that each look up bytes in a table of 16.
pub(crate) trait Shuffles: Shifts {
    /// The first 16 bytes of each.
    fn halves(self, low: &[u8], high: &[u8]) -> Self::Vector;

    /// The table in both halves.
    fn table(self, table: &[u8; 16]) -> Self::Vector;

    /// Each index is below 16, or is 128 or more and gives zero.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// Bytes of `if_set` where the top bit of `signs` is set, and of `if_clear` elsewhere.
    fn select(
        self,
        signs: Self::Vector,
        if_set: Self::Vector,
        if_clear: Self::Vector,
    ) -> Self::Vector;

    /// `vector` without the bits of `mask`.
    fn clear(self, vector: Self::Vector, mask: Self::Vector) -> Self::Vector;

    /// Ones in the bytes that are equal.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn wrapping_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn wrapping_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The least byte, in every byte.
    fn least(self, vector: Self::Vector) -> Self::Vector;

    /// The XOR of all bytes, in every byte.
    fn sum(self, vector: Self::Vector) -> Self::Vector;

    /// Byte `index` modulo 32, in every byte.
    fn broadcast(self, vector: Self::Vector, index: usize) -> Self::Vector;

    fn first_byte(self, vector: Self::Vector) -> u8;

    /// Within each half, bytes of `a` and `b` in turn: those of the first eight, then of the last.
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The same, two bytes at a time.
    fn zip_pairs(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// The even bytes in the low half, and the odd ones in the high half.
    fn unzip(self, vector: Self::Vector) -> Self::Vector;
}
