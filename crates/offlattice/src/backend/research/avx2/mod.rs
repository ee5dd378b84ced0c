//! The kernels for AVX2 and PCLMULQDQ.

use core::arch::x86_64::{__m128i, __m256i};

use crate::backend::plain::Plain;

pub(super) mod batch;
pub(super) mod field;
pub(super) mod lookup;
pub(super) mod map;

#[inline(always)]
fn load<T: Plain>(from: &[T]) -> __m256i {
    assert!(size_of_val(from) >= 32);
    // SAFETY: the slice has that many initialised bytes.
    unsafe { from.as_ptr().cast::<__m256i>().read_unaligned() }
}

#[inline(always)]
fn load_half<T: Plain>(from: &[T]) -> __m128i {
    assert!(size_of_val(from) >= 16);
    // SAFETY: the slice has that many initialised bytes.
    unsafe { from.as_ptr().cast::<__m128i>().read_unaligned() }
}

#[inline(always)]
fn store<T: Plain>(to: &mut [T], value: __m256i) {
    assert!(size_of_val(to) >= 32);
    // SAFETY: the slice has that many bytes, and any will do for a `Plain` type.
    unsafe { to.as_mut_ptr().cast::<__m256i>().write_unaligned(value) }
}

#[inline(always)]
fn store_half<T: Plain>(to: &mut [T], value: __m128i) {
    assert!(size_of_val(to) >= 16);
    // SAFETY: the slice has that many bytes, and any will do for a `Plain` type.
    unsafe { to.as_mut_ptr().cast::<__m128i>().write_unaligned(value) }
}
