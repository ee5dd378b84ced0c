//! Vectors in AVX2 registers.
//!
//! Code elsewhere gets hold of the type [`Ymm`] only from a token that proves that the
//! processor has AVX2. Every SAFETY comment that says "AVX2" relies on that.

use core::arch::x86_64::*;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute};
use core::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast, cast_slice};

use crate::arch::subsets::subsets;
use crate::arch::x86_64::pin;
use crate::mceliece::kernels::tiles::{Block, Tile};
use crate::mceliece::kernels::{Register, Vector, first_limb, lane_starts};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Ymm<E = Vex>(pub(super) __m256i, PhantomData<E>);

/// The set of instructions into which the compiler turns the intrinsics of AVX2. Code gets hold
/// of a [`Ymm`] with it only from a token that proves that set.
pub(crate) trait Encoding: Pod {
    type Wide: Register;

    /// For the methods of these names of [`Vector`] and [`Register`].
    fn kernel<R>(body: impl FnOnce() -> R) -> R;
    fn pin(value: __m256i) -> __m256i;
    fn reload(place: &__m256i) -> __m256i;
}

/// AVX2 itself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vex;

impl Encoding for Vex {
    type Wide = Ymm;

    #[inline(always)]
    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
            // An aligned local aligns the frame, so that spilled vectors do not straddle cache lines.
            let anchor = MaybeUninit::<Ymm>::uninit();
            core::hint::black_box(&anchor);
            body()
        }
        // SAFETY: AVX2, whose proof covers the other three features.
        unsafe { with_avx2(body) }
    }

    #[inline(always)]
    fn pin(value: __m256i) -> __m256i {
        // SAFETY: AVX2.
        unsafe { pin(value) }
    }

    #[inline(always)]
    fn reload(place: &__m256i) -> __m256i {
        // SAFETY: a reference is valid for reading.
        unsafe { core::ptr::read_volatile(place) }
    }
}

#[inline(always)]
fn ymm<E>(register: __m256i) -> Ymm<E> {
    Ymm(register, PhantomData)
}

/// Evaluates intrinsics that touch only registers.
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: AVX2.
        unsafe { $intrinsics }
    };
}

macro_rules! bitwise {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl<E: Encoding> $operator for Ymm<E> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                ymm(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
bitwise!(BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

impl<E: Encoding> Not for Ymm<E> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat64(!0)
    }
}

#[inline(always)]
fn count(bits: usize) -> __m128i {
    avx2!(_mm_cvtsi32_si128(bits as i32))
}

impl<E: Encoding> Register for Ymm<E> {
    // SAFETY: `__m256i` is 32 bytes of any value.
    const ZERO: Self = Self(
        unsafe { transmute::<[u8; 32], __m256i>([0; 32]) },
        PhantomData,
    );
    const IN_REGISTERS: bool = true;

    #[inline(always)]
    fn pin(self) -> Self {
        ymm(E::pin(self.0))
    }

    #[inline(always)]
    fn reload(place: &Self) -> Self {
        ymm(E::reload(&place.0))
    }

    #[inline(always)]
    fn splat64(lane: u64) -> Self {
        ymm(avx2!(_mm256_set1_epi64x(lane as i64)))
    }

    #[inline(always)]
    fn min_max32(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        avx2!((ymm(_mm256_min_epi32(a, b)), ymm(_mm256_max_epi32(a, b))))
    }

    #[inline(always)]
    fn min_max64(self, other: Self) -> (Self, Self) {
        self.swap_where(other, ymm(avx2!(_mm256_cmpgt_epi64(self.0, other.0))))
    }

    #[inline(always)]
    fn exchange(self, other: Self, level: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        let (low, high) = match level {
            0..4 => return self.exchange_in_limbs(other, level),
            4 => avx2!((
                _mm256_blend_epi16::<0xaa>(a, _mm256_slli_epi32::<16>(b)),
                _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(a), b),
            )),
            5 => avx2!((
                _mm256_blend_epi32::<0xaa>(a, _mm256_slli_epi64::<32>(b)),
                _mm256_blend_epi32::<0xaa>(_mm256_srli_epi64::<32>(a), b),
            )),
            6 => avx2!((_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b))),
            _ => avx2!((
                _mm256_permute2x128_si256::<0x20>(a, b),
                _mm256_permute2x128_si256::<0x31>(a, b),
            )),
        };
        (ymm(low), ymm(high))
    }

    #[inline(always)]
    fn spread256(place: &Self, bit: usize) -> Self {
        Self::splat64(first_limb(place)).spread64(bit)
    }
}

impl<E: Encoding> Vector for Ymm<E> {
    type Wide = E::Wide;

    #[inline(always)]
    fn kernel<R>(body: impl FnOnce() -> R) -> R {
        E::kernel(body)
    }

