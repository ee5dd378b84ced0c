//! Scalar vectors times a matrix, one strip of 32 bytes at a time, from the bottom row up.

use core::arch::asm;
use core::arch::x86_64::*;

use super::strips::strips;
use super::{Rows, Scalars, WORD, load, splat, store};
use crate::backend::mayo::matrix::TABLE;

/// A pair of vectors takes two registers for its sums.
const MAX_PAIRS: usize = 6;

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
type Sums = [[__m256i; 2]; MAX_PAIRS];

#[target_feature(enable = "avx2")]
pub(super) fn multiply<const ADD: bool>(
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    rows: Rows<'_>,
) {
    /// A strip that spans more than this overflows the processor's nearest cache of page addresses.
    const REACH: usize = 44 << 12;

    let parts = rows.origin(rows.count - 1).div_ceil(REACH);
    if parts > 1 && rows.full > 1 && !rows.arranged {
        let (top, rest) = rows.split((rows.count / parts).min(rows.full - 1));
        multiply::<ADD>(sums, stride, scalars, top);
        return multiply::<true>(sums, stride, scalars.skip(top.count), rest);
    }
    let pairs = scalars.pairs();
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
        pass(
            &mut sums[2 * first * stride..],
            stride,
            scalars,
            first,
            rows,
        );
    }
}

/// Does the work of `PAIRS` pairs of vectors, from pair `first` on.
#[target_feature(enable = "avx2")]
fn pass<const ADD: bool, const PAIRS: usize>(
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    first: usize,
    rows: Rows<'_>,
) {
    let Rows {
        bytes,
        count,
        width,
        indent,
        ..
    } = rows;
    let (tables, pairs) = (scalars.tables(count), scalars.pairs());
    let vectors = (scalars.vectors() - 2 * first).min(2 * PAIRS);
    assert!(first + PAIRS <= pairs && vectors >= 2 * PAIRS - 1);
    assert!(width >= WORD && sums.len() >= (vectors - 1) * stride + width);

    let mut rest = bytes;
    for strip in strips(rows) {
        let (at, height) = (strip.at, strip.bottom + 1);
        let (data, step, indent) = if rows.arranged {
            let data;
            (data, rest) = rest.split_at(height * WORD);
            (data.as_ptr(), WORD.wrapping_neg(), 0)
        } else {
            (
                bytes.as_ptr().wrapping_add(strip.origin + at),
                strip.step,
                indent,
            )
        };
        let walk = Walk {
            rows: height,
            data,
            step,
            indent,
            tables: tables.as_ptr().wrapping_add(strip.bottom * pairs + first),
            table_step: pairs * TABLE,
        };
        // SAFETY: the walk visits the words just split off, or else byte `at` of rows `bottom` to 0,
        // where all of `Rows` lies within `bytes` and at + 32 <= width. Each of the `count` rows
        // has `pairs` tables, and first + PAIRS <= pairs.
        let mut products = unsafe {
            let lowest = clear_front(
                _mm256_loadu_si256(data.cast()),
                strip.zeros.saturating_sub(at),
            );
            sum_strip::<PAIRS>(lowest, walk)
        };
        if ADD && strip.overlap > 0 {
            for sum in products[..PAIRS].as_flattened_mut() {
                *sum = clear_front(*sum, strip.overlap);
            }
        }
        for (pair, &[low, high]) in products[..PAIRS].iter().enumerate() {
            for (vector, product) in (2 * pair..).zip(separate(low, high)) {
                if vector < vectors {
                    let start = vector * stride + at;
                    // SAFETY: vector < vectors and at + 32 <= width, so the assertion covers this.
                    let sum = unsafe { sums.get_unchecked_mut(start..start + WORD) };
                    store(
                        sum,
                        if ADD {
                            _mm256_xor_si256(load(sum), product)
                        } else {
                            product
                        },
                    );
                }
            }
        }
    }
}

/// The way up a strip.
struct Walk {
    rows: usize,
    /// The strip's bytes in the lowest row.
    data: *const u8,
    /// The distance back to the next row, which grows by `indent` each time.
    step: usize,
    indent: usize,
    /// The first table of the lowest row.
    tables: *const [u8; TABLE],
    table_step: usize,
}

