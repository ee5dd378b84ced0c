//! The rounds of [Berlekamp–Massey](super::berlekamp_massey) on bytes, for GFNI and 512 bits.
//!
//! Each round multiplies whole polynomials by single elements. That is linear, so for elements in
//! two bytes it is four of GFNI's matrices, and those are linear in the element in turn.

use bytemuck::{Zeroable, cast, cast_slice_mut, pod_read_unaligned};

use super::affine::{Lanes, REVERSAL};
use super::berlekamp_massey::grow;
use super::sliced::Sliced;
use super::{Field, Vector};
use crate::arch::mask;

/// The bytes in a register.
const LEN: usize = 64;
const MAX_ELEMENTS: usize = 256;

pub(crate) trait Bytes: Lanes {
    fn and(self, a: Self::Register, b: Self::Register) -> Self::Register;

    /// Byte i of the result is byte `indices[i]` of `low` followed by `high`. The indices are public.
    fn permute(
        self,
        low: Self::Register,
        high: Self::Register,
        indices: [u8; LEN],
    ) -> Self::Register;
}

/// The low bytes of 64 elements, and their high bytes.
type Elements<B> = [<B as Lanes>::Register; 2];

/// The product with one element, as a matrix for each byte of the result and of the factor.
type Matrices<B> = [[<B as Lanes>::Register; 2]; 2];

/// Takes a byte of an element to the rows of one of its [`Matrices`], a row in each limb. Indexed
/// by the byte of the result, and by the sum of the numbers of the element's and the factor's bytes.
type RowMakers = [[[u64; 8]; 3]; 2];

const fn row_makers(field: Field) -> RowMakers {
    let mut powers = [1u16; 31];
    let mut i = 1;
    while i < powers.len() {
        let carry = powers[i - 1] >> (field.bits() - 1);
        powers[i] = (powers[i - 1] << 1) ^ (carry * field.modulus());
        i += 1;
    }
    let mut makers = [[[0; 8]; 3]; 2];
    let mut index = 0;
    while index < 2 * 3 * 8 * 64 {
        let (result, bytes, limb, bit) =
            (index / 1536, index / 512 % 3, index / 64 % 8, index % 64);
        let (factor_bit, element_bit) = (7 - bit / 8, bit % 8);
        let power = powers[8 * bytes + factor_bit + element_bit];
        makers[result][bytes][limb] |= (power as u64 >> (8 * result + 7 - limb) & 1) << bit;
        index += 1;
    }
    makers
}

macro_rules! indices {
    (|$i:ident| $index:expr) => {
        const {
            let (mut indices, mut $i) = ([0; LEN], 0);
            while $i < LEN {
                indices[$i] = $index as u8;
                $i += 1;
            }
            indices
        }
    };
}

/// For [`Kernels::find_recurrence`](super::Kernels::find_recurrence), if these are sizes of
/// Classic McEliece.
#[inline(always)]
pub(crate) fn find_recurrence<B: Bytes, V: Vector>(
    cpu: B,
    field: Field,
    t: usize,
    sums: &mut [Sliced<V>],
) -> Option<u64> {
    let makers = match field.bits() {
        12 => &const { row_makers(Field::new(12)) },
        13 => &const { row_makers(Field::new(13)) },
        _ => return None,
    };
    let [planes] = cast_slice_mut(sums) else {
        return None;
    };
    Some(match (2 * t).div_ceil(LEN) {
        ..=2 => rounds::<B, 2>(cpu, makers, t, planes),
        3 => rounds::<B, 3>(cpu, makers, t, planes),
        _ => rounds::<B, 4>(cpu, makers, t, planes),
    })
}

