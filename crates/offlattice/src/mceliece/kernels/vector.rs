//! The interface between the kernels and a processor.

use bytemuck::cast;

use super::Register;

/// A register of 256 bits, with all that the kernels need of one.
pub(crate) trait Vector: Register {
    /// The widest register: this one, or two of them side by side.
    type Wide: Register;

    const HAS_DOUBLES: bool = Self::Wide::LEVELS > Self::LEVELS;

    /// Only for a vector that [has doubles](Self::HAS_DOUBLES).
    #[inline(always)]
    fn join(self, high: Self) -> Self::Wide {
        cast([self, high])
    }

    /// Undoes [`Self::join`].
    #[inline(always)]
    fn split(double: Self::Wide) -> [Self; 2] {
        cast(double)
    }

    /// Runs `body` as a function of its own that may use this vector's instructions.
    ///
    /// The instructions reach only what is inlined into it. Hence `#[inline(always)]` on `body`
    /// and on all that it calls with a vector; without it the code is right but slow.
    fn kernel<R>(body: impl FnOnce() -> R) -> R;

    /// Hints that the cache line at `address`, which need not be valid, will soon be read.
    #[inline(always)]
    fn prefetch(_address: *const u8) {}

    fn load(bytes: &[u8; 32]) -> Self;
    fn from_limbs(limbs: [u64; 4]) -> Self;
    fn limbs(self) -> [u64; 4];

    fn splat16(lane: u16) -> Self;
    fn splat32(lane: u32) -> Self;

    fn shl64(self, bits: usize) -> Self;
    fn shr64(self, bits: usize) -> Self;

    /// Moves every 64-bit lane down one place. The lowest lane of `above` enters at the top.
    fn next_limbs(self, above: Self) -> Self;

    /// Moves every 64-bit lane up one place, and the top one to the bottom.
    fn previous_limbs(self) -> Self;

    /// Ones in the 16-bit lanes that are equal.
    fn eq16(self, other: Self) -> Self;

    /// Fills each 16-bit lane with its own bit number `bit`.
    fn spread16(self, bit: usize) -> Self;
    /// Fills each 32-bit lane with its own bit number `bit`.
    fn spread32(self, bit: usize) -> Self;
    /// Fills each 64-bit lane with its own bit number `bit`.
    fn spread64(self, bit: usize) -> Self;

    /// The top bit of each 32-bit lane.
    fn signs32(self) -> u8;

    /// Vector number `index` of the slice whose only set bit is at the secret `position`.
    fn one_hot(position: u16, index: usize) -> Self;

    /// Sets the bits of `vector`, which is zero, at the secret little-endian `positions`.
    ///
    /// That leaves the memory idle, so the start of `next` may be brought into the cache meanwhile.
    #[inline(always)]
    fn scatter(positions: &[u16], vector: &mut [Self], next: &[u8]) {
        for (i, part) in vector.chunks_mut(4).enumerate() {
            let mut bits = [Self::ZERO; 4];
            for (k, &position) in positions.iter().enumerate() {
                Self::prefetch(next.as_ptr().wrapping_add(64 * (i * positions.len() + k)));
                for (j, bits) in bits.iter_mut().enumerate() {
                    *bits = *bits | Self::one_hot(u16::from_le(position), 4 * i + j);
                }
            }
            part.copy_from_slice(&bits[..part.len()]);
        }
    }

    /// [`Register::exchange`] for levels below 6.
    #[inline(always)]
    fn exchange_in_limbs(self, other: Self, level: usize) -> (Self, Self) {
        let change = (self.shr64(1 << level) ^ other) & !Self::level_mask(level);
        (self ^ change.shl64(1 << level), other ^ change)
    }

    /// Adds the two halves that `level` tells apart. Each vector's sum is one half of the result.
    #[inline(always)]
    fn fold(self, other: Self, level: usize) -> Self {
        let (low, high) = self.exchange(other, level);
        low ^ high
    }

    /// Each 32-bit lane's parity in its top bit, and noise below.
    #[inline(always)]
    fn parity32(mut self) -> Self {
        for level in 0..5 {
            self = self ^ self.shl64(1 << level);
        }
        self
    }
}

/// The position at which each 32-bit lane of vector number `index` starts.
#[inline(always)]
pub(crate) fn lane_starts<V: Vector>(index: usize) -> V {
    let in_vector = V::from_limbs([32 << 32, 96 << 32 | 64, 160 << 32 | 128, 224 << 32 | 192]);
    in_vector | V::splat32(256 * index as u32)
}

/// The 32 bytes from `start`.
#[inline(always)]
pub(super) fn load<V: Vector>(bytes: &[u8], start: usize) -> V {
    V::load(&bytes[start..start + 32].as_chunks().0[0])
}

/// Replaces every two bits of `vectors` whose positions differ only at `level`, 256 pairs at a
/// time. `change` gets and returns the lower positions first.
#[inline(always)]
pub(crate) fn for_pairs<V: Vector>(
    vectors: &mut [V],
    level: usize,
    mut change: impl FnMut(V, V) -> (V, V),
) {
    if level < 8 {
        for [a, b] in vectors.as_chunks_mut().0 {
            let (low, high) = a.exchange(*b, level);
            let (low, high) = change(low, high);
            (*a, *b) = low.exchange(high, level);
        }
    } else {
        let half = 1 << (level - 8);
        for block in vectors.chunks_exact_mut(2 * half) {
            let (lows, highs) = block.split_at_mut(half);
            for (low, high) in lows.iter_mut().zip(highs) {
                (*low, *high) = change(*low, *high);
            }
        }
    }
}

/// Transposes N × N blocks of 2^`level`-bit items: trades the levels from `level` up for the
/// choice among the N vectors.
#[inline(always)]
pub(super) fn transpose<V: Vector, const N: usize>(vectors: &mut [V; N], level: usize) {
    // Spelt out so that each `exchange` has a constant level.
    macro_rules! steps {
        ($($step:literal)*) => {$(
            if 1 << $step < N {
                for block in vectors.chunks_exact_mut(2 << $step) {
                    let (lows, highs) = block.split_at_mut(1 << $step);
                    for (low, high) in lows.iter_mut().zip(highs) {
                        (*low, *high) = low.exchange(*high, level + $step);
                    }
                }
            }
        )*};
    }
    steps!(0 1 2 3 4);
}