/// Sums the products in a strip, with `lowest` in place of the bytes of its lowest row.
/// More than half of all time is spent here. It is assembly because six pairs need every register,
/// which makes the compiler spill sums, and because the compiler would turn the multiplication into
/// a shift, which competes with the shuffles for their two ports.
///
/// # Safety
///
/// For each of its rows, of which there is at least one, the walk must reach 32 readable bytes and
/// `PAIRS` readable tables.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn sum_strip<const PAIRS: usize>(lowest: __m256i, walk: Walk) -> Sums {
    /// The nibble mask, and the factor whose high product is a shift down by four bits.
    #[repr(align(64))]
    struct Constants(#[expect(dead_code, reason = "read by the assembly")] [[u16; 16]; 2]);
    static CONSTANTS: Constants = Constants([[0x0f0f; 16], [1 << 12; 16]]);

    macro_rules! pair {
        ($pair:literal, $low:literal, $high:literal) => {
            concat!(
                ".if {pairs} > ",
                $pair,
                "\n",
                "vbroadcasti128 ymm14, [{tables} + 16 * ",
                $pair,
                "]\n",
                "vpshufb ymm15, ymm14, ymm12\n",
                "vpshufb ymm14, ymm14, ymm13\n",
                "vpxor ",
                $low,
                ", ",
                $low,
                ", ymm15\n",
                "vpxor ",
                $high,
                ", ",
                $high,
                ", ymm14\n",
                ".endif"
            )
        };
    }

    let mut strip = [[_mm256_setzero_si256(); 2]; MAX_PAIRS];
    // SAFETY: the loop reads what the caller vouches for and `CONSTANTS`, and writes no memory.
    unsafe {
        asm!(
                ".if {pairs} < 6",
                "vmovdqa ymm10, [{constants}]",
                "vmovdqa ymm11, [{constants} + 32]",
                ".endif",

                "jmp 3f",
        ".p2align 6",
        "2:",
        "sub {data}, {step}",
        "add {step}, {indent}",
        "sub {tables}, {table_step}",
        "vmovdqu ymm12, [{data}]",
        "3:",
        "prefetcht0 [{data} + 96]",
                ".if {pairs} < 6",
                "vpmulhuw ymm13, ymm12, ymm11",
                "vpand ymm12, ymm12, ymm10",
                "vpand ymm13, ymm13, ymm10",
                ".else",
                "vpmulhuw ymm13, ymm12, [{constants} + 32]",
                "vpand ymm12, ymm12, [{constants}]",
                "vpand ymm13, ymm13, [{constants}]",
                ".endif",
                pair!(0, "ymm0", "ymm1"),
                pair!(1, "ymm2", "ymm3"),
                pair!(2, "ymm4", "ymm5"),
                pair!(3, "ymm6", "ymm7"),
                pair!(4, "ymm8", "ymm9"),
                pair!(5, "ymm10", "ymm11"),
                "dec {rows}",
                "jnz 2b",
                pairs = const PAIRS,
                constants = in(reg) &raw const CONSTANTS,
                rows = inout(reg) walk.rows => _,
        data = inout(reg) walk.data => _,
        step = inout(reg) walk.step => _,
        indent = in(reg) walk.indent,
        tables = inout(reg) walk.tables => _,
        table_step = in(reg) walk.table_step,
                inout("ymm0") strip[0][0], inout("ymm1") strip[0][1],
                inout("ymm2") strip[1][0], inout("ymm3") strip[1][1],
                inout("ymm4") strip[2][0], inout("ymm5") strip[2][1],
                inout("ymm6") strip[3][0], inout("ymm7") strip[3][1],
                inout("ymm8") strip[4][0], inout("ymm9") strip[4][1],
                inout("ymm10") strip[5][0], inout("ymm11") strip[5][1],
                inout("ymm12") lowest => _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
                options(nostack, readonly),
            );
    }
    strip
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

/// Clears the first `len` bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn clear_front(data: __m256i, len: usize) -> __m256i {
    static MASKS: [[u8; WORD]; 2] = [[0; WORD], [0xff; WORD]];
    _mm256_and_si256(data, load(&MASKS.as_flattened()[WORD - len..]))
}
