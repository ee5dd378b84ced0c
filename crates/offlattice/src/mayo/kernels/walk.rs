//! Reads a matrix strip by strip, and each strip from the top down.

use super::lanes::{Lanes, tail_mask};
use super::strips::strips;
use super::{Rows, Transposed};
use crate::arch::Ladder;

/// Which bytes of which rows a walk reads.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) at: usize,
    /// The bytes from `at` on that the strip before has had.
    pub(super) overlap: usize,
    /// The rows that are not all zero here.
    pub(super) rows: usize,
}

impl Span {
    /// Ones in the bytes that no strip before has had.
    #[inline(always)]
    pub(super) fn own_bytes<L: Lanes>(self, lanes: L) -> L::Vector {
        lanes.load(tail_mask(self.overlap))
    }

    /// Adds `product`, which is zero outside the [`Span::own_bytes`], to this strip of `row`.
    #[inline(always)]
    pub(super) fn add<L: Lanes>(self, lanes: L, row: &mut [u8], product: L::Vector) {
        let sum = &mut row[self.at..][..L::LEN];
        lanes.store(sum, lanes.load(sum) ^ product);
    }
}

/// The way down one strip.
pub(super) trait Walk<L: Lanes> {
    /// Where a row lies. It is loaded apart, so that it takes no register until it is needed.
    type Place: Copy;

    /// Whether there is a next row, which surely has no leading zeros here.
    fn has_whole_row(&self) -> bool;

    /// Where the next `N` rows lie.
    fn places<const N: usize>(&mut self) -> [Self::Place; N];

    /// A whole row.
    fn load(&self, lanes: L, place: Self::Place) -> L::Vector;

    /// The last two rows, which are the only ones that need not be whole.
    #[inline(always)]
    #[cfg_attr(not(any(target_arch = "x86_64", test)), expect(dead_code))]
    fn load_last(&self, lanes: L, [upper, lower]: [Self::Place; 2]) -> [L::Vector; 2] {
        [self.load(lanes, upper), self.load(lanes, lower)]
    }

    /// The next row of any kind, or zeros after the last.
    #[inline(always)]
    fn next(&mut self, lanes: L) -> L::Vector {
        if !self.has_whole_row() {
            return lanes.load(tail_mask(L::LEN));
        }
        let [place] = self.places();
        self.load(lanes, place)
    }
}

pub(super) struct DownRows<'a> {
    ladder: Ladder<'a>,
    /// How many of the last rows may start inside the strip.
    ragged_rows: usize,
    /// The leading zeros that the last row has in the strip.
    last_zeros: usize,
    indent: usize,
}

/// Passes `visit` a walk down each strip of `rows`.
#[inline(always)]
pub(super) fn down_rows<'a, L: Lanes>(rows: Rows<'a>, mut visit: impl FnMut(Span, DownRows<'a>)) {
    let shape = rows.shape();
    for strip in strips(shape, L::LEN) {
        let span = Span {
            at: strip.at,
            overlap: strip.overlap,
            rows: strip.bottom + 1,
        };
        let bytes = &rows.bytes()[strip.at..];
        let last_zeros = strip.zeros.saturating_sub(strip.at);
        let walk = DownRows {
            ladder: Ladder::shrinking(bytes, span.rows, L::LEN, shape.stride, shape.indent),
            ragged_rows: usize::from(last_zeros > 0) + usize::from(last_zeros > shape.indent),
            last_zeros,
            indent: shape.indent,
        };
        visit(span, walk);
    }
}

impl<'a, L: Lanes> Walk<L> for DownRows<'a> {
    type Place = &'a [u8];

    #[inline(always)]
    fn has_whole_row(&self) -> bool {
        self.ladder.rungs_left() > self.ragged_rows
    }

    #[inline(always)]
    fn places<const N: usize>(&mut self) -> [&'a [u8]; N] {
        self.ladder.take()
    }

