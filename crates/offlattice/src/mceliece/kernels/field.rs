//! Arithmetic on single elements of GF(2^m).

use super::Vector;
use crate::arch::mask;

/// GF(2)\[z\] modulo the irreducible polynomial of degree m that is smallest as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    m: u8,
    /// Whether m is a constant where this value is used, so that loops are worth spelling out.
    pub(super) unrolled: bool,
}

impl Field {
    pub(crate) const MAX_BITS: usize = 14;

    /// By degree. A test derives them from the rule.
    const MODULI: [u16; Self::MAX_BITS + 1] = [
        0, 0x2, 0x7, 0xb, 0x13, 0x25, 0x43, 0x83, 0x11b, 0x203, 0x409, 0x805, 0x1009, 0x201b,
        0x4021,
    ];

    #[inline(always)]
    pub(crate) const fn new(m: usize) -> Self {
        assert!(1 <= m && m <= Self::MAX_BITS);
        Self {
            m: m as u8,
            unrolled: false,
        }
    }

    #[inline(always)]
    pub(super) const fn unrolled(m: usize) -> Self {
        Self {
            unrolled: true,
            ..Self::new(m)
        }
    }

    /// The same field, in a way that lets the compiler drop the unrolled code.
    #[inline(always)]
    pub(super) const fn rolled(self) -> Self {
        Self {
            unrolled: false,
            ..self
        }
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> usize {
        // The bound, which `new` has checked, lets the compiler drop checks on indices.
        let m = self.m as usize;
        if m < Self::MAX_BITS {
            m
        } else {
            Self::MAX_BITS
        }
    }

    /// The number of elements, q.
    pub(crate) const fn size(self) -> usize {
        1 << self.m
    }

    #[inline(always)]
    pub(crate) const fn modulus(self) -> u16 {
        Self::MODULI[self.bits()]
    }

    /// The element in the low m bits of two little-endian bytes.
    #[inline(always)]
    pub(crate) fn element(self, bytes: [u8; 2]) -> u16 {
        u16::from_le_bytes(bytes) & (self.size() - 1) as u16
    }

    /// The low m bits of `index` in reverse order: the element that the index stands for.
    #[inline(always)]
    pub(crate) fn reverse(self, index: u16) -> u16 {
        index.reverse_bits() >> (16 - self.bits())
    }

    #[inline(always)]
    fn times_z(self, a: u16) -> u16 {
        a << 1 ^ (a >> (self.bits() - 1)).wrapping_mul(self.modulus())
    }

    #[inline(always)]
    pub(crate) fn mul(self, mut a: u16, b: u16) -> u16 {
        let mut product = 0;
        for bit in 0..self.bits() {
            product ^= a & mask::from_bit((b >> bit).into()) as u16;
            a = self.times_z(a);
        }
        product
    }

    /// Like [`Self::mul`], in a time that depends on `public`.
    #[inline(always)]
    pub(crate) fn mul_vartime(self, mut secret: u16, mut public: u16) -> u16 {
        let mut product = secret.wrapping_mul(public & 1);
        while public > 1 {
            (secret, public) = (self.times_z(secret), public >> 1);
            product ^= secret.wrapping_mul(public & 1);
        }
        product
    }

    /// a^(q − 2), which is 1/a unless a is zero.
    #[inline(always)]
    pub(crate) fn inverse(self, a: u16) -> u16 {
        self.inverse_by(a, |a, b| self.mul(*a, *b), |a| self.mul(*a, *a))
    }

    /// a^(q − 2) for any form of element, by Itoh and Tsujii's chain.
    #[inline(always)]
    pub(super) fn inverse_by<T: Copy>(
        self,
        a: T,
        mul: impl Fn(&T, &T) -> T,
        square: impl Fn(&T) -> T,
    ) -> T {
        // `power` is a^(2^k − 1), where k is the leading bits of m − 1 read so far.
        let target = self.bits() - 1;
        let mut power = a;
        for shift in (0..target.ilog2()).rev() {
            let mut raised = power;
            for _ in 0..target >> (shift + 1) {
                raised = square(&raised);
            }
            power = mul(&raised, &power);
            if target >> shift & 1 == 1 {
                power = mul(&square(&power), &a);
            }
        }
        square(&power)
    }

    /// Runs `body` as a kernel, compiled apart for each of Classic McEliece's two fields so that
    /// its loops over bits unroll.
    #[inline(always)]
    pub(crate) fn kernel<V: Vector, R>(self, body: impl FnOnce(Self) -> R) -> R {
        match self.m {
            12 => V::kernel(
                #[inline(always)]
                || body(Self::unrolled(12)),
            ),
            13 => V::kernel(
                #[inline(always)]
                || body(Self::unrolled(13)),
            ),
            _ => V::kernel(
                #[inline(always)]
                || body(self.rolled()),
            ),
        }
    }
}
