//! Gao and Mateer's additive FFT over the whole field, and its transpose.
//!
//! Values lie in *field order*: position x belongs to the element whose bits are those of x
//! reversed. The recursion runs in place. On the way down, each of the 2^k polynomials at depth k
//! has the coefficients whose positions agree in their low k bits. On the way up, depth k joins the
//! values whose positions differ at level m − 1 − k.

use alloc::{boxed::Box, vec::Vec};
use core::iter::successors;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use once_cell::race::OnceBox;

use super::sliced::{Sliced, mul, slice};
use super::{Field, Vector, Word, butterflies, radix};
use crate::arch::{Buffer, mask};

/// No transform has more than 2t coefficients, which is below 2^10 since t² ≤ 12n.
const MAX_DEPTH: usize = 10;

/// The public constants for one depth of the recursion.
struct Step {
    /// For each coefficient, the power of the last basis element that turns that element into 1.
    twist: Buffer<Sliced<Word>>,
    /// The span of the other basis elements after the twist, repeated to fill a vector.
    twiddles: Buffer<Sliced<Word>>,
}

fn steps(field: Field) -> Vec<Step> {
    let m = field.bits();
    let mut basis: Vec<u16> = (0..m).map(|bit| field.reverse(1 << bit)).collect();
    let step = |depth: usize| {
        let last = basis[m - 1 - depth];
        basis.truncate(m - 1 - depth);
        let powers = successors(Some(1), |&power| Some(field.mul(power, last)));
        let twist = powers.flat_map(|power| core::iter::repeat_n(power, 1 << depth));
        let twist: Vec<u16> = twist.take(1 << MAX_DEPTH).collect();

        let scale = field.inverse(last);
        let mut span = Vec::from([0]);
        for element in &mut basis {
            let twisted = field.mul(*element, scale);
            for i in 0..span.len() {
                span.push(span[i] ^ twisted);
            }
            *element = field.mul(twisted, twisted) ^ twisted;
        }
        Step {
            twist: slice(&twist),
            twiddles: slice(&span.repeat(256usize.div_ceil(span.len()))),
        }
    };
    (0..m.min(MAX_DEPTH)).map(step).collect()
}

/// The transform for polynomials of up to some number of coefficients.
pub(crate) struct Fft {
    field: Field,
    steps: &'static [Step],
}

impl Fft {
    pub(crate) fn new(field: Field, coefficients: usize) -> Self {
        static STEPS: [OnceBox<Vec<Step>>; Field::MAX_BITS + 1] = [const { OnceBox::new() }; _];
        let steps = STEPS[field.bits()].get_or_init(|| Box::new(steps(field)));
        let depth = coefficients.next_power_of_two().ilog2() as usize;
        Self {
            field,
            steps: &steps[..depth],
        }
    }

    /// How many groups of 256 hold the coefficients.
    pub(crate) fn coefficient_groups(&self) -> usize {
        (1usize << self.steps.len()).div_ceil(256)
    }

    /// How many groups of 256 hold the values. Butterflies need two, so a small field repeats.
    pub(crate) fn value_groups(field: Field) -> usize {
        (field.size() / 256).max(2)
    }

    /// Evaluates the polynomial with `coefficients`, which it overwrites, at every element.
    pub(crate) fn evaluate<V: Vector>(
        &self,
        coefficients: &mut [Sliced<V>],
        values: &mut [Sliced<V>],
    ) {
        V::kernel(
            #[inline(always)]
            || {
                let depths = 0..self.steps.len();
                for depth in depths.clone() {
                    self.twist(coefficients, depth);
                    for level in (depth..depths.end - 1).rev() {
                        radix::convert::<V, false>(self.field, coefficients, level);
                    }
                }
                self.broadcast(coefficients, values);
                for depth in depths.rev() {
                    self.butterflies::<V, false>(values, depth);
                }
            },
        )
    }

    /// The transpose: for each i, the sum over all elements α of α^i times α's entry in `values`,
    /// which it overwrites. Entries beyond the field must be zero.
    pub(crate) fn power_sums<V: Vector>(&self, values: &mut [Sliced<V>]) -> Buffer<Sliced<V>> {
        let mut sums = Buffer::zeroed(self.coefficient_groups());
        V::kernel(
            #[inline(always)]
            || {
                let depths = 0..self.steps.len();
                for depth in depths.clone() {
                    self.butterflies::<V, true>(values, depth);
                }
                self.collect(values, &mut sums);
                for depth in depths.clone().rev() {
                    for level in depth..depths.end - 1 {
                        radix::convert::<V, true>(self.field, &mut sums, level);
                    }
                    self.twist(&mut sums, depth);
                }
            },
        );
        sums
    }

