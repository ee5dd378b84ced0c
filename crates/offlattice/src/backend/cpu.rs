//! Finds out what the processor can do, and hands out tokens that prove it.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[cfg(target_arch = "x86_64")]
pub(crate) use x86::Avx2;

/// A set of kernels that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    /// Runs anywhere. Every other back end is tested against it.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    /// Every back end that this processor can run, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let all = core::iter::once(Self::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(Avx2::detect().map(Self::Avx2));
        all
    }

    /// The back end that `OFFLATTICE_BACKEND` names, or else the fastest.
    pub(crate) fn current() -> Self {
        const UNDECIDED: u8 = u8::MAX;
        static CHOICE: AtomicU8 = AtomicU8::new(UNDECIDED);

        let mut choice = CHOICE.load(Relaxed);
        if choice == UNDECIDED {
            choice = Self::requested().unwrap_or(Self::available().count() - 1) as u8;
            CHOICE.store(choice, Relaxed);
        }
        Self::available()
            .nth(choice.into())
            .unwrap_or(Self::Portable)
    }

    #[cfg(feature = "std")]
    fn requested() -> Option<usize> {
        let name = std::env::var_os("OFFLATTICE_BACKEND")?;
        Self::available().position(|backend| name.eq_ignore_ascii_case(backend.name()))
    }

    #[cfg(not(feature = "std"))]
    fn requested() -> Option<usize> {
        None
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.vaes().map_or("avx2", |_| "avx2-vaes"),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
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
}
