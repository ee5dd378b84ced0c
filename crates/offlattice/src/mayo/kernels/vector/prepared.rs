//! The triangle of an expanded key, as the back ends with GFNI store it.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::Lanes;
use super::affine::Affine;
use crate::arch::{Buffer, Ladder};
use crate::mayo::kernels::Rows;
use crate::mayo::kernels::walk::{Span, Walk, down_rows};

/// A matrix as the strips that `A` reads, with the nibbles of each two rows interleaved. Of an
/// odd number of rows, the first is paired with zeros.
pub(crate) struct Prepared<A> {
    words: Buffer,
    spans: Vec<Span>,
    pub(super) rows: usize,
    made_by: PhantomData<A>,
}

impl<A: Affine> Prepared<A> {
    pub(crate) fn new(cpu: A, rows: Rows<'_>) -> Self {
        let mut spans = Vec::new();
        down_rows::<A>(rows, |span, _| spans.push(span));
        let mut words = Buffer::zeroed(spans.iter().map(Self::strip_len).sum());
        let mut places = words.chunks_exact_mut(2 * A::LEN);
        cpu.vectorised(
            #[inline(always)]
            || {
                down_rows::<A>(
                    rows,
                    #[inline(always)]
                    |span, mut walk| {
                        for (pair, place) in places.by_ref().take(span.rows.div_ceil(2)).enumerate()
                        {
                            let is_alone = pair == 0 && span.rows % 2 == 1;
                            let upper = walk.next(cpu);
                            let lower = if is_alone {
                                cpu.splat(0)
                            } else {
                                walk.next(cpu)
                            };
                            let [low, high] = cpu.transpose_nibbles([upper, lower]);
                            cpu.store(place, low);
                            cpu.store(&mut place[A::LEN..], high);
                        }
                    },
                );
            },
        );
        Self {
            words,
            spans,
            rows: rows.shape().count,
            made_by: PhantomData,
        }
    }

    /// Passes `visit` a walk down each strip.
    #[inline(always)]
    pub(super) fn down(&self, mut visit: impl FnMut(Span, DownPrepared<'_>)) {
        let mut words = &self.words[..];
        for span in &self.spans {
            let rows = span.rows.next_multiple_of(2);
            visit(
                *span,
                DownPrepared(Ladder::even(words, rows, A::LEN, A::LEN)),
            );
            words = &words[Self::strip_len(span)..];
        }
    }

    fn strip_len(span: &Span) -> usize {
        span.rows.next_multiple_of(2) * A::LEN
    }
}

/// The words of a strip of a [`Prepared`] matrix.
pub(super) struct DownPrepared<'a>(Ladder<'a>);

impl<'a, L: Lanes> Walk<L> for DownPrepared<'a> {
    type Place = &'a [u8];

    #[inline(always)]
    fn has_whole_row(&self) -> bool {
        self.0.rungs_left() > 0
    }

    #[inline(always)]
    fn places<const N: usize>(&mut self) -> [&'a [u8]; N] {
        self.0.take()
    }

    #[inline(always)]
    fn load(&self, lanes: L, place: &[u8]) -> L::Vector {
        lanes.load(place)
    }
}
