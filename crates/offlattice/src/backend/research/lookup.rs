//! MQQ's table look-ups, at secret indices.

use core::array::from_fn;

use super::mask;
use crate::backend::Backend;

/// 32 symbols of five bits, one to a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Symbols(pub(crate) [u8; 32]);

impl zeroize::DefaultIsZeroes for Symbols {}

/// An operation a ∘ y on symbols that is affine in y, as the product and the left division of a
/// multivariate quadratic quasigroup are. So six of its 32 columns fix it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operation {
    /// a ∘ 0, for each a.
    pub(crate) constant: Symbols,
    /// What each bit of y adds to that.
    pub(crate) steps: [Symbols; 5],
}

impl zeroize::DefaultIsZeroes for Operation {}

impl Operation {
    /// Takes `column(y)`, which lists a ∘ y for each a, at zero and at each single bit.
    pub(crate) fn new(column: impl Fn(usize) -> Symbols) -> Self {
        let constant = column(0);
        let steps = from_fn(|k| {
            let column = column(1 << k);
            Symbols(from_fn(|a| column.0[a] ^ constant.0[a]))
        });
        Self { constant, steps }
    }

    /// a ∘ y.
    pub(crate) fn apply(&self, a: u8, y: u8) -> u8 {
        let words = |symbols: &Symbols| -> [u64; 4] {
            from_fn(|i| u64::from_le_bytes(symbols.0.as_chunks().0[i]))
        };
        let mut column = words(&self.constant);
        for (k, step) in self.steps.iter().enumerate() {
            let (step, chosen) = (words(step), mask::from_bit(u64::from(y) >> k));
            column = from_fn(|i| column[i] ^ (step[i] & chosen));
        }
        let pick = |bit: u8, zero: u64, one: u64| {
            zero ^ ((zero ^ one) & mask::from_bit(u64::from(a >> bit)))
        };
        let (low, high) = (pick(3, column[0], column[1]), pick(3, column[2], column[3]));
        (pick(4, low, high) >> (8 * (a & 7))) as u8
    }

    /// x_0 = y_0 and x_i = x_(i-1) ∘ y_i, by the operation that `schedule` names for each step.
    #[inline]
    pub(crate) fn chain(
        backend: Backend,
        operations: &[Self; 8],
        schedule: &[u8; 31],
        y: &Symbols,
    ) -> Symbols {
        match backend {
            Backend::Portable => {
                let mut x = *y;
                for i in 1..32 {
                    x.0[i] = operations[usize::from(schedule[i - 1])].apply(x.0[i - 1], y.0[i]);
                }
                x
            }
            // SAFETY: the token proves that the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => unsafe { super::avx2::lookup::chain(operations, schedule, y) },
        }
    }
}

/// A function of 13 bits. Every look-up reads all of it.
#[repr(C, align(32))]
pub(crate) struct Table13(pub(crate) [u16; 1 << 13]);

impl Table13 {
    #[inline]
    pub(crate) fn get(&self, backend: Backend, index: u16) -> u16 {
        match backend {
            Backend::Portable => {
                let differs = |a: usize, b: u16| mask::nonzero(a as u64 ^ u64::from(b)) as u16;
                let mut chosen = [0; 64];
                for (i, row) in self.0.as_chunks::<64>().0.iter().enumerate() {
                    let wanted = !differs(i, index >> 6);
                    for j in 0..64 {
                        chosen[j] |= row[j] & wanted;
                    }
                }
                (0..64).fold(0, |entry, j| entry | chosen[j] & !differs(j, index & 63))
            }
            // SAFETY: the token proves that the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => unsafe { super::avx2::lookup::get(self, index) },
        }
    }
}
