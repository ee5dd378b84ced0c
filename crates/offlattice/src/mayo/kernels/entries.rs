//! Moves and adds m-vectors, by the same code on every back end.

use super::{Kernels, Rows, WORD, Word};
use crate::arch::Ladder;

/// Adds `bytes` to the start of `sums`.
pub(crate) fn add(kernels: impl Kernels, sums: &mut [u8], bytes: &[u8]) {
    kernels.vectorised(
        #[inline(always)]
        || add_bytes(&mut sums[..bytes.len()], bytes),
    );
}

#[inline(always)]
pub(super) fn add_bytes(sums: &mut [u8], bytes: &[u8]) {
    for (sum, byte) in sums.iter_mut().zip(bytes) {
        *sum ^= byte;
    }
}

/// Copies m-vectors to places `stride` bytes apart.
pub(crate) fn copy_entries(
    kernels: impl Kernels,
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    move_entries::<false>(kernels, places, stride, entries);
}

/// Adds m-vectors to places `stride` bytes apart.
pub(crate) fn add_entries(
    kernels: impl Kernels,
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    move_entries::<true>(kernels, places, stride, entries);
}

fn move_entries<const ADD: bool>(
    kernels: impl Kernels,
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    kernels.vectorised(
        #[inline(always)]
        || match entries.shape().width {
            32 => move_pieces::<ADD, 1, 0>(places, stride, entries),
            33..=40 => move_pieces::<ADD, 1, 8>(places, stride, entries),
            41..=64 => move_pieces::<ADD, 1, 32>(places, stride, entries),
            65..=72 => move_pieces::<ADD, 2, 8>(places, stride, entries),
            _ => move_bytes::<ADD>(places, stride, entries),
        },
    );
}

/// For the widths that no set of the specification has.
#[inline(never)]
fn move_bytes<const ADD: bool>(places: &mut [u8], stride: usize, entries: Rows<'_>) {
    for (i, entry) in entries.iter().enumerate() {
        let place = &mut places[i * stride..][..entry.len()];
        if ADD {
            add_bytes(place, entry);
        } else {
            place.copy_from_slice(entry);
        }
    }
}

/// Moves each entry as `WORDS` words and its last `TAIL` bytes, which may overlap them.
#[inline(always)]
fn move_pieces<const ADD: bool, const WORDS: usize, const TAIL: usize>(
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    let (shape, len) = (entries.shape(), entries.shape().width);
    assert!(shape.indent == 0);
    let mut entries = Ladder::even(entries.bytes(), shape.count, len, shape.stride);
    let mut start = 0;
    while entries.rungs_left() > 0 {
        let ([entry], place) = (entries.take(), &mut places[start..][..len]);
        start += stride;
        let mut tail = [0; TAIL];
        tail.copy_from_slice(&entry[len - TAIL..]);
        if ADD {
            add_bytes(&mut tail, &place[len - TAIL..]);
        }
        for at in (0..WORDS).map(|word| word * WORD) {
            let old = if ADD {
                Word::load(&place[at..])
            } else {
                Word::ZERO
            };
            (old ^ Word::load(&entry[at..])).store(&mut place[at..]);
        }
        place[len - TAIL..].copy_from_slice(&tail);
    }
}
