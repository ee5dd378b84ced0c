//! Reads pieces of a slice whose bounds are checked once, not in the inner loop.

use core::marker::PhantomData;
use core::slice;

use super::mask;

/// Below this, no product of three sizes overflows.
const MAX_SIZE: usize = 1 << 21;

/// Pieces of one length, the *rungs*, which lie ever closer together or evenly apart.
pub(crate) struct Ladder<'a, T = u8> {
    /// The start of the next rung, if one is left.
    next: *const T,
    rungs_left: usize,
    rung_len: usize,
    step: usize,
    shrink: Option<usize>,
    items: PhantomData<&'a [T]>,
}

impl<'a, T> Ladder<'a, T> {
    /// The first rung starts `items`, and each other is `step` items after the one before. Panics
    /// unless all rungs lie within `items`.
    #[inline(always)]
    pub(crate) fn even(items: &'a [T], rungs: usize, rung_len: usize, step: usize) -> Self {
        Self {
            shrink: None,
            ..Self::shrinking(items, rungs, rung_len, step, 0)
        }
    }

    /// Like [`Ladder::even`], but each step is `shrink` items shorter than the one before.
    #[inline(always)]
    pub(crate) fn shrinking(
        items: &'a [T],
        rungs: usize,
        rung_len: usize,
        step: usize,
        shrink: usize,
    ) -> Self {
        let steps = rungs.wrapping_sub(1);
        assert!(steps | rung_len | step | shrink < MAX_SIZE);
        let last_shrink = steps.saturating_sub(1) as u64 * shrink as u64;
        assert!(last_shrink <= step as u64);
        let last_start = steps as u64 * (2 * step as u64 - last_shrink) / 2;
        assert!(last_start + rung_len as u64 <= items.len() as u64);
        Self {
            next: items.as_ptr(),
            rungs_left: rungs,
            rung_len,
            step,
            shrink: Some(shrink),
            items: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn rungs_left(&self) -> usize {
        self.rungs_left
    }

    /// The first `rung_len` items of the next `rungs` rungs of an even ladder. Panics if it has fewer.
    #[inline(always)]
    #[cfg(any(target_arch = "x86_64", test))]
    pub(crate) fn part(&self, rungs: usize, rung_len: usize) -> Self {
        assert!(self.rungs_left >= rungs && self.rung_len >= rung_len && self.shrink.is_none());
        Self {
            rungs_left: rungs,
            rung_len,
            shrink: None,
            ..*self
        }
    }

    /// The next `N` rungs. Panics if there are fewer.
    #[inline(always)]
    pub(crate) fn take<const N: usize>(&mut self) -> [&'a [T]; N] {
        assert!(self.rungs_left >= N);
        self.rungs_left -= N;
        let mut rungs: [&[T]; N] = [&[]; N];
        for rung in &mut rungs {
            // SAFETY: `shrinking` saw that no step goes back, and that the last rung is within the items.
            *rung = unsafe { slice::from_raw_parts(self.next, self.rung_len) };
            self.next = self.next.wrapping_add(self.step);
            if let Some(shrink) = self.shrink {
                // Seeing through this, the compiler would work out each address from the first.
                self.step = mask::opaque(self.step.wrapping_sub(shrink) as u64) as usize;
            }
        }
        rungs
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    const BYTES: [u8; 11] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

    #[test]
    fn the_steps_shrink_and_the_rungs_run_out() {
        let mut ladder = Ladder::shrinking(&BYTES, 4, 2, 4, 1);
        assert_eq!(ladder.take(), [&[0, 1], &[4, 5], &[7, 8]]);
        assert_eq!(ladder.take(), [&[9, 10]]);
        assert!(catch_unwind(move || ladder.take::<1>()).is_err());
    }

    #[test]
    fn a_part_stays_within_its_ladder() {
        let ladder = Ladder::even(&BYTES, 3, 3, 4);
        assert_eq!(ladder.part(2, 1).take(), [&[0], &[4]]);
        assert!(catch_unwind(|| _ = ladder.part(4, 1)).is_err());
        assert!(catch_unwind(|| _ = ladder.part(1, 4)).is_err());
        assert!(catch_unwind(|| _ = Ladder::shrinking(&BYTES, 4, 2, 4, 1).part(4, 2)).is_err());
    }

    #[test]
    fn a_ladder_that_leaves_its_bytes_is_refused() {
        let sizes = [
            ("a byte too long", [4, 3, 4, 1]),
            ("out and back again", [4, 1, 12, 12]),
            ("a step that wraps", [3, 1, usize::MAX / 2 + 1, 0]),
            ("no rungs", [0, 1, 1, 0]),
        ];
        for (name, [rungs, rung_len, step, shrink]) in sizes {
            let made =
                catch_unwind(|| _ = Ladder::shrinking(&BYTES, rungs, rung_len, step, shrink));
            assert!(made.is_err(), "{name}");
        }
    }
}
