//! Products with public scalars, by the Method of Four Russians.
//!
//! The sixteen sums of each four rows are tabulated once for all vectors. One bit of a vector's four
//! scalars for those rows then picks one sum, and Horner's rule on x joins the four bits.

use alloc::vec;
use alloc::vec::Vec;

use super::Masks;
use crate::arch::Portable;
use crate::mayo::kernels::lanes::Lanes;
use crate::mayo::kernels::walk::{Span, Walk, down_rows, down_transposed};
use crate::mayo::kernels::word::Limbs;
use crate::mayo::kernels::{Matrix, Scalars, WORD};

type Wide = Limbs<8>;

/// The groups of four rows whose sums stay in the level 1 cache together.
const GROUPS: usize = 16;

impl Lanes for Portable {
    type Vector = Wide;
    const LEN: usize = size_of::<Wide>();

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Wide {
        Wide::load(bytes)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], vector: Wide) {
        vector.store(bytes);
    }
}

/// Whether `matrix` can be cut into strips.
pub(super) fn takes(matrix: Matrix<'_>) -> bool {
    let has_wide_entries = match matrix {
        Matrix::Rows(rows) => !(1..WORD).contains(&rows.shape().indent),
        Matrix::Transposed(transposed) => transposed.entry_len >= WORD,
    };
    has_wide_entries && matrix.size()[1] >= Portable::LEN
}

pub(super) fn multiply_add_vartime(
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Masks>,
    matrix: Matrix<'_>,
) {
    let [count, _] = matrix.size();
    let mut product = Product {
        sums,
        stride,
        vectors: scalars.vectors(),
        choices: choices(scalars, count),
        row_sums: vec![[Wide::ZERO; 16]; GROUPS.min(count.div_ceil(4))],
    };
    match matrix {
        Matrix::Rows(rows) => {
            down_rows::<Portable>(rows, |span, walk| product.add_strip(span, walk));
        }
        Matrix::Transposed(matrix) => {
            down_transposed::<_, true>(Portable, matrix, |span, walk| {
                product.add_strip(span, walk)
            });
        }
    }
}

/// For each block of [`GROUPS`] groups, each vector, each bit and each group: the sum to pick.
fn choices(scalars: Scalars<'_, Masks>, count: usize) -> Vec<[[u8; GROUPS]; 4]> {
    let (vectors, pairs) = (scalars.vectors(), scalars.pairs());
    let mut choices = vec![[[0; GROUPS]; 4]; count.div_ceil(4 * GROUPS) * vectors];
    for (group, tables) in scalars.tables(count).chunks(4 * pairs).enumerate() {
        let block = &mut choices[group / GROUPS * vectors..][..vectors];
        for (pair, choices) in block.chunks_mut(2).enumerate() {
            let mut bits = 0;
            for (row, &masks) in tables[pair..].iter().step_by(pairs).enumerate() {
                bits |= u64::from_le_bytes(masks) & 0x0101_0101_0101_0101 << row;
            }
            for (choices, choice) in choices
                .as_flattened_mut()
                .iter_mut()
                .zip(bits.to_le_bytes())
            {
                choices[group % GROUPS] = choice;
            }
        }
    }
    choices
}

struct Product<'a> {
    sums: &'a mut [u8],
    stride: usize,
    vectors: usize,
    choices: Vec<[[u8; GROUPS]; 4]>,
    row_sums: Vec<[Wide; 16]>,
}

impl Product<'_> {
    fn add_strip(&mut self, span: Span, mut walk: impl Walk<Portable>) {
        let blocks = (0..span.rows).step_by(4 * GROUPS);
        for (top, choices) in blocks.zip(self.choices.chunks_exact(self.vectors)) {
            let row_sums = &mut self.row_sums[..GROUPS.min((span.rows - top).div_ceil(4))];
            for row_sums in &mut *row_sums {
                for bit in 0..4 {
                    let row = if walk.has_whole_row() {
                        let [place] = walk.places();
                        walk.load(Portable, place)
                    } else {
                        walk.next(Portable)
                    };
                    let (without, with) = row_sums.split_at_mut(1 << bit);
                    with[0] = row;
                    for (with, without) in with[1..].iter_mut().zip(&without[1..]) {
                        *with = *without ^ row;
                    }
                }
            }
            for (sums, choices) in self.sums.chunks_mut(self.stride).zip(choices) {
                let product = pick(row_sums, choices) & span.own_bytes(Portable);
                span.add(Portable, sums, product);
            }
        }
    }
}

/// One vector's product with one block of a strip.
#[inline(always)]
fn pick(row_sums: &[[Wide; 16]], choices: &[[u8; GROUPS]; 4]) -> Wide {
    let mut product = Wide::ZERO;
    for choices in choices.iter().rev() {
        product = product.times_x();
        for (row_sums, &choice) in row_sums.iter().zip(choices) {
            product ^= row_sums[usize::from(choice % 16)];
        }
    }
    product
}
