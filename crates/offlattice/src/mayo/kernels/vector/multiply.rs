//! Scalar vectors times a matrix by GFNI: the passes that they take, over each kind of matrix.

use core::mem::MaybeUninit;

use super::affine::{Affine, Block};
use super::pass::Pass;
use super::prepared::Prepared;
use crate::arch::{Ladder, SumRows, SumRowsMut};
use crate::mayo::kernels::walk::{down_rows, down_transposed};
use crate::mayo::kernels::{Matrix, Rows, Scalars, Transposed};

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
        pass(cpu, rows.borrow(), scalars, first, matrix);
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
    write_any(cpu, room, stride, scalars, Matrix::from(rows))
}

/// For [`Kernels::multiply_arranged`](crate::mayo::kernels::Kernels::multiply_arranged).
pub(crate) fn write_prepared<'a, A: Affine>(
    cpu: A,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Block>,
    matrix: &Prepared<A>,
) -> &'a mut [u8] {
    write_any(cpu, room, stride, scalars, matrix)
}

fn write_any<'a, A: Affine>(
    cpu: A,
    room: &'a mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_, Block>,
    operand: impl Operand<A>,
) -> &'a mut [u8] {
    let per_pass = vectors_per_pass::<A>(scalars);
    SumRows::fill(room, per_pass, stride, |first, sums| {
        pass(cpu, sums, scalars, first, operand);
    })
}

/// As few passes as the registers allow, of about one size. A pair takes two registers.
fn vectors_per_pass<A: Affine>(scalars: Scalars<'_, Block>) -> usize {
    let (pairs, most) = (scalars.pairs(), if A::IS_WIDE { 7 } else { 6 });
    // The usual case is spared two divisions.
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
    operand: impl Operand<A>,
) {
    let rows = operand.rows();
    let blocks = &scalars.tables(rows)[first / 2..];
    macro_rules! with_pairs {
        ($count:literal) => {
            operand.take::<$count>(Pass {
                cpu,
                sums,
                blocks: Ladder::even(blocks, rows, $count, scalars.pairs()),
            })
        };
    }
    match sums.count().div_ceil(2) {
        1 => with_pairs!(1),
        2 => with_pairs!(2),
        3 => with_pairs!(3),
        4 => with_pairs!(4),
        5 => with_pairs!(5),
        7 if A::IS_WIDE => with_pairs!(7),
        _ => with_pairs!(6),
    }
}

/// A matrix in any form. Each kind of walk gets a function of its own, which leaves its loop all
/// the registers.
trait Operand<A>: Copy {
    fn rows(self) -> usize;

    /// Hands each strip to `pass`.
    fn take<const PAIRS: usize>(self, pass: Pass<'_, '_, A, PAIRS>);
}

impl<A: Affine> Operand<A> for Matrix<'_> {
    fn rows(self) -> usize {
        self.size()[0]
    }

    fn take<const PAIRS: usize>(self, mut pass: Pass<'_, '_, A, PAIRS>) {
        match self {
            Matrix::Rows(rows) => pass.cpu.vectorised(
                #[inline(always)]
                move || {
                    down_rows::<A>(
                        rows,
                        #[inline(always)]
                        |span, walk| pass.add_strip::<false>(span, walk),
                    );
                },
            ),
            Matrix::Transposed(matrix) => match matrix.addend {
                Some(_) => take_transposed::<A, PAIRS, true>(matrix, pass),
                None => take_transposed::<A, PAIRS, false>(matrix, pass),
            },
        }
    }
}

fn take_transposed<A: Affine, const PAIRS: usize, const PLUS: bool>(
    matrix: Transposed<'_>,
    mut pass: Pass<'_, '_, A, PAIRS>,
) {
    pass.cpu.vectorised(
        #[inline(always)]
        move || {
            down_transposed::<A, PLUS>(
                pass.cpu,
                matrix,
                #[inline(always)]
                |span, walk| pass.add_strip::<false>(span, walk),
            );
        },
    );
}

impl<A: Affine> Operand<A> for &Prepared<A> {
    fn rows(self) -> usize {
        self.rows
    }

    fn take<const PAIRS: usize>(self, mut pass: Pass<'_, '_, A, PAIRS>) {
        pass.cpu.vectorised(
            #[inline(always)]
            move || {
                self.down(
                    #[inline(always)]
                    |span, walk| pass.add_strip::<true>(span, walk),
                );
            },
        );
    }
}

/// The items of [`Kernels`](crate::mayo::kernels::Kernels) that any [`Affine`] has, a twin included.
macro_rules! products {
    () => {
        type Table = Block;
        type Arranged = $crate::mayo::kernels::vector::prepared::Prepared<Self>;

        fn tabulate(self, blocks: &mut [Block], pairs: &[u8], step: usize) {
            affine::tabulate(self, blocks, pairs, step);
        }

        fn arrange(self, triangle: Rows<'_>) -> Self::Arranged {
            Self::Arranged::new(self, triangle)
        }

        fn multiply_add(
            self,
            sums: &mut [u8],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Block>,
            matrix: $crate::mayo::kernels::Matrix<'_>,
        ) {
            multiply::add(self, sums, stride, scalars, matrix);
        }

        fn multiply<'a>(
            self,
            room: &'a mut [core::mem::MaybeUninit<u8>],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Block>,
            rows: Rows<'_>,
        ) -> &'a mut [u8] {
            multiply::write(self, room, stride, scalars, rows)
        }

        fn multiply_arranged<'a>(
            self,
            room: &'a mut [core::mem::MaybeUninit<u8>],
            stride: usize,
            scalars: $crate::mayo::kernels::Scalars<'_, Block>,
            triangle: &Self::Arranged,
        ) -> &'a mut [u8] {
            multiply::write_prepared(self, room, stride, scalars, triangle)
        }
    };
}
pub(crate) use products;
