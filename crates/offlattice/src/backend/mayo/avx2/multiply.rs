//! Scalar vectors times a matrix, one strip of 32 bytes at a time.

use core::arch::x86_64::*;
use core::ptr::null;

use super::strips::strips;
use super::walk::{JOINED, JOINED_PLUS, MAX_PAIRS, PLAIN, Sums, Walk, sum_strip};
use super::{Matrix, Rows, Scalars, Transposed, WORD, load, splat};
use crate::backend::mayo::matrix::TABLE;

/// # Safety
///
/// `sums` must be writable, and with `ADD` also initialised.
#[target_feature(enable = "avx2")]
pub(super) unsafe fn multiply<const ADD: bool>(
    sums: *mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    matrix: Matrix<'_>,
) {
    let ([_, width], pairs) = (matrix.shape(), scalars.pairs());
    assert!(width >= WORD && sums.len() >= (scalars.vectors() - 1) * stride + width);
    let per_pass = pairs.div_ceil(pairs.div_ceil(MAX_PAIRS));
    for first in (0..pairs).step_by(per_pass) {
        let pass = match per_pass.min(pairs - first) {
            1 => pass::<ADD, 1>,
            2 => pass::<ADD, 2>,
            3 => pass::<ADD, 3>,
            4 => pass::<ADD, 4>,
            5 => pass::<ADD, 5>,
            _ => pass::<ADD, MAX_PAIRS>,
        };
        // SAFETY: the assertion covers the row of each vector.
        unsafe {
            pass(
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
#[target_feature(enable = "avx2")]
unsafe fn pass<const ADD: bool, const PAIRS: usize>(
    sums: *mut u8,
    stride: usize,
    scalars: Scalars<'_>,
    first: usize,
    matrix: Matrix<'_>,
) {
    let [count, _] = matrix.shape();
    let vectors = (scalars.vectors() - 2 * first).min(2 * PAIRS);
    assert!(first + PAIRS <= scalars.pairs() && vectors >= 2 * PAIRS - 1);
    let mut pass = Pass::<ADD, PAIRS> {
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
            table_step: scalars.pairs() * TABLE,
        },
    };
    // SAFETY: the caller vouches for the sums, and each of the `count` rows has all its tables.
    unsafe {
        match matrix {
            Matrix::Rows(rows) => pass.over_rows(rows),
            Matrix::Transposed(matrix) if ADD => pass.over_transposed(matrix),
            Matrix::Transposed(_) => unreachable!("transposes are only ever added"),
        }
    }
}

/// The methods need `sums` and the tables of `walk` to fit their matrix, of at least a word's width.
struct Pass<const ADD: bool, const PAIRS: usize> {
    sums: *mut u8,
    stride: usize,
    /// Whether the last pair has only one vector.
    is_odd: bool,
    walk: Walk,
}

impl<const ADD: bool, const PAIRS: usize> Pass<ADD, PAIRS> {
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn over_rows(&mut self, rows: Rows<'_>) {
        let mut walk = self.walk;
        (walk.step, walk.indent) = if rows.arranged {
            (WORD, 0)
        } else {
            (rows.stride, rows.indent)
        };
        let mut next = rows.bytes.as_ptr();
        for strip in strips(rows) {
            let lowest;
            walk.rows = strip.bottom;
            if rows.arranged {
                (walk.data, lowest) = (next, next.wrapping_add(strip.bottom * WORD));
                next = lowest.wrapping_add(WORD);
            } else {
                walk.data = next.wrapping_add(strip.at);
                lowest = walk.data.wrapping_add(strip.origin);
            }
            _mm_prefetch::<_MM_HINT_T0>(lowest.wrapping_add(3 * WORD).cast());
            let mask = load(tail_mask(strip.zeros.saturating_sub(strip.at).min(WORD)));
            // SAFETY: these are the words of a strip of `rows`, all of which lie within its bytes.
            // Arranged ones were made from the same strips. And at + 32 <= width.
            unsafe {
                let lowest = _mm256_and_si256(_mm256_loadu_si256(lowest.cast()), mask);
                self.add(
                    sum_strip::<PLAIN, PAIRS>(walk, lowest),
                    strip.at,
                    strip.overlap,
                );
            }
        }
    }

    /// A word of a row of the transpose is the end of one entry and the start of the one below it.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn over_transposed(&mut self, matrix: Transposed<'_>) {
        let Transposed {
            rows, entry_len, ..
        } = matrix;
        let (mut walk, width) = (self.walk, rows.count * entry_len);
        (walk.step, walk.addend_step) = (entry_len, width);
        let (mut row, mut offset) = (0, 0);
        for start in (0..width).step_by(WORD) {
            let at = start.min(width - WORD);
            offset -= start - at;
            let straddles = offset + WORD > entry_len;
            let mask = tail_mask((entry_len - offset).min(WORD));
            let first = &rows.bytes[row * rows.stride + offset..];
            let second = &first[usize::from(straddles) * (rows.stride - entry_len)..];
            let last = walk.rows * entry_len;
            let mut lowest =
                _mm256_blendv_epi8(load(&first[last..]), load(&second[last..]), load(mask));
            (walk.data, walk.other, walk.mask) = (first.as_ptr(), second.as_ptr(), mask.as_ptr());
            // SAFETY: the walk visits words that lie before those of the lowest row, which were in
            // bounds, and at + 32 <= width.
            unsafe {
                let products = if let Some(addend) = matrix.addend {
                    walk.addend = addend[at..].as_ptr();
                    lowest = _mm256_xor_si256(lowest, load(&addend[walk.rows * width + at..]));
                    sum_strip::<JOINED_PLUS, PAIRS>(walk, lowest)
                } else if straddles {
                    sum_strip::<JOINED, PAIRS>(walk, lowest)
                } else {
                    sum_strip::<PLAIN, PAIRS>(walk, lowest)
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
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn add(&mut self, mut products: Sums, at: usize, overlap: usize) {
        if ADD && overlap > 0 {
            for sum in products[..PAIRS].as_flattened_mut() {
                *sum = _mm256_and_si256(*sum, load(tail_mask(overlap)));
            }
        }
        for (pair, &[low, high]) in products[..PAIRS].iter().enumerate() {
            for (vector, product) in (2 * pair..).zip(separate(low, high)) {
                if vector < 2 * PAIRS - 1 || !self.is_odd {
                    // SAFETY: the vector exists, and the caller keeps the strip within its row.
                    unsafe {
                        let sum = self.sums.add(vector * self.stride + at).cast::<__m256i>();
                        if ADD {
                            _mm_prefetch::<_MM_HINT_T0>(sum.wrapping_add(2).cast());
                            sum.write_unaligned(_mm256_xor_si256(sum.read_unaligned(), product));
                        } else {
                            sum.write_unaligned(product);
                        }
                    }
                }
            }
        }
    }
}

/// Turns a pair's sums by nibble of the data into its sums by vector.
#[inline]
#[target_feature(enable = "avx2")]
fn separate(low: __m256i, high: __m256i) -> [__m256i; 2] {
    let swap = _mm256_and_si256(
        _mm256_xor_si256(_mm256_srli_epi16::<4>(low), high),
        splat(15),
    );
    [
        _mm256_xor_si256(low, _mm256_slli_epi16::<4>(swap)),
        _mm256_xor_si256(high, swap),
    ]
}

/// A word with ones in all but its first `len` bytes.
#[inline]
fn tail_mask(len: usize) -> &'static [u8] {
    #[repr(align(64))]
    struct Masks([[u8; WORD]; 2]);
    static MASKS: Masks = Masks([[0; WORD], [0xff; WORD]]);
    &MASKS.0.as_flattened()[WORD - len..]
}
