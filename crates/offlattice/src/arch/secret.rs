//! The border between secret and public values.

use super::mask;

/// Why a value that comes from secrets may be known. These are all that the crate reveals.
#[derive(Clone, Copy)]
pub(crate) enum Public {
    /// It is a public key, or part of one.
    Key,
    /// It is a signature, or its salt.
    Signature,
    /// It is a ciphertext.
    Ciphertext,
    /// It tells whether a random draw or an attempt is thrown away, which says nothing about the
    /// one that is kept.
    Discarded,
    /// It tells whether a key or a block is well formed. The caller learns that from the error.
    WellFormed,
    /// It is a word of Niederreiter's shuffle, which like the paper's is not constant time.
    Shuffle,
    /// It tells how many plaintexts a research scheme found. The caller learns that from the result.
    #[cfg(feature = "research")]
    Outcome,
}

/// Declares that `value`, though computed from secrets, is public from here on.
///
/// Every such value passes through here before a branch or an address depends on it, so the calls
/// list all that the crate reveals. Under Valgrind's Memcheck, which can track secrets as
/// undefined memory, this marks the bytes of `value` as defined. Pass a slice, not its `Vec`.
#[inline]
pub(crate) fn declassify<T: ?Sized>(value: &mut T, _why: Public) {
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
    tell_memcheck(MAKE_MEM_DEFINED, value);
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(super) fn tell_memcheck<T: ?Sized>(request: usize, value: &mut T) {
    let size = size_of_val(value);
    let address = core::ptr::from_mut(value).expose_provenance();
    let request = [request, address, size, 0, 0, 0];
    // SAFETY: the rotations add up to two whole turns and the exchange is with itself, so a
    // processor changes only its flags. Valgrind reads `request` and answers in rdx.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn tell_memcheck<T: ?Sized>(_request: usize, value: &mut T) {
    core::hint::black_box(value);
}

/// Declassifies whether a secret word is not zero.
#[inline]
pub(crate) fn reveal(condition: u64, why: Public) -> bool {
    let mut mask = mask::nonzero(condition);
    declassify(&mut mask, why);
    mask != 0
}

/// Runs `operation`, then wipes `DEPTH` bytes of stack, where it may have spilled secrets.
#[inline]
pub(crate) fn wiping_stack<const DEPTH: usize, R>(operation: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn in_own_frame<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }
    let result = in_own_frame(operation);
    zeroize::zeroize_stack::<DEPTH>();
    result
}
