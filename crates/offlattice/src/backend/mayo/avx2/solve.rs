//! Gauss-Jordan elimination on rows, two of which share each byte.
//!
//! Spare rows of zeros make the system square. A column without a pivot turns the next spare row
//! into the equation "this unknown is zero", so step c always finds a pivot, and leaves it in row
//! c. The rows were independent if the spare rows were enough. Columns are stored from right to
//! left after y, so the part of a row that still matters is an ever shorter prefix.

use core::arch::x86_64::*;

use super::tables::{self, QUAD};
use super::{Rows, WORD, load, load_half, load_table, nibbles, splat, store};
use crate::backend::mayo::matrix::{MAX_ELEMENTS, TABLE};

/// Byte p holds the elements in place p of an even row and of the odd row after it.
type RowPair = [u8; MAX_ELEMENTS];
/// The words in a column of row pairs.
const COLUMN_WORDS: usize = (MAX_ELEMENTS / 2).div_ceil(WORD);

/// The powers of x.
const EXP: [u8; 16] = [1, 2, 4, 8, 3, 6, 12, 11, 5, 10, 7, 14, 15, 13, 9, 0];
/// Logarithms to the base x. That of zero keeps its top bit in a sum, so a shuffle gives zero.
const LOG: [u8; 16] = [0xc0, 0, 1, 4, 2, 8, 5, 10, 3, 14, 9, 7, 6, 13, 11, 12];
/// The logarithm of the inverse. Zero counts as one, which is what a spare row stands for.
const LOG_INVERSE: [u8; 16] = [0, 0, 14, 11, 13, 7, 10, 5, 12, 1, 6, 8, 9, 2, 4, 3];

#[repr(align(32))]
struct System<'a> {
    /// The column to be cleared next.
    column: [[u8; WORD]; COLUMN_WORDS],
    tables: [[[u8; QUAD]; WORD / 4]; COLUMN_WORDS],
    /// The number of the next spare row, in every byte.
    spare: __m256i,
    rows: &'a mut [RowPair],
    unknowns: usize,
}

#[target_feature(enable = "avx2")]
pub(super) fn solve(x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
    let unknowns = x.len();
    let rows = &mut scratch.as_chunks_mut().0[..unknowns.div_ceil(2)];
    transpose(rows, columns);
    let mut system = System {
        column: [[0; WORD]; COLUMN_WORDS],
        tables: [[[0; QUAD]; WORD / 4]; COLUMN_WORDS],
        spare: splat(2 * columns.width as u8),
        rows,
        unknowns,
    };
    system.column.as_flattened_mut()[..columns.width]
        .copy_from_slice(&columns.bytes[..columns.width]);
    for c in 0..unknowns {
        match (unknowns - c) / WORD {
            0 => system.step::<1>(c),
            1 => system.step::<2>(c),
            2 => system.step::<3>(c),
            3 => system.step::<4>(c),
            _ => system.step::<5>(c),
        }
    }
    // The column after the last is y.
    let y = system.column.as_flattened();
    for (c, unknown) in x.iter_mut().enumerate() {
        *unknown = y[c / 2] >> (c % 2 * 4) & 15;
    }
    _mm256_extract_epi8::<0>(_mm256_cmpeq_epi8(system.spare, splat(unknowns as u8))) as u8 & 1
}

