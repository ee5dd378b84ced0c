//! Batcher's bitonic sorting network, which compares the same places whatever they hold.
//!
//! A comparison within a register costs several times as much as one between two. So the lanes of
//! a register start as separate lists, which are sorted side by side. One transposition then lays
//! each out as a run, and only the last few merges compare within registers.

use core::ops::Range;

use bytemuck::cast_slice_mut;

use super::{Register, Vector};

/// Sorts 32-bit lanes below 2^31, as 2^`interleaved` separate lists: lane i belongs to list
/// i mod 2^`interleaved`. The number of vectors is a power of two, at least 2.
pub(crate) fn sort32<V: Vector>(lanes: &mut [V], interleaved: usize) {
    sort_widest::<V, 5>(lanes, 5 + interleaved);
}

/// Sorts 64-bit lanes below 2^63. The number of vectors is a power of two, at least 2.
pub(crate) fn sort64<V: Vector>(lanes: &mut [V]) {
    sort_widest::<V, 6>(lanes, 6);
}

/// `lanes` start on a cache line.
fn sort_widest<V: Vector, const LANE: usize>(lanes: &mut [V], lowest: usize) {
    if V::HAS_DOUBLES && lanes.len() < 4 {
        sort::<V, V, LANE>(lanes, lowest);
    } else {
        sort::<V, V::Wide, LANE>(cast_slice_mut(lanes), lowest);
    }
}

/// Sorts lanes of 2^`LANE` bits along the levels from `lowest` up, with the instructions of `V`.
///
/// The merge that starts at level `top` leaves a run descending where level `top + 1` is set.
fn sort<V: Vector, R: Register, const LANE: usize>(lanes: &mut [R], lowest: usize) {
    let outer = lanes.len().ilog2() as usize;
    let inner = R::LEVELS.saturating_sub(lowest);
    let mut first_top = lowest;
    if (1..=outer).contains(&inner) {
        make_runs::<V, R, LANE>(lanes, inner);
        first_top += outer;
    }
    for top in first_top..R::LEVELS + outer {
        let end = (top + 1).saturating_sub(R::LEVELS);
        merge_across::<V, R, LANE>(lanes, lowest.saturating_sub(R::LEVELS)..end, 1 << end);
        if inner > 0 {
            merge_within::<V, R, LANE>(lanes, lowest, top);
        }
    }
}

/// Does all merges but the last `inner`, which is how many of the levels to sort lie in a register.
///
/// Meanwhile those levels have changed places with the highest bits of a register's number.
fn make_runs<V: Vector, R: Register, const LANE: usize>(lanes: &mut [R], inner: usize) {
    let (outer, lowest) = (lanes.len().ilog2() as usize, R::LEVELS - inner);
    let moved = outer - inner;
    // The lists that are to descend are complemented.
    let complement = |lanes: &mut [R]| {
        V::kernel(
            #[inline(always)]
            || {
                let odd_lists = R::level_mask(lowest);
                for register in lanes {
                    *register = *register ^ odd_lists;
                }
            },
        )
    };
    complement(lanes);
    for merged in 1..=outer {
        let descending = match merged {
            _ if merged == outer => 0,
            _ if merged < inner => 1 << (moved + merged),
            _ => 1 << (merged - inner),
        };
        merge_across::<V, R, LANE>(lanes, 0..merged.saturating_sub(inner), descending);
        merge_across::<V, R, LANE>(lanes, moved..moved + merged.min(inner), descending);
    }
    complement(lanes);
    for step in 0..inner {
        exchange::<V, R>(lanes, lowest + step, moved + step);
    }
}

/// Trades `level`, which is inside a register and at least 5, for `bit` of a register's number.
fn exchange<V: Vector, R: Register>(lanes: &mut [R], level: usize, bit: usize) {
    #[inline(always)]
    fn at<R: Register>(lanes: &mut [R], level: usize, bit: usize) {
        for block in lanes.chunks_exact_mut(2 << bit) {
            let (lows, highs) = block.split_at_mut(1 << bit);
            for (low, high) in lows.iter_mut().zip(highs) {
                (*low, *high) = low.exchange(*high, level);
            }
        }
    }
    V::kernel(
        #[inline(always)]
        || match level {
            5 => at(lanes, 5, bit),
            6 => at(lanes, 6, bit),
            7 => at(lanes, 7, bit),
            _ => at(lanes, R::LEVELS - 1, bit),
        },
    );
}

#[inline(always)]
fn min_max<R: Register, const LANE: usize>(a: R, b: R) -> (R, R) {
    if LANE == 5 {
        a.min_max32(b)
    } else {
        a.min_max64(b)
    }
}

