//! Every back end's kernels against arithmetic on one element at a time.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use proptest::collection::vec as vec_of;
use proptest::prelude::*;

use super::{Kernels, Matrix, Rows, Scalars, Tables, WORD, add, keystream, keystream_room};
use crate::arch::{Backend, Cpu, Job, Portable};
use crate::mayo::scratch::Scratch;

/// Assertions about any kernels, whose `name` is for the messages.
pub(crate) trait Check {
    fn run<K: Kernels>(&self, kernels: K, name: &str);
}

/// Like [`on_back_ends`], and then on the twins of the back ends that this processor may lack.
pub(crate) fn on_back_ends_and_twins(is_toy: bool, check: &impl Check) {
    on_back_ends(is_toy, check);
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    if !is_toy {
        super::vector::twin::on_twins(check);
    }
}

/// Runs `check` on every back end of this processor, or on those that take a toy's narrow rows.
pub(crate) fn on_back_ends(is_toy: bool, check: &impl Check) {
    struct Named<'a, T>(&'a T, &'a str);
    impl<T: Check> Job for Named<'_, T> {
        type Output = ();

        fn run<C: Cpu>(self, cpu: C) {
            self.0.run(cpu, self.1);
        }
    }
    if is_toy {
        return check.run(Portable, "portable");
    }
    for backend in Backend::available() {
        backend.dispatch(Named(check, backend.name()));
    }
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

pub(super) fn noise(seed: u64, len: usize) -> Vec<u8> {
    let key = u128::from(seed).to_le_bytes();
    let mut room = vec![MaybeUninit::uninit(); keystream_room(len)];
    keystream(Portable, &key, &key, 0..len, &mut room).into()
}

/// Passes the rows of `elements` to `check`, as secret scalars and then as public ones.
fn with_scalars<K: Kernels>(
    kernels: K,
    elements: &[u8],
    vectors: usize,
    check: impl Fn(Scalars<'_, K::Table>),
) {
    let len = elements.len() / vectors;
    let mut scratch = Scratch::fitting(|space| _ = Tables::<K>::new(space, vectors, len));
    let mut tables = Tables::new(&mut scratch.space(), vectors, len);
    let scalars = tables.of_rows(kernels, Rows::dense(elements, vectors, len));
    check(scalars);
    check(scalars.allow_vartime());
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
    struct Keystream;
    impl Check for Keystream {
        fn run<K: Kernels>(&self, kernels: K, name: &str) {
            let (key, iv) = ([7; 16], core::array::from_fn(|i| 0xf0 + i as u8));
            let cipher = aes::Aes128::new(&key.into());
            let block = |index: usize| {
                let mut block = (u128::from_be_bytes(iv) ^ index as u128)
                    .to_be_bytes()
                    .into();
                cipher.encrypt_block(&mut block);
                block
            };
            let carries = [1 << 20, 1 << 28].map(|carry| carry - 5000..carry + 5000);
            for bytes in [0..0, 0..1, 0..255, 255..257, 3839..4097, 5000..20_000]
                .into_iter()
                .chain(carries)
            {
                let expected = (bytes.start / 16..).flat_map(block).skip(bytes.start % 16);
                let mut room = vec![MaybeUninit::uninit(); keystream_room(bytes.len())];
                let stream = keystream(kernels, &key, &iv, bytes.clone(), &mut room);
                assert!(
                    stream.iter().copied().eq(expected.take(bytes.len())),
                    "{name} {bytes:?}"
                );
            }
        }
    }
    on_back_ends(false, &Keystream);
}

/// `before` plus the product of the vectors in `elements` and `matrix` is `after`.
struct Multiplication<'a> {
    elements: &'a [u8],
    vectors: usize,
    matrix: Matrix<'a>,
    before: &'a [u8],
    after: &'a [u8],
}

