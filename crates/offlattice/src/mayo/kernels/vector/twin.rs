//! GFNI in plain Rust, so that the logic of those back ends is tested on any processor.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use super::affine::{self, Affine, Block, IDENTITY};
use super::byte_field::{self, ByteField, byte_product};
use super::{Lanes, Shifts, multiply};
use crate::arch::{Portable, mask};
use crate::mayo::kernels::tests::{Check, noise};
use crate::mayo::kernels::word::Limbs;
use crate::mayo::kernels::{Batch, Kernels, Rows};

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// A processor whose registers have `LIMBS` times 64 bits.
#[derive(Clone, Copy)]
pub(crate) struct Twin<const LIMBS: usize>;

pub(crate) fn on_twins(check: &impl Check) {
    check.run(Twin::<4>, "the twin of avx2-gfni");
    check.run(Twin::<8>, "the twin of avx512-gfni");
}

impl<const LIMBS: usize> Lanes for Twin<LIMBS> {
    type Vector = Limbs<LIMBS>;
    const LEN: usize = 8 * LIMBS;

    fn load(self, bytes: &[u8]) -> Self::Vector {
        Limbs::load(bytes)
    }

    fn store(self, bytes: &mut [u8], vector: Self::Vector) {
        vector.store(bytes);
    }
}

impl<const LIMBS: usize> Shifts for Twin<LIMBS> {
    fn splat(self, byte: u8) -> Self::Vector {
        Limbs([u64::from(byte) * EVERY_BYTE; LIMBS])
    }

    fn shift_left(self, vector: Self::Vector, bits: u8) -> Self::Vector {
        Limbs(vector.0.map(|limb| limb << bits))
    }

    fn shift_right(self, vector: Self::Vector, bits: u8) -> Self::Vector {
        Limbs(vector.0.map(|limb| limb >> bits))
    }
}

impl<const LIMBS: usize> Affine for Twin<LIMBS> {
    type Narrow = Twin<4>;

    fn narrow(self) -> Twin<4> {
        Twin
    }

    fn splat_block(self, block: Block) -> Self::Vector {
        Limbs([block; LIMBS])
    }

    #[inline(never)]
    fn affine(self, bytes: Self::Vector, blocks: Self::Vector) -> Self::Vector {
        Limbs(from_fn(|limb| {
            let mut result = 0;
            for (bit, row) in blocks.0[limb].to_be_bytes().into_iter().enumerate() {
                let mut parities = bytes.0[limb] & u64::from(row).wrapping_mul(EVERY_BYTE);
                parities ^= parities >> 4;
                parities ^= parities >> 2;
                parities ^= parities >> 1;
                result |= (parities & EVERY_BYTE) << bit;
            }
            result
        }))
    }
}

impl<const LIMBS: usize> Kernels for Twin<LIMBS> {
    multiply::products!();

    fn vectorised<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    fn counter_mode(
        self,
        key: [u8; 16],
        iv: [u8; 16],
        first: usize,
        batches: &mut [Batch],
    ) -> &mut [u8] {
        Portable.counter_mode(key, iv, first, batches)
    }

    fn solver_len(unknowns: usize, entry_len: usize) -> usize {
        byte_field::solver_len(unknowns, entry_len)
    }

    /// At either width, since the solver of `avx2-gfni` needs no twin.
    fn solve(self, x: &mut [u8], columns: Rows<'_>, scratch: &mut [u8]) -> u8 {
        byte_field::solve(Twin::<8>, x, columns, scratch)
    }
}

fn bytes_of<L: Lanes>(lanes: L, vector: L::Vector) -> [u8; 64] {
    let mut bytes = [0; 64];
    lanes.store(&mut bytes, vector);
    bytes
}

impl ByteField for Twin<8> {
    #[inline(never)]
    fn byte_products(self, a: Limbs<8>, b: Limbs<8>) -> Limbs<8> {
        let (a, b) = (bytes_of(self, a), bytes_of(self, b));
        self.load(&from_fn::<_, 64, _>(|i| byte_product(a[i], b[i])))
    }

