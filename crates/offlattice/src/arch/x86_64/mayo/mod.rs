//! MAYO's kernels for AVX2. A product is a byte shuffle of a table, which takes the same time for
//! any data.

mod aes;
mod gfni;
mod lanes;
mod walk;

use core::mem::MaybeUninit;

use super::Avx2;
use crate::arch::shuffled::{self, Operand, Strips};
use crate::mayo::kernels::vector::tables::{Table, tabulate};
use crate::mayo::kernels::{Batch, Kernels, Matrix, Rows, Scalars, vector};

impl Kernels for Avx2 {
    type Table = Table;
    type Arranged = Strips;

    #[inline(always)]
    fn vectorised<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn run<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        // SAFETY: the token proves AVX2.
        unsafe { run(code) }
    }

    fn counter_mode(
        self,
        key: [u8; 16],
        iv: [u8; 16],
        first: usize,
        batches: &mut [Batch],
    ) -> &mut [u8] {
        aes::counter_mode(self, key, iv, first, batches)
    }

    fn tabulate(self, tables: &mut [Table], pairs: &[u8], _: usize) {
        self.vectorised(
            #[inline(always)]
            || tabulate(self, tables, pairs),
        );
    }

    fn arrange(self, triangle: Rows<'_>) -> Strips {
        Strips::new(triangle)
    }

    fn multiply_add(
        self,
        sums: &mut [u8],
        stride: usize,
        scalars: Scalars<'_, Table>,
        matrix: Matrix<'_>,
    ) {
        shuffled::add(self, sums, stride, scalars, Operand::Matrix(matrix));
    }

    fn multiply<'a>(
        self,
        room: &'a mut [MaybeUninit<u8>],
        stride: usize,
        scalars: Scalars<'_, Table>,
        rows: Rows<'_>,
    ) -> &'a mut [u8] {
        shuffled::write(self, room, stride, scalars, Operand::Matrix(rows.into()))
    }

    fn multiply_arranged<'a>(
        self,
        room: &'a mut [MaybeUninit<u8>],
        stride: usize,
        scalars: Scalars<'_, Table>,
        triangle: &Strips,
    ) -> &'a mut [u8] {
        shuffled::write(self, room, stride, scalars, Operand::Strips(triangle))
    }

    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        self.vectorised(
            #[inline(always)]
            || vector::solve(self, x, columns, scratch),
        )
    }
}
