//! Working memory on the heap.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

/// Zeroed bytes that start on a cache line. The secret part is wiped on drop.
///
/// An operation takes one of these and [`carve`]s it up. Many separate allocations would make the
/// allocator return pages to the system, and fault them in again, on every call.
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    start: usize,
    secret_len: usize,
    public_len: usize,
}

impl Scratch {
    pub(crate) fn new(secret_len: usize, public_len: usize) -> Self {
        let bytes = vec![0; secret_len + public_len + CACHE_LINE];
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self {
            bytes,
            start,
            secret_len,
            public_len,
        }
    }

    pub(crate) fn secret(len: usize) -> Self {
        Self::new(len, 0)
    }

    pub(crate) fn public(len: usize) -> Self {
        Self::new(0, len)
    }

    /// The room that [`carve`] needs for `layout`.
    pub(crate) fn len_of<const N: usize>(layout: [usize; N]) -> usize {
        layout
            .iter()
            .map(|len| len.next_multiple_of(CACHE_LINE))
            .sum()
    }

    /// The secret part and the public part.
    pub(crate) fn split(&mut self) -> (&mut [u8], &mut [u8]) {
        let secret_len = self.secret_len;
        self.split_at_mut(secret_len)
    }
}

/// Cuts buffers of the lengths in `layout` from `bytes`, a whole number of cache lines apart.
pub(crate) fn carve<const N: usize>(mut bytes: &mut [u8], layout: [usize; N]) -> [&mut [u8]; N] {
    layout.map(|len| {
        let (buffer, rest) =
            core::mem::take(&mut bytes).split_at_mut(len.next_multiple_of(CACHE_LINE));
        bytes = rest;
        &mut buffer[..len]
    })
}

impl Deref for Scratch {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..][..self.secret_len + self.public_len]
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..][..self.secret_len + self.public_len]
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // `Zeroize` would write one byte at a time.
        let secret = self.split().0;
        secret.fill(0);
        zeroize::optimization_barrier(secret);
    }
}
