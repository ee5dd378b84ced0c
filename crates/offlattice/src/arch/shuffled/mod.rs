//! MAYO's products by byte shuffles, one strip of 32 bytes at a time. AVX2 and NEON share all but
//! the loop down a strip.

pub(super) mod strip;

use core::mem::MaybeUninit;
use core::ptr::{from_mut, null};
use core::slice;

use strip::{JOINED, JOINED_PLUS, MAX_PAIRS, PLAIN, SumStrip, Sums, Walk, sum_strip};

use super::Buffer;
use super::buffer::assume_written;
use crate::mayo::kernels::vector::tables::Table;
use crate::mayo::kernels::vector::{Shape, strips, tail_mask};
use crate::mayo::kernels::{Matrix, Rows, Scalars, Transposed, WORD};

/// The words of some rows in the order in which they are multiplied: each strip from the top down.
pub(crate) struct Strips {
    words: Buffer,
    shape: Shape,
}

impl Strips {
    pub(super) fn new(rows: Rows<'_>) -> Self {
        let shape = rows.shape();
        let mut words = Buffer::zeroed(
            strips(shape, WORD)
                .map(|strip| (strip.bottom + 1) * WORD)
                .sum(),
        );
        let mut places = words.chunks_exact_mut(WORD);
        for strip in strips(shape, WORD) {
            for (row, place) in (0..strip.bottom + 1).zip(&mut places) {
                place.copy_from_slice(&rows.bytes()[shape.origin(row) + strip.at..][..WORD]);
            }
        }
        Self { words, shape }
    }
}

/// A matrix in any form that this kernel reads.
#[derive(Clone, Copy)]
pub(super) enum Operand<'a> {
    Matrix(Matrix<'a>),
    Strips(&'a Strips),
}

impl Operand<'_> {
    /// The number of rows, and the bytes in each.
    fn size(self) -> [usize; 2] {
        match self {
            Self::Matrix(matrix) => matrix.size(),
            Self::Strips(strips) => [strips.shape.count, strips.shape.width],
        }
    }
}

pub(super) fn add(
    cpu: impl SumStrip,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Table>,
    matrix: Operand<'_>,
) {
    // SAFETY: the sums are initialised.
    unsafe { multiply::<_, true>(cpu, sums, stride, scalars, matrix) }
}

/// Like [`add`] with sums that start as zeros, but does not write those first.
pub(super) fn write<'a>(
    cpu: impl SumStrip,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Table>,
    matrix: Operand<'_>,
) -> &'a mut [u8] {
    let [_, width] = matrix.size();
    assert!(room.len() == scalars.vectors() * stride);
    for row in room.chunks_exact_mut(stride) {
        row[width..].fill(MaybeUninit::new(0));
    }
    // SAFETY: the kernel writes the first `width` bytes of each row.
    unsafe {
        multiply::<_, false>(cpu, from_mut(room) as *mut [u8], stride, scalars, matrix);
        assume_written(room)
    }
}

/// # Safety
///
/// `sums` must be writable, and with `ADD` also initialised.
unsafe fn multiply<S: SumStrip, const ADD: bool>(
    cpu: S,
    sums: *mut [u8],
    stride: usize,
    scalars: Scalars<'_, Table>,
    matrix: Operand<'_>,
) {
    let ([_, width], pairs) = (matrix.size(), scalars.pairs());
    assert!(width >= WORD && sums.len() >= (scalars.vectors() - 1) * stride + width);
    let per_pass = pairs.div_ceil(pairs.div_ceil(MAX_PAIRS));
    for first in (0..pairs).step_by(per_pass) {
        let pass = match per_pass.min(pairs - first) {
            1 => pass::<S, ADD, 1>,
            2 => pass::<S, ADD, 2>,
            3 => pass::<S, ADD, 3>,
            4 => pass::<S, ADD, 4>,
            5 => pass::<S, ADD, 5>,
            _ => pass::<S, ADD, MAX_PAIRS>,
        };
        // SAFETY: the assertion covers the row of each vector.
        unsafe {
            pass(
                cpu,
                sums.cast::<u8>().add(2 * first * stride),
                stride,
                scalars,
                first,
                matrix,
            )
        };
    }
}