    /// The 254th powers.
    fn byte_inverses(self, bytes: Limbs<8>) -> Limbs<8> {
        let (mut power, mut inverses) = (bytes, self.splat(1));
        for _ in 1..8 {
            power = self.byte_products(power, power);
            inverses = self.byte_products(inverses, power);
        }
        inverses
    }

    #[inline(never)]
    fn pick<const WORDS: usize>(self, words: [Limbs<8>; WORDS], index: Limbs<8>) -> Limbs<8> {
        let index = index.0[0] % (64 * WORDS as u64);
        let mut limb = 0;
        for (number, candidate) in (0..).zip(words.iter().flat_map(|word| word.0)) {
            limb |= candidate & !mask::nonzero(number ^ (index / 8));
        }
        self.splat((limb >> (index % 8 * 8)) as u8)
    }

    fn nonzero_bytes(self, bytes: Limbs<8>) -> u64 {
        let bytes = (0..).zip(bytes_of(self, bytes));
        bytes.fold(0, |bits, (i, byte)| {
            bits | mask::nonzero(byte.into()) & 1 << i
        })
    }

    fn chosen_bytes(self, bytes: Limbs<8>, chosen: u64) -> Limbs<8> {
        bytes & self.load(&from_fn::<_, 64, _>(|i| mask::from_bit(chosen >> i) as u8))
    }
}

/// What each of the operations of the solver makes of some noise.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) fn field_outcomes<F: ByteField>(cpu: F) -> (Vec<[u8; 64]>, u64) {
    let [a, b] = [1, 2].map(|seed| cpu.load(&noise(seed, F::LEN)));
    let sparse = cpu.chosen_bytes(a, 0x0123_4567_89ab_cdef);
    let mut results = vec![sparse, cpu.byte_products(a, b), cpu.byte_inverses(sparse)];
    for index in (0..=128).map(|index| cpu.splat(index)) {
        results.extend([cpu.pick([a], index), cpu.pick([a, b], index)]);
    }
    let results = results.into_iter().map(|vector| bytes_of(cpu, vector));
    (results.collect(), cpu.nonzero_bytes(sparse))
}

/// What each of the operations that the kernels use makes of some noise, limb by limb.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) fn outcomes<A: Affine>(cpu: A) -> Vec<[u64; 9]> {
    let [a, b] = [1, 2].map(|seed| cpu.load(&noise(seed, A::LEN)));
    let [low, high] = cpu.transpose_nibbles([a, b]);
    let block = cpu.splat_block(0x0123_4567_89ab_cdef);
    let results = [
        a & b,
        a | b,
        a ^ b,
        low,
        high,
        cpu.affine(a, b),
        cpu.affine(a, block),
        cpu.add_in_place(a, b),
        cpu.add_two_in_place(a, [b, block]),
    ]
    .map(|vector| {
        let mut limbs = vec![0; A::LEN / 8];
        cpu.store(bytemuck::cast_slice_mut(&mut limbs), vector);
        limbs
    });
    (0..A::LEN / 8)
        .map(|limb| results.each_ref().map(|limbs| limbs[limb]))
        .collect()
}

#[test]
fn the_twin_orders_its_bits_as_the_instruction_does() {
    let apply = |block, byte| {
        Twin::<4>
            .affine(Twin.splat(byte), Twin.splat_block(block))
            .0[0] as u8
    };
    assert_eq!(apply(IDENTITY, 0xca), 0xca);
    // FIPS 197 has S(0x53) = 0xed, and 0xca is the inverse of 0x53.
    assert_eq!(apply(0xf1e3_c78f_1f3e_7cf8, 0xca) ^ 0x63, 0xed);
}

/// FIPS 197 has 0x57 times 0x83 in section 4.2, and 0xca is the inverse of 0x53.
#[test]
fn the_twin_has_the_field_of_aes() {
    let [a, b, c] = [0x57, 0x83, 0x53].map(|byte| Twin::<8>.splat(byte));
    assert_eq!(bytes_of(Twin::<8>, Twin.byte_products(a, b)), [0xc1; 64]);
    assert_eq!(bytes_of(Twin::<8>, Twin.byte_inverses(c)), [0xca; 64]);
}
