//! The kernels of Classic McEliece.

mod avx2;
mod avx512;
mod gfni;

use avx2::Ymm;
use avx512::Evex;

use super::{Avx2, Avx2Gfni, Avx512Gfni};
use crate::mceliece::kernels::sliced::Sliced;
use crate::mceliece::kernels::tiles::{Block, Tile};
use crate::mceliece::kernels::{Field, Kernels, Vector, affine, berlekamp_massey, byte_rounds};

impl Kernels for Avx2 {
    type Vector = Ymm;

    fn add_product(&self, sum: &mut [Tile<Ymm>], left: &[Tile<Ymm>], right: &Block<Ymm>) {
        // SAFETY: the token proves AVX2.
        unsafe { avx2::add_product(sum, left, right) }
    }
}

impl Kernels for Avx2Gfni {
    type Vector = Ymm;

    fn add_product(&self, sum: &mut [Tile<Ymm>], left: &[Tile<Ymm>], right: &Block<Ymm>) {
        #[target_feature(enable = "avx2,gfni")]
        fn compiled(cpu: Avx2Gfni, sum: &mut [Tile<Ymm>], left: &[Tile<Ymm>], right: &Block<Ymm>) {
            affine::add_product::<_, 8>(cpu, sum, left, right);
        }
        // SAFETY: the token proves AVX2 and GFNI.
        unsafe { compiled(*self, sum, left, right) }
    }
}

impl Kernels for Avx512Gfni {
    type Vector = Ymm<Evex>;

    fn add_product(
        &self,
        sum: &mut [Tile<Ymm<Evex>>],
        left: &[Tile<Ymm<Evex>>],
        right: &Block<Ymm<Evex>>,
    ) {
        Ymm::<Evex>::kernel(
            #[inline(always)]
            || affine::add_product::<_, 4>(*self, sum, left, right),
        );
    }

    fn find_recurrence(&self, field: Field, t: usize, sums: &mut [Sliced<Ymm<Evex>>]) -> u64 {
        let in_bytes = Ymm::<Evex>::kernel(
            #[inline(always)]
            || byte_rounds::find_recurrence(*self, field, t, sums),
        );
        in_bytes.unwrap_or_else(|| berlekamp_massey::find_recurrence(field, t, sums))
    }
}
