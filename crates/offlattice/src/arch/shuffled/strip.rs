//! What a processor supplies: the loop down one strip.

use crate::mayo::kernels::vector::tables::Table;
use crate::mayo::kernels::vector::{Lanes, Shuffles};
use crate::mayo::kernels::{Kernels, WORD};

/// A pair of vectors takes two words for its sums.
pub(crate) const MAX_PAIRS: usize = 6;

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
pub(crate) type Sums<L> = [[<L as Lanes>::Vector; 2]; MAX_PAIRS];

/// A row's word is at `data`.
pub(crate) const PLAIN: u8 = 0;
/// The bytes that `mask` marks come from `other` instead.
pub(crate) const JOINED: u8 = 1;
/// The same, and the word at `addend` is added.
pub(crate) const JOINED_PLUS: u8 = 2;

/// The way down a strip. The mode says which of the pointers count.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub(crate) rows: usize,
    pub(crate) data: *const u8,
    /// The distance to the next row. Unless words are joined, it shrinks by `indent` each time.
    pub(crate) step: usize,
    pub(crate) indent: usize,
    pub(crate) other: *const u8,
    pub(crate) mask: *const u8,
    pub(crate) addend: *const u8,
    pub(crate) addend_step: usize,
    /// The first table of the first row.
    pub(crate) tables: *const Table,
    /// The bytes from one row's tables to the next.
    pub(crate) table_step: usize,
}

pub(crate) trait SumStrip: Kernels + Shuffles {
    /// Hints that the cache line at `address`, which need not be valid, will soon be read.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// Adds the products of the rows of `walk` to the first `PAIRS` of `sums`.
    ///
    /// # Safety
    ///
    /// For each of its rows the walk must reach `PAIRS` readable tables, and 32 readable bytes
    /// through every pointer of its mode.
    unsafe fn add_rows<const MODE: u8, const PAIRS: usize>(self, sums: &mut Sums<Self>, walk: Walk);
}

/// Sums the products of the rows of `walk`, and of `last` as the row after them.
///
/// # Safety
///
/// As for [`SumStrip::add_rows`], with tables for one more row.
#[inline(always)]
pub(super) unsafe fn sum_strip<S: SumStrip, const MODE: u8, const PAIRS: usize>(
    cpu: S,
    walk: Walk,
    last: S::Vector,
) -> Sums<S> {
    const { assert!(size_of::<S::Vector>() == WORD) };
    let last_tables = walk.tables.wrapping_byte_add(walk.rows * walk.table_step);
    let mut sums = [[cpu.splat(0); 2]; MAX_PAIRS];
    let [low, high] = cpu.nibbles(last);
    for (pair, sums) in sums[..PAIRS].iter_mut().enumerate() {
        // SAFETY: the caller vouches for the tables of the row after the walk.
        let table = cpu.table(unsafe { &*last_tables.add(pair) });
        *sums = [cpu.shuffle(table, low), cpu.shuffle(table, high)];
    }
    // SAFETY: the caller vouches for the walk.
    unsafe { cpu.add_rows::<MODE, PAIRS>(&mut sums, walk) };
    sums
}
