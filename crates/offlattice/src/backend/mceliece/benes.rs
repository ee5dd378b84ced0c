//! The Beneš network that carries a vector of bits between field order and support order.

use super::{Buffer, Field, Vector, Word, cast, cast_mut, for_pairs};

/// 2m − 1 layers of q/2 switches. Layer i pairs the positions that differ at level min(i, 2m − 2 − i).
#[derive(Clone)]
pub(crate) struct Network {
    field: Field,
    /// The control bits as the private key has them, with each layer padded to whole vectors.
    switches: Buffer<Word>,
}

impl Network {
    pub(crate) fn new(field: Field, control_bits: &[u8]) -> Self {
        let layer_bytes = field.size() / 16;
        let padded = layer_bytes.max(32);
        let mut switches = Buffer::zeroed((2 * field.bits() - 1) * padded / 32);
        let layers = cast_mut::<Word, u8>(&mut switches).chunks_exact_mut(padded);
        for (layer, bits) in layers.zip(control_bits.chunks_exact(layer_bytes)) {
            layer[..layer_bytes].copy_from_slice(bits);
        }
        Self { field, switches }
    }

    /// Moves the bit at position π(x) to position x. `bits` has at least two vectors.
    pub(crate) fn to_support_order<V: Vector>(&self, bits: &mut [V]) {
        self.apply(bits, false);
    }

    /// Undoes [`Self::to_support_order`].
    pub(crate) fn to_field_order<V: Vector>(&self, bits: &mut [V]) {
        self.apply(bits, true);
    }

    fn apply<V: Vector>(&self, bits: &mut [V], backwards: bool) {
        let m = self.field.bits();
        let switches: &[V] = cast(&self.switches);
        let (last, pairs) = (2 * m - 2, bits.len() / 2);
        let layer = |i: usize| &switches[if backwards { last - i } else { i } * pairs..][..pairs];

        // Exchanging levels 7, 6, … in turn, without undoing any, lines up the partners of each
        // level in two vectors in just the order of that layer's control bits.
        V::kernel(
            #[inline(always)]
            || {
                for level in (0..8).rev() {
                    exchange(bits, level);
                }
                for level in 0..8 {
                    if level < m {
                        switch(bits, 8, layer(level));
                    }
                    exchange(bits, level);
                }
                for i in 8..=last.saturating_sub(8) {
                    switch(bits, i.min(last - i), layer(i));
                }
                for level in (0..8).rev() {
                    exchange(bits, level);
                    if level < m - 1 {
                        switch(bits, 8, layer(last - level));
                    }
                }
                for level in 0..8 {
                    exchange(bits, level);
                }
            },
        )
    }
}

#[inline(always)]
fn exchange<V: Vector>(bits: &mut [V], level: usize) {
    for [a, b] in bits.as_chunks_mut().0 {
        (*a, *b) = a.exchange(*b, level);
    }
}

#[inline(always)]
fn switch<V: Vector>(bits: &mut [V], level: usize, layer: &[V]) {
    let mut next = 0;
    for_pairs(
        bits,
        level,
        #[inline(always)]
        |low, high| {
            next += 1;
            low.swap_where(high, layer[next - 1])
        },
    );
}
