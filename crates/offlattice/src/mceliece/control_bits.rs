//! The settings of a Beneš network for a permutation, by the rule that the private key fixes.
//!
//! The rule is recursive. At depth d there are 2^d permutations, and they are worked on together,
//! interleaved: entry x of number i is in the 32-bit lane x·2^d + i. That is also the order of
//! their control bits. Compositions are done by sorting, which keeps secrets out of addresses.

use bytemuck::{cast_slice, cast_slice_mut};

use super::kernels::benes::Network;
use super::kernels::sort::sort32;
use super::kernels::{Field, Vector, for_pairs, sliced};
use crate::arch::{Buffer, mask};

/// The (2m − 1)q/2 control bits for `ordering`.
pub(super) fn encode<V: Vector>(field: Field, ordering: &[u16]) -> Buffer<u8> {
    let (m, q) = (field.bits(), field.size());
    let mut bits = Buffer::zeroed((2 * m - 1) * q / 16);
    let mut permutations = lanes::<V>(q, |i| ordering[i].into());
    let mut layers = bits.chunks_exact_mut(q / 16);
    V::kernel(
        #[inline(always)]
        || {
            for depth in 0..m {
                let level = Level {
                    depth,
                    width: m - depth,
                };
                match (layers.next(), layers.next_back()) {
                    (Some(first), Some(last)) => level.peel(&mut permutations, first, last),
                    (Some(middle), None) => level.write_layer(&permutations, middle),
                    (None, _) => {}
                }
            }
        },
    );
    bits
}

/// The permutation that `network` carries out.
pub(super) fn decode<V: Vector>(field: Field, network: &Network) -> Buffer<u16> {
    let mut indices = sliced::slice::<V>(&Buffer::from_fn(field.size().max(512), |i| i as u16));
    for plane in 0..field.bits() {
        let mut bits = Buffer::from_fn(indices.len(), |i| indices[i][plane]);
        network.to_support_order(&mut bits);
        indices
            .iter_mut()
            .zip(bits.iter())
            .for_each(|(group, &bits)| group[plane] = bits);
    }
    sliced::unslice(&indices, field.size())
}

#[inline(always)]
fn lanes<V: Vector>(len: usize, value: impl Fn(usize) -> u32) -> Buffer<V> {
    let mut vectors = Buffer::zeroed(len / 8);
    for (i, lane) in cast_slice_mut::<V, u32>(&mut vectors)
        .iter_mut()
        .enumerate()
    {
        *lane = value(i).to_le();
    }
    vectors
}

#[inline(always)]
fn take_minima<V: Vector>(lanes: &mut [V], others: &[V]) {
    for (lanes, &others) in lanes.iter_mut().zip(others) {
        *lanes = lanes.min_max32(others).0;
    }
}

/// One depth of the recursion, with permutations of the integers of `width` bits.
#[derive(Clone, Copy)]
struct Level {
    depth: usize,
    width: usize,
}

impl Level {
    /// Finds the outer layers for each permutation p, and replaces it by the two that lie between.
    #[inline(always)]
    fn peel<V: Vector>(self, p: &mut [V], first: &mut [u8], last: &mut [u8]) {
        let one = V::splat32(1);
        let identity = lanes::<V>(8 * p.len(), |i| (i >> self.depth) as u32);
        let mut keys = Buffer::zeroed(p.len());

        // `cycle` is P(x) = p(p⁻¹(x ⊕ 1) ⊕ 1).
        let (mut inverse, mut cycle) = (identity.clone(), Buffer::from_slice(p));
        self.swap_pairs(&mut cycle);
        self.sort_both(p, &mut inverse, &mut cycle);
        self.swap_pairs(&mut cycle);

        // `low` becomes the least member of x's cycle, as P is squared again and again.
        let mut low = identity.clone();
        take_minima(&mut low, &cycle);
        if self.width > 2 {
            self.invert_cycle(&cycle, &mut keys);
            self.sort(&keys, &mut cycle);
        }
        if self.lane_holds_three() {
            for _ in 2..self.width {
                self.look_ahead_and_square(&mut low, &mut cycle);
            }
        } else {
            let mut ahead = Buffer::zeroed(p.len());
            for round in 2..self.width {
                ahead.copy_from_slice(&low);
                self.invert_cycle(&cycle, &mut keys);
                self.sort(&keys, &mut ahead);
                take_minima(&mut low, &ahead);
                if round + 1 < self.width {
                    self.sort(&keys, &mut cycle);
                }
            }
        }
        self.write_layer(&low, first);

        // p becomes u(x) = p(x) ⊕ first(p(x)/2), and then M(x)/2.
        for_pairs(
            &mut low,
            5 + self.depth,
            #[inline(always)]
            |even, _| (even, even),
        );
        for (p, (&x, &low)) in p.iter_mut().zip(identity.iter().zip(low.iter())) {
            *p = x ^ low & one;
        }
        self.sort(&inverse, p);
        self.write_layer(p, last);
        for_pairs(
            p,
            5 + self.depth,
            #[inline(always)]
            |even, odd| {
                let (even, odd) = even.swap_where(odd, even.spread32(0));
                (even.shr64(1), (odd ^ one).shr64(1))
            },
        );
    }

