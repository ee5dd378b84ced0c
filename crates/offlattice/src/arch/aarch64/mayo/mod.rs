//! MAYO's kernels for NEON. A product is a look-up in a table that a register holds, which takes
//! the same time for any data.

mod aes;
mod lanes;
mod walk;

use core::mem::MaybeUninit;

use super::Neon;
use crate::arch::shuffled::{self, Operand, Strips};
use crate::mayo::kernels::vector::tables::{Table, tabulate};
use crate::mayo::kernels::{Batch, Kernels, Matrix, Rows, Scalars, vector};

impl Kernels for Neon {
    type Table = Table;
    type Arranged = Strips;

    /// The whole program is compiled for NEON, but each kernel is best left a function of its own.
    #[inline(never)]
    fn vectorised<R>(self, code: impl FnOnce() -> R) -> R {
        code()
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
        tabulate(self, tables, pairs);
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

    #[inline(never)]
    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        vector::solve(self, x, columns, scratch)
    }
}
