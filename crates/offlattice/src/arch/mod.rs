//! All that depends on the processor: its vector kernels, and the one choice among them. This is
//! the only unsafe code in the crate.
//!
//! Each family names the kernels that it needs in a trait, `Kernels`, and has their portable form.
//! A back end is a *token* that implements all of those traits. A token is made only where the
//! processor was found to have its instructions, and other modules get it only in [`Job::run`].

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod aarch64;
mod backend;
mod buffer;
mod ladder;
pub(crate) mod mask;
pub(crate) mod secret;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shuffled;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod subsets;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", test)))]
mod sum_rows;
#[cfg(all(
    test,
    target_arch = "x86_64",
    target_os = "linux",
    not(debug_assertions)
))]
pub(crate) mod taint;
#[cfg(target_arch = "x86_64")]
mod x86_64;

use core::fmt::Debug;
#[cfg(not(feature = "research"))]
use core::marker::Sized as ResearchKernels;
use core::panic::{RefUnwindSafe, UnwindSafe};

pub(crate) use backend::Backend;
pub(crate) use buffer::{Buffer, CACHE_LINE, fill_with_blocks, zeroed};
pub(crate) use ladder::Ladder;
pub(crate) use secret::{Public, declassify, reveal, wiping_stack};
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", test)))]
pub(crate) use sum_rows::{SumRows, SumRowsMut};

use crate::mayo::kernels::Kernels as MayoKernels;
use crate::mceliece::kernels::Kernels as McElieceKernels;
#[cfg(feature = "research")]
use crate::research::kernels::Kernels as ResearchKernels;

/// The token of a back end. Keys may keep one, so it has every marker trait that they have.
pub(crate) trait Cpu:
    MayoKernels
    + McElieceKernels
    + ResearchKernels
    + Copy
    + Debug
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe
    + 'static
{
}

/// The back end that runs anywhere. Every other one is tested against it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Cpu for Portable {}

/// Work that any back end can do.
pub(crate) trait Job {
    type Output;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// Runs `job` on the back end in use.
#[inline]
pub(crate) fn dispatch<J: Job>(job: J) -> J::Output {
    Backend::current().dispatch(job)
}
