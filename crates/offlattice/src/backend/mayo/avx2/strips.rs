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
    /// The distance back from there to the row above.
    pub(super) step: usize,
}

/// The strips of `rows`, which are at least a word wide, from left to right.
#[inline(always)]
pub(super) fn strips(rows: Rows<'_>) -> impl Iterator<Item = Strip> + Clone + use<> {
    let Rows {
        count,
        width,
        stride,
        indent,
        ..
    } = rows;
    let bottom = rows.full - 1;
    let (origin, step) = (rows.origin(bottom), stride + indent - bottom * indent);
    let mut strip = Strip {
        at: 0,
        overlap: 0,
        bottom,
        zeros: 0,
        origin,
        step,
    };
    (0..width.div_ceil(WORD)).map(move |index| {
        strip.at = (index * WORD).min(width - WORD);
        strip.overlap = index * WORD - strip.at;
        // An entry is no shorter than a strip, so at most one row starts inside it.
        if strip.bottom + 1 < count && strip.zeros + indent < strip.at + WORD {
            strip.bottom += 1;
            strip.zeros += indent;
            strip.step -= indent;
            strip.origin += strip.step;
        }
        strip
    })
}

/// The words of `rows` in the order in which they are multiplied: each strip from the bottom up.
pub(in crate::backend::mayo) fn pieces(rows: Rows<'_>) -> impl Iterator<Item = &[u8]> + Clone {
    strips(rows).flat_map(move |strip| {
        (0..strip.bottom + 1)
            .rev()
            .map(move |row| &rows.bytes[rows.origin(row) + strip.at..][..WORD])
    })
}
