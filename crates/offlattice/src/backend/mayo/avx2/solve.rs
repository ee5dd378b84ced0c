//! Gaussian elimination on rows, two of which share each byte.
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

/// The elimination. Rows have labels, which are their numbers plus enough to make the last pair end
/// a word of the column. So the rows that are left take as few words as they can.
#[repr(C, align(32))]
struct System<'a> {
    /// The tables of the factors by which each pair takes the pivot row.
    tables: [[[u8; QUAD]; WORD / 4]; COLUMN_WORDS],
    /// The column to be cleared next. Reading it from the rows would wait for the update.
    column: [[u8; WORD]; COLUMN_WORDS],
    /// The column after it, before the update.
    following: [[u8; WORD]; COLUMN_WORDS],
    /// The label of the column's pivot row, in every byte.
    pivot: __m256i,
    /// The label of the next spare row, in every byte.
    spare: __m256i,
    rows: &'a mut [RowPair],
    unknowns: usize,
    first_label: usize,
}

#[target_feature(enable = "avx2")]
pub(super) fn solve(x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
    let unknowns = x.len();
    let rows = &mut scratch.as_chunks_mut().0[..unknowns.div_ceil(2)];
    transpose(rows, columns);
    let first_label = 2 * (COLUMN_WORDS * WORD - rows.len());
    let mut system = System {
        tables: [[[0; QUAD]; WORD / 4]; COLUMN_WORDS],
        column: [[0; WORD]; COLUMN_WORDS],
        following: [[0; WORD]; COLUMN_WORDS],
        pivot: _mm256_setzero_si256(),
        spare: splat((first_label + 2 * columns.width) as u8),
        rows,
        unknowns,
        first_label,
    };
    system.column.as_flattened_mut()[first_label / 2..][..columns.width]
        .copy_from_slice(&columns.bytes[..columns.width]);
    system.find_pivot(first_label);
    for c in 0..unknowns {
        match (unknowns - c) / WORD {
            0 => system.step::<1>(c),
            1 => system.step::<2>(c),
            2 => system.step::<3>(c),
            3 => system.step::<4>(c),
            _ => system.step::<5>(c),
        }
    }
    substitute(x, system.rows);
    let all_spares_used = _mm256_cmpeq_epi8(system.spare, splat((first_label + unknowns) as u8));
    _mm256_cvtsi256_si32(all_spares_used) as u8 & 1
}