/// Does the work of `PAIRS` pairs of vectors, from pair `first` on, whose rows are at `sums`.
unsafe fn pass<S: SumStrip, const ADD: bool, const PAIRS: usize>(
    cpu: S,
    sums: *mut u8,
    stride: usize,
    scalars: Scalars<'_, Table>,
    first: usize,
    matrix: Operand<'_>,
) {
    let [count, _] = matrix.size();
    let vectors = (scalars.vectors() - 2 * first).min(2 * PAIRS);
    assert!(first + PAIRS <= scalars.pairs() && vectors >= 2 * PAIRS - 1);
    let mut pass = Pass::<S, ADD, PAIRS> {
        cpu,
        sums,
        stride,
        is_odd: vectors < 2 * PAIRS,
        walk: Walk {
            rows: count - 1,
            data: null(),
            step: 0,
            indent: 0,
            other: null(),
            mask: null(),
            addend: null(),
            addend_step: 0,
            tables: scalars.tables(count)[first..].as_ptr(),
            table_step: scalars.pairs() * size_of::<Table>(),
        },
    };
    cpu.vectorised(
        #[inline(always)]
        // SAFETY: the caller vouches for the sums, and each of the `count` rows has its tables.
        move || unsafe { pass.over(matrix) },
    );
}

/// The methods need `sums` and the tables of `walk` to fit their matrix, of at least a word's width.
struct Pass<S, const ADD: bool, const PAIRS: usize> {
    cpu: S,
    sums: *mut u8,
    stride: usize,
    /// Whether the last pair has only one vector.
    is_odd: bool,
    walk: Walk,
}

impl<S: SumStrip, const ADD: bool, const PAIRS: usize> Pass<S, ADD, PAIRS> {
    #[inline(always)]
    unsafe fn over(&mut self, matrix: Operand<'_>) {
        let (bytes, shape, are_strips) = match matrix {
            Operand::Matrix(Matrix::Rows(rows)) => (rows.bytes(), rows.shape(), false),
            Operand::Strips(strips) => (&*strips.words, strips.shape, true),
            Operand::Matrix(Matrix::Transposed(matrix)) => {
                assert!(ADD, "transposes are only ever added");
                // SAFETY: the caller vouches for the sums and the tables.
                return unsafe { self.over_transposed(matrix) };
            }
        };
        // SAFETY: as above, and the bytes are those of the shape.
        unsafe { self.over_rows(bytes, shape, are_strips) }
    }

    #[inline(always)]
    unsafe fn over_rows(&mut self, bytes: &[u8], shape: Shape, are_strips: bool) {
        assert!(shape.indent == 0 || shape.indent >= WORD);
        let (cpu, mut walk) = (self.cpu, self.walk);
        (walk.step, walk.indent) = if are_strips {
            (WORD, 0)
        } else {
            (shape.stride, shape.indent)
        };
        let mut next = bytes.as_ptr();
        for strip in strips(shape, WORD) {
            let lowest;
            walk.rows = strip.bottom;
            if are_strips {
                (walk.data, lowest) = (next, next.wrapping_add(strip.bottom * WORD));
                next = lowest.wrapping_add(WORD);
            } else {
                walk.data = next.wrapping_add(strip.at);
                lowest = walk.data.wrapping_add(strip.origin);
            }
            cpu.prefetch(lowest.wrapping_add(3 * WORD));
            let mask = cpu.load(tail_mask(strip.zeros.saturating_sub(strip.at).min(WORD)));
            // SAFETY: these are the words of a strip of the shape, all of which lie within the
            // bytes. `Strips` were made from the same strips. And at + 32 <= width.
            unsafe {
                let lowest = cpu.load(slice::from_raw_parts(lowest, WORD)) & mask;
                self.add(
                    sum_strip::<S, PLAIN, PAIRS>(cpu, walk, lowest),
                    strip.at,
                    strip.overlap,
                );
            }
        }
    }