    /// Whether a key and two values fit the 31 bits that a sort compares.
    fn lane_holds_three(self) -> bool {
        3 * self.width <= 31
    }

    /// Lowers `low`(x) to `low`(P(x)) if that is less, and squares P, which is `cycle`. A lane must
    /// hold three values, so that one sort does both, in little enough memory for the level 1 cache.
    #[inline(always)]
    fn look_ahead_and_square<V: Vector>(self, low: &mut [V], cycle: &mut [V]) {
        let (one, width) = (V::splat32(1), self.width);
        for_pairs(
            cycle,
            5 + self.depth,
            #[inline(always)]
            |even, odd| {
                let inverse = [odd ^ one, even ^ one];
                (
                    inverse[0].shl64(2 * width) | even,
                    inverse[1].shl64(2 * width) | odd,
                )
            },
        );
        for (lanes, low) in cycle.iter_mut().zip(&*low) {
            *lanes = *lanes | low.shl64(width);
        }
        sort32(cycle, self.depth);
        let mask = V::splat32((1 << width) - 1);
        for (lanes, low) in cycle.iter_mut().zip(low) {
            *low = low.min_max32(lanes.shr64(width) & mask).0;
            *lanes = *lanes & mask;
        }
    }

    /// Replaces f(x) by f(x ⊕ 1).
    #[inline(always)]
    fn swap_pairs<V: Vector>(self, f: &mut [V]) {
        for_pairs(
            f,
            5 + self.depth,
            #[inline(always)]
            |even, odd| (odd, even),
        );
    }

    /// The inverse of any power of P needs no sort: it is P(x ⊕ 1) ⊕ 1.
    #[inline(always)]
    fn invert_cycle<V: Vector>(self, cycle: &[V], inverse: &mut [V]) {
        inverse.copy_from_slice(cycle);
        let one = V::splat32(1);
        for_pairs(
            inverse,
            5 + self.depth,
            #[inline(always)]
            |even, odd| (odd ^ one, even ^ one),
        );
    }

    /// Replaces `values` by values ∘ keys⁻¹.
    #[inline(always)]
    fn sort<V: Vector>(self, keys: &[V], values: &mut [V]) {
        self.sort_wide(keys, values, self.width);
    }

    /// [`Self::sort`] for two lists, in one pass if a lane can hold a key and both values.
    #[inline(always)]
    fn sort_both<V: Vector>(self, keys: &[V], a: &mut [V], b: &mut [V]) {
        if !self.lane_holds_three() {
            self.sort(keys, a);
            return self.sort(keys, b);
        }
        for (a, b) in a.iter_mut().zip(b.iter()) {
            *a = *a | b.shl64(self.width);
        }
        self.sort_wide(keys, a, 2 * self.width);
        let mask = V::splat32((1 << self.width) - 1);
        for (a, b) in a.iter_mut().zip(b) {
            (*a, *b) = (*a & mask, a.shr64(self.width) & mask);
        }
    }

    #[inline(always)]
    fn sort_wide<V: Vector>(self, keys: &[V], values: &mut [V], value_bits: usize) {
        for (value, key) in values.iter_mut().zip(keys) {
            *value = *value | key.shl64(value_bits);
        }
        sort32(values, self.depth);
        for value in values {
            *value = *value & V::splat32((1 << value_bits) - 1);
        }
    }

    /// Writes f(2j) mod 2 for each j.
    #[inline(always)]
    fn write_layer<V: Vector>(self, f: &[V], layer: &mut [u8]) {
        if self.depth >= 3 {
            let run = 1 << (self.depth - 3);
            for (bytes, vectors) in layer.chunks_exact_mut(run).zip(f.chunks_exact(2 * run)) {
                for (byte, vector) in bytes.iter_mut().zip(vectors) {
                    *byte = vector.shl64(31).signs32();
                }
            }
        } else {
            for (byte, lanes) in layer.iter_mut().zip(cast_slice::<V, [u32; 16]>(f)) {
                for j in 0..8 {
                    let even = j + (j >> self.depth << self.depth);
                    // Left to vectorise this, the compiler would use gathers, which are slow.
                    let lane = mask::opaque(u32::from_le(lanes[even]).into());
                    *byte |= (lane as u8 & 1) << j;
                }
            }
        }
    }
}
