//! Sums of m-vectors times powers of z, modulo f(z).
//!
//! Each m-vector of M is copied between runs of zeros, so that a power of z is only a change of address.
//! In the sets of the specification, the part of a sum beyond z^m is folded back in one step.

use core::ops::Range;

use super::kernels::{Kernels, Rows, WORD, Word, add_entries, copy_entries};
use super::params::Params;
use super::scratch::Space;
use super::square::{GROUP, Group, Square};

/// Places in a buffer whose contents are to be added up, each times a power of z.
struct Terms<'a> {
    /// Where to read for the even powers, and for the odd ones.
    even: &'a [u32],
    odd: &'a [u32],
}

impl<'a> Terms<'a> {
    /// The term with exponent `exponents[i]` is at `first` + i `step`.
    #[inline(always)]
    fn new(offsets: &'a mut [u32], exponents: &[u8], first: usize, step: usize) -> Self {
        let (mut even, mut odd, mut place) = (0, offsets.len(), first);
        for &exponent in exponents {
            let is_odd = usize::from(exponent % 2);
            odd -= is_odd;
            offsets[if is_odd == 1 { odd } else { even }] =
                (place - usize::from(exponent / 2) - is_odd) as u32;
            even += 1 - is_odd;
            place += step;
        }
        Self {
            even: &offsets[..even],
            odd: &offsets[odd..],
        }
    }

    /// Writes the first bytes of the sum.
    #[inline(always)]
    fn sum(&self, sum: &mut [u8; GROUP], bytes: &[u8]) {
        let [mut even, mut early, mut late] = [Group::ZERO; 3];
        for &offset in self.even {
            even ^= Group::load(&bytes[offset as usize..][..GROUP]);
        }
        for &offset in self.odd {
            let bytes = &bytes[offset as usize..][..=GROUP];
            early ^= Group::load(bytes);
            late ^= Group::load(&bytes[1..]);
        }
        (even ^ Group::between(early, late)).store(sum);
    }
}

/// Room for the sums of one signature.
pub(super) struct Whip<'a> {
    params: &'a Params,
    /// The bytes of zeros on each side of an m-vector: enough for the highest power times the tail.
    gap: usize,
    /// From one padded m-vector, or one unreduced sum, to the next.
    span: usize,
    offsets: &'a mut [u32],
    padded: &'a mut [u8],
    unreduced: &'a mut [u8],
    /// A word of zeros, and then the part of each sum beyond z^m.
    overflow: &'a mut [u8],
    /// Those parts times the tail.
    folded: &'a mut [u8],
}

impl<'a> Whip<'a> {
    /// For making up to `sums` m-vectors at once.
    #[inline(always)]
    pub(super) fn new(space: &mut Space<'a>, params: &'a Params, sums: usize) -> Self {
        let k = params.k;
        let gap = (k * (k + 1) / 2 + params.tail().len())
            .div_ceil(2)
            .max(WORD);
        let span = params.entry_len() + gap;
        let folded_len = (sums * gap).next_multiple_of(WORD);
        Self {
            params,
            gap,
            span,
            offsets: space.zeros(k),
            padded: space.zeros(gap + sums * span + GROUP),
            unreduced: space.zeros(sums * span + GROUP),
            overflow: space.zeros(WORD + folded_len),
            folded: space.zeros(folded_len),
        }
    }

    /// Sets `value` to the sum of z^Z(i, j) B(i, j) over a k by k matrix B.
    pub(super) fn value(&mut self, kernels: impl Kernels, value: &mut [u8], b: &mut Square<'_>) {
        b.sum(kernels, self.unreduced);
        self.reduce(kernels, value);
    }

    /// Sets m-vector io + c of `a` to the sum over j of z^Z(i, j) M(j, c), for a k by o matrix M.
    pub(super) fn columns(&mut self, kernels: impl Kernels, a: &mut [u8], m: &[u8]) {
        let Params { o, k, .. } = *self.params;
        self.pad(kernels, m);
        for (i, exponents) in self.params.exponents().chunks_exact(k).enumerate() {
            self.sum(kernels, i * o..(i + 1) * o, exponents);
        }
        self.reduce(kernels, a);
    }

