//! Scalar vectors times a matrix by GFNI, down one strip at a time with the sums in registers.

use core::mem::MaybeUninit;

use super::Lanes;
use super::affine::{Affine, Block};
use super::prepared::Prepared;
use crate::arch::{Ladder, zeroed};
use crate::mayo::kernels::walk::{Span, Walk, down_rows, down_transposed};
use crate::mayo::kernels::{Matrix, Scalars};

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
/// The first vector's products are the low halves of the bytes.
type Sums<A, const PAIRS: usize> = [[<A as Lanes>::Vector; 2]; PAIRS];

#[derive(Clone, Copy)]
enum Operand<'a, A> {
    Matrix(Matrix<'a>),
    Prepared(&'a Prepared<A>),
}

/// For [`Kernels::multiply_add`](crate::mayo::kernels::Kernels::multiply_add), with a matrix that
/// is at least one vector wide.
pub(crate) fn add<A: Affine>(
    cpu: A,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: Matrix<'_>,
) {
    add_in_passes(cpu, sums, stride, scalars, Operand::Matrix(matrix));
}

/// For [`Kernels::multiply_arranged`](crate::mayo::kernels::Kernels::multiply_arranged).
pub(crate) fn write<'a, A: Affine>(
    cpu: A,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: &Prepared<A>,
) -> &'a mut [u8] {
    let sums = zeroed(room);
    add_in_passes(cpu, sums, stride, scalars, Operand::Prepared(matrix));
    sums
}

fn add_in_passes<A: Affine>(
    cpu: A,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Block>,
    operand: Operand<'_, A>,
) {
    let [count, width] = match operand {
        Operand::Matrix(matrix) => matrix.size(),
        Operand::Prepared(matrix) => matrix.size,
    };
    let (pairs, blocks) = (scalars.pairs(), scalars.tables(count));
    // A pair takes two registers.
    let per_pass = pairs.div_ceil(pairs.div_ceil(if A::IS_WIDE { 7 } else { 6 }));
    for first in (0..pairs).step_by(per_pass) {
        let pass = Pass {
            cpu,
            sums: &mut sums[2 * first * stride..],
            stride,
            width,
            vectors: scalars.vectors() - 2 * first,
            blocks: &blocks[first..],
            pairs,
        };
        match per_pass.min(pairs - first) {
            1 => pass.run::<1>(operand),
            2 => pass.run::<2>(operand),
            3 => pass.run::<3>(operand),
            4 => pass.run::<4>(operand),
            5 => pass.run::<5>(operand),
            7 if A::IS_WIDE => pass.run::<7>(operand),
            _ => pass.run::<6>(operand),
        }
    }
}

/// The work of some of the `pairs` of vectors, from one of them on.
struct Pass<'a, A> {
    cpu: A,
    /// The rows of the `vectors` from that pair on, each of `width` bytes.
    sums: &'a mut [u8],
    stride: usize,
    width: usize,
    vectors: usize,
    /// From that pair's first block on.
    blocks: &'a [Block],
    pairs: usize,
}

impl<'a, A: Affine> Pass<'a, A> {
    /// Each kind of walk gets a function of its own, which leaves its loop all the registers.
    fn run<const PAIRS: usize>(self, operand: Operand<'_, A>) {
        let cpu = self.cpu;
        match operand {
            Operand::Matrix(Matrix::Rows(rows)) => cpu.vectorised(
                #[inline(always)]
                || {
                    let mut pass = self.split::<PAIRS>();
                    down_rows::<A>(
                        rows,
                        #[inline(always)]
                        |span, walk| pass.add_strip::<false>(span, walk),
                    );
                },
            ),
            Operand::Matrix(Matrix::Transposed(matrix)) => cpu.vectorised(
                #[inline(always)]
                || {
                    let mut pass = self.split::<PAIRS>();
                    down_transposed(
                        cpu,
                        matrix,
                        #[inline(always)]
                        |span, walk| pass.add_strip::<false>(span, walk),
                    );
                },
            ),
            Operand::Prepared(matrix) => cpu.vectorised(
                #[inline(always)]
                || {
                    let mut pass = self.split::<PAIRS>();
                    matrix.down(
                        #[inline(always)]
                        |span, walk| pass.add_strip::<true>(span, walk),
                    );
                },
            ),
        }
    }

