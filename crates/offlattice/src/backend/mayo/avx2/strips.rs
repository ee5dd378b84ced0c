//! Cuts rows into strips one register wide.

use super::{Rows, WORD};

/// Bytes `at` to `at` + 32 of the rows that are not all zero there.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub(super) at: usize,
    /// The bytes shared with the strip before. The last strip moves left to end with the rows.
    pub(super) overlap: usize,
    /// The lowest row that reaches into the strip.
    pub(super) bottom: usize,
    /// That row's leading zeros.
    pub(super) zeros: usize,
    /// Where that row starts, counting its zeros.
    pub(super) origin: usize,
}

/// The strips of `rows`, which are at least a word wide, from left to right.
#[inline(always)]
pub(super) fn strips(rows: Rows<'_>) -> impl Iterator<Item = Strip> + Clone + use<> {
    let (count, width, indent) = (rows.count, rows.width, rows.indent);
    let bottom = if indent == 0 { count - 1 } else { 0 };
    let mut strip = Strip {
        at: 0,
        overlap: 0,
        bottom,
        zeros: 0,
        origin: rows.origin(bottom),
    };
    let stride = rows.stride;
    (0..width.div_ceil(WORD)).map(move |index| {
        strip.at = (index * WORD).min(width - WORD);
        strip.overlap = index * WORD - strip.at;
        // An entry is no shorter than a strip, so at most one row starts inside it.
        if strip.bottom + 1 < count && strip.zeros + indent < strip.at + WORD {
            strip.origin += stride - strip.zeros;
            strip.bottom += 1;
            strip.zeros += indent;
        }
        strip
    })
}

/// The words of `rows` in the order in which they are multiplied: each strip from the top down.
pub(in crate::backend::mayo) fn pieces(rows: Rows<'_>) -> impl Iterator<Item = &[u8]> + Clone {
    strips(rows).flat_map(move |strip| {
        (0..strip.bottom + 1).map(move |row| &rows.bytes[rows.origin(row) + strip.at..][..WORD])
    })
}