impl System<'_> {
    /// Clears column `c` below a one in row `c`. The columns still in use fill `WORDS` words.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn step<const WORDS: usize>(&mut self, c: usize) {
        let (place, label) = (self.unknowns - c, self.first_label + c);
        assert!(place > 0 && place < WORDS * WORD);
        let mut sum = self.gather::<WORDS>(c, place - 1);
        self.tabulate_column(label);

        // Unless it is the pivot row, row c has a zero here. Added to the pivot row, it is what
        // the update leaves in that row's place.
        let is_pivot = _mm256_cmpeq_epi8(self.pivot, splat(label as u8));
        let (own_pair, shift) = (&mut self.rows[c / 2], 4 * (c % 2) as i32);
        for (sum, word) in sum.iter_mut().zip(own_pair.chunks(WORD)) {
            let own = _mm256_and_si256(
                _mm256_srl_epi16(load(word), _mm_cvtsi32_si128(shift)),
                splat(15),
            );
            *sum = _mm256_xor_si256(*sum, _mm256_andnot_si256(is_pivot, own));
        }
        let log_inverse =
            _mm256_shuffle_epi8(load_table(&LOG_INVERSE), broadcast_byte(&sum, place));
        let mut scaled = sum;
        for (scaled, word) in scaled.iter_mut().zip(own_pair.chunks_mut(WORD)) {
            *scaled = times_power(*scaled, log_inverse);
            let other = _mm256_and_si256(load(word), splat(0xf0 >> shift));
            store(
                word,
                _mm256_or_si256(other, _mm256_sll_epi16(*scaled, _mm_cvtsi32_si128(shift))),
            );
        }
        self.advance_column(label, broadcast_byte(&scaled, place - 1));
        self.find_pivot(label + 1);

        let tables = &self
            .tables
            .as_flattened()
            .as_flattened()
            .as_chunks::<TABLE>()
            .0[label / 2..];
        for (pair, table) in self.rows[c / 2..].iter_mut().zip(tables) {
            let table = load_table(table);
            for (word, scaled) in pair.chunks_mut(WORD).zip(scaled) {
                store(
                    word,
                    _mm256_xor_si256(load(word), _mm256_shuffle_epi8(table, scaled)),
                );
            }
        }
    }

    /// Finds the first row from `label` on that is not zero in the column, or else the next spare.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn find_pivot(&mut self, label: usize) {
        let mut first = self.spare;
        for word in label / (2 * WORD)..COLUMN_WORDS {
            for (half, elements) in nibbles(load(&self.column[word])).into_iter().enumerate() {
                let labels = _mm256_add_epi8(even_labels(word), splat(half as u8));
                let is_zero = _mm256_cmpeq_epi8(elements, _mm256_setzero_si256());
                let is_done =
                    _mm256_cmpeq_epi8(_mm256_min_epu8(labels, splat(label as u8 - 1)), labels);
                first = _mm256_min_epu8(
                    first,
                    _mm256_or_si256(_mm256_or_si256(labels, is_done), is_zero),
                );
            }
        }
        let first = _mm_min_epu8(
            _mm256_castsi256_si128(first),
            _mm256_extracti128_si256::<1>(first),
        );
        self.pivot = _mm256_broadcastb_epi8(_mm_minpos_epu16(_mm_min_epu8(
            first,
            _mm_srli_epi16::<8>(first),
        )));
    }

    /// Returns the pivot row with one element in each byte, and notes the column in `place`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn gather<const WORDS: usize>(&mut self, c: usize, place: usize) -> [__m256i; WORDS] {
        let label = self.first_label + c;
        // Each pair replaces the one before until this count of the pairs still to go is negative.
        let pivot_pair = _mm256_and_si256(_mm256_srli_epi16::<1>(self.pivot), splat(0x7f));
        let mut to_go = _mm256_sub_epi8(pivot_pair, splat(label as u8 / 2));
        let mut row = [_mm256_setzero_si256(); WORDS];
        for (pair, byte) in self.rows[c / 2..]
            .iter()
            .zip(&mut self.following.as_flattened_mut()[label / 2..])
        {
            for (kept, word) in row.iter_mut().zip(pair.chunks(WORD)) {
                *kept = _mm256_blendv_epi8(load(word), *kept, to_go);
            }
            to_go = _mm256_sub_epi8(to_go, splat(1));
            *byte = pair[place];
        }
        for word in &mut row {
            let [even, odd] = nibbles(*word);
            *word = _mm256_blendv_epi8(even, odd, _mm256_slli_epi16::<7>(self.pivot));
        }
        row
    }

    /// Turns the column into the factors of the update, and makes their tables. A spare pivot row
    /// is used up and gets a one. The pair of row `label` gets zeros down to that row.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn tabulate_column(&mut self, label: usize) {
        let is_spare = _mm256_cmpeq_epi8(self.pivot, self.spare);
        self.spare = _mm256_adds_epu8(self.spare, _mm256_and_si256(is_spare, splat(1)));
        let one = _mm256_blendv_epi8(splat(1), splat(16), _mm256_slli_epi16::<7>(self.pivot));
        for word in label / (2 * WORD)..COLUMN_WORDS {
            let holds =
                |row| _mm256_cmpeq_epi8(even_labels(word), _mm256_and_si256(row, splat(0xfe)));
            let set = _mm256_and_si256(holds(self.pivot), _mm256_and_si256(is_spare, one));
            let clear = _mm256_and_si256(
                holds(splat(label as u8)),
                splat(0xff >> (4 - label % 2 * 4)),
            );
            let factors =
                _mm256_andnot_si256(clear, _mm256_or_si256(load(&self.column[word]), set));
            store(&mut self.column[word], factors);
            tables::fill(
                &mut self.tables[word],
                (label / 8).saturating_sub(word * WORD / 4),
                factors,
            );
        }
    }

    /// Moves on to the following column as the update will leave it, given the pivot row's element.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn advance_column(&mut self, label: usize, element: __m256i) {
        let table = times_power(element, load_table(&LOG));
        for word in label / (2 * WORD)..COLUMN_WORDS {
            let [even, odd] = nibbles(load(&self.column[word]));
            let odd = _mm256_slli_epi16::<4>(_mm256_shuffle_epi8(table, odd));
            let change = _mm256_or_si256(_mm256_shuffle_epi8(table, even), odd);
            store(
                &mut self.column[word],
                _mm256_xor_si256(load(&self.following[word]), change),
            );
        }
    }
}

