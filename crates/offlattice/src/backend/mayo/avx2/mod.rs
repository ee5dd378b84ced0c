//! Kernels for AVX2. A product is a byte shuffle of a table, which takes the same time for any data.

mod aes;
mod multiply;
mod solve;
mod strips;
mod tables;
mod walk;

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

pub(super) use aes::keystream;
pub(super) use strips::pieces;

use super::{Matrix, Rows, Scalars, Transposed, WORD};
use crate::backend::Avx2;

#[inline(always)]
pub(super) fn vectorised<R>(_: Avx2, code: impl FnOnce() -> R) -> R {
    #[target_feature(enable = "avx2")]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        code()
    }
    // SAFETY: the token proves AVX2.
    unsafe { run(code) }
}

pub(super) fn prepare(_: Avx2, tables: &mut [u8], pairs: &[u8]) {
    // SAFETY: the token proves AVX2.
    unsafe { tables::prepare(tables, pairs) }
}

pub(super) fn multiply_add(
    _: Avx2,
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    matrix: Matrix<'_>,
) {
    // SAFETY: the token proves AVX2, and the sums are initialised.
    unsafe { multiply::multiply::<true>(sums, stride, scalars, matrix) }
}

pub(super) fn multiply(
    _: Avx2,
    room: &mut [MaybeUninit<u8>],
    stride: usize,
    scalars: Scalars<'_>,
    rows: Rows<'_>,
) {
    let sums = core::ptr::from_mut(room) as *mut [u8];
    // SAFETY: the token proves AVX2, and the room can be written.
    unsafe { multiply::multiply::<false>(sums, stride, scalars, rows.into()) }
}

pub(super) fn solve(_: Avx2, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
    // SAFETY: the token proves AVX2.
    unsafe { solve::solve(x, columns, scratch) }
}

/// The first 32 of `bytes`.
#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8]) -> __m256i {
    // SAFETY: the slice has 32 bytes, and the load takes any alignment.
    unsafe { _mm256_loadu_si256(bytes[..WORD].as_ptr().cast()) }
}

/// Overwrites the first 32 of `bytes`.
#[inline]
#[target_feature(enable = "avx2")]
fn store(bytes: &mut [u8], value: __m256i) {
    // SAFETY: the slice has 32 bytes, and the store takes any alignment.
    unsafe { _mm256_storeu_si256(bytes[..WORD].as_mut_ptr().cast(), value) }
}

/// The first 16 of `bytes`.
#[inline]
#[target_feature(enable = "avx2")]
fn load_half(bytes: &[u8]) -> __m128i {
    // SAFETY: the slice has 16 bytes, and the load takes any alignment.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}

/// The table in both halves of a register, where a shuffle looks for it.
#[inline]
#[target_feature(enable = "avx2")]
fn load_table(table: &[u8; 16]) -> __m256i {
    _mm256_broadcastsi128_si256(load_half(table))
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte.cast_signed())
}

/// The low and the high half of each byte.
#[inline]
#[target_feature(enable = "avx2")]
fn nibbles(bytes: __m256i) -> [__m256i; 2] {
    [
        _mm256_and_si256(bytes, splat(15)),
        _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), splat(15)),
    ]
}
