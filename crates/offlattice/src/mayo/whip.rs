//! Sums of m-vectors times powers of z, modulo f(z).
//!
//! Each m-vector is copied between runs of zeros, so that a power of z is only a change of address.
//! The part of a sum beyond z^m is short enough to be folded back in one step.

use super::params::Params;
use crate::backend::mayo::{Kernels, Rows, WORD, Word};
use crate::backend::{Scratch, carve};

/// The most terms in a sum: k squared.
const MAX_TERMS: usize = 144;

/// Places in a buffer whose contents are to be added up, each times a power of z.
struct Terms<const CAPACITY: usize> {
    /// Where to read, for the even powers from the front and for the odd ones from the back.
    offsets: [u16; CAPACITY],
    even: usize,
    odd: usize,
}

impl<const CAPACITY: usize> Terms<CAPACITY> {
    #[inline(always)]
    fn new(terms: impl Iterator<Item = (usize, usize)>) -> Self {
        let (mut offsets, mut even, mut odd) = ([0; CAPACITY], 0, CAPACITY);
        for (offset, exponent) in terms {
            let is_odd = exponent % 2;
            odd -= is_odd;
            offsets[if is_odd == 1 { odd } else { even }] = (offset - exponent.div_ceil(2)) as u16;
            even += 1 - is_odd;
        }
        Self { offsets, even, odd }
    }

    /// The first word of the sum.
    #[inline(always)]
    fn sum(&self, bytes: &[u8]) -> Word {
        let (mut even, mut early, mut late) = (Word::ZERO, Word::ZERO, Word::ZERO);
        for &offset in &self.offsets[..self.even] {
            even ^= Word::load(&bytes[offset.into()..]);
        }
        for &offset in &self.offsets[self.odd..] {
            let bytes = &bytes[offset.into()..][..=WORD];
            early ^= Word::load(bytes);
            late ^= Word::load(&bytes[1..]);
        }
        even ^ Word::between(early, late)
    }
}

/// Room for the sums of one signature.
pub(super) struct Whip<'a> {
    kernels: Kernels,
    params: &'a Params,
    padded: &'a mut [u8],
    overflow: &'a mut [u8],
}

/// The bytes of zeros on each side of an m-vector: enough for the highest power times the tail.
fn gap(params: &Params) -> usize {
    let elements = params.k * (params.k + 1) / 2 + params.tail().len();
    elements.div_ceil(2).next_multiple_of(WORD)
}

impl<'a> Whip<'a> {
    fn layout(params: &Params) -> [usize; 2] {
        let (o, k, gap) = (params.o, params.k, gap(params));
        [
            gap + k * k.max(o) * (params.entry_len() + gap) + WORD,
            2 * WORD + o * gap,
        ]
    }

    pub(super) fn scratch_len(params: &Params) -> usize {
        Scratch::len_of(Self::layout(params))
    }

    /// `scratch` must be zero.
    pub(super) fn new(kernels: Kernels, params: &'a Params, scratch: &'a mut [u8]) -> Self {
        let [padded, overflow] = carve(scratch, Self::layout(params));
        Self {
            kernels,
            params,
            padded,
            overflow,
        }
    }

    /// Sets `value` to the sum of z^Z(i, j) B(i, j) over a k by k matrix B.
    pub(super) fn value(&mut self, value: &mut [u8], b: &[u8]) {
        let place = self.pad(b);
        let exponents = self.params.exponents().iter().enumerate();
        self.reduce(
            value,
            &Terms::new(exponents.map(|(i, &z)| (place(i), z.into()))),
        );
    }

    /// Sets m-vector io + c of `a` to the sum over j of z^Z(i, j) M(j, c), for a k by o matrix M.
    pub(super) fn columns(&mut self, a: &mut [u8], m: &[u8]) {
        let Params { o, k, .. } = *self.params;
        let place = self.pad(m);
        let blocks = a.chunks_exact_mut(o * self.params.entry_len());
        for (block, exponents) in blocks.zip(self.params.exponents().chunks_exact(k)) {
            let exponents = exponents.iter().enumerate();
            self.reduce(
                block,
                &Terms::new(exponents.map(|(j, &z)| (place(j * o), z.into()))),
            );
        }
    }

    /// Copies `entries` between the zeros, and tells where each one went.
    fn pad(&mut self, entries: &[u8]) -> impl Fn(usize) -> usize + use<> {
        let (entry_len, gap) = (self.params.entry_len(), gap(self.params));
        let entries = Rows::dense(entries, entries.len() / entry_len, entry_len);
        self.kernels
            .copy_entries(&mut self.padded[gap..], entry_len + gap, entries);
        move |index| gap + index * (entry_len + gap)
    }

    /// Fills `sums`: the first from `terms`, the next from the m-vectors after those, and so on.
    fn reduce(&mut self, sums: &mut [u8], terms: &Terms<MAX_TERMS>) {
        let (entry_len, gap, tail) = (
            self.params.entry_len(),
            gap(self.params),
            self.params.tail(),
        );
        let (padded, overflow) = (&*self.padded, &mut *self.overflow);
        let count = sums.len() / entry_len;
        self.kernels.vectorised(
            #[inline(always)]
            || {
                for index in 0..count {
                    let high = &padded[index * (entry_len + gap) + entry_len..];
                    for at in (0..gap).step_by(WORD) {
                        terms
                            .sum(&high[at..])
                            .store(&mut overflow[WORD + index * gap + at..]);
                    }
                }
                for (index, sum) in sums.chunks_exact_mut(entry_len).enumerate() {
                    let low = &padded[index * (entry_len + gap)..];
                    for at in (0..entry_len).step_by(WORD) {
                        let at = at.min(entry_len - WORD);
                        let mut word = terms.sum(&low[at..]);
                        if at < gap {
                            let high = &overflow[WORD + index * gap + at - 2..];
                            word ^= times_tail(high, tail).truncate(gap - at);
                        }
                        word.store(&mut sum[at..]);
                    }
                }
            },
        );
    }
}

/// The word from byte 2 on of `bytes` times the tail of f, by Horner's rule on the tail's bits.
#[inline(always)]
fn times_tail(bytes: &[u8], tail: &[u8]) -> Word {
    let [by_z4, by_z2, by_1] = [0, 1, 2].map(|at| Word::load(&bytes[at..]));
    let shifted = [
        by_1,
        Word::between(by_z2, by_1),
        by_z2,
        Word::between(by_z4, by_z2),
        by_z4,
    ];
    let mut product = Word::ZERO;
    for bit in (0..4).rev() {
        product = product.times_x();
        for (word, coefficient) in shifted.iter().zip(tail) {
            if coefficient >> bit & 1 == 1 {
                product ^= *word;
            }
        }
    }
    product
}
