//! The FFT's radix conversion, which writes f(x) as f0(x² + x) + x·f1(x² + x).

use bytemuck::cast_slice_mut;

use super::sliced::Sliced;
use super::{Field, Vector};

/// One step. In every block of four quarters of 2^`level` coefficients, it adds quarter 3 to 2 and
/// then 2 to 1. The transpose adds 1 to 2 and then 2 to 3.
#[inline(always)]
pub(super) fn convert<V: Vector, const TRANSPOSED: bool>(
    field: Field,
    coefficients: &mut [Sliced<V>],
    level: usize,
) {
    // Constant levels take the choice of instructions out of the loop.
    match level {
        0..5 => within_vectors::<V, TRANSPOSED>(coefficients, level),
        5 => within_vectors::<V, TRANSPOSED>(coefficients, 5),
        6 => within_vectors::<V, TRANSPOSED>(coefficients, 6),
        _ if TRANSPOSED => across_vectors(field, coefficients, level, [1, 2, 3]),
        _ => across_vectors(field, coefficients, level, [3, 2, 1]),
    }
}

#[inline(always)]
fn within_vectors<V: Vector, const TRANSPOSED: bool>(coefficients: &mut [Sliced<V>], level: usize) {
    let (odd, upper) = (V::level_mask(level), V::level_mask(level + 1));
    let targets = if TRANSPOSED {
        [upper & !odd, upper & odd]
    } else {
        [upper & !odd, !upper & odd]
    };
    for group in coefficients {
        for plane in group {
            for target in targets {
                let moved = match (level, TRANSPOSED) {
                    (..5, false) => plane.shr64(1 << level),
                    (..5, true) => plane.shl64(1 << level),
                    (5, false) => plane.shr64(32) | plane.next_limbs(V::ZERO).shl64(32),
                    (5, true) => plane.shl64(32) | plane.previous_limbs().shr64(32),
                    (_, false) => plane.next_limbs(V::ZERO),
                    (_, true) => plane.previous_limbs(),
                };
                *plane = *plane ^ moved & target;
            }
        }
    }
}

/// Adds each of three `quarters` to the next. A quarter has whole pairs of limbs.
#[inline(always)]
fn across_vectors<V: Vector>(
    field: Field,
    coefficients: &mut [Sliced<V>],
    level: usize,
    quarters: [usize; 3],
) {
    let groups: &mut [Sliced<[u128; 2]>] = cast_slice_mut(coefficients);
    let quarter_len = 1 << (level - 7);
    for block in (0..2 * groups.len()).step_by(4 * quarter_len) {
        for i in block..block + quarter_len {
            for step in quarters.windows(2) {
                let (source, target) = (i + step[0] * quarter_len, i + step[1] * quarter_len);
                for plane in 0..field.bits() {
                    groups[target / 2][plane][target % 2] ^= groups[source / 2][plane][source % 2];
                }
            }
        }
    }
}
