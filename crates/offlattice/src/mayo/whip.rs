//! Sums of m-vectors times powers of z, modulo f(z).
//!
//! Each m-vector is copied between runs of zeros, so that a power of z is only a change of address.
//! The part of a sum beyond z^m is short enough to be folded back in one step.

use core::ops::Range;

use super::params::Params;
use crate::backend::mayo::{Kernels, Rows, WORD, Word};
use crate::backend::{carve, carved_len};

/// The most terms in a sum: k squared.
const MAX_TERMS: usize = 144;

/// The words that are summed at a time.
const GROUP: usize = 4;

/// Places in a buffer whose contents are to be added up, each times a power of z.
struct Terms {
    /// Where to read, for the even powers from the front and for the odd ones from the back.
    offsets: [u16; MAX_TERMS],
    even: usize,
    odd: usize,
}

impl Terms {
    #[inline(always)]
    fn new(terms: impl Iterator<Item = (usize, usize)>) -> Self {
        let (mut offsets, mut even, mut odd) = ([0; MAX_TERMS], 0, MAX_TERMS);
        for (offset, exponent) in terms {
            let is_odd = exponent % 2;
            odd -= is_odd;
            offsets[if is_odd == 1 { odd } else { even }] = (offset - exponent.div_ceil(2)) as u16;
            even += 1 - is_odd;
        }
        Self { offsets, even, odd }
    }

    /// Writes the first words of the sum.
    #[inline(always)]
    fn sum(&self, sum: &mut [u8; GROUP * WORD], bytes: &[u8]) {
        let [mut even, mut early, mut late] = [[Word::ZERO; GROUP]; 3];
        for &offset in &self.offsets[..self.even] {
            let bytes = &bytes[offset.into()..][..GROUP * WORD];
            for word in 0..GROUP {
                even[word] ^= Word::load(&bytes[word * WORD..]);
            }
        }
        for &offset in &self.offsets[self.odd..] {
            let bytes = &bytes[offset.into()..][..=GROUP * WORD];
            for word in 0..GROUP {
                early[word] ^= Word::load(&bytes[word * WORD..]);
                late[word] ^= Word::load(&bytes[word * WORD + 1..]);
            }
        }
        for word in 0..GROUP {
            (even[word] ^ Word::between(early[word], late[word])).store(&mut sum[word * WORD..]);
        }
    }
}

/// Room for the sums of one signature.
pub(super) struct Whip<'a> {
    kernels: Kernels,
    params: &'a Params,
    padded: &'a mut [u8],
    unreduced: &'a mut [u8],
    overflow: &'a mut [u8],
    folded: &'a mut [u8],
}

/// The bytes of zeros on each side of an m-vector: enough for the highest power times the tail.
fn gap(params: &Params) -> usize {
    let elements = params.k * (params.k + 1) / 2 + params.tail().len();
    elements.div_ceil(2).max(WORD)
}

impl<'a> Whip<'a> {
    fn layout(params: &Params, sums: usize) -> [usize; 4] {
        let (k, gap) = (params.k, gap(params));
        let (span, folded) = (
            params.entry_len() + gap,
            (sums * gap).next_multiple_of(WORD),
        );
        [
            gap + sums.max(k * k) * span + GROUP * WORD,
            sums * span + GROUP * WORD,
            WORD + folded,
            folded,
        ]
    }

    /// The room for making up to `sums` m-vectors at once.
    pub(super) fn scratch_len(params: &Params, sums: usize) -> usize {
        carved_len(Self::layout(params, sums))
    }

    /// `scratch` must be zero.
    pub(super) fn new(
        kernels: Kernels,
        params: &'a Params,
        sums: usize,
        scratch: &'a mut [u8],
    ) -> Self {
        let [padded, unreduced, overflow, folded] = carve(scratch, Self::layout(params, sums));
        Self {
            kernels,
            params,
            padded,
            unreduced,
            overflow,
            folded,
        }
    }

    /// Sets `value` to the sum of z^Z(i, j) B(i, j) over a k by k matrix B.
    pub(super) fn value(&mut self, value: &mut [u8], b: &[u8]) {
        let place = self.pad(b, self.params.k);
        let exponents = self.params.exponents().iter().enumerate();
        self.sum(
            0..1,
            &Terms::new(exponents.map(|(i, &z)| (place(i), z.into()))),
        );
        self.reduce(value);
    }

    /// Sets m-vector io + c of `a` to the sum over j of z^Z(i, j) M(j, c), for a k by o matrix M.
    pub(super) fn columns(&mut self, a: &mut [u8], m: &[u8]) {
        let Params { o, k, .. } = *self.params;
        let place = self.pad(m, o);
        for (i, exponents) in self.params.exponents().chunks_exact(k).enumerate() {
            let exponents = exponents.iter().enumerate();
            self.sum(
                i * o..(i + 1) * o,
                &Terms::new(exponents.map(|(j, &z)| (place(j * o), z.into()))),
            );
        }
        self.reduce(a);
    }

    /// Copies the entries of a matrix of k padded rows between the zeros, and tells where each went.
    fn pad(&mut self, matrix: &[u8], columns: usize) -> impl Fn(usize) -> usize + use<> {
        let (entry_len, gap) = (self.params.entry_len(), gap(self.params));
        let places = self.padded[gap..].chunks_mut(columns * (entry_len + gap));
        for (places, row) in places.zip(matrix.chunks_exact(matrix.len() / self.params.k)) {
            self.kernels.copy_entries(
                places,
                entry_len + gap,
                Rows::dense(row, columns, entry_len),
            );
        }
        move |index| gap + index * (entry_len + gap)
    }

    /// Makes unreduced sums: the first from `terms`, the next from the m-vectors after those, and
    /// so on. The bytes after the last are spoiled.
    fn sum(&mut self, sums: Range<usize>, terms: &Terms) {
        let span = self.params.entry_len() + gap(self.params);
        let (padded, groups) = (
            &*self.padded,
            self.unreduced[sums.start * span..].as_chunks_mut().0,
        );
        self.kernels.vectorised(
            #[inline(always)]
            || {
                for (group, at) in groups
                    .iter_mut()
                    .zip((0..sums.len() * span).step_by(GROUP * WORD))
                {
                    terms.sum(group, &padded[at..]);
                }
            },
        );
    }

    /// Fills `reduced` from the first unreduced sums: their low part, plus the tail times the rest.
    fn reduce(&mut self, reduced: &mut [u8]) {
        let (kernels, entry_len, gap) = (self.kernels, self.params.entry_len(), gap(self.params));
        let count = reduced.len() / entry_len;
        let part =
            |start, len| Rows::strided(&self.unreduced[start..], count, len, entry_len + gap);
        kernels.copy_entries(reduced, entry_len, part(0, entry_len));
        kernels.copy_entries(&mut self.overflow[WORD..], gap, part(entry_len, gap));
        let folded = &mut self.folded.as_chunks_mut().0[..(count * gap).div_ceil(WORD)];
        kernels.vectorised(
            #[inline(always)]
            || times_tail(folded, self.overflow, self.params.tail()),
        );
        kernels.add_entries(reduced, entry_len, Rows::dense(self.folded, count, gap));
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
