//! One layer of the FFT's butterflies.

use super::sliced::{Sliced, join, split, sum_of_products};
use super::{Field, Register, Vector};

/// Joins each two `values` whose positions differ only at `level`. There is a group of `twiddles`
/// for each group of a lower half, and one if partners share a vector.
pub(super) fn apply<V: Vector, const TRANSPOSED: bool>(
    field: Field,
    values: &mut [Sliced<V>],
    twiddles: &[Sliced<V>],
    level: usize,
) {
    if V::HAS_DOUBLES && values.len() >= 4 {
        // Without exchanges, the operands stay in registers.
        return match level {
            8.. => in_doubles::<V, TRANSPOSED, false>(field, values, twiddles, level),
            _ => in_doubles::<V, TRANSPOSED, true>(field, values, twiddles, level),
        };
    }
    exchange(field, values, level);
    field.kernel::<V, _>(
        #[inline(always)]
        |field| {
            for block in values.chunks_exact_mut(2 * twiddles.len()) {
                let (lows, highs) = block.split_at_mut(twiddles.len());
                for ((low, high), twiddle) in lows.iter_mut().zip(highs).zip(twiddles) {
                    butterfly::<V, TRANSPOSED>(field, low, high, twiddle);
                }
            }
        },
    );
    exchange(field, values, level);
}

/// Does two butterflies of groups side by side.
fn in_doubles<V: Vector, const TRANSPOSED: bool, const SHARE_VECTORS: bool>(
    field: Field,
    values: &mut [Sliced<V>],
    twiddles: &[Sliced<V>],
    level: usize,
) {
    let half = twiddles.len();
    field.kernel::<V, _>(
        #[inline(always)]
        |field| {
            for first in (0..values.len() / 2).step_by(2) {
                let places = [first, first + 1].map(|number| number & (half - 1));
                let [a, b] = [2 * first - places[0], 2 * (first + 1) - places[1]];
                let [low_a, low_b, high_a, high_b] = values
                    .get_disjoint_mut([a, b, a + half, b + half])
                    .expect("butterflies share no group");
                let mut pair = [[join(field, low_a, low_b), join(field, high_a, high_b)]];
                let twiddle = join(field, &twiddles[places[0]], &twiddles[places[1]]);
                if SHARE_VECTORS {
                    exchange_pairs(field, &mut pair, level);
                }
                let [[low, high]] = &mut pair;
                butterfly::<V::Wide, TRANSPOSED>(field, low, high, &twiddle);
                if SHARE_VECTORS {
                    exchange_pairs(field, &mut pair, level);
                }
                split(field, &pair[0][0], [low_a, low_b]);
                split(field, &pair[0][1], [high_a, high_b]);
            }
        },
    );
}

#[inline(always)]
fn butterfly<R: Register, const TRANSPOSED: bool>(
    field: Field,
    low: &mut Sliced<R>,
    high: &mut Sliced<R>,
    twiddle: &Sliced<R>,
) {
    let m = field.bits();
    if TRANSPOSED {
        for plane in 0..m {
            low[plane] = low[plane] ^ high[plane];
        }
        let product = sum_of_products(field, [(twiddle, low)]);
        for plane in 0..m {
            high[plane] = R::reload(&high[plane]) ^ product[plane];
        }
    } else {
        let product = sum_of_products(field, [(twiddle, high)]);
        for plane in 0..m {
            low[plane] = low[plane] ^ product[plane];
            high[plane] = R::reload(&high[plane]) ^ low[plane];
        }
    }
}

/// If partners at `level` share a vector, moves them to neighbouring groups, or back again.
fn exchange<V: Vector>(field: Field, values: &mut [Sliced<V>], level: usize) {
    field.kernel::<V, _>(
        #[inline(always)]
        |field| exchange_pairs(field, values.as_chunks_mut().0, level),
    );
}

#[inline(always)]
fn exchange_pairs<R: Register>(field: Field, pairs: &mut [[Sliced<R>; 2]], level: usize) {
    #[inline(always)]
    fn at<R: Register>(field: Field, pairs: &mut [[Sliced<R>; 2]], level: usize) {
        for [low, high] in pairs {
            for plane in 0..field.bits() {
                (low[plane], high[plane]) = low[plane].exchange(high[plane], level);
            }
        }
    }
    // Constant levels take the choice of instructions out of the loop.
    match level {
        0..5 => at(field, pairs, level),
        5 => at(field, pairs, 5),
        6 => at(field, pairs, 6),
        7 => at(field, pairs, 7),
        _ => {}
    }
}
