//! Heap buffers that are wiped when dropped, and views of one plain type as another.

use alloc::{boxed::Box, vec};
use core::ops::{Deref, DerefMut};
use core::slice;

/// A type that is nothing but its bytes.
///
/// # Safety
///
/// It has no padding, and every bit pattern is a value.
pub(crate) unsafe trait Plain: Copy {
    const ZERO: Self;
}

macro_rules! plain_integers {
    ($($integer:ty),*) => {$(
        // SAFETY: an integer has no padding, and every bit pattern is a value.
        unsafe impl Plain for $integer {
            const ZERO: Self = 0;
        }
    )*};
}
plain_integers!(u8, u16, u32, u64, u128);

// SAFETY: an array adds no padding to its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

/// The same memory as whole values of another type, whose alignment must be no stricter.
#[inline(always)]
pub(crate) fn cast<A: Plain, B: Plain>(values: &[A]) -> &[B] {
    const { assert!(align_of::<B>() <= align_of::<A>()) };
    // SAFETY: the result is aligned and lies within `values`, and both types are `Plain`.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values) / size_of::<B>()) }
}

/// Like [`cast`], for writing.
#[inline(always)]
pub(crate) fn cast_mut<A: Plain, B: Plain>(values: &mut [A]) -> &mut [B] {
    const { assert!(align_of::<B>() <= align_of::<A>()) };
    let len = size_of_val(values) / size_of::<B>();
    // SAFETY: as in `cast`, and the result takes over the exclusive borrow.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), len) }
}

/// A slice on the heap that never moves and is wiped when dropped, a vector at a time.
#[derive(Clone)]
pub(crate) struct Buffer<T: Plain>(Box<[T]>);

impl<T: Plain> Buffer<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        Self(vec![T::ZERO; len].into())
    }

    pub(crate) fn from_slice(values: &[T]) -> Self {
        Self(values.into())
    }

    #[inline(always)]
    pub(crate) fn from_fn(len: usize, mut value: impl FnMut(usize) -> T) -> Self {
        let mut buffer = Self::zeroed(len);
        for (i, slot) in buffer.iter_mut().enumerate() {
            *slot = value(i);
        }
        buffer
    }

    /// `len` values that start with `bytes` and go on with zeros.
    pub(crate) fn padded(bytes: &[u8], len: usize) -> Self {
        let mut buffer = Self::zeroed(len);
        cast_mut(&mut buffer)[..bytes.len()].copy_from_slice(bytes);
        buffer
    }
}

impl<T: Plain> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Plain> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Plain> Drop for Buffer<T> {
    fn drop(&mut self) {
        cast_mut::<T, u8>(&mut self.0).fill(0);
        zeroize::optimization_barrier(&*self.0);
    }
}