    /// A word of a row of the transpose is the end of one entry and the start of the one below it.
    #[inline(always)]
    unsafe fn over_transposed(&mut self, matrix: Transposed<'_>) {
        let Transposed {
            rows, entry_len, ..
        } = matrix;
        assert!(entry_len >= WORD);
        let (cpu, bytes, stride) = (self.cpu, rows.bytes(), rows.shape().stride);
        let (mut walk, width) = (self.walk, rows.shape().count * entry_len);
        (walk.step, walk.addend_step) = (entry_len, width);
        let (mut row, mut offset) = (0, 0);
        for start in (0..width).step_by(WORD) {
            let at = start.min(width - WORD);
            offset -= start - at;
            let straddles = offset + WORD > entry_len;
            let mask = tail_mask((entry_len - offset).min(WORD));
            let first = &bytes[row * stride + offset..];
            let second = &first[usize::from(straddles) * (stride - entry_len)..];
            let last = walk.rows * entry_len;
            let mut lowest = cpu.select(
                cpu.load(mask),
                cpu.load(&second[last..]),
                cpu.load(&first[last..]),
            );
            (walk.data, walk.other, walk.mask) = (first.as_ptr(), second.as_ptr(), mask.as_ptr());
            // SAFETY: the walk visits words that lie before those of the lowest row, which were in
            // bounds, and at + 32 <= width.
            unsafe {
                let products = if let Some(addend) = matrix.addend {
                    walk.addend = addend[at..].as_ptr();
                    lowest = lowest ^ cpu.load(&addend[walk.rows * width + at..]);
                    sum_strip::<S, JOINED_PLUS, PAIRS>(cpu, walk, lowest)
                } else if straddles {
                    sum_strip::<S, JOINED, PAIRS>(cpu, walk, lowest)
                } else {
                    sum_strip::<S, PLAIN, PAIRS>(cpu, walk, lowest)
                };
                self.add(products, at, start - at);
            }
            offset += WORD;
            if offset >= entry_len {
                (row, offset) = (row + 1, offset - entry_len);
            }
        }
    }

    /// Stores a strip's products from byte `at` on, or adds all but their first `overlap` bytes.
    #[inline(always)]
    unsafe fn add(&mut self, mut products: Sums<S>, at: usize, overlap: usize) {
        let cpu = self.cpu;
        if ADD && overlap > 0 {
            for sum in products[..PAIRS].as_flattened_mut() {
                *sum = *sum & cpu.load(tail_mask(overlap));
            }
        }
        for (pair, &by_nibble) in products[..PAIRS].iter().enumerate() {
            for (vector, product) in (2 * pair..).zip(cpu.transpose_nibbles(by_nibble)) {
                if vector < 2 * PAIRS - 1 || !self.is_odd {
                    // SAFETY: the vector exists, and the caller keeps the strip within its row.
                    unsafe {
                        let sum = self.sums.add(vector * self.stride + at).cast::<S::Vector>();
                        if ADD {
                            cpu.prefetch(sum.wrapping_add(2).cast());
                            sum.write_unaligned(sum.read_unaligned() ^ product);
                        } else {
                            sum.write_unaligned(product);
                        }
                    }
                }
            }
        }
    }
}

/// The items of [`Kernels`](crate::mayo::kernels::Kernels) that this module supplies.
macro_rules! products {
    () => {
        type Table = Table;
        type Arranged = shuffled::Strips;

        fn arrange(self, triangle: Rows<'_>) -> shuffled::Strips {
            shuffled::Strips::new(triangle)
        }

        fn multiply_add(
            self,
            sums: &mut [u8],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Table>,
            matrix: $crate::mayo::kernels::Matrix<'_>,
        ) {
            shuffled::add(
                self,
                sums,
                stride,
                scalars,
                shuffled::Operand::Matrix(matrix),
            );
        }

        fn multiply<'a>(
            self,
            room: &'a mut [core::mem::MaybeUninit<u8>],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Table>,
            rows: Rows<'_>,
        ) -> &'a mut [u8] {
            shuffled::write(
                self,
                room,
                stride,
                scalars,
                shuffled::Operand::Matrix(rows.into()),
            )
        }

        fn multiply_arranged<'a>(
            self,
            room: &'a mut [core::mem::MaybeUninit<u8>],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Table>,
            triangle: &shuffled::Strips,
        ) -> &'a mut [u8] {
            shuffled::write(
                self,
                room,
                stride,
                scalars,
                shuffled::Operand::Strips(triangle),
            )
        }
    };
}
pub(super) use products;
