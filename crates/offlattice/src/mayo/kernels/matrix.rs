//! The matrices that kernels read. The constructors check that all rows lie within the bytes, and
//! the raw pointers of the AVX2 and NEON kernels rely on that.

/// How rows of packed elements lie in memory. All but `count` are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) count: usize,
    pub(crate) width: usize,
    /// The distance from the first row to the second.
    pub(crate) stride: usize,
    /// The leading zeros that each row adds, and how much shorter each stride is than the last.
    /// Other bytes lie in the place of these zeros.
    pub(crate) indent: usize,
}

impl Shape {
    /// Where row `row` starts, counting its leading zeros.
    #[inline]
    pub(crate) fn origin(self, row: usize) -> usize {
        row * self.stride - row * row.saturating_sub(1) / 2 * self.indent
    }

    /// The bytes of leading zeros in row `row`.
    #[inline]
    pub(crate) fn zeros(self, row: usize) -> usize {
        row * self.indent
    }
}

/// Rows of packed elements.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    bytes: &'a [u8],
    shape: Shape,
}

impl<'a> Rows<'a> {
    /// `count` rows of `width` bytes that start `stride` bytes apart.
    #[inline]
    pub(crate) fn strided(bytes: &'a [u8], count: usize, width: usize, stride: usize) -> Self {
        assert!(count > 0 && width <= stride);
        Self {
            bytes: &bytes[..(count - 1) * stride + width],
            shape: Shape {
                count,
                width,
                stride,
                indent: 0,
            },
        }
    }

    /// `count` rows of `width` bytes, back to back.
    #[inline]
    pub(crate) fn dense(bytes: &'a [u8], count: usize, width: usize) -> Self {
        Self::strided(bytes, count, width, width)
    }

    /// The first `count` rows of an upper triangular matrix, each stored from the diagonal on.
    #[inline]
    pub(crate) fn triangle(bytes: &'a [u8], count: usize, side: usize, entry_len: usize) -> Self {
        assert!(0 < count && count <= side);
        Self {
            bytes: &bytes[..count * (2 * side + 1 - count) / 2 * entry_len],
            shape: Shape {
                count,
                width: side * entry_len,
                stride: (side - 1) * entry_len,
                indent: entry_len,
            },
        }
    }

    /// The transpose of these rows, which are whole and made of m-vectors.
    #[inline]
    pub(crate) fn transposed(self, entry_len: usize) -> Transposed<'a> {
        assert!(self.shape.indent == 0);
        Transposed {
            rows: self,
            entry_len,
            addend: None,
        }
    }

    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    pub(crate) fn shape(self) -> Shape {
        self.shape
    }

    /// Each row without its leading zeros.
    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let Self { bytes, shape } = self;
        let mut origin = 0;
        (0..shape.count).map(move |row| {
            let zeros = shape.zeros(row);
            let elements = &bytes[origin + zeros..origin + shape.width];
            origin += shape.stride - zeros;
            elements
        })
    }
}

/// The transpose of a matrix of m-vectors, which is read where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Transposed<'a> {
    pub(crate) rows: Rows<'a>,
    pub(crate) entry_len: usize,
    pub(crate) addend: Option<&'a [u8]>,
}

impl<'a> Transposed<'a> {
    /// The sum of this and a matrix of its shape, whose rows lie back to back.
    pub(crate) fn plus(self, addend: &'a [u8]) -> Self {
        let addend = Some(addend);
        Self { addend, ..self }
    }

    /// The number of rows, and the bytes in each.
    #[inline]
    pub(crate) fn size(self) -> [usize; 2] {
        let Shape { count, width, .. } = self.rows.shape;
        [width / self.entry_len, count * self.entry_len]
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
    #[inline]
    pub(crate) fn size(self) -> [usize; 2] {
        match self {
            Self::Rows(rows) => [rows.shape.count, rows.shape.width],
            Self::Transposed(transposed) => transposed.size(),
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
