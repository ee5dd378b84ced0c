//! Classic McEliece and Niederreiter through their public interface.

mod edge_cases;
mod faults;
mod known_answers;
#[cfg(feature = "research")]
mod model;
#[cfg(feature = "research")]
mod niederreiter;
mod traits;

use std::collections::VecDeque;
use std::fmt;

use offlattice::kat::Drbg;
use offlattice::mceliece::Params;
use offlattice::rand_core::{TryCryptoRng, TryRng};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

fn rng(seed: u8) -> Drbg {
    Drbg::new(&[seed; 48])
}

/// Answers requests from a list, and fails when that runs out.
struct Script(VecDeque<Vec<u8>>);

impl TryRng for Script {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        unreachable!("only bytes are asked for")
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        unreachable!("only bytes are asked for")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fmt::Error> {
        bytes.copy_from_slice(&self.0.pop_front().ok_or(fmt::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Script {}

fn shake(parts: &[&[u8]]) -> impl FnMut(usize) -> Vec<u8> + use<> {
    let mut reader = Shake256::default().chain(parts.concat()).finalize_xof();
    move |len| {
        let mut bytes = vec![0; len];
        reader.read(&mut bytes);
        bytes
    }
}

fn hash(prefix: u8, vector: &[u8], ciphertext: &[u8]) -> Vec<u8> {
    shake(&[&[prefix], vector, ciphertext])(32)
}

fn bit(bytes: &[u8], i: usize) -> bool {
    bytes[i / 8] >> (i % 8) & 1 == 1
}

/// `len` bits, with ones at `positions`.
fn vector(len: usize, positions: impl IntoIterator<Item = usize>) -> Vec<u8> {
    let mut bytes = vec![0; len.div_ceil(8)];
    positions
        .into_iter()
        .for_each(|i| bytes[i / 8] ^= 1 << (i % 8));
    bytes
}

/// The ciphertext and the secret for any error positions, straight from the definition.
fn encrypt(params: Params, public_key: &[u8], positions: &[usize]) -> (Vec<u8>, Vec<u8>) {
    let r = params.rows();
    let entry = |i: usize, j: usize| match j.checked_sub(r) {
        Some(column) => bit(&public_key[i * params.row_len()..], column),
        None => i == j,
    };
    let ones = positions
        .iter()
        .flat_map(|&j| (0..r).filter(move |&i| entry(i, j)));
    let mut ciphertext = vector(r, ones);
    let error = vector(params.n(), positions.iter().copied());
    if params.has_confirmation() {
        ciphertext.extend(hash(2, &error, &[]));
    }
    let secret = hash(1, &error, &ciphertext);
    (ciphertext, secret)
}

/// The secret of implicit rejection.
fn rejection(params: Params, private_key: &[u8], ciphertext: &[u8]) -> Vec<u8> {
    hash(
        0,
        &private_key[private_key.len() - params.n() / 8..],
        ciphertext,
    )
}

/// `count` different positions below `n`.
fn random_positions(rng: &mut Drbg, n: usize, count: usize) -> Vec<usize> {
    let mut positions = Vec::new();
    while positions.len() < count {
        let position = rng.try_next_u32().unwrap() as usize % n;
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    positions
}

/// A draw that starts with `values` and goes on by repeating the last.
fn draw(params: Params, values: &[usize]) -> Vec<u8> {
    let values = values
        .iter()
        .chain(std::iter::repeat(&values[values.len() - 1]));
    values
        .flat_map(|&value| (value as u16).to_le_bytes())
        .take(params.draw_len())
        .collect()
}
