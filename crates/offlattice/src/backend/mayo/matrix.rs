//! The operands of the kernels.

use core::ops::Range;

use crate::backend::Scratch;

/// The bytes that a back end may use to describe a pair of scalars.
pub(super) const TABLE: usize = 16;
/// The most elements in a vector of scalars, and the most unknowns in a system.
pub(super) const MAX_ELEMENTS: usize = 160;

/// Rows of packed elements. The constructors check that all rows lie within the bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) count: usize,
    pub(super) width: usize,
    /// The distance from the first row to the second.
    pub(super) stride: usize,
    /// The rows after this many start with ever more zeros. Other bytes lie in their place.
    pub(super) full: usize,
    /// The zeros that each such row adds, and how much shorter each stride is than the last.
    pub(super) indent: usize,
    /// Whether the bytes are those of an [`Arranged`], which have no stride.
    pub(super) arranged: bool,
}

impl<'a> Rows<'a> {
    /// `count` rows of `width` bytes that start `stride` bytes apart.
    pub(crate) fn strided(bytes: &'a [u8], count: usize, width: usize, stride: usize) -> Self {
        assert!(count > 0 && width <= stride);
        Self {
            bytes: &bytes[..(count - 1) * stride + width],
            count,
            width,
            stride,
            full: count,
            indent: 0,
            arranged: false,
        }
    }

    /// `count` rows of `width` bytes, back to back.
    pub(crate) fn dense(bytes: &'a [u8], count: usize, width: usize) -> Self {
        Self::strided(bytes, count, width, width)
    }

    /// Some columns of an upper triangular matrix with `side` rows, each stored from the diagonal
    /// on, down to the last row that is not zero.
    pub(crate) fn triangle(
        bytes: &'a [u8],
        side: usize,
        columns: &Range<usize>,
        entry_len: usize,
    ) -> Self {
        assert!(columns.start < columns.end && columns.end <= side && entry_len >= super::WORD);
        Self {
            bytes: &bytes[columns.start * entry_len..side * (side + 1) / 2 * entry_len],
            count: columns.end,
            width: columns.len() * entry_len,
            stride: (side - 1) * entry_len,
            full: columns.start + 1,
            indent: entry_len,
            arranged: false,
        }
    }

    /// The first `count` rows, of which none may have leading zeros, and the rest.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn split(self, count: usize) -> (Self, Self) {
        assert!(0 < count && count < self.full);
        let rest = Self {
            bytes: &self.bytes[self.origin(count)..],
            count: self.count - count,
            stride: self.stride - count * self.indent,
            full: self.full - count,
            ..self
        };
        (
            Self {
                count,
                full: count,
                ..self
            },
            rest,
        )
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    /// Where row `row` starts, counting its leading zeros.
    pub(super) fn origin(self, row: usize) -> usize {
        row * self.stride - row * row.saturating_sub(1) / 2 * self.indent
    }

    /// The bytes of leading zeros in row `row`.
    pub(super) fn zeros(self, row: usize) -> usize {
        (row + 1).saturating_sub(self.full) * self.indent
    }

    /// Each row without its leading zeros. Of arranged rows, only the portable back end's will do.
    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.count).scan(0, move |end, row| {
            let zeros = self.zeros(row);
            let start = if self.arranged {
                *end
            } else {
                self.origin(row) + zeros
            };
            *end = start + self.width - zeros;
            Some(&self.bytes[start..*end])
        })
    }
}

/// A copy of some rows in the order in which one back end multiplies them.
pub(crate) struct Arranged {
    bytes: Scratch,
    /// The count, width, full rows and indent.
    shape: [usize; 4],
}

impl Arranged {
    pub(super) fn new<'a>(rows: Rows<'a>, pieces: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let mut bytes = Scratch::secret(pieces.clone().map(<[u8]>::len).sum(), 0);
        let mut start = 0;
        for piece in pieces {
            bytes[start..][..piece.len()].copy_from_slice(piece);
            start += piece.len();
        }
        Self {
            bytes,
            shape: [rows.count, rows.width, rows.full, rows.indent],
        }
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        let [count, width, full, indent] = self.shape;
        // The stride only has to keep the arithmetic on it from overflowing.
        Rows {
            bytes: &self.bytes,
            count,
            width,
            stride: count * indent,
            full,
            indent,
            arranged: true,
        }
    }
}

/// Vectors of scalars in the form that the back end which prepared them multiplies by.
///
/// Vectors go in pairs. Each position has one table for each pair, and these lie back to back.
#[derive(Clone, Copy)]
pub(crate) struct Scalars<'a> {
    tables: &'a [[u8; TABLE]],
    vectors: usize,
}

impl<'a> Scalars<'a> {
    /// The room for the tables of `vectors` vectors of `len` elements. They are made in fours.
    pub(crate) fn tables_len(vectors: usize, len: usize) -> usize {
        (vectors.div_ceil(2) * len).next_multiple_of(4) * TABLE
    }

    /// Views tables that [`Kernels::prepare`](super::Kernels::prepare) has filled.
    pub(crate) fn prepared(tables: &'a [u8], vectors: usize, len: usize) -> Self {
        Self {
            tables: &tables.as_chunks().0[..vectors.div_ceil(2) * len],
            vectors,
        }
    }

    pub(crate) fn vectors(self) -> usize {
        self.vectors
    }

    /// The same vectors without their first `count` elements.
    pub(crate) fn skip(self, count: usize) -> Self {
        Self {
            tables: &self.tables[count * self.pairs()..],
            ..self
        }
    }

    pub(super) fn pairs(self) -> usize {
        self.vectors.div_ceil(2)
    }

    /// The tables of the first `count` positions.
    pub(super) fn tables(self, count: usize) -> &'a [[u8; TABLE]] {
        &self.tables[..count * self.pairs()]
    }
}
