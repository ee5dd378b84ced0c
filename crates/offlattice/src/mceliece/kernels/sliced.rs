//! Bit-sliced arithmetic on 256 field elements at a time.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::vector::transpose;
use super::{Field, Register, Vector};
use crate::arch::Buffer;

/// 256 elements. Vector b, a *plane*, has bit b of each; the planes from m up are zero.
pub(crate) type Sliced<V> = [V; Field::MAX_BITS];

/// Two groups as one of 512 elements, for a vector that [has doubles](Vector::HAS_DOUBLES).
#[inline(always)]
pub(super) fn join<V: Vector>(field: Field, low: &Sliced<V>, high: &Sliced<V>) -> Sliced<V::Wide> {
    let mut both = Sliced::<V::Wide>::zeroed();
    for plane in 0..field.bits() {
        both[plane] = low[plane].join(high[plane]);
    }
    both
}

/// Undoes [`join`].
#[inline(always)]
pub(super) fn split<V: Vector>(
    field: Field,
    both: &Sliced<V::Wide>,
    [low, high]: [&mut Sliced<V>; 2],
) {
    for plane in 0..field.bits() {
        [low[plane], high[plane]] = V::split(both[plane]);
    }
}

/// The sum of the products of each pair, by Horner's rule on the second factors.
///
/// The running sum fills 13 of the 16 AVX2 registers, and the first factors come from memory.
#[inline(always)]
pub(super) fn sum_of_products<V: Register, const N: usize>(
    field: Field,
    pairs: [(&Sliced<V>, &Sliced<V>); N],
) -> Sliced<V> {
    let m = field.bits();
    let mut sum = Sliced::<V>::zeroed();
    if field.unrolled && V::IN_REGISTERS {
        // Spelt out, because the compiler will not unroll a loop this large.
        macro_rules! steps {
            ($($bit:literal)*) => {$(
                if $bit < m {
                    horner_step(field, &mut sum, pairs, $bit);
                }
            )*};
        }
        steps!(12 11 10 9 8 7 6 5 4 3 2 1 0);
    } else {
        for bit in (0..m).rev() {
            horner_step(field, &mut sum, pairs, bit);
        }
    }
    sum
}

#[inline(always)]
fn horner_step<V: Register, const N: usize>(
    field: Field,
    sum: &mut Sliced<V>,
    pairs: [(&Sliced<V>, &Sliced<V>); N],
    bit: usize,
) {
    let m = field.bits();
    let carry = sum[m - 1];
    let mut lower = V::ZERO;
    for plane in 0..m {
        core::mem::swap(&mut sum[plane], &mut lower);
        if field.modulus() >> plane & 1 == 1 {
            sum[plane] = sum[plane] ^ carry;
        }
    }
    for i in 0..N {
        let (a, b) = pairs[i];
        let factor = b[bit];
        for plane in 0..m {
            sum[plane] = (sum[plane] ^ V::reload(&a[plane]) & factor).pin();
        }
    }
}

#[inline(always)]
pub(crate) fn mul<V: Vector>(field: Field, a: &Sliced<V>, b: &Sliced<V>) -> Sliced<V> {
    field.kernel::<V, _>(
        #[inline(always)]
        |field| sum_of_products(field, [(a, b)]),
    )
}

/// Squares each element. That is linear: plane b moves to 2b, and then the top is reduced.
pub(crate) fn square<V: Vector>(field: Field, a: &Sliced<V>) -> Sliced<V> {
    field.kernel::<V, _>(
        #[inline(always)]
        |field| {
            let m = field.bits();
            let mut wide = [V::ZERO; 2 * Field::MAX_BITS];
            for plane in 0..m {
                wide[2 * plane] = a[plane];
            }
            for top in (m..2 * m - 1).rev() {
                for plane in 0..m {
                    if field.modulus() >> plane & 1 == 1 {
                        wide[top - m + plane] = wide[top - m + plane] ^ wide[top];
                    }
                }
            }
            let mut squares = Sliced::<V>::zeroed();
            squares[..m].copy_from_slice(&wide[..m]);
            squares
        },
    )
}

