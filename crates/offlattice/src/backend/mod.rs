//! Kernels for each kind of processor, chosen once at run time. The only unsafe code is here.
//!
//! | [`name`] | Needs |
//! |---|---|
//! | `avx2-vaes` | what `avx2` needs, VAES and VPCLMULQDQ |
//! | `avx2` | x86-64 with AVX2, AES-NI, PCLMULQDQ, BMI1, BMI2 and POPCNT |
//! | `portable` | nothing |
//!
//! With the `std` feature, setting the environment variable `OFFLATTICE_BACKEND` to one of these
//! names, before the first operation, selects that back end if the processor can run it.

mod buffer;
mod cpu;
pub(crate) mod mask;
pub(crate) mod mayo;
pub(crate) mod mceliece;
mod plain;
#[cfg(feature = "research")]
pub(crate) mod research;
mod secret;

pub(crate) use buffer::{Buffer, carve, carved_len};
#[cfg(target_arch = "x86_64")]
pub(crate) use cpu::Avx2;
pub(crate) use cpu::Backend;
pub(crate) use secret::{Public, declassify, reveal, wiping_stack};

/// The name of the back end in use.
pub fn name() -> &'static str {
    Backend::current().name()
}