impl System<'_> {
    /// Clears column `c` but for a one in row `c`. The columns still in use fill `WORDS` words.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn step<const WORDS: usize>(&mut self, c: usize) {
        let place = self.unknowns - c;
        assert!(place > 0 && place < WORDS * WORD);
        let (pivot, is_spare) = self.find_pivot(c);
        self.tabulate_column(c, pivot, is_spare);

        // Unless it is the pivot row, row c has a zero here. Added to the pivot row, it is what
        // the update leaves in that row's place.
        let mut sum = self.gather::<WORDS>(c, pivot);
        let is_row_c = _mm256_cmpeq_epi8(pivot, splat(c as u8));
        let own_pair = &mut self.rows[c / 2];
        for (sum, word) in sum.iter_mut().zip(own_pair.chunks(WORD)) {
            let [even, odd] = nibbles(load(word));
            let own = if c.is_multiple_of(2) { even } else { odd };
            *sum = _mm256_xor_si256(*sum, _mm256_andnot_si256(is_row_c, own));
        }
        let scaled = divide(sum, broadcast_byte(sum[WORDS - 1], place % WORD));
        for (word, scaled) in own_pair.chunks_mut(WORD).zip(scaled) {
            let (kept, own) = if c.is_multiple_of(2) {
                (0xf0, scaled)
            } else {
                (0x0f, _mm256_slli_epi16::<4>(scaled))
            };
            store(
                word,
                _mm256_or_si256(_mm256_and_si256(load(word), splat(kept)), own),
            );
        }

        let tables = self
            .tables
            .as_flattened()
            .as_flattened()
            .as_chunks::<TABLE>()
            .0;
        for ((pair, table), next) in self
            .rows
            .iter_mut()
            .zip(tables)
            .zip(self.column.as_flattened_mut())
        {
            let table = load_table(table);
            for (word, scaled) in pair.chunks_mut(WORD).zip(scaled) {
                store(
                    word,
                    _mm256_xor_si256(load(word), _mm256_shuffle_epi8(table, scaled)),
                );
            }
            *next = pair[place - 1];
        }
    }

    /// The first row from `c` on that is not zero in the column, or else the next spare row, and a
    /// mask that tells the latter. Both fill every byte.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn find_pivot(&mut self, c: usize) -> (__m256i, __m256i) {
        // Counted from row c, the finished rows wrap around to the far end.
        let origin = splat(c as u8);
        let mut nearest = _mm256_sub_epi8(self.spare, origin);
        for word in c / (2 * WORD)..self.rows.len().div_ceil(WORD) {
            let even = _mm256_sub_epi8(even_rows(word), origin);
            let distances = [even, _mm256_add_epi8(even, splat(1))];
            for (elements, distance) in nibbles(load(&self.column[word])).into_iter().zip(distances)
            {
                let is_zero = _mm256_cmpeq_epi8(elements, _mm256_setzero_si256());
                nearest = _mm256_min_epu8(nearest, _mm256_or_si256(distance, is_zero));
            }
        }
        let nearest = _mm_min_epu8(
            _mm256_castsi256_si128(nearest),
            _mm256_extracti128_si256::<1>(nearest),
        );
        let nearest = _mm_minpos_epu16(_mm_min_epu8(nearest, _mm_srli_epi16::<8>(nearest)));
        let pivot = _mm256_add_epi8(_mm256_broadcastb_epi8(nearest), origin);
        let is_spare = _mm256_cmpeq_epi8(pivot, self.spare);
        self.spare = _mm256_adds_epu8(self.spare, _mm256_and_si256(is_spare, splat(1)));
        (pivot, is_spare)
    }

    /// Makes each pair's table from the column, with a one in a spare pivot row and zero in row c.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn tabulate_column(&mut self, c: usize, pivot: __m256i, is_spare: __m256i) {
        let one = _mm256_and_si256(
            is_spare,
            _mm256_blendv_epi8(splat(1), splat(16), _mm256_slli_epi16::<7>(pivot)),
        );
        let quads = self.rows.len().div_ceil(4);
        for (word, tables) in self.tables.as_flattened_mut()[..quads]
            .chunks_mut(WORD / 4)
            .enumerate()
        {
            let holds =
                |row| _mm256_cmpeq_epi8(even_rows(word), _mm256_and_si256(row, splat(0xfe)));
            let factors = _mm256_or_si256(
                load(&self.column[word]),
                _mm256_and_si256(holds(pivot), one),
            );
            let own = _mm256_and_si256(holds(splat(c as u8)), splat(15 << (c % 2 * 4)));
            tables::fill(tables, _mm256_andnot_si256(own, factors));
        }
    }

    /// Row `pivot`, which is not before row `c`, with one element in each byte.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn gather<const WORDS: usize>(&self, c: usize, pivot: __m256i) -> [__m256i; WORDS] {
        let mut distance =
            _mm256_sub_epi8(_mm256_and_si256(pivot, splat(0xfe)), splat(c as u8 & 0xfe));
        let mut row = [_mm256_setzero_si256(); WORDS];
        for pair in &self.rows[c / 2..] {
            let is_here = _mm256_cmpeq_epi8(distance, _mm256_setzero_si256());
            for (sum, word) in row.iter_mut().zip(pair.chunks(WORD)) {
                *sum = _mm256_or_si256(*sum, _mm256_and_si256(is_here, load(word)));
            }
            distance = _mm256_sub_epi8(distance, splat(2));
        }
        for word in &mut row {
            let [even, odd] = nibbles(*word);
            *word = _mm256_blendv_epi8(even, odd, _mm256_slli_epi16::<7>(pivot));
        }
        row
    }
}

/// The numbers of the even rows in a word of a column.
#[inline]
#[target_feature(enable = "avx2")]
fn even_rows(word: usize) -> __m256i {
    let first: [u8; WORD] = core::array::from_fn(|i| 2 * i as u8);
    _mm256_add_epi8(load(&first), splat((2 * WORD * word) as u8))
}

#[inline]
#[target_feature(enable = "avx2")]
fn broadcast_byte(word: __m256i, index: usize) -> __m256i {
    let four = _mm256_permutevar8x32_epi32(word, _mm256_set1_epi32((index / 4) as i32));
    _mm256_shuffle_epi8(four, splat((index % 4) as u8))
}

#[inline]
#[target_feature(enable = "avx2")]
fn divide<const WORDS: usize>(mut row: [__m256i; WORDS], divisor: __m256i) -> [__m256i; WORDS] {
    let factor = _mm256_shuffle_epi8(load_table(&LOG_INVERSE), divisor);
    for word in &mut row {
        let log = _mm256_add_epi8(_mm256_shuffle_epi8(load_table(&LOG), *word), factor);
        let reduced = _mm256_min_epu8(log, _mm256_sub_epi8(log, splat(15)));
        *word = _mm256_shuffle_epi8(load_table(&EXP), reduced);
    }
    row
}

/// Turns the columns into pairs of rows, in tiles of 32 columns by 16 pairs.
#[target_feature(enable = "avx2")]
fn transpose(rows: &mut [RowPair], columns: Rows<'_>) {
    for place in (0..columns.count).step_by(WORD) {
        for top in (0..columns.width).step_by(16) {
            let top = top.min(columns.width - 16);
            // The places after the first column repeat it, and are never used.
            let piece = |offset: usize| {
                let column = (columns.count - 1).saturating_sub(place + offset);
                load_half(&columns.bytes[column * columns.stride + top..])
            };
            let mut tile = [_mm256_setzero_si256(); 16];
            for (i, word) in tile.iter_mut().enumerate() {
                *word = _mm256_set_m128i(piece(i + 16), piece(i));
            }
            for _ in 0..4 {
                let before = tile;
                for i in 0..8 {
                    tile[2 * i] = _mm256_unpacklo_epi8(before[i], before[i + 8]);
                    tile[2 * i + 1] = _mm256_unpackhi_epi8(before[i], before[i + 8]);
                }
            }
            for (pair, word) in rows[top..][..16].iter_mut().zip(tile) {
                store(&mut pair[place..], word);
            }
        }
    }
}
