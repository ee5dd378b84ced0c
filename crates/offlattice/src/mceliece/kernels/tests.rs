//! Kernels on every back end and on the twin, with inputs that whole operations hardly ever have.

use alloc::{vec, vec::Vec};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use shake::XofReader;

use super::sliced::{self, Sliced};
use super::twin::Twin;
use super::{Field, Kernels, OnVectors, Operation, Vector, berlekamp_massey, sort};
use crate::arch::{Backend, Buffer};
use crate::mceliece::secret::shake256;

/// A back end, or the twin of one that this processor may lack.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Runner {
    Real(Backend),
    Twin,
}

impl Runner {
    fn all() -> impl Iterator<Item = Self> {
        Backend::available().map(Self::Real).chain([Self::Twin])
    }
}

pub(crate) fn run<O: Operation>(runner: Runner, operation: O) -> O::Output {
    match runner {
        Runner::Real(backend) => backend.dispatch(OnVectors(operation)),
        Runner::Twin => operation.run(&Twin::<8>),
    }
}

fn noise<T: Pod>(len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    shake256(&[&len.to_le_bytes()]).read(cast_slice_mut(&mut values));
    values
}

/// Sorts little-endian lanes: those of 32 bits as so many interleaved lists, or else those of 64.
struct Sort<'a>(&'a [u8], Option<usize>);

impl Operation for Sort<'_> {
    type Output = Vec<u8>;

    fn run<V: Vector>(self, _: &dyn Kernels<Vector = V>) -> Vec<u8> {
        let mut lanes = Buffer::<V>::padded(self.0, self.0.len() / 32);
        match self.1 {
            Some(lists) => sort::sort32(&mut lanes, lists.ilog2() as usize),
            None => sort::sort64(&mut lanes),
        }
        cast_slice(&lanes).to_vec()
    }
}

#[test]
fn sorting_agrees_with_the_standard_library() {
    for (runner, bits) in Runner::all().flat_map(|runner| (4..=12).map(move |bits| (runner, bits)))
    {
        let mut wide: Vec<u64> = noise::<u64>(1 << (bits - 1))
            .iter()
            .map(|x| x >> 1)
            .collect();
        let bytes = |lanes: &[u64]| Vec::from_iter(lanes.iter().flat_map(|x| x.to_le_bytes()));
        let sorted = run(runner, Sort(&bytes(&wide), None));
        wide.sort();
        assert!(sorted == bytes(&wide), "{runner:?}, {bits} bits");

        let lanes: Vec<u32> = noise::<u32>(1 << bits).iter().map(|x| x >> 1).collect();
        let bytes = |lanes: &[u32]| Vec::from_iter(lanes.iter().flat_map(|x| x.to_le_bytes()));
        for lists in (0..bits).map(|interleaved| 1 << interleaved) {
            let mut by_list = Vec::from_iter((0..).map(|i| i % lists).zip(lanes.iter().copied()));
            by_list.sort();
            let len = lanes.len() / lists;
            let expected =
                Vec::from_iter((0..lanes.len()).map(|i| by_list[i % lists * len + i / lists].1));
            let sorted = run(runner, Sort(&bytes(&lanes), Some(lists)));
            assert!(
                sorted == bytes(&expected),
                "{runner:?}, {bits} bits, {lists} lists"
            );
        }
    }
}

/// The length and the polynomial that Berlekamp-Massey finds for 2t sums.
struct Locate<'a>(Field, &'a [u16]);

impl Operation for Locate<'_> {
    type Output = (u64, Vec<u16>);

    fn run<V: Vector>(self, cpu: &dyn Kernels<Vector = V>) -> Self::Output {
        let t = self.1.len() / 2;
        let mut sums: Buffer<Sliced<V>> = sliced::slice(self.1);
        let length = berlekamp_massey::locate(cpu, self.0, t, &mut sums);
        (length, sliced::unslice(&sums, t + 1).to_vec())
    }
}

/// Random sums hardly ever give a discrepancy of zero, so most of these are sparse.
#[test]
fn berlekamp_massey_agrees_on_sparse_sums() {
    for (m, t) in [
        (12, 1),
        (12, 32),
        (12, 64),
        (13, 65),
        (13, 96),
        (13, 119),
        (13, 128),
    ] {
        for gap in [1, 2, 7, t, 2 * t] {
            let mut sums = noise::<u16>(2 * t);
            for (i, sum) in (1..).zip(&mut sums) {
                *sum = if i % gap == 0 { *sum >> (16 - m) } else { 0 };
            }
            let locate = |runner| run(runner, Locate(Field::new(m), &sums));
            let expected = locate(Runner::Real(Backend::Portable));
            for runner in Runner::all() {
                assert_eq!(locate(runner), expected, "{runner:?}, t = {t}, gap {gap}");
            }
        }
    }
}
