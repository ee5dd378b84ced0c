//! Berlekamp–Massey without inversions and without inner products.
//!
//! Sarwate and Shanbhag's reformulation updates the product Λ·S beside Λ, so each discrepancy is
//! there to be read. Round r needs only the 2t − r − 1 later coefficients of the product and r + 1
//! of Λ, so the two share one register of 2t lanes that moves down a lane each round.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::sliced::{Sliced, below, sum_of_products};
use super::{Field, Kernels, Vector};
use crate::arch::{Buffer, mask};

/// Finds the shortest linear recurrence that the first 2t `sums` obey, and returns its length.
///
/// If that is t, `sums` becomes a multiple of its characteristic polynomial, x^t·Λ(1/x).
pub(crate) fn locate<V: Vector>(
    cpu: &dyn Kernels<Vector = V>,
    field: Field,
    t: usize,
    sums: &mut [Sliced<V>],
) -> u64 {
    let mut current = Buffer::from_slice(&sums[..(2 * t).div_ceil(256)]);
    V::kernel(
        #[inline(always)]
        || {
            for (i, group) in current.iter_mut().enumerate() {
                let kept: V = below(2 * t, i);
                for plane in group {
                    *plane = *plane & kept;
                }
            }
        },
    );
    let length = cpu.find_recurrence(field, t, &mut current);
    reverse(field, t, &current, sums);
    length
}

/// [`Kernels::find_recurrence`] for any field and any vector.
pub(crate) fn find_recurrence<V: Vector>(field: Field, t: usize, sums: &mut [Sliced<V>]) -> u64 {
    // Classic McEliece's sizes have copies of their own, in which all loops but one unroll.
    match (field.bits(), sums) {
        (12, [only]) if t <= 64 => V::kernel(
            #[inline(always)]
            || in_one_group::<V, true>(Field::unrolled(12), t, only),
        ),
        (13, [only]) => V::kernel(
            #[inline(always)]
            || in_one_group::<V, false>(Field::unrolled(13), t, only),
        ),
        (_, current) => {
            let mut earlier = Buffer::zeroed(current.len());
            V::kernel(
                #[inline(always)]
                || rounds::<V, false>(field.rolled(), t, current, &mut earlier),
            )
        }
    }
}

/// Updates the `length` of the recurrence, given a mask of whether the discrepancy of `round` is
/// not zero. Returns ones if it grows.
#[inline(always)]
pub(super) fn grow(length: &mut u64, round: usize, is_nonzero: u64) -> u64 {
    let grows = is_nonzero & !mask::less(round as u64, *length << 1);
    *length ^= (*length ^ (round as u64 + 1).wrapping_sub(*length)) & grows;
    grows
}

#[inline(always)]
fn in_one_group<V: Vector, const SHORT: bool>(field: Field, t: usize, sums: &mut Sliced<V>) -> u64 {
    let mut current = [*sums];
    let length = rounds::<V, SHORT>(field, t, &mut current, &mut [Sliced::zeroed()]);
    [*sums] = current;
    length
}

/// `SHORT` says that 2t ≤ 128.
#[inline(always)]
fn rounds<V: Vector, const SHORT: bool>(
    field: Field,
    t: usize,
    current: &mut [Sliced<V>],
    earlier: &mut [Sliced<V>],
) -> u64 {
    let m = field.bits();
    let mut discrepancy = Sliced::<V>::zeroed();
    let mut earlier_discrepancy = Sliced::<V>::zeroed();
    earlier_discrepancy[0] = !V::ZERO;
    let mut length = 0u64;

    for round in 0..2 * t {
        // The lowest lane leaves as the discrepancy.
        let mut any = V::ZERO;
        for plane in 0..m {
            discrepancy[plane] = V::splat64(current[0][plane].limbs()[0]).spread64(0);
            any = any | discrepancy[plane];
        }
        let mut above = Sliced::<V>::zeroed();
        for group in current.iter_mut().rev() {
            for plane in 0..m {
                let old = group[plane];
                group[plane] = old.shr64(1) | old.next_limbs(above[plane]).shl64(63);
                above[plane] = old;
            }
        }
        // Λ starts as 1. Its constant term is now in the lane `border`.
        let border = 2 * t - 1 - round;
        let border_bit = V::one_hot(border as u16 % 256, 0);
        if round == 0 {
            current[border / 256][0] = current[border / 256][0] | border_bit;
        }
        for plane in &mut earlier[border / 256][..m] {
            *plane = *plane & !border_bit;
        }

        let grows = V::splat64(grow(&mut length, round, any.limbs()[0]));

        for (current, earlier) in current.iter_mut().zip(earlier.iter_mut()) {
            let pairs = [(&*current, &earlier_discrepancy), (earlier, &discrepancy)];
            let next = if SHORT {
                sum_of_short_products(field, pairs)
            } else {
                sum_of_products(field, pairs)
            };
            for plane in 0..m {
                earlier[plane] = earlier[plane].swap_where(current[plane], grows).0;
                current[plane] = next[plane];
            }
        }
        for plane in 0..m {
            earlier_discrepancy[plane] = earlier_discrepancy[plane]
                .swap_where(discrepancy[plane], grows)
                .0;
        }
    }
    length
}

/// [`sum_of_products`] for the low 128 lanes alone, with the two products side by side in one.
#[inline(always)]
fn sum_of_short_products<V: Vector>(
    field: Field,
    [(a, b), (c, d)]: [(&Sliced<V>, &Sliced<V>); 2],
) -> Sliced<V> {
    let (mut left, mut right) = (Sliced::<V>::zeroed(), Sliced::<V>::zeroed());
    for plane in 0..field.bits() {
        left[plane] = a[plane].exchange(c[plane], 7).0;
        right[plane] = b[plane].exchange(d[plane], 7).0;
    }
    let mut sum = sum_of_products(field, [(&left, &right)]);
    for plane in &mut sum[..field.bits()] {
        *plane = plane.fold(V::ZERO, 7);
    }
    sum
}

/// Writes coefficients t down to 0 of `from` as the whole of `to`.
fn reverse<V: Vector>(field: Field, t: usize, from: &[Sliced<V>], to: &mut [Sliced<V>]) {
    to.fill(Sliced::zeroed());
    let from: &[Sliced<[u64; 4]>] = cast_slice(from);
    let to: &mut [Sliced<[u64; 4]>] = cast_slice_mut(to);
    let top = t / 64;
    for plane in 0..field.bits() {
        let limb = |i: usize| u128::from(u64::from_le(from[i / 4][plane][i % 4]));
        for i in 0..=top {
            let pair = limb(top - i) << 64 | if i < top { limb(top - i - 1) } else { 0 };
            to[i / 4][plane][i % 4] = ((pair >> (t % 64 + 1)) as u64).reverse_bits().to_le();
        }
    }
}
