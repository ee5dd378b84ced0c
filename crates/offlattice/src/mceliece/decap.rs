//! Decap and Decode in the specification.

use bytemuck::{cast_slice, cast_slice_mut};
use subtle::ConstantTimeEq;

use super::kernels::benes::Network;
use super::kernels::fft::Fft;
use super::kernels::sliced::{self, Sliced};
use super::kernels::{Kernels, Operation, Vector, Word, berlekamp_massey};
use super::keygen::Parts;
use super::params::padding;
use super::secret::confirmation;
use super::{Params, SharedSecret, goppa};
use crate::arch::{Buffer, mask};
use crate::{Error, Result};

/// All that decapsulation can work out before it sees a ciphertext.
#[derive(Clone)]
pub(super) struct Decoder {
    network: Network,
    /// 1/g(α)² for every α, in field order.
    weights: Buffer<Sliced<Word>>,
    rejection: Buffer<u8>,
}

/// Makes a [`Decoder`] from a full private key of the right length.
pub(super) struct Load<'a> {
    pub(super) params: &'a Params,
    pub(super) private_key: &'a [u8],
}

impl Operation for Load<'_> {
    type Output = Result<Decoder>;

    fn run<V: Vector>(self, _: &dyn Kernels<Vector = V>) -> Self::Output {
        let field = self.params.field;
        let parts = Parts::read::<V>(self.params, self.private_key)?;
        let mut weights = Buffer::zeroed(Fft::value_groups(field));
        let values: &mut [Sliced<V>] = cast_slice_mut(&mut weights);
        goppa::reciprocals(field, &parts.goppa, values);
        for group in values {
            *group = sliced::square(field, group);
        }
        Ok(Decoder {
            network: parts.network,
            weights,
            rejection: Buffer::from_slice(parts.rejection),
        })
    }
}

/// Decapsulates a ciphertext. Only its length and padding, which are public, can cause an error.
pub(super) struct Decapsulate<'a> {
    pub(super) params: &'a Params,
    pub(super) decoder: &'a Decoder,
    pub(super) ciphertext: &'a [u8],
}

impl Operation for Decapsulate<'_> {
    type Output = Result<SharedSecret>;

    fn run<V: Vector>(self, cpu: &dyn Kernels<Vector = V>) -> Self::Output {
        let Self {
            params,
            decoder,
            ciphertext,
        } = self;
        Error::check_length("ciphertext", ciphertext, params.ciphertext_len())?;
        let (syndrome, claimed) = ciphertext.split_at(params.syndrome_len());
        if syndrome[syndrome.len() - 1] & padding(params.rows()) != 0 {
            return Err(Error::InvalidCiphertext("a padding bit is set"));
        }

        let (mut error, mut accept) = decoder.decode(cpu, params, syndrome);
        let error: &mut [u8] = &mut cast_slice_mut(&mut error)[..params.n() / 8];
        if params.has_confirmation() {
            accept &= mask::from_bit(confirmation(error).ct_eq(claimed).unwrap_u8().into());
        }
        // Implicit rejection: Hash(0 ‖ s ‖ C) in place of Hash(1 ‖ e ‖ C).
        for (byte, rejection) in error.iter_mut().zip(decoder.rejection.iter()) {
            *byte ^= (*byte ^ rejection) & !accept as u8;
        }
        Ok(SharedSecret::derive(accept as u8 & 1, error, ciphertext))
    }
}

impl Decoder {
    /// The vector of weight t with this syndrome and a mask of ones, or else noise and zeros.
    ///
    /// The usual decoder ends by computing the syndrome of its result again. This one instead asks
    /// that the shortest recurrence have length exactly t, which is equivalent: docs/schemes/mceliece.md
    /// has the proof.
    fn decode<V: Vector>(
        &self,
        cpu: &dyn Kernels<Vector = V>,
        params: &Params,
        syndrome: &[u8],
    ) -> (Buffer<V>, u64) {
        let (field, t) = (params.field, params.t());

        // The syndrome followed by zeros is a word with the same errors.
        let mut bits = Buffer::<V>::padded(syndrome, self.weights.len());
        self.network.to_field_order(&mut bits);
        let mut values = sliced::select(cast_slice(&self.weights), &bits);
        let mut polynomial = Fft::new(field, 2 * t).power_sums(&mut values);

        let length = berlekamp_massey::locate(cpu, field, t, &mut polynomial);
        Fft::new(field, t + 1).evaluate(&mut polynomial, &mut values);
        sliced::find_zeros(&values, &mut bits);
        self.network.to_support_order(&mut bits);

        // Roots outside the n positions of the support do not count.
        let weight = sliced::weight(&bits, params.n());
        (
            bits,
            !mask::nonzero((length ^ t as u64) | (weight ^ t as u64)),
        )
    }
}
