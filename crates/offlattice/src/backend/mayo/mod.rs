//! Kernels for MAYO. No branch or address in them depends on a field element.
//!
//! docs/mayo-software.md explains the layouts.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod matrix;
mod portable;
mod word;

use alloc::boxed::Box;
use core::ops::Range;

pub(crate) use matrix::{Rows, Scalars};
pub(crate) use word::{WORD, Word};

use super::Backend;
use matrix::MAX_ELEMENTS;

/// The kernels of one back end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernels(pub(crate) Backend);

impl Kernels {
    pub(crate) fn current() -> Self {
        Self(Backend::current())
    }

    /// Runs `code` compiled for this back end's instructions, as far as it is inlined.
    #[inline(always)]
    pub(crate) fn vectorised<R>(self, code: impl FnOnce() -> R) -> R {
        match self.0 {
            Backend::Portable => code(),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => avx2::vectorised(cpu, code),
        }
    }

    /// The blocks AES-128(`key`, `iv` XOR j) for j = 0, 1, ... Key and iv must be public.
    pub(crate) fn keystream(self, key: &[u8], iv: &[u8]) -> Keystream {
        let (key, iv) = (key.as_chunks().0[0], iv.as_chunks().0[0]);
        match self.0 {
            Backend::Portable => Keystream::Portable(Box::new(portable::Keystream::new(key, iv))),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => Keystream::Avx2(avx2::Keystream::new(cpu, key, iv)),
        }
    }

    /// Fills `tables` for `vectors`, which have one element in each byte.
    pub(crate) fn prepare<'a>(self, tables: &'a mut [u8], vectors: Rows<'_>) -> Scalars<'a> {
        let mut rows = vectors.iter();
        for tables in tables.chunks_exact_mut(Scalars::pair_len(vectors.width)) {
            let Some(first) = rows.next() else { break };
            let mut pairs = [0; MAX_ELEMENTS];
            pairs[..first.len()].copy_from_slice(first);
            for (pair, second) in pairs.iter_mut().zip(rows.next().unwrap_or_default()) {
                *pair |= second << 4;
            }
            match self.0 {
                Backend::Portable => portable::prepare(tables, &pairs),
                #[cfg(target_arch = "x86_64")]
                Backend::Avx2(cpu) => avx2::prepare(cpu, tables, &pairs),
            }
        }
        Scalars::prepared(tables, vectors.count, vectors.width)
    }

    /// For each vector a, adds the sum over i of a(i) times row i to a row of `sums`.
    /// Those rows start `stride` bytes apart.
    pub(crate) fn multiply(
        self,
        sums: &mut [u8],
        stride: usize,
        scalars: Scalars<'_>,
        rows: Rows<'_>,
    ) {
        match self.0 {
            Backend::Portable => portable::multiply(sums, stride, scalars, rows),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => avx2::multiply(cpu, sums, stride, scalars, rows),
        }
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
            || match entries.width.div_ceil(WORD) {
                1 => move_words::<ADD, 1>(places, stride, entries),
                2 => move_words::<ADD, 2>(places, stride, entries),
                _ => move_words::<ADD, 3>(places, stride, entries),
            },
        );
    }

    /// The room that [`Kernels::solve`] needs.
    pub(crate) fn solver_len(unknowns: usize) -> usize {
        (unknowns + 1).next_multiple_of(2) * MAX_ELEMENTS / 2
    }

    /// Solves Ax = y, given the columns of A and then y, with one element of `x` in each byte.
    ///
    /// An unknown whose column depends on those before it is zero. Returns 1 if the rows of A are
    /// independent, and otherwise 0, with no meaning in `x`. `scratch` must be zero.
    pub(crate) fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        assert!(
            columns.count == x.len() + 1 && (2 * columns.width..MAX_ELEMENTS).contains(&x.len())
        );
        match self.0 {
            Backend::Portable => portable::solve(x, columns, scratch),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => avx2::solve(cpu, x, columns, scratch),
        }
    }
}

/// Moves each entry as `WORDS` words, of which the last overlaps the one before.
#[inline(always)]
fn move_words<const ADD: bool, const WORDS: usize>(
    places: &mut [u8],
    stride: usize,
    entries: Rows<'_>,
) {
    let len = entries.width;
    assert!(len >= WORD && len > (WORDS - 1) * WORD && len <= WORDS * WORD);
    let at = |word: usize| {
        if word + 1 == WORDS {
            len - WORD
        } else {
            word * WORD
        }
    };
    for i in 0..entries.count {
        let entry = &entries.bytes[i * entries.stride..][..len];
        let place = &mut places[i * stride..][..len];
        let mut words = [Word::ZERO; WORDS];
        for (word, value) in words.iter_mut().enumerate() {
            *value = Word::load(&entry[at(word)..]);
            if ADD {
                *value ^= Word::load(&place[at(word)..]);
            }
        }
        for (word, value) in words.iter().enumerate() {
            value.store(&mut place[at(word)..]);
        }
    }
}

/// AES-128 in MAYO's counter mode, readable at any place in its first mebibyte.
pub(crate) enum Keystream {
    Portable(Box<portable::Keystream>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Box<avx2::Keystream>),
}

/// The stream is made in aligned batches of this many bytes.
const BATCH: usize = 256;

impl Keystream {
    /// The room that [`Keystream::read`] needs for `len` bytes.
    pub(crate) fn buffer_len(len: usize) -> usize {
        len + 2 * BATCH
    }

    /// Returns the bytes in `range`, made in `buffer`. Byte 0 goes to the start of the buffer.
    pub(crate) fn read<'a>(&self, range: Range<usize>, buffer: &'a mut [u8]) -> &'a mut [u8] {
        let first = range.start / BATCH;
        let batches = &mut buffer.as_chunks_mut().0[..range.end.div_ceil(BATCH) - first];
        match self {
            Self::Portable(stream) => stream.fill(first, batches),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(stream) => stream.fill(first, batches),
        }
        &mut buffer[range.start % BATCH..][..range.len()]
    }
}
