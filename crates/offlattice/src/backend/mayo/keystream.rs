//! AES-128 in MAYO's counter mode.

use core::mem::MaybeUninit;
use core::ops::Range;

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::{Kernels, portable};
use crate::backend::Backend;
use crate::backend::buffer::assume_written;

/// The bytes that are made at a time.
pub(super) const BATCH: usize = 256;
pub(super) type Batch = [MaybeUninit<u8>; BATCH];

impl Kernels {
    /// The room that [`Kernels::keystream`] needs for `len` bytes.
    pub(crate) fn keystream_room(len: usize) -> usize {
        len.next_multiple_of(BATCH) + BATCH
    }

    /// Some `bytes`, within the first mebibyte, of AES-128(`key`, `iv` XOR j) for j = 0, 1, ...
    ///
    /// `key` and `iv` have 16 bytes each. They are public, and are not wiped.
    pub(crate) fn keystream<'a>(
        self,
        key: &[u8],
        iv: &[u8],
        bytes: Range<usize>,
        room: &'a mut [MaybeUninit<u8>],
    ) -> &'a mut [u8] {
        let (key, iv) = (key.as_chunks().0[0], iv.as_chunks().0[0]);
        let first = bytes.start / BATCH;
        let batches = &mut room.as_chunks_mut().0[..bytes.end.div_ceil(BATCH) - first];
        match self.0 {
            Backend::Portable => portable::keystream(key, iv, first, batches),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => avx2::keystream(cpu, key, iv, first, batches),
        }
        // SAFETY: each back end writes all the batches.
        let written = unsafe { assume_written(batches.as_flattened_mut()) };
        &mut written[bytes.start % BATCH..][..bytes.len()]
    }
}
