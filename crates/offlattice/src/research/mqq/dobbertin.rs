//! Dobbertin's quadratic permutation Z^129 + Z^3 + Z of GF(2^13).

use alloc::boxed::Box;

use once_cell::race::OnceBox;

use crate::backend::Backend;
use crate::backend::research::{Bits, Table13};

/// The bits of a block that are the coefficients of z^0 to z^12 for the Dobbertin map.
pub const DOBBERTIN_BITS: [u8; 13] = [0, 1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 35, 40];

/// The polynomial of the Dobbertin map's field, z^13 + z^4 + z^3 + z + 1.
pub const FIELD_POLYNOMIAL: u16 = 0x201b;

pub(super) struct Tables {
    pub(super) forward: Table13,
    pub(super) inverse: Table13,
}

/// The inverse of the Dobbertin map, which is the same for all keys.
pub fn dobbertin_inverse() -> &'static [u16; 8192] {
    &tables().inverse.0
}

pub(super) fn tables() -> &'static Tables {
    static TABLES: OnceBox<Tables> = OnceBox::new();
    TABLES.get_or_init(|| {
        let mut tables = Box::new(Tables {
            forward: Table13([0; _]),
            inverse: Table13([0; _]),
        });
        for z in 0..1 << 13 {
            let z128 = (0..7).fold(z, |power, _| multiply(power, power));
            let image = multiply(z128 ^ multiply(z, z) ^ 1, z);
            tables.forward.0[usize::from(z)] = image;
            tables.inverse.0[usize::from(image)] = z;
        }
        tables
    })
}

/// Replaces the Dobbertin bits of `block` by their entry in `table`.
#[inline]
pub(super) fn substitute(backend: Backend, table: &Table13, block: Bits) -> Bits {
    let places = || DOBBERTIN_BITS.into_iter().enumerate();
    let index = places().fold(0, |index, (k, bit)| index | (block.0[0] >> bit & 1) << k);
    let change = index ^ u64::from(table.get(backend, index as u16));
    block ^ Bits::from(places().fold(0, |word, (k, bit)| word | (change >> k & 1) << bit))
}

fn multiply(a: u16, b: u16) -> u16 {
    (0..13).rev().fold(0, |sum, k| {
        (sum << 1) ^ ((sum >> 12) * FIELD_POLYNOMIAL) ^ ((b >> k & 1) * a)
    })
}
