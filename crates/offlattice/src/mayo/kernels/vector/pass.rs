//! One pass of some pairs of vectors over a matrix by GFNI, down one strip at a time with the sums
//! in registers.

use super::Lanes;
use super::affine::{Affine, Block};
use crate::arch::{Ladder, SumRowsMut};
use crate::mayo::kernels::walk::{Span, Walk};

/// For each pair of vectors, the sum of its products with low nibbles and that with high nibbles.
/// The first vector's products are the low halves of the bytes.
type Sums<A, const PAIRS: usize> = [[<A as Lanes>::Vector; 2]; PAIRS];

/// The work of `PAIRS` pairs of vectors.
pub(super) struct Pass<'a, 'b, A, const PAIRS: usize> {
    pub(super) cpu: A,
    pub(super) sums: SumRowsMut<'a, 'b>,
    /// A rung for each row of the matrix, with a block for each pair.
    pub(super) blocks: Ladder<'a, Block>,
}

impl<A: Affine, const PAIRS: usize> Pass<'_, '_, A, PAIRS> {
    /// Rows are paired from the bottom up, so only the last pair can have leading zeros.
    #[inline(always)]
    pub(super) fn add_strip<const PREPARED: bool>(&mut self, span: Span, mut walk: impl Walk<A>) {
        let cpu = self.cpu;
        let mut sums = [[cpu.splat(0); 2]; PAIRS];
        let mut blocks = self.blocks.part(span.rows, PAIRS);

        if span.rows % 2 == 1 {
            let ([place], [top]) = (walk.places(), blocks.take());
            let second = if PREPARED {
                walk.next(cpu)
            } else {
                cpu.splat(0)
            };
            let rows = interleave::<A, PREPARED>(cpu, [walk.load(cpu, place), second]);
            add_two_rows(cpu, &mut sums, rows, top);
        }
        while blocks.rungs_left() > 4 {
            add_four_rows::<A, PAIRS, PREPARED, false>(cpu, &mut sums, &mut walk, &mut blocks);
        }
        if blocks.rungs_left() == 4 {
            add_four_rows::<A, PAIRS, PREPARED, true>(cpu, &mut sums, &mut walk, &mut blocks);
        } else if blocks.rungs_left() == 2 {
            let (places, [last]) = (walk.places(), blocks.take());
            let rows = interleave::<A, PREPARED>(cpu, walk.load_last(cpu, places));
            add_two_rows(cpu, &mut sums, rows, last);
        }

        for pair in &mut sums {
            *pair = cpu.transpose_nibbles(*pair);
        }
        if span.overlap > 0 {
            for sum in sums.as_flattened_mut() {
                *sum = *sum & span.own_bytes(cpu);
            }
        }
        self.sums.add(cpu, span.at, sums.as_flattened());
    }
}

/// The low nibbles of two rows, and their high nibbles.
#[inline(always)]
fn interleave<A: Affine, const PREPARED: bool>(cpu: A, rows: [A::Vector; 2]) -> [A::Vector; 2] {
    if PREPARED {
        rows
    } else {
        cpu.transpose_nibbles(rows)
    }
}

#[inline(always)]
fn add_two_rows<A: Affine, const PAIRS: usize>(
    cpu: A,
    sums: &mut Sums<A, PAIRS>,
    rows: [A::Vector; 2],
    blocks: &[Block],
) {
    for (sums, &block) in sums.iter_mut().zip(blocks) {
        let block = cpu.splat_block(block);
        for half in 0..2 {
            sums[half] = cpu.add_in_place(sums[half], cpu.affine(rows[half], block));
        }
    }
}

/// With `LAST`, they end the strip. Narrow registers are too few to hold all four at once.
#[inline(always)]
fn add_four_rows<A: Affine, const PAIRS: usize, const PREPARED: bool, const LAST: bool>(
    cpu: A,
    sums: &mut Sums<A, PAIRS>,
    walk: &mut impl Walk<A>,
    blocks: &mut Ladder<'_, Block>,
) {
    let ([a, b, c, d], [upper_blocks, _, lower_blocks, _]) = (walk.places(), blocks.take());
    let upper_rows = interleave::<A, PREPARED>(cpu, [walk.load(cpu, a), walk.load(cpu, b)]);
    if !A::IS_WIDE {
        add_two_rows(cpu, sums, upper_rows, upper_blocks);
    }
    let lower_rows = if LAST {
        walk.load_last(cpu, [c, d])
    } else {
        [walk.load(cpu, c), walk.load(cpu, d)]
    };
    let lower_rows = interleave::<A, PREPARED>(cpu, lower_rows);
    if !A::IS_WIDE {
        return add_two_rows(cpu, sums, lower_rows, lower_blocks);
    }
    for (pair, sums) in sums.iter_mut().enumerate() {
        let upper = cpu.splat_block(upper_blocks[pair]);
        let lower = cpu.splat_block(lower_blocks[pair]);
        for half in 0..2 {
            let products = [
                cpu.affine(upper_rows[half], upper),
                cpu.affine(lower_rows[half], lower),
            ];
            sums[half] = cpu.add_two_in_place(sums[half], products);
        }
    }
}
