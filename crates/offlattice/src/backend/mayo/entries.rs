//! Kernels that move and add m-vectors. They are the same code on every back end.

use super::{Kernels, Rows, WORD, Word};

impl Kernels {
    /// Adds `bytes` to the start of `sums`.
    pub(crate) fn add(self, sums: &mut [u8], bytes: &[u8]) {
        self.vectorised(
            #[inline(always)]
            || {
                sums[..bytes.len()]
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(sum, byte)| *sum ^= byte)
            },
        );
    }

    /// Copies m-vectors to places `stride` bytes apart.
    pub(crate) fn copy_entries(self, places: &mut [u8], stride: usize, entries: Rows<'_>) {
        self.move_entries::<false>(places, stride, entries);
    }

    /// Adds m-vectors to places `stride` bytes apart.
    pub(crate) fn add_entries(self, places: &mut [u8], stride: usize, entries: Rows<'_>) {
        self.move_entries::<true>(places, stride, entries);
    }

    fn move_entries<const ADD: bool>(self, places: &mut [u8], stride: usize, entries: Rows<'_>) {
        self.vectorised(
            #[inline(always)]
            || match entries.width {
                ..=32 => move_pieces::<ADD, 1, 0>(places, stride, entries),
                33..=40 => move_pieces::<ADD, 1, 8>(places, stride, entries),
                41..=64 => move_pieces::<ADD, 1, 32>(places, stride, entries),
                _ => move_pieces::<ADD, 2, 8>(places, stride, entries),
            },
        );
    }
}

/// Moves each entry as `WORDS` words and its last `TAIL` bytes, which may overlap them.
#[inline(always)]
fn move_pieces<const ADD: bool, const WORDS: usize, const TAIL: usize>(
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    let len = entries.width;
    assert!(WORDS * WORD <= len && len <= WORDS * WORD + TAIL && entries.indent == 0);
    for i in 0..entries.count {
        let (entry, place) = (
            &entries.bytes[i * entries.stride..][..len],
            &mut places[i * stride..][..len],
        );
        let mut tail = [0; TAIL];
        tail.copy_from_slice(&entry[len - TAIL..]);
        if ADD {
            tail.iter_mut()
                .zip(&place[len - TAIL..])
                .for_each(|(sum, old)| *sum ^= old);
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
