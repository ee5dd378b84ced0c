//! Gauss-Jordan elimination on columns, with GFNI's arithmetic in the field of AES.
//!
//! GF(16) is a subfield of that GF(256). A byte of a column holds two elements as a + bβ, where β
//! is outside the subfield, so one product with an element of the subfield scales both. A column
//! fills one or two registers. The secret row of a pivot is only ever an index within them.

use super::affine::{Affine, Block, block};
use crate::arch::mask;
use crate::mayo::kernels::{Rows, copy_entries};

/// The bytes in a register.
const LEN: usize = 64;

pub(crate) trait ByteField: Affine {
    /// Modulo x^8 + x^4 + x^3 + x + 1.
    fn byte_products(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Zero stays zero.
    fn byte_inverses(self, bytes: Self::Vector) -> Self::Vector;

    /// One byte of one or two `words`, in every byte. All bytes of `index` are the same, and count
    /// modulo the length of the words.
    fn pick<const WORDS: usize>(
        self,
        words: [Self::Vector; WORDS],
        index: Self::Vector,
    ) -> Self::Vector;

    /// A bit for each byte, set unless it is zero.
    fn nonzero_bytes(self, bytes: Self::Vector) -> u64;

    /// The bytes whose bit in `chosen` is set, and zero in place of the others.
    fn chosen_bytes(self, bytes: Self::Vector, chosen: u64) -> Self::Vector;
}

/// The product in the field of AES.
pub(super) const fn byte_product(mut a: u8, b: u8) -> u8 {
    let (mut product, mut bit) = (0, 0);
    while bit < 8 {
        product ^= a & (b >> bit & 1).wrapping_neg();
        a = a << 1 ^ 0x1b & (a >> 7).wrapping_neg();
        bit += 1;
    }
    product
}

/// The images of 1, x, x^2 and x^3: the powers of a root of x^4 + x + 1.
const SUBFIELD: [u8; 4] = {
    let root = 0x5c;
    let square = byte_product(root, root);
    assert!(byte_product(square, square) == root ^ 1);
    [1, root, square, byte_product(square, root)]
};
const BETA: u8 = 2;

/// The byte a + bβ for two packed elements.
const fn embed(packed: u8) -> u8 {
    let (mut byte, mut bit) = (0, 0);
    while bit < 4 {
        byte ^= (packed >> bit & 1) * SUBFIELD[bit];
        byte ^= (packed >> (bit + 4) & 1) * byte_product(SUBFIELD[bit], BETA);
        bit += 1;
    }
    byte
}

/// The inverse of [`embed`].
const fn unembed(byte: u8) -> u8 {
    let mut packed = 0;
    while embed(packed) != byte {
        packed += 1;
    }
    packed
}

const EMBED: Block = block!(|packed| embed(packed));
const UNEMBED: Block = block!(|byte| unembed(byte));
/// These take a + bβ to a, and to b.
const EVEN_ROW: Block = block!(|byte| embed(unembed(byte) & 15));
const ODD_ROW: Block = block!(|byte| embed(unembed(byte) >> 4));

/// For [`Kernels::solver_len`](crate::mayo::kernels::Kernels::solver_len).
pub(crate) fn solver_len(unknowns: usize, entry_len: usize) -> usize {
    (unknowns + 1) * entry_len.next_multiple_of(LEN)
}

/// For [`Kernels::solve`](crate::mayo::kernels::Kernels::solve).
pub(crate) fn solve<F: ByteField>(
    cpu: F,
    x: &mut [u8],
    columns: Rows<'_>,
    scratch: &mut [u8],
) -> u8 {
    const { assert!(F::LEN == LEN) };
    let entry_len = columns.shape().width;
    copy_entries(cpu, scratch, entry_len.next_multiple_of(LEN), columns);
    let words = scratch.as_chunks_mut().0;
    cpu.vectorised(
        #[inline(always)]
        || match entry_len {
            ..=LEN => eliminate::<F, 1>(cpu, x, words.as_chunks_mut().0, entry_len),
            _ => eliminate::<F, 2>(cpu, x, words.as_chunks_mut().0, entry_len),
        },
    )
}

type Column<const WORDS: usize> = [[u8; LEN]; WORDS];

#[inline(always)]
fn eliminate<F: ByteField, const WORDS: usize>(
    cpu: F,
    x: &mut [u8],
    columns: &mut [Column<WORDS>],
    entry_len: usize,
) -> u8 {
    for word in columns.as_flattened_mut() {
        let embedded = cpu.affine(cpu.load(word), cpu.splat_block(EMBED));
        cpu.store(word, embedded);
    }
    let every_byte = u128::MAX >> (128 - entry_len);
    let mut free = FreeRows {
        even: every_byte,
        odd: every_byte,
    };
    let mut pivot = free.take_pivot(cpu, load(cpu, &columns[0]));
    for c in 0..x.len() {
        let [cleared, next, later @ ..] = &mut columns[c..] else {
            unreachable!("y follows the unknowns");
        };
        pivot.row.note_in(&mut cleared[0]);
        // The search for the next pivot is one long chain, which the other columns then overlap.
        let next = pivot.update(cpu, next);
        if later.is_empty() {
            break;
        }
        let next_pivot = free.take_pivot(cpu, next);
        for column in later {
            pivot.update(cpu, column);
        }
        pivot = next_pivot;
    }

    // Each unknown is the element of y in the row of its pivot.
    let y = load(cpu, &columns[x.len()]);
    for (unknown, column) in x.iter_mut().zip(&*columns) {
        let element = Row::noted_in(&column[0]).element(cpu, y);
        let mut bytes = [0; LEN];
        cpu.store(&mut bytes, cpu.affine(element, cpu.splat_block(UNEMBED)));
        *unknown = bytes[0];
    }
    !any(free.even | free.odd) as u8 & 1
}

#[inline(always)]
fn load<F: ByteField, const WORDS: usize>(cpu: F, column: &Column<WORDS>) -> [F::Vector; WORDS] {
    let mut words = [cpu.splat(0); WORDS];
    for (word, bytes) in words.iter_mut().zip(column) {
        *word = cpu.load(bytes);
    }
    words
}

/// Ones unless `bits` is zero.
#[inline(always)]
fn any(bits: u128) -> u64 {
    mask::nonzero(bits as u64 | (bits >> 64) as u64)
}

/// The rows that have had no pivot, as a bit for the byte that each is in.
struct FreeRows {
    even: u128,
    odd: u128,
}

impl FreeRows {
    /// Takes a row in which `column` is not zero. If there is none, the pivot changes nothing.
    #[inline(always)]
    fn take_pivot<F: ByteField, const WORDS: usize>(
        &mut self,
        cpu: F,
        column: [F::Vector; WORDS],
    ) -> Pivot<F, WORDS> {
        let even = self.even & nonzero_rows(cpu, column, EVEN_ROW);
        let odd = self.odd & nonzero_rows(cpu, column, ODD_ROW);
        let byte = (even | odd) & (even | odd).wrapping_neg();
        let (even, odd) = (byte & even, byte & !even);
        self.even ^= even;
        self.odd ^= odd;
        let row = Row {
            index: byte.wrapping_sub(1).count_ones() as u8,
            projection: EVEN_ROW & any(even) | ODD_ROW & any(odd),
        };

        // With a one added in the pivot's row, the update leaves that row divided by the pivot.
        let one = cpu.splat(1 & any(even) as u8 | BETA & any(odd) as u8);
        let inverse = cpu.byte_inverses(row.element(cpu, column));
        let mut factors = column;
        for (word, factors) in factors.iter_mut().enumerate() {
            let unit = cpu.chosen_bytes(one, (byte >> (LEN * word)) as u64);
            *factors = cpu.byte_products(*factors ^ unit, inverse);
        }
        Pivot { row, factors }
    }
}

/// A bit for each byte of `column` in which the row that `projection` chooses is not zero.
#[inline(always)]
fn nonzero_rows<F: ByteField, const WORDS: usize>(
    cpu: F,
    column: [F::Vector; WORDS],
    projection: Block,
) -> u128 {
    let mut bits = 0;
    for (word, &bytes) in column.iter().enumerate() {
        let elements = cpu.affine(bytes, cpu.splat_block(projection));
        bits |= u128::from(cpu.nonzero_bytes(elements)) << (LEN * word);
    }
    bits
}

/// A secret row.
#[derive(Clone, Copy)]
struct Row {
    /// The byte of a column that it is in.
    index: u8,
    /// [`EVEN_ROW`] or [`ODD_ROW`], or zero for no row at all.
    projection: Block,
}

impl Row {
    /// The element of `column` in this row, in every byte.
    #[inline(always)]
    fn element<F: ByteField, const WORDS: usize>(
        self,
        cpu: F,
        column: [F::Vector; WORDS],
    ) -> F::Vector {
        let byte = cpu.pick(column, cpu.splat(self.index));
        cpu.affine(byte, cpu.splat_block(self.projection))
    }

    #[inline(always)]
    fn note_in(self, spare: &mut [u8; LEN]) {
        spare[..8].copy_from_slice(&self.projection.to_ne_bytes());
        spare[8] = self.index;
    }

    #[inline(always)]
    fn noted_in(spare: &[u8; LEN]) -> Self {
        Self {
            index: spare[8],
            projection: Block::from_ne_bytes(spare.as_chunks().0[0]),
        }
    }
}

/// The row operations that turn one column into a single one.
struct Pivot<F: ByteField, const WORDS: usize> {
    row: Row,
    /// The multiple of the pivot's row that each row takes.
    factors: [F::Vector; WORDS],
}

impl<F: ByteField, const WORDS: usize> Pivot<F, WORDS> {
    /// Applies the operations to `column`, and returns it.
    #[inline(always)]
    fn update(&self, cpu: F, column: &mut Column<WORDS>) -> [F::Vector; WORDS] {
        let mut words = load(cpu, column);
        let element = self.row.element(cpu, words);
        for word in 0..WORDS {
            words[word] = words[word] ^ cpu.byte_products(self.factors[word], element);
            cpu.store(&mut column[word], words[word]);
        }
        words
    }
}