    #[inline(always)]
    fn prefetch(address: *const u8) {
        // SAFETY: AVX2. A prefetch is only a hint, and any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }

    #[inline(always)]
    fn load(bytes: &[u8; 32]) -> Self {
        // SAFETY: AVX2, and the load takes 32 bytes at any alignment.
        ymm(unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn from_limbs([a, b, c, d]: [u64; 4]) -> Self {
        ymm(avx2!(_mm256_setr_epi64x(
            a as i64, b as i64, c as i64, d as i64
        )))
    }

    #[inline(always)]
    fn limbs(self) -> [u64; 4] {
        cast(self)
    }

    #[inline(always)]
    fn splat16(lane: u16) -> Self {
        ymm(avx2!(_mm256_set1_epi16(lane as i16)))
    }

    #[inline(always)]
    fn splat32(lane: u32) -> Self {
        ymm(avx2!(_mm256_set1_epi32(lane as i32)))
    }

    #[inline(always)]
    fn shl64(self, bits: usize) -> Self {
        ymm(avx2!(_mm256_sll_epi64(self.0, count(bits))))
    }

    #[inline(always)]
    fn shr64(self, bits: usize) -> Self {
        ymm(avx2!(_mm256_srl_epi64(self.0, count(bits))))
    }

    #[inline(always)]
    fn next_limbs(self, above: Self) -> Self {
        let middle = avx2!(_mm256_permute2x128_si256::<0x21>(self.0, above.0));
        ymm(avx2!(_mm256_alignr_epi8::<8>(middle, self.0)))
    }

    #[inline(always)]
    fn previous_limbs(self) -> Self {
        ymm(avx2!(_mm256_permute4x64_epi64::<0b10_01_00_11>(self.0)))
    }

    #[inline(always)]
    fn eq16(self, other: Self) -> Self {
        ymm(avx2!(_mm256_cmpeq_epi16(self.0, other.0)))
    }

    #[inline(always)]
    fn spread16(self, bit: usize) -> Self {
        ymm(avx2!(_mm256_srai_epi16::<15>(self.shl64(15 - bit).0)))
    }

    #[inline(always)]
    fn spread32(self, bit: usize) -> Self {
        ymm(avx2!(_mm256_srai_epi32::<31>(self.shl64(31 - bit).0)))
    }

    #[inline(always)]
    fn spread64(self, bit: usize) -> Self {
        ymm(avx2!(_mm256_cmpgt_epi64(
            Self::ZERO.0,
            self.shl64(63 - bit).0
        )))
    }

    #[inline(always)]
    fn signs32(self) -> u8 {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(self.0))) as u8
    }

    #[inline(always)]
    fn one_hot(position: u16, index: usize) -> Self {
        // A shift by more than 31 gives zero.
        let (position, starts) = (Self::splat32(position.into()), lane_starts::<Self>(index));
        let exponent = avx2!(_mm256_sub_epi32(position.0, starts.0));
        ymm(avx2!(_mm256_sllv_epi32(Self::splat32(1).0, exponent)))
    }
}

/// The method of the four Russians, with each table in a register.
///
/// A table has the 16 sums of four rows of `right`, for 8 columns. One `vpshufb` looks up a nibble
/// of 32 rows of `left` in it, which does the work of 1024 bit multiplications.
#[inline(never)]
#[target_feature(enable = "avx2")]
pub(super) fn add_product(sum: &mut [Tile<Ymm>], left: &[Tile<Ymm>], right: &Block<Ymm>) {
    // Indexed by tile, nibble and column byte. The halves of a vector serve rows 16 apart.
    let mut tables = [[[<Ymm>::ZERO; 8]; 4]; 2];
    for (tables, tile) in tables.iter_mut().zip(right) {
        for (tables, patterns) in tables.iter_mut().zip(&const { subsets() }) {
            for (table, rows) in tables.iter_mut().zip(tile) {
                let pick = |i: usize| ymm(_mm256_shuffle_epi8(rows.0, <Ymm>::load(&patterns[i]).0));
                *table = pick(0) ^ pick(1) ^ pick(2) ^ pick(3);
            }
        }
    }
    let tables: &[[[[[u8; 16]; 2]; 8]; 4]] = cast_slice(&tables);

    let nibble = <Ymm>::splat16(0x0f0f);
    for (sum, left) in sum.iter_mut().zip(left) {
        let mut total = *sum;
        for (tables, left) in tables.iter().zip(left.as_chunks::<4>().0) {
            for (k, &byte) in left.iter().enumerate() {
                for (high, index) in [byte, byte.shr64(4)].into_iter().enumerate() {
                    for (total, table) in total.iter_mut().zip(&tables[k % 2 * 2 + high]) {
                        // SAFETY: the load takes 16 bytes at any alignment.
                        let table = unsafe { _mm_loadu_si128(table[k / 2].as_ptr().cast()) };
                        let table = _mm256_broadcastsi128_si256(table);
                        *total =
                            (*total ^ ymm(_mm256_shuffle_epi8(table, (index & nibble).0))).pin();
                    }
                }
            }
        }
        *sum = total;
    }
}
