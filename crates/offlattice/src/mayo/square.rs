//! The k by k matrix B of m-vectors that the whipped map sums, each times z^Z(i, j).
//!
//! Z is symmetric, and each power belongs to one pair of vectors. A power of z is only a change of
//! address, and a mask takes off the neighbours that are read with an entry.

use super::kernels::{Kernels, Limbs};
use super::params::Params;
use super::products::row_len;
use super::scratch::Space;
use crate::arch::CACHE_LINE;

/// The bytes that are summed at a time.
pub(super) const GROUP: usize = 128;
pub(super) type Group = Limbs<{ GROUP / 8 }>;

pub(super) struct Square<'a> {
    params: &'a Params,
    /// The highest power of z, in bytes.
    reach: usize,
    /// Where B starts in `bytes`.
    start: usize,
    /// Zeros for that reach and one entry, then B in padded rows, then room to read beyond it.
    bytes: &'a mut [u8],
    /// The same zeros with ones in the place of the entry, and more zeros.
    mask: &'a mut [u8],
    /// For each power, how far its two entries lie after the one of zeros.
    places: &'a mut [[u32; 2]],
    /// A zero, and then the sum of the odd powers divided by z.
    odd_sum: &'a mut [u8],
}

impl<'a> Square<'a> {
    #[inline(always)]
    pub(super) fn new(space: &mut Space<'a>, params: &'a Params) -> Self {
        let (k, entry_len) = (params.k, params.entry_len());
        let reach = (k * (k + 1) / 2).div_ceil(2);
        let sum_len = (entry_len + reach).next_multiple_of(GROUP);
        let start = (reach + entry_len).next_multiple_of(CACHE_LINE);
        Self {
            params,
            reach,
            start,
            bytes: space.zeros(start + k * row_len(params, k) + sum_len),
            mask: space.zeros(reach + sum_len),
            places: space.zeros(2 * reach),
            odd_sum: space.zeros(1 + sum_len),
        }
    }

    /// The padded rows of B, which start as zeros.
    pub(super) fn rows_mut(&mut self) -> &mut [u8] {
        let k = self.params.k;
        &mut self.bytes[self.start..][..k * row_len(self.params, k)]
    }

    /// Writes the unreduced sum, and zeros up to the end of a [`GROUP`].
    pub(super) fn sum(&mut self, kernels: impl Kernels, sum: &mut [u8]) {
        self.find_places();
        self.mask[self.reach..][..self.params.entry_len()].fill(0xff);
        let sum = sum[..self.odd_sum.len() - 1].as_chunks_mut().0;
        kernels.vectorised(
            #[inline(always)]
            || {
                for (index, group) in sum.iter_mut().enumerate() {
                    self.sum_group(group, index * GROUP);
                }
            },
        );
    }

    fn find_places(&mut self) {
        let Params { k, .. } = *self.params;
        let (first, entry_len) = (self.start - self.reach, self.params.entry_len());
        let stride = row_len(self.params, k);
        let place = |row, column| (first + row * stride + column * entry_len) as u32;
        for i in 0..k {
            let exponents = &self.params.exponents()[i * k..][..k];
            self.places[usize::from(exponents[i])] = [place(i, i), 0];
            for (j, &exponent) in exponents[..i].iter().enumerate() {
                self.places[usize::from(exponent)] = [place(i, j), place(j, i)];
            }
        }
    }

    /// The bytes of the sum from `at` on, once those before them are done.
    #[inline(always)]
    fn sum_group(&mut self, sum: &mut [u8; GROUP], at: usize) {
        let [mut even, mut odd] = [Group::ZERO; 2];
        for (shift, [even_places, odd_places]) in self.places.as_chunks().0.iter().enumerate() {
            let from = self.reach + at - shift;
            let mask = Group::load(&self.mask[from..][..GROUP]);
            even ^= self.load_both(even_places, from) & mask;
            odd ^= self.load_both(odd_places, from) & mask;
        }
        odd.store(&mut self.odd_sum[at + 1..]);
        let early = Group::load(&self.odd_sum[at..]);
        (even ^ Group::between(early, odd)).store(sum);
    }

    #[inline(always)]
    fn load_both(&self, &[first, second]: &[u32; 2], from: usize) -> Group {
        let (first, second) = (first as usize + from, second as usize + from);
        Group::load(&self.bytes[first..first + GROUP])
            ^ Group::load(&self.bytes[second..second + GROUP])
    }
}
