//! Scalar vectors times a matrix by GFNI, down one strip at a time with the sums in registers.

use core::mem::MaybeUninit;

use super::Lanes;
use super::affine::{Affine, Block};
use super::prepared::Prepared;
use crate::arch::{Ladder, SumRows, SumRowsMut};
use crate::mayo::kernels::walk::{Span, Walk, down_rows, down_transposed};
use crate::mayo::kernels::{Matrix, Rows, Scalars, Transposed};

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
/// The first vector's products are the low halves of the bytes.
type Sums<A, const PAIRS: usize> = [[<A as Lanes>::Vector; 2]; PAIRS];

#[derive(Clone, Copy)]
enum Operand<'a, A> {
    Matrix(Matrix<'a>),
    Prepared(&'a Prepared<A>),
}

/// For [`Kernels::multiply_add`](crate::mayo::kernels::Kernels::multiply_add).
pub(crate) fn add<A: Affine>(
    cpu: A,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: Matrix<'_>,
) {
    let ([_, width], per_pass) = (matrix.size(), vectors_per_pass::<A>(scalars));
    if A::IS_WIDE && width < A::LEN {
        return add(cpu.narrow(), sums, stride, scalars, matrix);
    }
    for first in (0..scalars.vectors()).step_by(per_pass) {
        let count = per_pass.min(scalars.vectors() - first);
        let mut rows = SumRows::of(&mut sums[first * stride..], count, width, stride);
        pass(cpu, rows.borrow(), scalars, first, Operand::Matrix(matrix));
    }
}

/// For [`Kernels::multiply`](crate::mayo::kernels::Kernels::multiply).
pub(crate) fn write<'a, A: Affine>(
    cpu: A,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Block>,
    rows: Rows<'_>,
) -> &'a mut [u8] {
    if A::IS_WIDE && rows.shape().width < A::LEN {
        return write(cpu.narrow(), room, stride, scalars, rows);
    }
    SumRows::fill(room, vectors_per_pass::<A>(scalars), stride, |first, sums| {
        pass(cpu, sums, scalars, first, Operand::Matrix(rows.into()));
    })
}

/// For [`Kernels::multiply_arranged`](crate::mayo::kernels::Kernels::multiply_arranged).
pub(crate) fn write_prepared<'a, A: Affine>(
    cpu: A,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: &Prepared<A>,
) -> &'a mut [u8] {
    SumRows::fill(room, vectors_per_pass::<A>(scalars), stride, |first, sums| {
        pass(cpu, sums, scalars, first, Operand::Prepared(matrix));
    })
}

/// As few passes as the registers allow, of about one size. A pair takes two registers.
fn vectors_per_pass<A: Affine>(scalars: Scalars<'_, Block>) -> usize {
    let (pairs, most) = (scalars.pairs(), if A::IS_WIDE { 7 } else { 6 });
    if pairs <= most {
        return 2 * pairs;
    }
    2 * pairs.div_ceil(pairs.div_ceil(most))
}

/// Adds to `sums` the products of as many vectors, from number `first` on.
fn pass<A: Affine>(
    cpu: A,
    sums: SumRowsMut<'_, '_>,
    scalars: Scalars<'_, Block>,
    first: usize,
    operand: Operand<'_, A>,
) {
    let rows = match operand {
        Operand::Matrix(matrix) => matrix.size()[0],
        Operand::Prepared(matrix) => matrix.rows,
    };
    let pairs_in_pass = sums.count().div_ceil(2);
    let pass = Pass {
        cpu,
        sums,
        blocks: &scalars.tables(rows)[first / 2..],
        pairs: scalars.pairs(),
    };
    match pairs_in_pass {
        1 => pass.run::<1>(operand),
        2 => pass.run::<2>(operand),
        3 => pass.run::<3>(operand),
        4 => pass.run::<4>(operand),
        5 => pass.run::<5>(operand),
        7 if A::IS_WIDE => pass.run::<7>(operand),
        _ => pass.run::<6>(operand),
    }
}

/// The work of some of the `pairs` of vectors, from one of them on.
struct Pass<'a, 'b, A> {
    cpu: A,
    sums: SumRowsMut<'a, 'b>,
    /// From that pair's first block on.
    blocks: &'a [Block],
    pairs: usize,
}

impl<A: Affine> Pass<'_, '_, A> {
    /// Each kind of walk gets a function of its own, which leaves its loop all the registers.
    fn run<const PAIRS: usize>(mut self, operand: Operand<'_, A>) {
        let cpu = self.cpu;
        match operand {
            Operand::Matrix(Matrix::Rows(rows)) => cpu.vectorised(
                #[inline(always)]
                move || {
                    down_rows::<A>(
                        rows,
                        #[inline(always)]
                        |span, walk| self.add_strip::<PAIRS, false>(span, walk),
                    );
                },
            ),
            Operand::Matrix(Matrix::Transposed(matrix)) if matrix.addend.is_some() => {
                self.run_transposed::<PAIRS, true>(matrix);
            }
            Operand::Matrix(Matrix::Transposed(matrix)) => {
                self.run_transposed::<PAIRS, false>(matrix);
            }
            Operand::Prepared(matrix) => cpu.vectorised(
                #[inline(always)]
                move || {
                    matrix.down(
                        #[inline(always)]
                        |span, walk| self.add_strip::<PAIRS, true>(span, walk),
                    );
                },
            ),
        }
    }

    fn run_transposed<const PAIRS: usize, const PLUS: bool>(mut self, matrix: Transposed<'_>) {
        self.cpu.vectorised(
            #[inline(always)]
            move || {
                down_transposed::<A, PLUS>(
                    self.cpu,
                    matrix,
                    #[inline(always)]
                    |span, walk| self.add_strip::<PAIRS, false>(span, walk),
                );
            },
        );
    }

    #[inline(always)]
    fn add_strip<const PAIRS: usize, const PREPARED: bool>(&mut self, span: Span, mut walk: impl Walk<A>) {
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

        for pair in &mut sums {
            *pair = cpu.transpose_nibbles(*pair);
        }
        if span.overlap > 0 {
            for sum in sums.as_flattened_mut() {
                *sum = *sum & span.own_bytes(cpu);
            }
        }
        self.sums.add(cpu, span.at, sums.as_flattened());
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