    #[inline(always)]
    fn split<const PAIRS: usize>(self) -> SplitPass<'a, A, PAIRS> {
        let has_spare = self.vectors < 2 * PAIRS;
        let mut chunks = self.sums.chunks_mut(self.stride);
        let mut rows: [[&mut [u8]; 2]; PAIRS] = core::array::from_fn(|_| Default::default());
        for (vector, row) in rows.as_flattened_mut().iter_mut().enumerate() {
            if vector + 1 < 2 * PAIRS || !has_spare {
                *row = &mut chunks.next().unwrap_or_default()[..self.width];
            }
        }
        SplitPass {
            cpu: self.cpu,
            rows,
            has_spare,
            blocks: self.blocks,
            pairs: self.pairs,
        }
    }
}

/// A [`Pass`] with its rows apart. They have one length, so one check of bounds serves for all.
struct SplitPass<'a, A, const PAIRS: usize> {
    cpu: A,
    rows: [[&'a mut [u8]; 2]; PAIRS],
    /// Whether the last pair has only one vector.
    has_spare: bool,
    blocks: &'a [Block],
    pairs: usize,
}

impl<A: Affine, const PAIRS: usize> SplitPass<'_, A, PAIRS> {
    #[inline(always)]
    fn add_strip<const PREPARED: bool>(&mut self, span: Span, mut walk: impl Walk<A>) {
        let cpu = self.cpu;
        let mut sums = [[cpu.splat(0); 2]; PAIRS];
        let mut blocks = Ladder::even(self.blocks, span.rows.div_ceil(2), PAIRS, 2 * self.pairs);

        while walk.has_whole_rows(4) {
            let ([a, b, c, d], [upper, lower]) = (walk.places(), blocks.take());
            let upper_rows = interleave::<A, PREPARED>(cpu, [walk.load(cpu, a), walk.load(cpu, b)]);
            if A::IS_WIDE {
                let lower_rows =
                    interleave::<A, PREPARED>(cpu, [walk.load(cpu, c), walk.load(cpu, d)]);
                add_four_rows(cpu, &mut sums, [upper_rows, lower_rows], [upper, lower]);
            } else {
                add_two_rows(cpu, &mut sums, upper_rows, upper);
                let lower_rows =
                    interleave::<A, PREPARED>(cpu, [walk.load(cpu, c), walk.load(cpu, d)]);
                add_two_rows(cpu, &mut sums, lower_rows, lower);
            }
        }
        while blocks.rungs_left() > 0 {
            let [blocks] = blocks.take();
            let rows = interleave::<A, PREPARED>(cpu, [walk.next(cpu), walk.next(cpu)]);
            add_two_rows(cpu, &mut sums, rows, blocks);
        }

        let own_bytes = span.own_bytes(cpu);
        for (pair, [even_row, odd_row]) in self.rows.iter_mut().enumerate() {
            let [even, odd] = cpu.transpose_nibbles(sums[pair]);
            span.add(cpu, even_row, even & own_bytes);
            if pair + 1 < PAIRS || !self.has_spare {
                span.add(cpu, odd_row, odd & own_bytes);
            }
        }
    }
}

/// The low nibbles of two rows, and their high nibbles.
#[inline(always)]
fn interleave<A: Affine, const PREPARED: bool>(cpu: A, rows: [A::Vector; 2]) -> [A::Vector; 2] {
    if PREPARED {
        rows
    } else {
        cpu.transpose_nibbles(rows)
    }
}

#[inline(always)]
fn add_two_rows<A: Affine, const PAIRS: usize>(
    cpu: A,
    sums: &mut Sums<A, PAIRS>,
    rows: [A::Vector; 2],
    blocks: &[Block],
) {
    for (sums, &block) in sums.iter_mut().zip(blocks) {
        let block = cpu.splat_block(block);
        for half in 0..2 {
            sums[half] = cpu.add_in_place(sums[half], cpu.affine(rows[half], block));
        }
    }
}

#[inline(always)]
fn add_four_rows<A: Affine, const PAIRS: usize>(
    cpu: A,
    sums: &mut Sums<A, PAIRS>,
    [upper_rows, lower_rows]: [[A::Vector; 2]; 2],
    [upper_blocks, lower_blocks]: [&[Block]; 2],
) {
    for (pair, sums) in sums.iter_mut().enumerate() {
        let upper = cpu.splat_block(upper_blocks[pair]);
        let lower = cpu.splat_block(lower_blocks[pair]);
        for half in 0..2 {
            let products = [
                cpu.affine(upper_rows[half], upper),
                cpu.affine(lower_rows[half], lower),
            ];
            sums[half] = cpu.add_two_in_place(sums[half], products);
        }
    }
}
