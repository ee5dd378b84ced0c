//! Rows of sums that need not be zeroed before their first terms are added.

use core::mem::MaybeUninit;
use core::ptr::from_mut;
use core::slice;

use super::buffer::assume_written;
use crate::mayo::kernels::vector::{Lanes, MAX_LANES};

/// Some rows, to which a register each is added at a time, from left to right.
pub(crate) struct SumRows<'a> {
    /// No byte of these is ever overwritten with one that is not initialised.
    bytes: &'a mut [MaybeUninit<u8>],
    count: usize,
    width: usize,
    stride: usize,
    /// The bytes at the start of each row that are initialised. The others count as zeros.
    written: usize,
}

impl<'a> SumRows<'a> {
    /// `count` rows of `width` bytes that start `stride` bytes apart, and keep their values.
    pub(crate) fn of(bytes: &'a mut [u8], count: usize, width: usize, stride: usize) -> Self {
        // SAFETY: the layouts agree, and only initialised bytes will be written.
        let bytes = unsafe { &mut *(from_mut(bytes) as *mut [MaybeUninit<u8>]) };
        Self {
            written: width,
            ..Self::new(bytes, count, width, stride)
        }
    }

    fn new(bytes: &'a mut [MaybeUninit<u8>], count: usize, width: usize, stride: usize) -> Self {
        let last_start = stride.checked_mul(count - 1).expect("rows fit in memory");
        assert!(count > 0 && width <= stride && width <= bytes[last_start..].len());
        Self {
            bytes,
            count,
            width,
            stride,
            written: 0,
        }
    }

    /// Fills `room` with rows of `stride` bytes, which start as zeros. `add` gets them in groups of
    /// up to `count`, each with the number of its first row.
    pub(crate) fn fill(
        room: &mut [MaybeUninit<u8>],
        count: usize,
        stride: usize,
        mut add: impl FnMut(usize, SumRowsMut<'_, '_>),
    ) -> &mut [u8] {
        assert!(room.len().is_multiple_of(stride));
        for (group, bytes) in room.chunks_mut(count * stride).enumerate() {
            let mut rows = SumRows::new(bytes, bytes.len() / stride, stride, stride);
            add(group * count, SumRowsMut(&mut rows));
            rows.write_zeros_to(stride);
        }
        // SAFETY: every row has been written to its end.
        unsafe { assume_written(room) }
    }

    pub(crate) fn borrow(&mut self) -> SumRowsMut<'_, 'a> {
        SumRowsMut(self)
    }

    #[inline(never)]
    fn write_zeros_to(&mut self, end: usize) {
        for row in self.bytes.chunks_mut(self.stride).take(self.count) {
            row[self.written..end].fill(MaybeUninit::new(0));
        }
        self.written = end;
    }
}

/// Access to [`SumRows`] that cannot put other rows in their place.
pub(crate) struct SumRowsMut<'b, 'a>(&'b mut SumRows<'a>);

impl SumRowsMut<'_, '_> {
    pub(crate) fn count(&self) -> usize {
        self.0.count
    }

    /// Adds one of `terms` to each row, from byte `at` on. The last term may be spare.
    #[inline(always)]
    pub(crate) fn add<L: Lanes>(&mut self, lanes: L, at: usize, terms: &[L::Vector]) {
        let (rows, end) = (&mut *self.0, at.saturating_add(L::LEN));
        assert!(end <= rows.width);
        assert!(rows.count == terms.len() || rows.count + 1 == terms.len());
        let is_fresh = at == rows.written;
        if !is_fresh && rows.written < end {
            rows.write_zeros_to(end);
        }
        rows.written = rows.written.max(end);

        let (first, stride, count) = (rows.bytes.as_mut_ptr(), rows.stride, rows.count);
        let is_spare = |row: usize| row + 1 == terms.len() && row == count;
        let place = |row: usize| first.wrapping_add(row * stride + at).cast::<u8>();
        if is_fresh {
            for (row, &term) in terms.iter().enumerate() {
                if !is_spare(row) {
                    let mut bytes = [0; MAX_LANES];
                    lanes.store(&mut bytes, term);
                    // SAFETY: `new` saw that the rows lie within the bytes, and this is in a row.
                    unsafe { place(row).copy_from(bytes[..L::LEN].as_ptr(), L::LEN) };
                }
            }
        } else {
            for (row, &term) in terms.iter().enumerate() {
                if !is_spare(row) {
                    // SAFETY: the same, and each row is initialised up to `end`.
                    let sum = unsafe { slice::from_raw_parts_mut(place(row), L::LEN) };
                    lanes.store(sum, lanes.load(sum) ^ term);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;
    use crate::mayo::kernels::vector::Shifts;
    use crate::mayo::kernels::vector::twin::Twin;

    const LANES: Twin<4> = Twin;

    #[test]
    fn bytes_that_get_no_term_are_zero() {
        let mut room = [MaybeUninit::new(0x5a); 3 * 100];
        let sums = SumRows::fill(&mut room, 2, 100, |first, mut rows| {
            let terms = [1, 2].map(|row| LANES.splat(first as u8 + row));
            for at in [0, 40, 56] {
                rows.add(LANES, at, &terms);
            }
        });
        for (value, row) in (1..).zip(sums.chunks(100)) {
            let has_one_term = |at| matches!(at, 0..32 | 40..56 | 72..88);
            let expected = (0..100).map(|at| value * u8::from(has_one_term(at)));
            assert!(expected.eq(row.iter().copied()), "{row:?}");
        }
    }

    #[test]
    fn terms_outside_the_rows_are_refused() {
        let add = |len: usize, at: usize, terms: usize| {
            catch_unwind(|| {
                let mut bytes = [0; 90];
                let mut rows = SumRows::of(&mut bytes[..len], 2, 40, 50);
                rows.borrow().add(LANES, at, &[LANES.splat(1); 4][..terms]);
            })
        };
        assert!(add(90, 8, 2).is_ok() && add(90, 8, 3).is_ok());
        for (len, at, terms) in [
            (89, 0, 2),
            (90, 9, 2),
            (90, usize::MAX, 2),
            (90, 0, 1),
            (90, 0, 4),
        ] {
            assert!(add(len, at, terms).is_err(), "{len} {at} {terms}");
        }
    }
}
