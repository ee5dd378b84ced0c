//! The border between secret and public values.

/// Declares that `value`, though computed from secrets, is public from here on.
///
/// Every such value passes through here before a branch or an address depends on it, so the calls
/// list all that the crate reveals. Under Valgrind's Memcheck, which can track secrets as
/// undefined memory, this marks the bytes of `value` as defined. Pass a slice, not its `Vec`.
#[inline]
pub(crate) fn declassify<T: ?Sized>(value: &mut T) {
    #[cfg(target_arch = "x86_64")]
    {
        const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
        let size = size_of_val(value);
        let address = core::ptr::from_mut(value).expose_provenance();
        let request = [MAKE_MEM_DEFINED, address, size, 0, 0, 0];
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
    core::hint::black_box(value);
}

/// Runs `operation`, then wipes the stack below the caller, where it may have spilled secrets.
#[inline]
pub(crate) fn wiping_stack<R>(operation: impl FnOnce() -> R) -> R {
    /// More than any operation that calls this takes in an optimised build.
    const DEPTH: usize = 12 << 10;

    #[inline(never)]
    fn in_own_frame<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }
    let result = in_own_frame(operation);
    zeroize::zeroize_stack::<DEPTH>();
    result
}
