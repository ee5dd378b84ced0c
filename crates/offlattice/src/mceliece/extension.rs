//! The polynomial F(y) that defines GF(q^t) over GF(q).

#[cfg(feature = "research")]
mod search;

use alloc::{vec, vec::Vec};

/// F(y) without its leading term. Every coefficient but the constant is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Extension {
    /// Bit i is the coefficient of y^i; bit 0 is clear.
    middle: u16,
    constant: u16,
}

impl Extension {
    pub(super) const fn new(exponents: &[usize], constant: u16) -> Self {
        let (mut middle, mut i) = (0, 0);
        while i < exponents.len() {
            middle |= 1 << exponents[i];
            i += 1;
        }
        Self { middle, constant }
    }

    #[inline(always)]
    fn exponents(self) -> impl Iterator<Item = usize> {
        let rests =
            core::iter::successors(Some(self.middle), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(|rest| rest.trailing_zeros() as usize)
    }

    pub(super) fn coefficients(self, t: usize) -> Vec<u16> {
        let mut coefficients = vec![0; t + 1];
        coefficients[0] = self.constant;
        self.exponents()
            .chain([t])
            .for_each(|i| coefficients[i] = 1);
        coefficients
    }

    /// Reduces `polynomial` modulo F, of degree t, in constant time if `mul` is so in its first
    /// argument. It keeps its length.
    #[inline(always)]
    pub(super) fn reduce(self, t: usize, polynomial: &mut [u16], mul: impl Fn(u16, u16) -> u16) {
        for i in (t..polynomial.len()).rev() {
            let top = core::mem::take(&mut polynomial[i]);
            polynomial[i - t] ^= mul(top, self.constant);
            for exponent in self.exponents() {
                polynomial[i - t + exponent] ^= top;
            }
        }
    }
}
