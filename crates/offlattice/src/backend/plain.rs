//! Views of one plain type as another.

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