/// Inverts every element, with one inversion for each of the 256 lanes. None may be zero.
pub(crate) fn invert<V: Vector>(field: Field, elements: &mut [Sliced<V>]) {
    let mut products = Buffer::from_slice(elements);
    for i in 1..elements.len() {
        products[i] = mul(field, &products[i - 1], &elements[i]);
    }
    let mut inverse = field.inverse_by(
        products[elements.len() - 1],
        |a, b| mul(field, a, b),
        |a| square(field, a),
    );
    for i in (1..elements.len()).rev() {
        let rest = mul(field, &inverse, &elements[i]);
        elements[i] = mul(field, &inverse, &products[i - 1]);
        inverse = rest;
    }
    elements[0] = inverse;
}

/// Slices `elements` into `sliced`, padding with zeros.
pub(crate) fn slice_into<V: Vector>(elements: &[u16], sliced: &mut [Sliced<V>]) {
    V::kernel(
        #[inline(always)]
        || {
            let mut chunks = elements.chunks(256);
            for sliced in sliced {
                let mut square = [V::ZERO; 16];
                let lanes: &mut [u16] = cast_slice_mut(&mut square);
                for (i, element) in chunks.next().unwrap_or_default().iter().enumerate() {
                    lanes[i % 16 * 16 + i / 16 % 16] = element.to_le();
                }
                transpose(&mut square, 0);
                sliced.copy_from_slice(&square[..Field::MAX_BITS]);
            }
        },
    )
}

/// Slices `elements` into as few groups as hold them.
pub(crate) fn slice<V: Vector>(elements: &[u16]) -> Buffer<Sliced<V>> {
    let mut sliced = Buffer::zeroed(elements.len().div_ceil(256));
    slice_into(elements, &mut sliced);
    sliced
}

/// The first `len` elements of `sliced`.
pub(crate) fn unslice<V: Vector>(sliced: &[Sliced<V>], len: usize) -> Buffer<u16> {
    let mut elements = Buffer::zeroed(len);
    V::kernel(
        #[inline(always)]
        || {
            for (chunk, sliced) in elements.chunks_mut(256).zip(sliced) {
                let mut square = [V::ZERO; 16];
                square[..Field::MAX_BITS].copy_from_slice(sliced);
                transpose(&mut square, 0);
                let lanes: &[u16] = cast_slice(&square);
                for (i, element) in chunk.iter_mut().enumerate() {
                    *element = u16::from_le(lanes[i % 16 * 16 + i / 16 % 16]);
                }
            }
        },
    );
    elements
}

/// Ones at those positions of vector number `index` that lie below `end`, which is public.
#[inline(always)]
pub(crate) fn below<V: Vector>(end: usize, index: usize) -> V {
    let mut limbs = [0; 4];
    for (i, limb) in limbs.iter_mut().enumerate() {
        let ones = end.saturating_sub(256 * index + 64 * i);
        *limb = if ones < 64 { (1 << ones) - 1 } else { !0 };
    }
    V::from_limbs(limbs)
}

/// The `elements` whose bit in `chosen` is set, and zero in place of the others.
pub(crate) fn select<V: Vector>(elements: &[Sliced<V>], chosen: &[V]) -> Buffer<Sliced<V>> {
    let mut selected = Buffer::<Sliced<V>>::zeroed(elements.len());
    V::kernel(
        #[inline(always)]
        || {
            for ((selected, group), &chosen) in selected.iter_mut().zip(elements).zip(chosen) {
                for (selected, &plane) in selected.iter_mut().zip(group) {
                    *selected = plane & chosen;
                }
            }
        },
    );
    selected
}

/// Sets the bits of `zeros` whose elements are zero, and clears the others.
pub(crate) fn find_zeros<V: Vector>(elements: &[Sliced<V>], zeros: &mut [V]) {
    V::kernel(
        #[inline(always)]
        || {
            for (group, zeros) in elements.iter().zip(zeros) {
                *zeros = !V::ZERO;
                for &plane in group {
                    *zeros = *zeros & !plane;
                }
            }
        },
    )
}

/// How many of the first `len` bits are set.
pub(crate) fn weight<V: Vector>(bits: &[V], len: usize) -> u64 {
    V::kernel(
        #[inline(always)]
        || {
            let mut weight = 0u64;
            for (i, &bits) in bits.iter().enumerate() {
                for limb in (bits & below(len, i)).limbs() {
                    weight = weight.wrapping_add(limb.count_ones().into());
                }
            }
            weight
        },
    )
}
