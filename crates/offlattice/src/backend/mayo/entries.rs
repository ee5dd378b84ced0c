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

    /// Fills `transpose`, whose rows are padded to whole words, from a matrix of m-vectors.
    ///
    /// The matrix has `rows` rows that start `stride` bytes apart, and room for one more. If there
    /// is an `addend`, it has the rows of the result back to back, then room for a word.
    pub(crate) fn transpose(
        self,
        transpose: &mut [u8],
        matrix: &[u8],
        [rows, stride, entry_len]: [usize; 3],
        addend: Option<&[u8]>,
    ) {
        let (width, padded) = (rows * entry_len, (rows * entry_len).next_multiple_of(WORD));
        let columns = transpose.len() / padded;
        let reach = (columns - 1) * entry_len + WORD;
        assert!(entry_len >= WORD && stride >= entry_len);
        self.vectorised(
            #[inline(always)]
            move || {
                // Unaligned stores are slow, so each word is put together from its two entries.
                let (mut row, mut offset) = (0, 0);
                for at in (0..padded).step_by(WORD) {
                    let first = &matrix[row * stride + offset..][..reach];
                    let second = &matrix[(row + 1) * stride + offset - entry_len..][..reach];
                    let addend = addend.map(|addend| &addend[at..][..(columns - 1) * width + WORD]);
                    let from_first = Word::first_bytes(entry_len - offset);
                    let straddles = offset + WORD > entry_len;
                    for column in 0..columns {
                        let (from, to) = (column * entry_len, column * padded + at);
                        // SAFETY: column < columns, and the slices were cut to fit the last column.
                        unsafe {
                            let load = |bytes: &[u8], at: usize| {
                                Word::load(bytes.get_unchecked(at..at + WORD))
                            };
                            let mut word = load(first, from);
                            if straddles {
                                word = from_first.select(word, load(second, from));
                            }
                            if let Some(addend) = addend {
                                word ^= load(addend, column * width);
                            }
                            word.store(transpose.get_unchecked_mut(to..to + WORD));
                        }
                    }
                    offset += WORD;
                    if offset >= entry_len {
                        (row, offset) = (row + 1, offset - entry_len);
                    }
                }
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
