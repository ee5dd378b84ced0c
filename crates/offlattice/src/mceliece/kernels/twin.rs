//! AVX-512 and GFNI in plain Rust, so that the logic of those back ends is tested on any processor.

use core::array::from_fn;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, bytes_of_mut, cast};

use super::affine::{self, Lanes};
use super::byte_rounds::{self, Bytes};
use super::sliced::Sliced;
use super::tiles::{Block, Tile};
use super::{Field, Kernels, Register, Vector, Word, berlekamp_massey};
use crate::arch::Portable;
use crate::kat::Drbg;

/// The instructions as Intel's manual defines them, on registers of `LIMBS` limbs.
#[derive(Clone, Copy)]
pub(crate) struct Twin<const LIMBS: usize>;

impl<const LIMBS: usize> Lanes for Twin<LIMBS> {
    type Register = [u64; LIMBS];

    fn repeat(self, vector: [u64; 4]) -> [u64; LIMBS] {
        from_fn(|i| vector[i % 4])
    }

    fn spread(self, register: [u64; LIMBS], limb: usize) -> [u64; LIMBS] {
        from_fn(|i| register[i / 4 * 4 + limb])
    }

    fn xor(self, a: [u64; LIMBS], b: [u64; LIMBS]) -> [u64; LIMBS] {
        from_fn(|i| a[i] ^ b[i])
    }

    fn affine(self, bytes: [u64; LIMBS], matrices: [u64; LIMBS]) -> [u64; LIMBS] {
        from_fn(|limb| {
            let rows = matrices[limb].to_le_bytes();
            let bit = |byte: u8, i: usize| (rows[7 - i] & byte).count_ones() as u8 & 1;
            let product = |byte| (0..8).map(|i| bit(byte, i) << i).sum();
            u64::from_le_bytes(bytes[limb].to_le_bytes().map(product))
        })
    }
}

impl Bytes for Twin<8> {
    fn and(self, a: [u64; 8], b: [u64; 8]) -> [u64; 8] {
        from_fn(|i| a[i] & b[i])
    }

    fn permute(self, low: [u64; 8], high: [u64; 8], indices: [u8; 64]) -> [u64; 8] {
        let bytes: [u8; 128] = cast([low, high]);
        cast(indices.map(|index| bytes[usize::from(index)]))
    }
}

impl Kernels for Twin<8> {
    type Vector = Single;

    fn add_product(&self, sum: &mut [Tile<Single>], left: &[Tile<Single>], right: &Block<Single>) {
        affine::add_product::<_, 4>(*self, sum, left, right);
    }

    fn find_recurrence(&self, field: Field, t: usize, sums: &mut [Sliced<Single>]) -> u64 {
        byte_rounds::find_recurrence(*self, field, t, sums)
            .unwrap_or_else(|| berlekamp_massey::find_recurrence(field, t, sums))
    }
}

/// `N` portable vectors side by side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Words<const N: usize>([Word; N]);

/// A vector that [has doubles](Vector::HAS_DOUBLES).
pub(crate) type Single = Words<1>;
pub(crate) type Double = Words<2>;

impl<const N: usize> Words<N> {
    fn each_pair(self, other: Self, change: impl Fn(Word, Word) -> (Word, Word)) -> (Self, Self) {
        let pairs: [_; N] = from_fn(|i| change(self.0[i], other.0[i]));
        (
            Self(pairs.map(|pair| pair.0)),
            Self(pairs.map(|pair| pair.1)),
        )
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Word::not))
    }
}

impl<const N: usize> Register for Words<N> {
    const ZERO: Self = Self([Word::ZERO; N]);
    const IN_REGISTERS: bool = false;

    fn splat64(lane: u64) -> Self {
        Self([Word::splat64(lane); N])
    }

    fn spread256(place: &Self, bit: usize) -> Self {
        Self(place.0.map(|word| Word::spread256(&word, bit)))
    }

    fn min_max32(self, other: Self) -> (Self, Self) {
        self.each_pair(other, Word::min_max32)
    }

    fn min_max64(self, other: Self) -> (Self, Self) {
        self.each_pair(other, Word::min_max64)
    }

    fn exchange(mut self, mut other: Self, level: usize) -> (Self, Self) {
        if level < Word::LEVELS {
            return self.each_pair(other, |a, b| a.exchange(b, level));
        }
        core::mem::swap(&mut self.0[N - 1], &mut other.0[0]);
        (self, other)
    }
}

/// Methods that are those of the one word inside.
macro_rules! as_a_word {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method($($argument: $type),*) -> Self {
            Self([Word::$method($($argument),*)])
        }
    )*};
    ($($method:ident(self $(, $argument:ident: $type:ty)*),)*) => {$(
        fn $method(self $(, $argument: $type)*) -> Self {
            Self([self.0[0].$method($(cast($argument)),*)])
        }
    )*};
}

impl Vector for Single {
    type Wide = Double;

    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        Word::kernel(body)
    }

    fn limbs(self) -> [u64; 4] {
        self.0[0].limbs()
    }

    fn signs32(self) -> u8 {
        self.0[0].signs32()
    }

    as_a_word! {
        load(bytes: &[u8; 32]);
        from_limbs(limbs: [u64; 4]);
        splat16(lane: u16);
        splat32(lane: u32);
        one_hot(position: u16, index: usize);
    }

    as_a_word! {
        shl64(self, bits: usize),
        shr64(self, bits: usize),
        next_limbs(self, above: Self),
        previous_limbs(self),
        eq16(self, other: Self),
        spread16(self, bit: usize),
        spread32(self, bit: usize),
        spread64(self, bit: usize),
    }
}

pub(crate) fn random<T: Pod>(rng: &mut Drbg) -> T {
    let mut value = T::zeroed();
    rng.fill(bytes_of_mut(&mut value));
    value
}

/// The affine step of the AES S-box, less its constant, takes 0xca to 0x8e (FIPS 197, 5.1.1).
/// The matrix is the one that programs for GFNI use for that step.
#[test]
fn the_twin_has_the_order_of_bits_of_the_instruction() {
    let product = Twin::<4>.affine([0xca; 4], [0xf1e3_c78f_1f3e_7cf8; 4]);
    assert_eq!(product, [0xed ^ 0x63; 4]);
}

#[test]
fn the_product_on_twins_is_the_portable_one() {
    let mut rng = Drbg::new(&[1; 48]);
    let [start, left]: [[Tile<Word>; 3]; 2] = random(&mut rng);
    let right: Block<Word> = random(&mut rng);
    let [mut expected, mut narrow, mut wide] = [start; 3];
    Portable.add_product(&mut expected, &left, &right);
    affine::add_product::<_, 8>(Twin::<4>, &mut narrow, &left, &right);
    affine::add_product::<_, 4>(Twin::<8>, &mut wide, &left, &right);
    let bytes = cast::<_, [u8; 3 * 256]>;
    assert_eq!([bytes(narrow), bytes(wide)], [bytes(expected); 2]);
}
