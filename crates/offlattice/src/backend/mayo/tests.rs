//! Every back end's kernels against arithmetic on one element at a time.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use proptest::collection::vec as vec_of;
use proptest::prelude::*;

use super::{Kernels, Rows, Scalars};
use crate::backend::{Backend, Buffer};

fn all_kernels() -> impl Iterator<Item = Kernels> {
    Backend::available().map(Kernels)
}

fn times(a: u8, b: u8) -> u8 {
    let product = (0..4).fold(0, |sum, bit| sum ^ ((a << bit) * (b >> bit & 1)));
    (4..7).rev().fold(product, |rest, bit| {
        rest ^ ((0b10011 << (bit - 4)) * (rest >> bit & 1))
    })
}

fn times_both(scalar: u8, byte: u8) -> u8 {
    times(scalar, byte & 15) | times(scalar, byte >> 4) << 4
}

fn add_times(sums: &mut [u8], scalar: u8, bytes: &[u8]) {
    for (sum, &byte) in sums.iter_mut().zip(bytes) {
        *sum ^= times_both(scalar, byte);
    }
}

fn elements(seed: u64, len: usize) -> Vec<u8> {
    noise(seed, len).iter().map(|byte| byte & 15).collect()
}

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let key = u128::from(seed).to_le_bytes();
    let mut room = Buffer::with_room(0, 0, Kernels::keystream_room(len));
    Kernels(Backend::Portable)
        .keystream(&key, &key, 0..len, room.split().1)
        .into()
}

/// The specification's solution, by elimination with branches, or none if the rank is too low.
fn solve_slowly(columns: &[Vec<u8>]) -> Option<Vec<u8>> {
    let (m, unknowns) = (2 * columns[0].len(), columns.len() - 1);
    let row = |i: usize| {
        columns
            .iter()
            .map(|column| column[i / 2] >> (i % 2 * 4) & 15)
            .collect()
    };
    let (mut rows, mut pivots): (Vec<Vec<u8>>, _) = ((0..m).map(row).collect(), vec![]);
    for c in 0..unknowns {
        let rank = pivots.len();
        let Some(found) = (rank..m).find(|&i| rows[i][c] != 0) else {
            continue;
        };
        rows.swap(rank, found);
        let inverse = (1..16).find(|&b| times(rows[rank][c], b) == 1).unwrap();
        let pivot: Vec<u8> = rows[rank].iter().map(|&a| times(a, inverse)).collect();
        for row in &mut rows {
            let factor = row[c];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(a, &b)| *a ^= times(factor, b));
        }
        rows[rank] = pivot;
        pivots.push(c);
    }
    let mut x = vec![0; unknowns];
    pivots
        .iter()
        .zip(&rows)
        .for_each(|(&c, row)| x[c] = row[unknowns]);
    (pivots.len() == m).then_some(x)
}

