//! Encap in the specification, with FixedWeight and Encode.

use alloc::vec::Vec;

use super::params::padding;
use super::secret::confirmation;
use super::{Params, SharedSecret, reveal};
use crate::backend::declassify;
use crate::backend::mceliece::packed::{self, LANES};
use crate::backend::mceliece::{Buffer, Job, Vector, cast, syndrome};
use crate::{Error, Result};

pub(super) const PADDED_KEY: Error = Error::InvalidKey("a padding bit of the public key is set");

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
        let error = fixed_weight::<V>(params, self.draw)?;
        let error = &cast(&error)[..params.n() / 8];
        let mut ciphertext = encode::<V>(params, self.public_key, error)?;
        if params.has_confirmation() {
            ciphertext.extend(confirmation(error));
        }
        declassify(&mut ciphertext[..]);
        let secret = SharedSecret::derive(1, error, &ciphertext);
        Ok((ciphertext, secret))
    }
}

/// A vector of n bits with t of them set. Which values and draws were discarded is public.
fn fixed_weight<V: Vector>(
    params: &Params,
    draw: &mut dyn FnMut(&mut [u8]) -> Result<()>,
) -> Result<Buffer<V>> {
    let (n, t) = (params.n(), params.t());
    let mut words = Buffer::<[u8; 2]>::zeroed(params.draw_len() / 2);
    let mut in_range = Buffer::<u8>::zeroed(words.len());
    let mut positions = Buffer::<V>::zeroed(t.div_ceil(LANES) + 1);
    for _ in 0..params.max_draws() {
        draw(words.as_flattened_mut())?;
        for (in_range, &word) in in_range.iter_mut().zip(words.iter()) {
            *in_range = (params.field.element(word).wrapping_sub(n as u16) >> 15) as u8;
        }
        declassify(&mut in_range[..]);

        let mut count = 0;
        for (&word, &in_range) in words.iter().zip(in_range.iter()) {
            packed::set(&mut positions, count, params.field.element(word));
            count += usize::from(in_range);
            if count == t {
                break;
            }
        }
        if count == t && !reveal(syndrome::has_repeat(&mut positions, t)) {
            let mut error = Buffer::zeroed(n.div_ceil(256));
            syndrome::scatter(&positions, t, &mut error);
            return Ok(error);
        }
    }
    Err(Error::AttemptsExhausted)
}

/// (I | T)·e. The padding of T is checked on the way, so that the key is read only once.
fn encode<V: Vector>(params: &Params, public_key: &[u8], error: &[u8]) -> Result<Vec<u8>> {
    let r = params.rows();
    let rest = &error[r / 8..];
    let mut right = Buffer::from_slice(rest);
    if !r.is_multiple_of(8) {
        right.iter_mut().for_each(|byte| *byte >>= r % 8);
        right
            .iter_mut()
            .zip(&rest[1..])
            .for_each(|(byte, next)| *byte |= next << (8 - r % 8));
    }
    let mut sum = Buffer::from_slice(&error[..params.syndrome_len()]);
    sum[params.syndrome_len() - 1] &= !padding(r);
    if syndrome::add_product::<V>(public_key, &right, &mut sum) & padding(params.n() - r) != 0 {
        return Err(PADDED_KEY);
    }
    let mut ciphertext = Vec::with_capacity(params.ciphertext_len());
    ciphertext.extend_from_slice(&sum);
    Ok(ciphertext)
}
