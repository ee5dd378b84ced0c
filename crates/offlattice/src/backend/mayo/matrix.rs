//! The operands of the kernels.

use crate::backend::Buffer;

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
    /// The leading zeros that each row adds, and how much shorter each stride is than the last.
    /// Other bytes lie in the place of these zeros.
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
            indent: 0,
            arranged: false,
        }
    }

    /// `count` rows of `width` bytes, back to back.
    pub(crate) fn dense(bytes: &'a [u8], count: usize, width: usize) -> Self {
        Self::strided(bytes, count, width, width)
    }

    /// The first `count` rows of an upper triangular matrix, each stored from the diagonal on.
    pub(crate) fn triangle(bytes: &'a [u8], count: usize, side: usize, entry_len: usize) -> Self {
        assert!(0 < count && count <= side && entry_len >= super::WORD);
        Self {
            bytes: &bytes[..count * (2 * side + 1 - count) / 2 * entry_len],
            count,
            width: side * entry_len,
            stride: (side - 1) * entry_len,
            indent: entry_len,
            arranged: false,
        }
    }

    /// The transpose of these rows, which are whole and made of m-vectors.
    pub(crate) fn transposed(self, entry_len: usize) -> Transposed<'a> {
        assert!(self.indent == 0 && !self.arranged && entry_len >= super::WORD);
        Transposed {
            rows: self,
            entry_len,
            addend: None,
        }
    }

    /// Where row `row` starts, counting its leading zeros.
    pub(super) fn origin(self, row: usize) -> usize {
        row * self.stride - row * row.saturating_sub(1) / 2 * self.indent
    }

    /// The bytes of leading zeros in row `row`.
    pub(super) fn zeros(self, row: usize) -> usize {
        row * self.indent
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

/// The transpose of a matrix of m-vectors, which is read where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Transposed<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) entry_len: usize,
    pub(super) addend: Option<&'a [u8]>,
}

impl<'a> Transposed<'a> {
    /// The sum of this and a matrix of its shape, whose rows lie back to back.
    pub(crate) fn plus(self, addend: &'a [u8]) -> Self {
        let addend = Some(addend);
        Self { addend, ..self }
    }
}

/// Whatever vectors can be multiplied by.
#[derive(Clone, Copy)]
pub(crate) enum Matrix<'a> {
    Rows(Rows<'a>),
    Transposed(Transposed<'a>),
}

impl Matrix<'_> {
    /// The number of rows, and the bytes in each.
    pub(super) fn shape(self) -> [usize; 2] {
        match self {
            Self::Rows(rows) => [rows.count, rows.width],
            Self::Transposed(Transposed {
                rows, entry_len, ..
            }) => [rows.width / entry_len, rows.count * entry_len],
        }
    }
}

impl<'a> From<Rows<'a>> for Matrix<'a> {
    fn from(rows: Rows<'a>) -> Self {
        Self::Rows(rows)
    }
}

impl<'a> From<Transposed<'a>> for Matrix<'a> {
    fn from(transposed: Transposed<'a>) -> Self {
        Self::Transposed(transposed)
    }
}

/// A copy of some rows in the order in which one back end multiplies them.
pub(crate) struct Arranged {
    bytes: Buffer,
    /// The count, width and indent.
    shape: [usize; 3],
}

impl Arranged {
    pub(super) fn new<'a>(rows: Rows<'a>, pieces: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let mut bytes = Buffer::zeroed(pieces.clone().map(<[u8]>::len).sum());
        let mut start = 0;
        for piece in pieces {
            bytes[start..][..piece.len()].copy_from_slice(piece);
            start += piece.len();
        }
        Self {
            bytes,
            shape: [rows.count, rows.width, rows.indent],
        }
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        let [count, width, indent] = self.shape;
        // The stride only has to keep the arithmetic on it from overflowing.
        Rows {
            bytes: &self.bytes,
            count,
            width,
            stride: count * indent,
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