    /// Copies the entries of M, which has padded rows, between the zeros.
    fn pad(&mut self, kernels: impl Kernels, matrix: &[u8]) {
        let columns = self.params.o;
        let places = self.padded[self.gap..].chunks_mut(columns * self.span);
        for (places, row) in places.zip(matrix.chunks_exact(matrix.len() / self.params.k)) {
            let entries = Rows::dense(row, columns, self.params.entry_len());
            copy_entries(kernels, places, self.span, entries);
        }
    }

    /// Makes some unreduced `sums`, one for each column of the padded m-vectors, with an exponent
    /// for each row. The bytes after the last are spoiled.
    fn sum(&mut self, kernels: impl Kernels, sums: Range<usize>, exponents: &[u8]) {
        let row_len = sums.len() * self.span;
        let terms = Terms::new(self.offsets, exponents, self.gap, row_len);
        let groups = self.unreduced[sums.start * self.span..].as_chunks_mut().0;
        let padded = &*self.padded;
        kernels.vectorised(
            #[inline(always)]
            || {
                for (group, at) in groups.iter_mut().zip((0..row_len).step_by(GROUP)) {
                    terms.sum(group, &padded[at..]);
                }
            },
        );
    }

    /// Fills `reduced` from the first unreduced sums: their low part, plus the tail times the rest.
    fn reduce(&mut self, kernels: impl Kernels, reduced: &mut [u8]) {
        let (params, entry_len, gap) = (self.params, self.params.entry_len(), self.gap);
        let count = reduced.len() / entry_len;
        let part = |start, len| Rows::strided(&self.unreduced[start..], count, len, self.span);
        copy_entries(kernels, reduced, entry_len, part(0, entry_len));
        copy_entries(
            kernels,
            &mut self.overflow[WORD..],
            gap,
            part(entry_len, gap),
        );

        // The elements beyond z^m that may not be zero.
        let mut excess = params.k * (params.k + 1) / 2 - 1;
        loop {
            let folded = &mut self.folded.as_chunks_mut().0[..(count * gap).div_ceil(WORD)];
            kernels.vectorised(
                #[inline(always)]
                || times_tail(folded, self.overflow, params.tail()),
            );
            let part = |start, len| Rows::strided(&self.folded[start..], count, len, gap);
            add_entries(kernels, reduced, entry_len, part(0, gap.min(entry_len)));
            excess = (excess + params.tail().len() - 1).saturating_sub(params.m);
            if excess == 0 {
                return;
            }
            self.overflow.fill(0);
            copy_entries(
                kernels,
                &mut self.overflow[WORD..],
                gap,
                part(entry_len, gap - entry_len),
            );
        }
    }
}

/// Multiplies the polynomial that follows a word of zeros in `bytes` by the tail of f, by Horner's
/// rule on the bits of the tail's coefficients.
#[inline(always)]
fn times_tail(product: &mut [[u8; WORD]], bytes: &[u8], tail: &[u8]) {
    product.fill([0; WORD]);
    for bit in (0..4).rev() {
        for word in &mut *product {
            Word::load(word).times_x().store(word);
        }
        for power in (0..tail.len()).filter(|&power| tail[power] >> bit & 1 == 1) {
            let early = bytes[WORD - power.div_ceil(2)..].as_chunks::<WORD>().0;
            let late = bytes[WORD - power / 2..].as_chunks::<WORD>().0;
            for (word, (early, late)) in product.iter_mut().zip(early.iter().zip(late)) {
                let (early, late) = (Word::load(early), Word::load(late));
                let shifted = if power % 2 == 1 {
                    Word::between(early, late)
                } else {
                    late
                };
                (Word::load(word) ^ shifted).store(word);
            }
        }
    }
}
