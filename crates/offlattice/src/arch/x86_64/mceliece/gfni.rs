//! GFNI's instructions under the names that the kernels use.

use core::arch::x86_64::*;

use bytemuck::cast;

use crate::arch::x86_64::{Avx2Gfni, Avx512Gfni};
use crate::mceliece::kernels::affine::Lanes;
use crate::mceliece::kernels::byte_rounds::Bytes;

macro_rules! lanes {
    ($token:ty, $register:ty, $repeat:expr, $permute:ident, $xor:ident, $affine:ident) => {
        impl Lanes for $token {
            type Register = $register;

            #[inline(always)]
            fn repeat(self, vector: [u64; 4]) -> $register {
                // SAFETY: the token proves these instructions.
                #[allow(unused_unsafe)]
                unsafe {
                    $repeat(cast(vector))
                }
            }

            #[inline(always)]
            fn spread(self, register: $register, limb: usize) -> $register {
                // SAFETY: the token proves these instructions.
                unsafe {
                    match limb {
                        0 => $permute::<0x00>(register),
                        1 => $permute::<0x55>(register),
                        2 => $permute::<0xaa>(register),
                        _ => $permute::<0xff>(register),
                    }
                }
            }

            #[inline(always)]
            fn xor(self, a: $register, b: $register) -> $register {
                // SAFETY: the token proves these instructions.
                unsafe { $xor(a, b) }
            }

            #[inline(always)]
            fn affine(self, bytes: $register, matrices: $register) -> $register {
                // SAFETY: the token proves these instructions.
                unsafe { $affine::<0>(bytes, matrices) }
            }
        }
    };
}
lanes!(
    Avx2Gfni,
    __m256i,
    core::convert::identity,
    _mm256_permute4x64_epi64,
    _mm256_xor_si256,
    _mm256_gf2p8affine_epi64_epi8
);
lanes!(
    Avx512Gfni,
    __m512i,
    _mm512_broadcast_i64x4,
    _mm512_permutex_epi64,
    _mm512_xor_si512,
    _mm512_gf2p8affine_epi64_epi8
);

impl Bytes for Avx512Gfni {
    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn permute(self, low: __m512i, high: __m512i, indices: [u8; 64]) -> __m512i {
        // SAFETY: the token proves AVX-512 VBMI.
        unsafe { _mm512_permutex2var_epi8(low, cast(indices), high) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kat::Drbg;
    use crate::mceliece::kernels::twin::{Twin, random};

    #[test]
    fn the_instructions_that_this_processor_has_match_their_twins() {
        fn check<L: Lanes, const LIMBS: usize>(real: L, twin: Twin<LIMBS>) {
            let mut rng = Drbg::new(&[2; 48]);
            let same = |a: L::Register, b: [u64; LIMBS]| assert_eq!(cast::<_, [u64; LIMBS]>(a), b);
            for limb in (0..4).cycle().take(100) {
                let (vector, [a, b]) = (random(&mut rng), random::<[[u64; LIMBS]; 2]>(&mut rng));
                same(real.repeat(vector), twin.repeat(vector));
                same(real.spread(cast(a), limb), twin.spread(a, limb));
                same(real.xor(cast(a), cast(b)), twin.xor(a, b));
                same(real.affine(cast(a), cast(b)), twin.affine(a, b));
            }
        }
        let narrow = Avx2Gfni::detect().inspect(|&cpu| check(cpu, Twin::<4>));
        let wide = Avx512Gfni::detect().inspect(|&cpu| {
            check(cpu, Twin::<8>);
            let ([a, b], indices) = (
                random::<[[u64; 8]; 2]>(&mut Drbg::new(&[3; 48])),
                core::array::from_fn(|i| (37 * i % 128) as u8),
            );
            let real = [
                cpu.and(cast(a), cast(b)),
                cpu.permute(cast(a), cast(b), indices),
            ];
            assert_eq!(
                cast::<_, [[u64; 8]; 2]>(real),
                [Twin.and(a, b), Twin.permute(a, b, indices)]
            );
        });
        std::println!(
            "avx2-gfni ran: {}; avx512-gfni ran: {}",
            narrow.is_some(),
            wide.is_some()
        );
    }
}
