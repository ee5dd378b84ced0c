//! MAYO's products by byte shuffles, one strip of 32 bytes at a time. AVX2 and NEON share all but
//! the loop down a strip.

use core::mem::MaybeUninit;
use core::ptr::{from_mut, null};
use core::slice;

use super::Buffer;
use super::buffer::assume_written;
use crate::mayo::kernels::vector::tables::Table;
use crate::mayo::kernels::vector::{Lanes, Shape, Shuffles, strips, tail_mask};
use crate::mayo::kernels::{Kernels, Matrix, Rows, Scalars, Transposed, WORD};

/// A pair of vectors takes two words for its sums.
pub(super) const MAX_PAIRS: usize = 6;

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
pub(super) type Sums<L> = [[<L as Lanes>::Vector; 2]; MAX_PAIRS];

/// A row's word is at `data`.
pub(super) const PLAIN: u8 = 0;
/// The bytes that `mask` marks come from `other` instead.
pub(super) const JOINED: u8 = 1;
/// The same, and the word at `addend` is added.
pub(super) const JOINED_PLUS: u8 = 2;

/// The way down a strip. The mode says which of the pointers count.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) rows: usize,
    pub(super) data: *const u8,
    /// The distance to the next row. Unless words are joined, it shrinks by `indent` each time.
    pub(super) step: usize,
    pub(super) indent: usize,
    pub(super) other: *const u8,
    pub(super) mask: *const u8,
    pub(super) addend: *const u8,
    pub(super) addend_step: usize,
    /// The first table of the first row.
    pub(super) tables: *const Table,
    /// The bytes from one row's tables to the next.
    pub(super) table_step: usize,
}

pub(super) trait SumStrip: Kernels + Shuffles {
    /// Hints that the cache line at `address`, which need not be valid, will soon be read.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// Adds the products of the rows of `walk` to the first `PAIRS` of `sums`.
    ///
    /// # Safety
    ///
    /// For each of its rows the walk must reach `PAIRS` readable tables, and 32 readable bytes
    /// through every pointer of its mode.
    unsafe fn add_rows<const MODE: u8, const PAIRS: usize>(self, sums: &mut Sums<Self>, walk: Walk);
}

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
            1 => compiled_pass::<S, ADD, 1>,
            2 => compiled_pass::<S, ADD, 2>,
            3 => compiled_pass::<S, ADD, 3>,
            4 => compiled_pass::<S, ADD, 4>,
            5 => compiled_pass::<S, ADD, 5>,
            _ => compiled_pass::<S, ADD, MAX_PAIRS>,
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

unsafe fn compiled_pass<S: SumStrip, const ADD: bool, const PAIRS: usize>(
    cpu: S,
    sums: *mut u8,
    stride: usize,
    scalars: Scalars<'_, Table>,
    first: usize,
    matrix: Operand<'_>,
) {
    cpu.vectorised(
        #[inline(always)]
        // SAFETY: the caller vouches for the sums.
        move || unsafe { pass::<S, ADD, PAIRS>(cpu, sums, stride, scalars, first, matrix) },
    );
}

/// Does the work of `PAIRS` pairs of vectors, from pair `first` on, whose rows are at `sums`.
#[inline(always)]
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
    let (bytes, shape, are_strips) = match matrix {
        Operand::Matrix(Matrix::Rows(rows)) => (rows.bytes(), rows.shape(), false),
        Operand::Strips(strips) => (&*strips.words, strips.shape, true),
        Operand::Matrix(Matrix::Transposed(matrix)) => {
            assert!(ADD, "transposes are only ever added");
            // SAFETY: the caller vouches for the sums, and each of the `count` rows has its tables.
            return unsafe { pass.over_transposed(matrix) };
        }
    };
    // SAFETY: as above, and the bytes are those of the shape.
    unsafe { pass.over_rows(bytes, shape, are_strips) }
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

/// Sums the products of the rows of `walk`, and of `last` as the row after them.
///
/// # Safety
///
/// As for [`SumStrip::add_rows`], with tables for one more row.
#[inline(always)]
unsafe fn sum_strip<S: SumStrip, const MODE: u8, const PAIRS: usize>(
    cpu: S,
    walk: Walk,
    last: S::Vector,
) -> Sums<S> {
    const { assert!(size_of::<S::Vector>() == WORD) };
    let last_tables = walk.tables.wrapping_byte_add(walk.rows * walk.table_step);
    let mut sums = [[cpu.splat(0); 2]; MAX_PAIRS];
    let [low, high] = cpu.nibbles(last);
    for (pair, sums) in sums[..PAIRS].iter_mut().enumerate() {
        // SAFETY: the caller vouches for the tables of the row after the walk.
        let table = cpu.table(unsafe { &*last_tables.add(pair) });
        *sums = [cpu.shuffle(table, low), cpu.shuffle(table, high)];
    }
    // SAFETY: the caller vouches for the walk.
    unsafe { cpu.add_rows::<MODE, PAIRS>(&mut sums, walk) };
    sums
}