#[test]
fn keystream_is_aes_of_the_iv_xor_the_index() {
    let (key, iv) = ([7; 16], core::array::from_fn(|i| 0xf0 + i as u8));
    let cipher = aes::Aes128::new(&key.into());
    let block = |index: u128| {
        let mut block = (u128::from_be_bytes(iv) ^ index).to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        block
    };
    let expected: Vec<u8> = (0..1 << 16).flat_map(block).collect();
    for kernels in all_kernels() {
        for bytes in [
            0..0,
            0..1,
            0..255,
            255..257,
            3839..4097,
            5000..20_000,
            0..1 << 20,
        ] {
            let mut room = Buffer::with_room(0, 0, Kernels::keystream_room(bytes.len()));
            let stream = kernels.keystream(&key, &iv, bytes.clone(), room.split().1);
            assert!(*stream == expected[bytes]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn products_with_a_triangle(
        seed: u64, vectors in 1..=18usize, side in 1..=60usize, entry_len in 32..=72usize,
        count in 0..100usize,
    ) {
        let count = side - count % side;
        let matrix = noise(seed, side * (side + 1) / 2 * entry_len);
        let (elements, stride) = (elements(!seed, vectors * side), side * entry_len + 5);
        let before = noise(seed ^ 1, vectors * stride);

        let mut product = vec![0; before.len()];
        let upper = (0..count).flat_map(|i| (i..side).map(move |j| (i, j)));
        for ((i, j), entry) in upper.zip(matrix.chunks(entry_len)) {
            for (sums, vector) in product.chunks_mut(stride).zip(elements.chunks(side)) {
                add_times(&mut sums[j * entry_len..], vector[i], entry);
            }
        }
        for kernels in all_kernels() {
            let mut tables = vec![0; Scalars::tables_len(vectors, side)];
            let scalars = kernels.prepare(&mut tables, Rows::dense(&elements, vectors, side));
            let rows = Rows::triangle(&matrix, count, side, entry_len);
            for rows in [rows, kernels.arrange(rows).rows()] {
                let mut sums = before.clone();
                kernels.multiply_add(&mut sums, stride, scalars, rows);
                kernels.add(&mut sums, &before);
                prop_assert!(sums == product, "{kernels:?}");
                let mut room = Vec::from_iter(before.iter().copied().map(MaybeUninit::new));
                prop_assert!(*kernels.multiply(&mut room, stride, scalars, rows) == product, "{kernels:?}");
            }
        }
    }

    #[test]
    fn products_with_a_transpose(
        seed: u64, vectors in 1..=18usize, height in 1..=12usize, columns in 1..=100usize,
        entry_len in 32..=72usize, gap in 0..40usize, has_addend: bool,
    ) {
        let (row_len, width) = (columns * entry_len, height * entry_len);
        let (matrix, addend) = (noise(seed, height * (row_len + gap)), noise(seed ^ 2, columns * width));
        let (elements, stride) = (elements(!seed, vectors * columns), width + gap);
        let before = noise(seed ^ 1, vectors * stride);

        let mut expected = before.clone();
        for (sums, vector) in expected.chunks_mut(stride).zip(elements.chunks(columns)) {
            for (j, &scalar) in vector.iter().enumerate() {
                for (sum, row) in sums.chunks_mut(entry_len).zip(matrix.chunks(row_len + gap)) {
                    add_times(sum, scalar, &row[j * entry_len..][..entry_len]);
                }
                add_times(sums, scalar * u8::from(has_addend), &addend[j * width..][..width]);
            }
        }
        for kernels in all_kernels() {
            let mut tables = vec![0; Scalars::tables_len(vectors, columns)];
            let scalars = kernels.prepare(&mut tables, Rows::dense(&elements, vectors, columns));
            let transposed = Rows::strided(&matrix, height, row_len, row_len + gap).transposed(entry_len);
            let mut sums = before.clone();
            kernels.multiply_add(&mut sums, stride, scalars, if has_addend { transposed.plus(&addend) } else { transposed });
            prop_assert!(sums == expected, "{kernels:?}");
        }
    }

    /// Random systems hardly ever have a late pivot or several dependent columns, so plant them.
    #[test]
    fn degenerate_systems(
        seed: u64, entry_len in 32..=71usize, spare in 0..=16usize,
        copies in vec_of((0..160usize, 0..160usize), 0..12), hollow in 0..71usize, equal_rows in 0..8u8,
    ) {
        let unknowns = 2 * entry_len + spare;
        let mut columns: Vec<Vec<u8>> = noise(seed, (unknowns + 1) * entry_len).chunks(entry_len).map(Vec::from).collect();
        let hollow = hollow % entry_len;
        for column in &mut columns[..2 * (entry_len - hollow) - 1] {
            column[..hollow].fill(0);
        }
        for (to, from) in copies {
            columns[to % unknowns] = columns[from % unknowns].iter().map(|&byte| times_both(from as u8 & 15, byte)).collect();
        }
        if equal_rows == 0 {
            columns.iter_mut().for_each(|column| column[3] = column[entry_len - 1]);
        }

        let expected = solve_slowly(&columns);
        for kernels in all_kernels() {
            let (mut x, system) = (vec![0; unknowns], columns.concat());
            let mut scratch = vec![0; Kernels::solver_len(unknowns)];
            let solved = kernels.solve(&mut x, Rows::dense(&system, unknowns + 1, entry_len), &mut scratch);
            prop_assert_eq!((solved == 1).then_some(&x), expected.as_ref(), "{:?}", kernels);
        }
    }
}
