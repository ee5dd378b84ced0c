//! Kernels for each kind of processor, chosen once at run time.
//!
//! | [`name`] | Needs |
//! |---|---|
//! | `avx512-gfni` | what `avx2-vaes` needs, GFNI, and AVX-512 F, BW, VL, VBMI and VBMI2 |
//! | `avx2-gfni` | what `avx2` needs, and GFNI |
//! | `avx2-vaes` | what `avx2` needs, VAES and VPCLMULQDQ |
//! | `avx2` | x86-64 with AVX2, AES-NI, PCLMULQDQ, BMI1, BMI2 and POPCNT |
//! | `neon` | little-endian aarch64 with NEON, AES and PMULL |
//! | `portable` | nothing |
//!
//! With the `std` feature, setting the environment variable `OFFLATTICE_BACKEND` to one of these
//! names, before the first operation, selects that back end if the processor can run it.

use crate::arch::Backend;

/// The name of the back end in use.
pub fn name() -> &'static str {
    Backend::current().name()
}

/// The names of all back ends that this processor can run, slowest first.
pub fn available() -> impl Iterator<Item = &'static str> {
    Backend::available().map(Backend::name)
}
