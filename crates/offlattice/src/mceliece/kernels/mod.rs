//! Kernels for Classic McEliece, written once over [`Vector`]. docs/schemes/mceliece.md has the layouts.
//!
//! No branch or address in this module depends on the contents of a vector or a field element.

// Indices in kernels walk several arrays at once, and keep loops simple enough to unroll.
#![allow(clippy::needless_range_loop)]

#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod affine;
pub(crate) mod benes;
pub(crate) mod berlekamp_massey;
mod butterflies;
#[cfg(any(target_arch = "x86_64", test))]
pub(crate) mod byte_rounds;
pub(crate) mod fft;
mod field;
pub(crate) mod packed;
mod portable;
mod radix;
mod register;
pub(crate) mod sliced;
pub(crate) mod sort;
pub(crate) mod syndrome;
#[cfg(test)]
pub(super) mod tests;
pub(crate) mod tiles;
#[cfg(test)]
pub(crate) mod twin;
mod vector;

pub(crate) use field::Field;
pub(crate) use portable::Word;
pub(crate) use register::{Register, first_limb};
pub(crate) use vector::{Vector, for_pairs, lane_starts};

use bytemuck::{cast_slice, cast_slice_mut};
use sliced::Sliced;
use tiles::{Block, Tile};

use crate::arch::{Cpu, Job, Portable};

/// What Classic McEliece needs of a processor.
///
/// Operations take it as a trait object, so that back ends with the same vectors share their code.
pub(crate) trait Kernels {
    /// Every kind of vector has the same bits in memory, so a key serves any back end.
    type Vector: Vector;

    /// Adds to `sum` the product over GF(2) of `left`, as tall as `sum`, and `right`.
    fn add_product(
        &self,
        sum: &mut [Tile<Self::Vector>],
        left: &[Tile<Self::Vector>],
        right: &Block<Self::Vector>,
    ) {
        portable::add_product(cast_slice_mut(sum), cast_slice(left), cast_slice(right));
    }

    /// Runs the 2t rounds of [`berlekamp_massey`] on its register, which holds 2t `sums` and then
    /// zeros. Returns the length of the recurrence.
    fn find_recurrence(&self, field: Field, t: usize, sums: &mut [Sliced<Self::Vector>]) -> u64 {
        berlekamp_massey::find_recurrence(field, t, sums)
    }
}

impl Kernels for Portable {
    type Vector = Word;
}

/// An operation that any kind of vector can carry out.
pub(crate) trait Operation {
    type Output;

    fn run<V: Vector>(self, cpu: &dyn Kernels<Vector = V>) -> Self::Output;

    /// Overwrites at least as much stack as `run` uses in a release build.
    fn wipe_stack() {
        zeroize::zeroize_stack::<{ 16 * 1024 }>();
    }
}

/// The job of running an operation on a back end's vectors, and then wiping the stack.
pub(crate) struct OnVectors<O>(pub(crate) O);

impl<O: Operation> Job for OnVectors<O> {
    type Output = O::Output;

    fn run<C: Cpu>(self, cpu: C) -> O::Output {
        let output = as_kernel(self.0, &cpu);
        O::wipe_stack();
        output
    }
}

fn as_kernel<V: Vector, O: Operation>(operation: O, cpu: &dyn Kernels<Vector = V>) -> O::Output {
    V::kernel(|| operation.run(cpu))
}
