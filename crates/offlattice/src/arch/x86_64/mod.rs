//! The back ends for x86-64.

/// For a register type whose values prove that the processor has the instructions.
macro_rules! operators {
    ($register:ident: $($operator:ident::$method:ident = $instruction:ident),*) => {$(
        impl $operator for $register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the operands prove the instruction.
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    )*};
}

mod mayo;
mod mceliece;
#[cfg(feature = "research")]
mod research;

use core::arch::asm;
use core::arch::x86_64::__m256i;

use super::Cpu;

cpufeatures::new!(
    has_avx2,
    "avx2",
    "aes",
    "pclmulqdq",
    "bmi1",
    "bmi2",
    "popcnt"
);
cpufeatures::new!(has_vaes, "vaes", "vpclmulqdq");
cpufeatures::new!(has_gfni, "gfni");
cpufeatures::new!(
    has_avx512,
    "avx512f",
    "avx512bw",
    "avx512vl",
    "avx512vbmi",
    "avx512vbmi2"
);

/// Proof that the processor has AVX2, AES-NI, PCLMULQDQ, BMI1, BMI2 and POPCNT.
/// Only [`Avx2::detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(Option<Vaes>);

/// Proof that the processor has VAES, VPCLMULQDQ and all that [`Avx2`] proves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vaes(());

impl Avx2 {
    /// A token without VAES and then one with it, as far as the processor goes.
    pub(super) fn detect() -> impl Iterator<Item = Self> {
        let narrow = has_avx2::get().then_some(Self(None));
        let wide = (has_avx2::get() && has_vaes::get()).then_some(Self(Some(Vaes(()))));
        narrow.into_iter().chain(wide)
    }

    pub(crate) fn vaes(self) -> Option<Vaes> {
        self.0
    }
}

/// Proof that the processor has GFNI and all that [`Avx2`] proves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2Gfni(Avx2);

impl Avx2Gfni {
    pub(super) fn detect() -> Option<Self> {
        Avx2::detect().last().filter(|_| has_gfni::get()).map(Self)
    }
}

/// Proof that the processor has AVX-512 F, BW, VL, VBMI and VBMI2, and all that [`Vaes`] and
/// [`Avx2Gfni`] prove.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512Gfni(Avx2Gfni);

impl Avx512Gfni {
    pub(super) fn detect() -> Option<Self> {
        Avx2Gfni::detect()
            .filter(|_| has_avx512::get() && has_vaes::get())
            .map(Self)
    }

    fn avx2_gfni(self) -> Avx2Gfni {
        self.0
    }
}

/// A token that proves at least what [`Avx2`] does.
pub(crate) trait HasAvx2: Copy {
    fn avx2(self) -> Avx2;
}

impl HasAvx2 for Avx2 {
    fn avx2(self) -> Avx2 {
        self
    }
}

impl HasAvx2 for Avx2Gfni {
    fn avx2(self) -> Avx2 {
        self.0
    }
}

impl HasAvx2 for Avx512Gfni {
    fn avx2(self) -> Avx2 {
        self.avx2_gfni().avx2()
    }
}

/// The ternary logic that takes its first operand where the third is set, and else the second.
const SELECT: i32 = 0xe4;

/// The same value, computed here and now.
#[inline]
#[target_feature(enable = "avx2")]
fn pin(mut value: __m256i) -> __m256i {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(ymm_reg) value, options(nomem, nostack, preserves_flags)) };
    value
}

impl Cpu for Avx2 {}
impl Cpu for Avx2Gfni {}
impl Cpu for Avx512Gfni {}
