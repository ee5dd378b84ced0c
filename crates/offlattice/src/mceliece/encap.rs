//! Encap in the specification, with FixedWeight and Encode.

use alloc::vec::Vec;

use super::params::padding;
use super::secret::confirmation;
use super::{Params, SharedSecret, reveal};
use crate::backend::declassify;
use crate::backend::mceliece::packed::LANES;
use crate::backend::mceliece::{Buffer, Field, Job, Vector, cast, cast_mut, syndrome};
use crate::{Error, Result};

pub(super) const PADDED_KEY: Error = Error::InvalidKey("a padding bit of the public key is set");

/// How many vectors the longest code fills. Secrets this short stay on the stack, which is wiped.
const MAX_VECTORS: usize = (1 << Field::MAX_BITS) / 256;

/// Encapsulates to a public key of the right length, calling `draw` once for each request.
pub(super) struct Encapsulate<'a> {
    pub(super) params: &'a Params,
    pub(super) public_key: &'a [u8],
    pub(super) draw: &'a mut dyn FnMut(&mut [u8]) -> Result<()>,
}

impl Job for Encapsulate<'_> {
    type Output = Result<(Vec<u8>, SharedSecret)>;

    fn run<V: Vector>(self) -> Self::Output {
        let params = self.params;
        let mut error = [V::ZERO; MAX_VECTORS + 1];
        fixed_weight(params, self.draw, &mut error[..params.n().div_ceil(256)])?;
        let error = cast(&error);
        let mut ciphertext = encode::<V>(params, self.public_key, error)?;
        let error = &error[..params.n() / 8];
        if params.has_confirmation() {
            ciphertext.extend(confirmation(error));
        }
        declassify(&mut ciphertext[..]);
        let secret = SharedSecret::derive(1, error, &ciphertext);
        Ok((ciphertext, secret))
    }
}

/// Sets t of the n bits of `error`. Which values and draws were discarded is public.
fn fixed_weight<V: Vector>(
    params: &Params,
    draw: &mut dyn FnMut(&mut [u8]) -> Result<()>,
    error: &mut [V],
) -> Result<()> {
    let t = params.t();
    let mut words = Buffer::<[u8; 2]>::zeroed(params.draw_len() / 2);
    let mut positions = [V::ZERO; Params::MAX_T.div_ceil(LANES) + 1];
    let positions = &mut positions[..t.div_ceil(LANES) + 1];
    for _ in 0..params.max_draws() {
        draw(words.as_flattened_mut())?;
        if take_positions(params, &words, cast_mut(positions)) >= t
            && !reveal(syndrome::has_repeat(positions, t))
        {
            syndrome::scatter(positions, t, error);
            return Ok(());
        }
    }
    Err(Error::AttemptsExhausted)
}

/// Lists the values below n until there are at least t, and counts them. It may write 16 more.
fn take_positions(params: &Params, words: &[[u8; 2]], positions: &mut [u16]) -> usize {
    let mut count = 0;
    for chunk in words.chunks(LANES) {
        let mut values = [0; LANES];
        for (value, &word) in values.iter_mut().zip(chunk) {
            *value = params.field.element(word);
        }
        let mut in_range = values.map(|value| value.wrapping_sub(params.n() as u16) >> 15);
        declassify(&mut in_range);
        for (value, in_range) in values.iter().zip(&in_range[..chunk.len()]) {
            positions[count] = value.to_le();
            count += usize::from(*in_range);
        }
        if count >= params.t() {
            break;
        }
    }
    count
}

/// (I | T)·e, where zeros follow e. The padding of T is checked on the way, so T is read only once.
fn encode<V: Vector>(params: &Params, public_key: &[u8], error: &[u8]) -> Result<Vec<u8>> {
    let (r, width) = (params.rows(), params.row_len());
    let mut right = [V::ZERO; MAX_VECTORS];
    let limb = |start: usize| u64::from_le_bytes(error[r / 8 + start..].as_chunks().0[0]);
    for (i, right) in cast_mut::<V, u64>(&mut right)[..width.div_ceil(8)]
        .iter_mut()
        .enumerate()
    {
        *right = (limb(8 * i) >> (r % 8) | limb(8 * i + 1) << (8 - r % 8)).to_le();
    }
    let mut sum = Buffer::from_slice(&error[..params.syndrome_len()]);
    sum[params.syndrome_len() - 1] &= !padding(r);

    // Each size of Classic McEliece has a kernel of its own, in which all offsets are constants.
    let padding = padding(params.n() - r);
    macro_rules! product {
        ($width:expr) => {
            V::kernel(#[inline(always)] || syndrome::add_product(public_key, $width, padding, &right, &mut sum))
        };
        ($($size:ident),*; otherwise) => {
            $(if width == Params::$size.row_len() {
                product!(const { Params::$size.row_len() })
            } else)* {
                product!(width)
            }
        };
    }
    if product!(MCELIECE348864, MCELIECE460896, MCELIECE6688128, MCELIECE6960119, MCELIECE8192128; otherwise)
    {
        return Err(PADDED_KEY);
    }
    let mut ciphertext = Vec::with_capacity(params.ciphertext_len());
    ciphertext.extend_from_slice(&sum);
    Ok(ciphertext)
}