    #[inline(always)]
    fn load(&self, lanes: L, place: &[u8]) -> L::Vector {
        lanes.load(place)
    }

    #[inline(always)]
    fn load_last(&self, lanes: L, [upper, lower]: [&[u8]; 2]) -> [L::Vector; 2] {
        let upper_zeros = self.last_zeros.saturating_sub(self.indent);
        [
            lanes.load(upper) & lanes.load(tail_mask(upper_zeros)),
            lanes.load(lower) & lanes.load(tail_mask(self.last_zeros)),
        ]
    }

    #[inline(always)]
    fn next(&mut self, lanes: L) -> L::Vector {
        if self.ladder.rungs_left() == 0 {
            return lanes.load(tail_mask(L::LEN));
        }
        let [place] = self.ladder.take();
        let rows_below = self.ladder.rungs_left();
        let zeros = self.last_zeros.saturating_sub(rows_below * self.indent);
        lanes.load(place) & lanes.load(tail_mask(zeros))
    }
}

/// A row of a transpose is a column of entries. Its word in a strip is the end of one entry, and
/// then the start of the one below it. Only with `PLUS` is an addend read.
pub(super) struct DownTransposed<'a, L: Lanes, const PLUS: bool> {
    /// A rung reaches from the word of a row's first piece to that of its second.
    ladder: Ladder<'a>,
    /// Ones where the second piece lies.
    second_piece: L::Vector,
    /// Without an addend, every rung is the same zeros.
    addend: Ladder<'a>,
}

/// Passes `visit` a walk down each strip of `matrix`, whose entries are no narrower than a
/// [`WORD`](super::WORD).
#[inline(always)]
pub(super) fn down_transposed<'a, L: Lanes, const PLUS: bool>(
    lanes: L,
    matrix: Transposed<'a>,
    mut visit: impl FnMut(Span, DownTransposed<'a, L, PLUS>),
) {
    let ([rows, width], entry_len) = (matrix.size(), matrix.entry_len);
    assert!(PLUS || matrix.addend.is_none());
    let to_next_piece = matrix.rows.shape().stride - entry_len;
    let mut start = 0;
    while start < width {
        let entry = start / entry_len;
        // A strip that would reach a third entry moves left, like the last.
        let border = (entry + 1) * entry_len;
        let end = (start + L::LEN).min(border + entry_len).min(width);
        let at = end - L::LEN;
        let span = Span {
            at,
            overlap: start - at,
            rows,
        };
        let bytes = &matrix.rows.bytes()[entry * to_next_piece + at..];
        let offset = if border < end { to_next_piece } else { 0 };
        let walk = DownTransposed {
            ladder: Ladder::even(bytes, rows, offset + L::LEN, entry_len),
            second_piece: lanes.load(tail_mask(border - at)),
            addend: match matrix.addend {
                Some(addend) => Ladder::even(&addend[at..], rows, L::LEN, width),
                None => Ladder::even(tail_mask(L::LEN), rows, L::LEN, 0),
            },
        };
        visit(span, walk);
        start = end;
    }
}

impl<'a, L: Lanes, const PLUS: bool> Walk<L> for DownTransposed<'a, L, PLUS> {
    type Place = [&'a [u8]; 2];

    #[inline(always)]
    fn has_whole_row(&self) -> bool {
        self.ladder.rungs_left() > 0
    }

    #[inline(always)]
    fn places<const N: usize>(&mut self) -> [Self::Place; N] {
        let rungs = self.ladder.take::<N>();
        let addends = if PLUS { self.addend.take() } else { rungs };
        core::array::from_fn(|row| [rungs[row], addends[row]])
    }

    #[inline(always)]
    fn load(&self, lanes: L, [rung, addend]: Self::Place) -> L::Vector {
        let (first, second) = (lanes.load(rung), lanes.load(&rung[rung.len() - L::LEN..]));
        let word = first ^ (first ^ second) & self.second_piece;
        if PLUS {
            word ^ lanes.load(addend)
        } else {
            word
        }
    }
}
