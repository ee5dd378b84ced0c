//! Working memory on the heap.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

/// Zeroed bytes that start on a cache line, and perhaps room after them that is not initialised.
///
/// An operation takes one of these and [`carve`]s it up. Many separate allocations would make the
/// allocator return pages to the system, and fault them in again, on every call.
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    start: usize,
    secret_len: usize,
}

impl Scratch {
    /// `len` bytes that are wiped on drop, then `room` for public data.
    pub(crate) fn secret(len: usize, room: usize) -> Self {
        Self::new(len, room, len)
    }

    /// `len` bytes, then `room`, all for public data.
    pub(crate) fn public(len: usize, room: usize) -> Self {
        Self::new(len, room, 0)
    }

    fn new(len: usize, room: usize, secret_len: usize) -> Self {
        // glibc gives back the top of its heap beyond 128 KiB, unless it has seen one block that
        // large. Just short of that size, every call would pay for page faults.
        let capacity = match CACHE_LINE + len + room {
            0x1_8000..0x2_0000 => 0x2_1000,
            capacity => capacity,
        };
        let mut bytes = Vec::<u8>::with_capacity(capacity);
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        bytes.resize(start + len, 0);
        Self {
            bytes,
            start,
            secret_len,
        }
    }

    /// The bytes that [`carve`] needs for `layout`.
    pub(crate) fn len_of<const N: usize>(layout: [usize; N]) -> usize {
        layout
            .iter()
            .map(|len| len.next_multiple_of(CACHE_LINE))
            .sum()
    }

    /// The bytes and the room after them.
    pub(crate) fn split(&mut self) -> (&mut [u8], &mut [MaybeUninit<u8>]) {
        let (len, room) = (self.bytes.len(), self.bytes.capacity() - self.bytes.len());
        let base = self.bytes.as_mut_ptr();
        // SAFETY: these are the vector's elements and its spare capacity, which do not overlap.
        let (bytes, room) = unsafe {
            (
                core::slice::from_raw_parts_mut(base, len),
                core::slice::from_raw_parts_mut(base.add(len).cast(), room),
            )
        };
        (&mut bytes[self.start..], room)
    }
}

/// Cuts buffers of the lengths in `layout` from `bytes`, a whole number of cache lines apart.
pub(crate) fn carve<T, const N: usize>(mut bytes: &mut [T], layout: [usize; N]) -> [&mut [T]; N] {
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
        &self.bytes[self.start..]
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // `Zeroize` would write one byte at a time.
        let secret = &mut self.bytes[self.start..][..self.secret_len];
        secret.fill(0);
        zeroize::optimization_barrier(secret);
    }
}
