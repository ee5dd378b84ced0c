//! MAYO's kernels for AVX2. A product is a byte shuffle of a table, which takes the same time for
//! any data.

mod aes;
mod gfni;
mod lanes;
mod walk;

use super::Avx2;
use crate::arch::shuffled;
use crate::mayo::kernels::vector::tables::{Table, tabulate};
use crate::mayo::kernels::{Batch, Kernels, Rows, vector};

impl Kernels for Avx2 {
    shuffled::products!();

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

    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        self.vectorised(
            #[inline(always)]
            || vector::solve(self, x, columns, scratch),
        )
    }
}