#[inline(always)]
fn rounds<B: Bytes, const WORDS: usize>(
    cpu: B,
    makers: &RowMakers,
    t: usize,
    planes: &mut Sliced<[u64; 4]>,
) -> u64 {
    let zero = B::Register::zeroed();
    let (mut current, mut earlier) = ([[zero; 2]; WORDS], [[zero; 2]; WORDS]);
    for word in 0..WORDS {
        current[word] = unslice(cpu, planes, word);
    }
    let one = [cpu.repeat([1; 4]), zero];
    let mut by_earlier_discrepancy = matrices(cpu, makers, one);
    let mut length = 0;

    for round in 0..2 * t {
        // The lowest element leaves as the discrepancy.
        let by_discrepancy = matrices(cpu, makers, current[0]);
        let [low, high]: [[u8; LEN]; 2] = cast(current[0]);
        let is_nonzero = mask::nonzero((low[0] | high[0]).into());
        let grows = cpu.repeat([grow(&mut length, round, is_nonzero); 4]);

        for word in 0..WORDS {
            let above = if word + 1 < WORDS {
                current[word + 1]
            } else {
                [zero; 2]
            };
            let off_border = all_but::<B>(2 * t - 1 - round, word);
            for byte in 0..2 {
                current[word][byte] =
                    cpu.permute(current[word][byte], above[byte], indices!(|i| i + 1));
                earlier[word][byte] = cpu.and(earlier[word][byte], off_border);
            }
            // Λ starts as 1.
            if round == 0 {
                let ones = cpu.repeat([0x0101_0101_0101_0101; 4]);
                current[word][0] = select(cpu, off_border, current[word][0], ones);
            }
            let first = product(cpu, &by_earlier_discrepancy, current[word]);
            let second = product(cpu, &by_discrepancy, earlier[word]);
            for byte in 0..2 {
                earlier[word][byte] = select(cpu, grows, current[word][byte], earlier[word][byte]);
                current[word][byte] = cpu.xor(first[byte], second[byte]);
            }
        }
        let matrices = by_earlier_discrepancy.as_flattened_mut().iter_mut();
        for (kept, &new) in matrices.zip(by_discrepancy.as_flattened()) {
            *kept = select(cpu, grows, new, *kept);
        }
    }
    for word in 0..WORDS {
        slice(cpu, current[word], planes, word);
    }
    length
}

/// For the first of `elements`.
#[inline(always)]
fn matrices<B: Bytes>(cpu: B, makers: &RowMakers, [low, high]: Elements<B>) -> Matrices<B> {
    let (low, high) = (
        cpu.permute(low, low, [0; LEN]),
        cpu.permute(high, high, [0; LEN]),
    );
    let mut matrices = [[low; 2]; 2];
    for result in 0..2 {
        for factor in 0..2 {
            let rows = cpu.xor(
                cpu.affine(low, cast(makers[result][factor])),
                cpu.affine(high, cast(makers[result][factor + 1])),
            );
            matrices[result][factor] = cpu.permute(rows, rows, indices!(|i| i % 8 * 8));
        }
    }
    matrices
}

#[inline(always)]
fn product<B: Bytes>(
    cpu: B,
    [for_low, for_high]: &Matrices<B>,
    [low, high]: Elements<B>,
) -> Elements<B> {
    [
        cpu.xor(cpu.affine(low, for_low[0]), cpu.affine(high, for_low[1])),
        cpu.xor(cpu.affine(low, for_high[0]), cpu.affine(high, for_high[1])),
    ]
}

#[inline(always)]
fn select<B: Bytes>(
    cpu: B,
    mask: B::Register,
    if_set: B::Register,
    if_clear: B::Register,
) -> B::Register {
    cpu.xor(if_clear, cpu.and(cpu.xor(if_set, if_clear), mask))
}

/// Register number `word` of a string of ones with a zero byte at `position`.
#[inline(always)]
fn all_but<B: Bytes>(position: usize, word: usize) -> B::Register {
    static BYTES: [u8; 2 * MAX_ELEMENTS] = {
        let mut bytes = [0xff; _];
        bytes[MAX_ELEMENTS] = 0;
        bytes
    };
    pod_read_unaligned(&BYTES[MAX_ELEMENTS - position % MAX_ELEMENTS + LEN * word..][..LEN])
}

/// The elements in limb `word` of the planes.
#[inline(always)]
fn unslice<B: Bytes>(cpu: B, planes: &Sliced<[u64; 4]>, word: usize) -> Elements<B> {
    let mut limbs = [0; 16];
    for (limb, plane) in limbs.iter_mut().zip(planes) {
        *limb = plane[word];
    }
    let mut elements: Elements<B> = cast(limbs);
    for bytes in &mut elements {
        let squares = cpu.permute(*bytes, *bytes, indices!(|i| (7 - i % 8) * 8 + i / 8));
        *bytes = cpu.affine(cpu.repeat([REVERSAL; 4]), squares);
    }
    elements
}

/// Undoes [`unslice`].
#[inline(always)]
fn slice<B: Bytes>(cpu: B, mut elements: Elements<B>, planes: &mut Sliced<[u64; 4]>, word: usize) {
    for bytes in &mut elements {
        let mirrored = cpu.permute(*bytes, *bytes, indices!(|i| i ^ 7));
        let squares = cpu.affine(cpu.repeat([REVERSAL; 4]), mirrored);
        *bytes = cpu.permute(squares, squares, indices!(|i| i % 8 * 8 + i / 8));
    }
    for (plane, limb) in planes.iter_mut().zip(cast::<_, [u64; 16]>(elements)) {
        plane[word] = limb;
    }
}
