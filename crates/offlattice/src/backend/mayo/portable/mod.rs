//! Kernels that run anywhere. Scalars act through masks, one for each of their bits.

mod solve;

use core::mem::MaybeUninit;

use aes::Aes128Enc;
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};

pub(super) use solve::solve;

use super::keystream::{BATCH, Batch};
use super::matrix::TABLE;
use super::word::times_x;
use super::{Matrix, Rows, Scalars, Transposed};
use crate::backend::buffer::assume_written;

pub(super) fn keystream(key: [u8; 16], iv: [u8; 16], first: usize, batches: &mut [Batch]) {
    let (cipher, iv) = (Aes128Enc::new(&key.into()), u128::from_be_bytes(iv));
    let mut indices = (first * BATCH / 16) as u128..;
    // A few batches at a time stay in the level 1 cache.
    for batches in batches.chunks_mut(32) {
        let blocks = batches.as_flattened_mut().as_chunks_mut().0;
        for (block, index) in blocks.iter_mut().zip(&mut indices) {
            *block = u128::to_be_bytes(iv ^ index).map(MaybeUninit::new);
        }
        // SAFETY: a batch is a whole number of blocks, and each block was just written.
        let bytes = unsafe { assume_written(batches.as_flattened_mut()) };
        cipher.encrypt_blocks(Array::cast_slice_from_core_mut(bytes.as_chunks_mut().0));
    }
}

/// Gives each pair of scalars a table that starts with its 8 bits as bytes of all ones or zeros.
/// Read back from memory, they are masks that the compiler cannot turn into branches.
pub(super) fn prepare(tables: &mut [u8], pairs: &[u8]) {
    for (table, &pair) in tables.as_chunks_mut::<TABLE>().0.iter_mut().zip(pairs) {
        for (bit, mask) in table[..8].iter_mut().enumerate() {
            *mask = (pair >> bit & 1).wrapping_neg();
        }
    }
    core::hint::black_box(tables);
}

pub(super) fn multiply_add(
    sums: &mut [u8],
    stride: usize,
    scalars: Scalars<'_>,
    matrix: Matrix<'_>,
) {
    /// More than the bytes in o or k m-vectors.
    const MAX_WIDTH: usize = 1024;

    let Transposed {
        rows,
        entry_len,
        addend,
    } = match matrix {
        Matrix::Rows(rows) => return multiply_rows(sums, stride, scalars, rows),
        Matrix::Transposed(transposed) => transposed,
    };
    let [count, width] = matrix.shape();
    let gathered = &mut [0; MAX_WIDTH][..width];
    for i in 0..count {
        for (entry, row) in gathered.chunks_exact_mut(entry_len).zip(rows.iter()) {
            entry.copy_from_slice(&row[i * entry_len..][..entry_len]);
        }
        if let Some(addend) = addend {
            let addend = &addend[i * width..][..width];
            gathered
                .iter_mut()
                .zip(addend)
                .for_each(|(sum, byte)| *sum ^= byte);
        }
        multiply_rows(
            sums,
            stride,
            scalars.skip(i),
            Rows::dense(gathered, 1, width),
        );
    }
}

fn multiply_rows(sums: &mut [u8], stride: usize, scalars: Scalars<'_>, rows: Rows<'_>) {
    /// A row is multiplied by x, x^2 and x^3 in pieces of this many limbs.
    const PIECE: usize = 64;

    let mut multiples = [[0; PIECE + 1]; 4];
    let tables = scalars.tables(rows.count).chunks_exact(scalars.pairs());
    for ((i, row), tables) in rows.iter().enumerate().zip(tables) {
        for (piece, start) in row
            .chunks(8 * PIECE)
            .zip((rows.zeros(i)..).step_by(8 * PIECE))
        {
            let (limbs, rest) = piece.as_chunks();
            let last = rest
                .iter()
                .rev()
                .fold(0, |limb, &byte| limb << 8 | u64::from(byte));
            let mut set = |at: usize, limb: u64| {
                let (by_x, by_x2) = (times_x(limb), times_x(times_x(limb)));
                let [m0, m1, m2, m3] = &mut multiples;
                (m0[at], m1[at], m2[at], m3[at]) = (limb, by_x, by_x2, times_x(by_x2));
            };
            limbs
                .iter()
                .enumerate()
                .for_each(|(at, &limb)| set(at, u64::from_le_bytes(limb)));
            set(limbs.len(), last);

            for vector in 0..scalars.vectors() {
                let masks = tables[vector / 2].as_chunks::<4>().0[vector % 2];
                let [b0, b1, b2, b3] =
                    masks.map(|mask| i64::from(mask.cast_signed()).cast_unsigned());
                let [m0, m1, m2, m3] = &multiples;
                let product = |at: usize| m0[at] & b0 ^ m1[at] & b1 ^ m2[at] & b2 ^ m3[at] & b3;
                let (limbs, rest) = sums[vector * stride + start..][..piece.len()].as_chunks_mut();
                for (at, limb) in limbs.iter_mut().enumerate().take(PIECE) {
                    *limb = (u64::from_le_bytes(*limb) ^ product(at)).to_le_bytes();
                }
                for (byte, product) in rest.iter_mut().zip(product(limbs.len()).to_le_bytes()) {
                    *byte ^= product;
                }
            }
        }
    }
}
