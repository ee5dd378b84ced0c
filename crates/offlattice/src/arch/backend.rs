//! The choice of a back end at run time.

use alloc::boxed::Box;

use once_cell::race::OnceBox;

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
use super::aarch64::Neon;
#[cfg(target_arch = "x86_64")]
use super::x86_64::{Avx2, Avx2Gfni, Avx512Gfni};
use super::{Job, Portable};

/// A set of kernels that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx2Gfni(Avx2Gfni),
    #[cfg(target_arch = "x86_64")]
    Avx512Gfni(Avx512Gfni),
    #[cfg(all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ))]
    Neon(Neon),
}

impl Backend {
    /// Every back end that this processor can run, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let all = core::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all
            .chain(Avx2::detect().map(Self::Avx2))
            .chain(Avx2Gfni::detect().map(Self::Avx2Gfni))
            .chain(Avx512Gfni::detect().map(Self::Avx512Gfni));
        #[cfg(all(
            target_arch = "aarch64",
            target_feature = "neon",
            target_endian = "little"
        ))]
        let all = all.chain(Neon::detect().map(Self::Neon));
        all
    }

    /// The back end that `OFFLATTICE_BACKEND` names, or else the fastest.
    #[inline]
    pub(crate) fn current() -> Self {
        static CHOICE: OnceBox<Backend> = OnceBox::new();
        *CHOICE.get_or_init(|| {
            let fastest = || Self::available().last();
            Box::new(Self::requested().or_else(fastest).unwrap_or(Self::Portable))
        })
    }

    #[cfg(feature = "std")]
    fn requested() -> Option<Self> {
        let name = std::env::var_os("OFFLATTICE_BACKEND")?;
        Self::available().find(|backend| name.eq_ignore_ascii_case(backend.name()))
    }

    #[cfg(not(feature = "std"))]
    fn requested() -> Option<Self> {
        None
    }

    /// Runs `job` with this back end's token.
    #[inline]
    pub(crate) fn dispatch<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => job.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2Gfni(cpu) => job.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Gfni(cpu) => job.run(cpu),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Self::Neon(cpu) => job.run(cpu),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.vaes().map_or("avx2", |_| "avx2-vaes"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2Gfni(_) => "avx2-gfni",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Gfni(_) => "avx512-gfni",
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Self::Neon(_) => "neon",
        }
    }
}
