//! MAYO's kernels for NEON. A product is a look-up in a table that a register holds, which takes
//! the same time for any data.

mod aes;
mod lanes;
mod walk;

use super::Neon;
use crate::arch::shuffled;
use crate::mayo::kernels::vector::tables::{Table, tabulate};
use crate::mayo::kernels::{Batch, Kernels, Rows, vector};

impl Kernels for Neon {
    shuffled::products!();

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

    #[inline(never)]
    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        vector::solve(self, x, columns, scratch)
    }
}
