//! The operands of the kernels.

/// The bytes that a back end may use to describe a pair of scalars.
pub(super) const TABLE: usize = 16;
/// The most elements in a vector of scalars, and the most unknowns in a system.
pub(super) const MAX_ELEMENTS: usize = 160;

/// Rows of packed elements. The constructors check that all rows lie within the bytes.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) count: usize,
    /// The bytes in the first row.
    pub(super) width: usize,
    /// The distance from the first row to the second.
    pub(super) stride: usize,
    /// Each row leaves out this many more leading zeros, in bytes, than the one before.
    pub(super) indent: usize,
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
        }
    }

    /// `count` rows of `width` bytes, back to back.
    pub(crate) fn dense(bytes: &'a [u8], count: usize, width: usize) -> Self {
        Self::strided(bytes, count, width, width)
    }

    /// The first `count` rows of an upper triangular matrix with `side` rows.
    pub(crate) fn triangle(bytes: &'a [u8], count: usize, side: usize, entry_len: usize) -> Self {
        assert!(0 < count && count <= side && entry_len >= super::WORD);
        let (width, entries) = (side * entry_len, count * side - count * (count - 1) / 2);
        Self {
            bytes: &bytes[..entries * entry_len],
            count,
            width,
            stride: width,
            indent: entry_len,
        }
    }

    /// The stored part of each row.
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.count).scan(0, move |start, i| {
            let row = &self.bytes[*start..][..self.width - i * self.indent];
            *start += self.stride - i * self.indent;
            Some(row)
        })
    }
}

/// Vectors of scalars in the form that the back end which prepared them multiplies by.
///
/// Vectors go in pairs. A pair has one table for each position, and these lie back to back.
#[derive(Clone, Copy)]
pub(crate) struct Scalars<'a> {
    tables: &'a [u8],
    vectors: usize,
    pair_len: usize,
}

impl<'a> Scalars<'a> {
    /// The room for the tables of `vectors` vectors of `len` elements.
    pub(crate) fn tables_len(vectors: usize, len: usize) -> usize {
        vectors.div_ceil(2) * Self::pair_len(len)
    }

    /// Tables are made four at a time.
    pub(super) fn pair_len(len: usize) -> usize {
        len.next_multiple_of(4) * TABLE
    }

    /// Views tables that [`Kernels::prepare`](super::Kernels::prepare) has filled.
    pub(crate) fn prepared(tables: &'a [u8], vectors: usize, len: usize) -> Self {
        Self {
            tables: &tables[..Self::tables_len(vectors, len)],
            vectors,
            pair_len: Self::pair_len(len),
        }
    }

    pub(crate) fn vectors(self) -> usize {
        self.vectors
    }

    /// The same vectors without their first `count` elements.
    pub(crate) fn skip(self, count: usize) -> Self {
        Self {
            tables: &self.tables[count * TABLE..],
            ..self
        }
    }

    /// The first `count` tables of vectors 2 `pair` and 2 `pair` + 1.
    pub(super) fn pair(self, pair: usize, count: usize) -> &'a [[u8; TABLE]] {
        &self.tables[pair * self.pair_len..].as_chunks().0[..count]
    }
}