    #[inline(always)]
    fn twist<V: Vector>(&self, coefficients: &mut [Sliced<V>], depth: usize) {
        // The first basis already ends in 1.
        if depth > 0 {
            for (group, powers) in coefficients
                .iter_mut()
                .zip(cast_slice(&self.steps[depth].twist))
            {
                *group = mul(self.field, group, powers);
            }
        }
    }

    /// Which of the constants at the bottom of the recursion a position starts from.
    #[inline(always)]
    fn leaf(&self, position: usize) -> usize {
        usize::from(self.field.reverse(position as u16)) & ((1 << self.steps.len()) - 1)
    }

    /// Whether each 32-bit lane has a single leaf, and a lane can hold its leaves for all groups.
    fn has_wide_leaves(&self) -> bool {
        let m = self.field.bits();
        (9..=13).contains(&m) && self.steps.len() + 5 <= m
    }

    /// Gives every position the value of its leaf.
    #[inline(always)]
    fn broadcast<V: Vector>(&self, leaves: &[Sliced<V>], values: &mut [Sliced<V>]) {
        let m = self.field.bits();
        let leaves: &[Sliced<[u32; 8]>] = cast_slice(leaves);
        let from = |leaf: usize, plane: usize| {
            u32::from_le(leaves[leaf / 256][plane][leaf / 32 % 8]) >> (leaf % 32)
        };
        if self.has_wide_leaves() {
            let mut lanes = Sliced::<V>::zeroed();
            for lane in 0..8 {
                for (plane, lanes) in cast_slice_mut::<_, [u32; 8]>(&mut lanes[..m])
                    .iter_mut()
                    .enumerate()
                {
                    lanes[lane] = from(self.leaf(32 * lane), plane).to_le();
                }
            }
            for (i, group) in values.iter_mut().enumerate() {
                let bit = self.leaf(256 * i);
                for (plane, lanes) in group.iter_mut().zip(&lanes) {
                    *plane = lanes.spread32(bit);
                }
            }
        } else {
            values.fill(Sliced::zeroed());
            let values: &mut [Sliced<[u8; 32]>] = cast_slice_mut(values);
            for x in 0..256 * values.len() {
                for (plane, bytes) in values[x / 256][..m].iter_mut().enumerate() {
                    bytes[x / 8 % 32] |= (from(self.leaf(x), plane) as u8 & 1) << (x % 8);
                }
            }
        }
    }

    /// The transpose of [`Self::broadcast`]: adds every position's value to its leaf.
    #[inline(always)]
    fn collect<V: Vector>(&self, values: &[Sliced<V>], leaves: &mut [Sliced<V>]) {
        let m = self.field.bits();
        let leaves: &mut [Sliced<[u32; 8]>] = cast_slice_mut(leaves);
        let mut add = |leaf: usize, plane: usize, bits: u32| {
            // Left to vectorise this, the compiler would use scatters, which are slow.
            let bits = mask::opaque(bits.into()) as u32;
            leaves[leaf / 256][plane][leaf / 32 % 8] ^= (bits << (leaf % 32)).to_le();
        };
        if self.has_wide_leaves() {
            let mut lanes = Sliced::<V>::zeroed();
            for (i, group) in values.iter().enumerate() {
                let bit = V::splat32(1 << self.leaf(256 * i));
                for (lanes, plane) in lanes.iter_mut().zip(group) {
                    *lanes = *lanes ^ plane.parity32().spread32(31) & bit;
                }
            }
            for lane in 0..8 {
                for (plane, lanes) in cast_slice::<_, [u32; 8]>(&lanes[..m]).iter().enumerate() {
                    add(self.leaf(32 * lane), plane, u32::from_le(lanes[lane]));
                }
            }
        } else {
            let values: &[Sliced<[u8; 32]>] = cast_slice(values);
            for x in 0..self.field.size() {
                for (plane, bytes) in values[x / 256][..m].iter().enumerate() {
                    add(
                        self.leaf(x),
                        plane,
                        u32::from(bytes[x / 8 % 32] >> (x % 8) & 1),
                    );
                }
            }
        }
    }

    fn butterflies<V: Vector, const TRANSPOSED: bool>(
        &self,
        values: &mut [Sliced<V>],
        depth: usize,
    ) {
        let level = self.field.bits() - 1 - depth;
        let twiddles = cast_slice(&self.steps[depth].twiddles);
        butterflies::apply::<V, TRANSPOSED>(self.field, values, twiddles, level);
    }
}