impl Check for Multiplication<'_> {
    fn run<K: Kernels>(&self, kernels: K, name: &str) {
        let stride = self.before.len() / self.vectors;
        with_scalars(kernels, self.elements, self.vectors, |scalars| {
            let mut sums = self.before.to_vec();
            kernels.multiply_add(&mut sums, stride, scalars, self.matrix);
            assert!(sums == self.after, "{name}");

            let Matrix::Rows(triangle) = self.matrix else {
                return;
            };
            add(kernels, &mut sums, self.before);
            let dirty_room = || vec![MaybeUninit::new(0x5a); sums.len()];
            assert!(
                *kernels.multiply(&mut dirty_room(), stride, scalars, triangle) == sums,
                "{name}"
            );
            // No P1 is narrower.
            if triangle.shape().width >= 2 * WORD {
                let arranged = kernels.arrange(triangle);
                assert!(
                    *kernels.multiply_arranged(&mut dirty_room(), stride, scalars, &arranged)
                        == sums,
                    "{name}"
                );
            }
        });
    }
}

/// The columns of A and then y.
struct System<'a>(&'a [Vec<u8>], Option<Vec<u8>>);

impl Check for System<'_> {
    fn run<K: Kernels>(&self, kernels: K, name: &str) {
        let Self(columns, solution) = self;
        let (unknowns, entry_len) = (columns.len() - 1, columns[0].len());
        let (mut x, mut scratch) = (
            vec![0; unknowns],
            vec![0; K::solver_len(unknowns, entry_len)],
        );
        let bytes = columns.concat();
        let solved = kernels.solve(
            &mut x,
            Rows::dense(&bytes, unknowns + 1, entry_len),
            &mut scratch,
        );
        assert_eq!(&(solved == 1).then_some(x), solution, "{name}");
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
        seed: u64, vectors in 1..=18usize, side in 1..=70usize, entry_len in 24..=80usize,
        count in 0..100usize,
    ) {
        let count = side - count % side;
        let matrix = noise(seed, side * (side + 1) / 2 * entry_len);
        let (elements, stride) = (elements(!seed, vectors * side), side * entry_len + 5);
        let before = noise(seed ^ 1, vectors * stride);

        let mut after = before.clone();
        let upper = (0..count).flat_map(|i| (i..side).map(move |j| (i, j)));
        for ((i, j), entry) in upper.zip(matrix.chunks(entry_len)) {
            for (sums, vector) in after.chunks_mut(stride).zip(elements.chunks(side)) {
                add_times(&mut sums[j * entry_len..], vector[i], entry);
            }
        }
        let matrix = Rows::triangle(&matrix, count, side, entry_len).into();
        let check = Multiplication { elements: &elements, vectors, matrix, before: &before, after: &after };
        on_back_ends_and_twins(entry_len < WORD, &check);
    }

    #[test]
    fn products_with_a_transpose(
        seed: u64, vectors in 1..=18usize, height in 1..=18usize, columns in 1..=100usize,
        entry_len in 24..=80usize, gap in 0..40usize, has_addend: bool,
    ) {
        let (row_len, width) = (columns * entry_len, height * entry_len);
        let (matrix, addend) = (noise(seed, height * (row_len + gap)), noise(seed ^ 2, columns * width));
        let (elements, stride) = (elements(!seed, vectors * columns), width + gap);
        let before = noise(seed ^ 1, vectors * stride);

        let mut after = before.clone();
        for (sums, vector) in after.chunks_mut(stride).zip(elements.chunks(columns)) {
            for (j, &scalar) in vector.iter().enumerate() {
                for (sum, row) in sums.chunks_mut(entry_len).zip(matrix.chunks(row_len + gap)) {
                    add_times(sum, scalar, &row[j * entry_len..][..entry_len]);
                }
                add_times(sums, scalar * u8::from(has_addend), &addend[j * width..][..width]);
            }
        }
        let matrix = Rows::strided(&matrix, height, row_len, row_len + gap).transposed(entry_len);
        let matrix = if has_addend { matrix.plus(&addend) } else { matrix }.into();
        let check = Multiplication { elements: &elements, vectors, matrix, before: &before, after: &after };
        on_back_ends_and_twins(entry_len < WORD, &check);
    }

    /// Random systems hardly ever have a late pivot or several dependent columns, so plant them.
    #[test]
    fn degenerate_systems(
        seed: u64, entry_len in prop_oneof![9 => 24..=84usize, 1 => Just(128)], spare in 0..=16usize,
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

        on_back_ends_and_twins(entry_len < WORD, &System(&columns, solve_slowly(&columns)));
    }
}
