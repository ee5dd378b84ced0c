//! P1 and P2 as they grow from the public seed: the specification's `MAYO.ExpandPK`.

use core::ops::Range;

use super::encoding::decode_entries;
use super::kernels::{Kernels, Rows, keystream, keystream_room};
use super::params::Params;
use super::scratch::{Room, Scratch, Space};

fn band_len<K: Kernels>(params: &Params) -> usize {
    K::BAND_ENTRIES * params.entry_len()
}

/// Where row `row` of P1 starts in the key stream. Row v is the start of P2.
fn row_start(params: &Params, row: usize) -> usize {
    params.triangle_len(params.v()) - params.triangle_len(params.v() - row)
}

fn p2_bytes(params: &Params) -> Range<usize> {
    let start = row_start(params, params.v());
    start..start + params.v() * params.o * params.entry_len()
}

/// Generates a part of P1 or P2, as nibble strings, whenever it is asked for.
pub(super) struct Stream<'a, K> {
    kernels: K,
    params: &'a Params,
    public_seed: &'a [u8],
    room: Room<'a>,
}

/// The room that a [`Stream`] needs.
#[inline(always)]
pub(super) fn room<'a, K: Kernels>(space: &mut Space<'a>, params: &Params) -> Room<'a> {
    let p2 = p2_bytes(params);
    space.public_room(keystream_room(
        p2.start.min(band_len::<K>(params)).max(p2.len()),
    ))
}

impl<'a, K: Kernels> Stream<'a, K> {
    pub(super) fn new(
        kernels: K,
        params: &'a Params,
        public_seed: &'a [u8],
        room: Room<'a>,
    ) -> Self {
        Self {
            kernels,
            params,
            public_seed,
            room,
        }
    }

    /// Passes P1 to `visit` in bands of rows, each with the number of its first row and column.
    pub(super) fn p1(&mut self, mut visit: impl FnMut(usize, Rows<'_>)) {
        let (params, v) = (self.params, self.params.v());
        let mut first = 0;
        while first < v {
            let (start, mut end) = (row_start(params, first), v);
            while row_start(params, end) - start > band_len::<K>(params) {
                end -= 1;
            }
            let band = self.generate(start..row_start(params, end));
            visit(
                first,
                Rows::triangle(band, end - first, v - first, params.entry_len()),
            );
            first = end;
        }
    }

    /// The rows of P2, back to back.
    pub(super) fn p2(&mut self) -> &[u8] {
        self.generate(p2_bytes(self.params))
    }

    /// Some whole entries.
    fn generate(&mut self, bytes: Range<usize>) -> &[u8] {
        let entries = keystream(self.kernels, self.public_seed, &[0; 16], bytes, self.room);
        decode_entries(self.kernels, self.params, entries);
        entries
    }
}

/// Passes all of P1, and the rows of P2 back to back, to `keep`.
pub(super) fn with_whole<R>(
    kernels: impl Kernels,
    params: &Params,
    public_seed: &[u8],
    keep: impl FnOnce(Rows<'_>, &[u8]) -> R,
) -> R {
    let (p2, v) = (p2_bytes(params), params.v());
    let len = keystream_room(p2.end);
    let mut scratch = Scratch::fitting(|space| _ = space.public_room(len));
    let mut stream = Stream::new(
        kernels,
        params,
        public_seed,
        scratch.space().public_room(len),
    );
    let entries = stream.generate(0..p2.end);
    keep(
        Rows::triangle(entries, v, v, params.entry_len()),
        &entries[p2],
    )
}