/// Finds the unknowns, last first. Each is its row times those found so far, with a one for y.
#[target_feature(enable = "avx2")]
fn substitute(x: &mut [u8], rows: &[RowPair]) {
    let mut logs = [splat(LOG[0]); MAX_ELEMENTS / WORD];
    logs[0] = _mm256_insert_epi8::<0>(logs[0], LOG[1].cast_signed());
    for (place, (c, unknown)) in (1..).zip(x.iter_mut().enumerate().rev()) {
        let shift = _mm_cvtsi32_si128(4 * (c % 2) as i32);
        let mut sum = _mm256_setzero_si256();
        for (word, &log) in rows[c / 2].chunks(WORD).zip(&logs[..=place / WORD]) {
            let elements = _mm256_and_si256(_mm256_srl_epi16(load(word), shift), splat(15));
            sum = _mm256_xor_si256(sum, times_power(elements, log));
        }
        sum = _mm256_xor_si256(sum, _mm256_permute2x128_si256::<1>(sum, sum));
        sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<8>(sum, sum));
        sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<4>(sum, sum));
        sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<2>(sum, sum));
        sum = _mm256_xor_si256(sum, _mm256_alignr_epi8::<1>(sum, sum));
        *unknown = _mm256_cvtsi256_si32(sum) as u8;
        let is_here = _mm256_cmpeq_epi8(even_labels(0), splat(2 * (place % WORD) as u8));
        let log = _mm256_shuffle_epi8(load_table(&LOG), sum);
        logs[place / WORD] = _mm256_blendv_epi8(logs[place / WORD], log, is_here);
    }
}

/// The labels of the even rows in a word of a column.
#[inline]
#[target_feature(enable = "avx2")]
fn even_labels(word: usize) -> __m256i {
    let first: [u8; WORD] = core::array::from_fn(|i| 2 * i as u8);
    _mm256_add_epi8(load(&first), splat((2 * WORD * word) as u8))
}

#[inline]
#[target_feature(enable = "avx2")]
fn broadcast_byte(row: &[__m256i], place: usize) -> __m256i {
    let four =
        _mm256_permutevar8x32_epi32(row[place / WORD], _mm256_set1_epi32((place / 4) as i32));
    _mm256_shuffle_epi8(four, splat((place % 4) as u8))
}

/// Multiplies elements by those with the logarithms `log`.
#[inline]
#[target_feature(enable = "avx2")]
fn times_power(elements: __m256i, log: __m256i) -> __m256i {
    let sum = _mm256_adds_epu8(_mm256_shuffle_epi8(load_table(&LOG), elements), log);
    _mm256_shuffle_epi8(
        load_table(&EXP),
        _mm256_min_epu8(sum, _mm256_sub_epi8(sum, splat(15))),
    )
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
