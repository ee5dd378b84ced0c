//! AES-128 in counter mode, on AES-NI or VAES, in eight rounds instead of ten.
//!
//! The two low bytes of the counter fall into different columns in round 1, and round 2 is linear
//! after its S-boxes. So the state after round 2 is the sum of a part that depends on the lowest
//! byte alone, which is tabulated, and a part that changes only every 256 blocks.

use alloc::boxed::Box;
use core::arch::x86_64::*;

use super::{load, load_half, store};
use crate::backend::Avx2;
use crate::backend::mayo::BATCH;

/// The batches between two changes of the counter's second byte.
const PERIOD: usize = 256 * 16 / BATCH;

#[repr(align(32))]
pub(crate) struct Keystream {
    /// The state after round 2 for the first 256 blocks.
    states: [[u8; BATCH]; PERIOD],
    /// The round keys. The first includes the iv.
    keys: [__m128i; 11],
    cpu: Avx2,
}

impl Keystream {
    pub(in crate::backend::mayo) fn new(cpu: Avx2, key: [u8; 16], iv: [u8; 16]) -> Box<Self> {
        // SAFETY: the token proves AVX2 and AES-NI.
        unsafe { Self::tabulate(cpu, key, iv) }
    }

    /// Makes the batches from number `first` on.
    pub(in crate::backend::mayo) fn fill(&self, first: usize, batches: &mut [[u8; BATCH]]) {
        assert!(
            first + batches.len() <= 256 * PERIOD,
            "the counter has two bytes"
        );
        match self.cpu.vaes() {
            // SAFETY: the token proves VAES, AVX2 and AES-NI.
            Some(_) => unsafe { self.fill_wide(first, batches) },
            // SAFETY: the token proves AVX2 and AES-NI.
            None => unsafe { self.fill_narrow(first, batches) },
        }
    }

    #[target_feature(enable = "avx2,aes")]
    fn tabulate(cpu: Avx2, key: [u8; 16], iv: [u8; 16]) -> Box<Self> {
        let mut keys = expand_key(load_half(&key));
        keys[0] = _mm_xor_si128(keys[0], load_half(&iv));
        let mut stream = Box::new(Self {
            states: [[0; BATCH]; PERIOD],
            keys,
            cpu,
        });
        let mut counter = _mm_setzero_si128();
        for state in stream.states.as_flattened_mut().as_chunks_mut().0 {
            store_half(state, two_rounds(&keys, counter));
            counter = _mm_add_epi8(counter, _mm_set_epi32(1 << 24, 0, 0, 0));
        }
        stream
    }

    /// What the counter's second byte adds to the tabulated states in batch `batch`.
    #[inline]
    #[target_feature(enable = "avx2,aes")]
    fn correction(&self, batch: usize) -> __m128i {
        let counter = _mm_set_epi32(((batch / PERIOD) << 16) as i32, 0, 0, 0);
        _mm_xor_si128(two_rounds(&self.keys, counter), load_half(&self.states[0]))
    }

    #[target_feature(enable = "avx2,aes,vaes")]
    fn fill_wide(&self, first: usize, batches: &mut [[u8; BATCH]]) {
        let mut correction = self.correction(first);
        for (index, batch) in (first..).zip(batches) {
            if index % PERIOD == 0 {
                correction = self.correction(index);
            }
            let mut blocks = [_mm256_broadcastsi128_si256(correction); BATCH / 32];
            for (block, state) in blocks
                .iter_mut()
                .zip(self.states[index % PERIOD].chunks(32))
            {
                *block = _mm256_xor_si256(*block, load(state));
            }
            for &key in &self.keys[3..10] {
                for block in &mut blocks {
                    *block = _mm256_aesenc_epi128(*block, _mm256_broadcastsi128_si256(key));
                }
            }
            for (place, block) in batch.chunks_mut(32).zip(blocks) {
                store(
                    place,
                    _mm256_aesenclast_epi128(block, _mm256_broadcastsi128_si256(self.keys[10])),
                );
            }
        }
    }

    #[target_feature(enable = "avx2,aes")]
    fn fill_narrow(&self, first: usize, batches: &mut [[u8; BATCH]]) {
        let mut correction = self.correction(first);
        for (index, batch) in (first..).zip(batches) {
            if index % PERIOD == 0 {
                correction = self.correction(index);
            }
            let states = self.states[index % PERIOD].as_chunks::<128>().0;
            for (half, states) in batch.as_chunks_mut::<128>().0.iter_mut().zip(states) {
                let mut blocks = [correction; 8];
                for (block, state) in blocks.iter_mut().zip(states.chunks(16)) {
                    *block = _mm_xor_si128(*block, load_half(state));
                }
                for &key in &self.keys[3..10] {
                    for block in &mut blocks {
                        *block = _mm_aesenc_si128(*block, key);
                    }
                }
                for (place, block) in half.as_chunks_mut().0.iter_mut().zip(blocks) {
                    store_half(place, _mm_aesenclast_si128(block, self.keys[10]));
                }
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2,aes")]
fn two_rounds(keys: &[__m128i; 11], block: __m128i) -> __m128i {
    _mm_aesenc_si128(
        _mm_aesenc_si128(_mm_xor_si128(block, keys[0]), keys[1]),
        keys[2],
    )
}

#[target_feature(enable = "avx2,aes")]
fn expand_key(key: __m128i) -> [__m128i; 11] {
    const ROUND_CONSTANTS: [i32; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 27, 54];
    let mut keys = [key; 11];
    for (round, constant) in ROUND_CONSTANTS.into_iter().enumerate() {
        // With the rotated last word in every column, ShiftRows changes nothing.
        let rotated = _mm_shuffle_epi8(keys[round], _mm_set1_epi32(0x0c0f_0e0d));
        let substituted = _mm_aesenclast_si128(rotated, _mm_set1_epi32(constant));
        let pairs = _mm_xor_si128(keys[round], _mm_slli_si128::<4>(keys[round]));
        keys[round + 1] = _mm_xor_si128(
            _mm_xor_si128(pairs, _mm_slli_si128::<8>(pairs)),
            substituted,
        );
    }
    keys
}

#[inline]
#[target_feature(enable = "avx2")]
fn store_half(bytes: &mut [u8; 16], value: __m128i) {
    // SAFETY: the array has 16 bytes, and the store takes any alignment.
    unsafe { _mm_storeu_si128(bytes.as_mut_ptr().cast(), value) }
}