/// Compares registers whose numbers differ in one of `bits`, from the highest bit down. The order
/// is descending where the number has the bit of `descending`.
fn merge_across<V: Vector, R: Register, const LANE: usize>(
    lanes: &mut [R],
    bits: Range<usize>,
    descending: usize,
) {
    // Processors with doubles have 32 registers.
    let most = if V::HAS_DOUBLES { 4 } else { 3 };
    let mut end = bits.end;
    while end > bits.start {
        let count = (end - bits.start).min(most);
        end -= count;
        match count {
            1 => merge_held::<V, R, LANE, 2>(lanes, end, descending),
            2 => merge_held::<V, R, LANE, 4>(lanes, end, descending),
            4 if V::HAS_DOUBLES => merge_held::<V, R, LANE, 16>(lanes, end, descending),
            _ => merge_held::<V, R, LANE, 8>(lanes, end, descending),
        }
    }
}

/// [`merge_across`] for the log₂ N bits from `bit` up, on N registers at a time.
fn merge_held<V: Vector, R: Register, const LANE: usize, const N: usize>(
    lanes: &mut [R],
    bit: usize,
    descending: usize,
) {
    V::kernel(
        #[inline(always)]
        // The commonest stride gets a copy of its own, in which the inner loop vanishes.
        || match bit {
            0 => merge_strided::<R, LANE, N>(lanes, 1, descending),
            _ => merge_strided::<R, LANE, N>(lanes, 1 << bit, descending),
        },
    );
}

#[inline(always)]
fn merge_strided<R: Register, const LANE: usize, const N: usize>(
    lanes: &mut [R],
    stride: usize,
    descending: usize,
) {
    let mut rest = lanes;
    let mut start = 0;
    while rest.len() >= N * stride {
        let mut parts = [(); N].map(|()| <&mut [R]>::default());
        for part in &mut parts {
            (*part, rest) = core::mem::take(&mut rest).split_at_mut(stride);
        }
        for i in 0..stride {
            let mut held = [R::ZERO; N];
            for j in 0..N {
                held[j] = parts[j][i];
            }
            // Spelt out, so that `held` stays in registers.
            macro_rules! compare {
                ($($distance:literal: $($low:literal)*;)*) => {$($(
                    if $low + $distance < N {
                        (held[$low], held[$low + $distance]) =
                            min_max::<R, LANE>(held[$low], held[$low + $distance]);
                    }
                )*)*};
            }
            compare! {
                8: 0 1 2 3 4 5 6 7;
                4: 0 1 2 3 8 9 10 11;
                2: 0 1 4 5 8 9 12 13;
                1: 0 2 4 6 8 10 12 14;
            }
            if (start + i) & descending != 0 {
                for j in 0..N {
                    parts[j][i] = held[N - 1 - j];
                }
            } else {
                for j in 0..N {
                    parts[j][i] = held[j];
                }
            }
        }
        start += N * stride;
    }
}

/// The levels of a merge that lie inside a register.
fn merge_within<V: Vector, R: Register, const LANE: usize>(
    lanes: &mut [R],
    lowest: usize,
    top: usize,
) {
    V::kernel(
        #[inline(always)]
        // Constant arguments take the tests on levels out of the loop.
        || match lowest {
            _ if top < R::LEVELS => merge_levels::<R, LANE>(lanes, lowest, top),
            5 => merge_levels::<R, LANE>(lanes, 5, top),
            6 => merge_levels::<R, LANE>(lanes, 6, top),
            7 => merge_levels::<R, LANE>(lanes, 7, top),
            _ => merge_levels::<R, LANE>(lanes, R::LEVELS - 1, top),
        },
    );
}

/// Descending runs are complemented meanwhile.
#[inline(always)]
fn merge_levels<R: Register, const LANE: usize>(lanes: &mut [R], lowest: usize, top: usize) {
    for (pair, [a, b]) in lanes.as_chunks_mut().0.iter_mut().enumerate() {
        let (flip_a, flip_b) = match top.checked_sub(R::LEVELS) {
            Some(bit) => {
                let flip = R::splat64((pair as u64 >> bit & 1).wrapping_neg());
                (flip, flip)
            }
            None if top + 1 == R::LEVELS => (R::ZERO, !R::ZERO),
            None => (R::level_mask(top + 1), R::level_mask(top + 1)),
        };
        let (mut low, mut high) = (*a ^ flip_a, *b ^ flip_b);
        for level in (LANE..R::LEVELS).rev() {
            if (lowest..=top).contains(&level) {
                (low, high) = low.exchange(high, level);
                (low, high) = min_max::<R, LANE>(low, high);
            }
        }
        for level in LANE..R::LEVELS {
            if (lowest..=top).contains(&level) {
                (low, high) = low.exchange(high, level);
            }
        }
        (*a, *b) = (low ^ flip_a, high ^ flip_b);
    }
}
