//! AES-128 in counter mode, computing only eight of each block's ten rounds.
//!
//! The state after round 2 is the sum of a part that depends on the counter's lowest byte, which is
//! tabulated, and a part that changes only every 256 blocks. That one joins the next round key.

use core::arch::aarch64::*;
use core::array::from_fn;

use bytemuck::cast;

use crate::arch::aarch64::Neon;
use crate::arch::buffer::assume_written;
use crate::mayo::kernels::{BATCH, Batch};

const BLOCKS: usize = BATCH / 16;
/// The batches between two changes of the counter's second byte.
const PERIOD: usize = 256 / BLOCKS;

pub(super) fn counter_mode(
    _: Neon,
    key: [u8; 16],
    iv: [u8; 16],
    first: usize,
    batches: &mut [Batch],
) -> &mut [u8] {
    // SAFETY: the token proves AES, and `fill` writes all the batches.
    unsafe {
        fill(&expand_key(key, iv), first, batches);
        assume_written(batches.as_flattened_mut())
    }
}

#[target_feature(enable = "neon,aes")]
fn fill(keys: &[uint8x16_t; 11], first: usize, batches: &mut [Batch]) {
    // This processor's round starts with its key, and so leaves out the key that follows it.
    let round = |block, key| vaesmcq_u8(vaeseq_u8(block, key));
    let two_rounds = |counter| round(round(counter, keys[0]), keys[1]);
    let counter = |index: usize| -> uint8x16_t { cast((index as u128).to_be_bytes()) };

    let (mut states, mut next) = ([[counter(0); BLOCKS]; PERIOD], counter(0));
    for batch in &mut states {
        for state in batch {
            *state = two_rounds(next);
            next = vaddq_u8(next, counter(1));
        }
    }
    let mut third_key = keys[2];
    for (number, batch) in (first..).zip(batches) {
        if number == first || number % PERIOD == 0 {
            let change = veorq_u8(two_rounds(counter(number / PERIOD * 256)), states[0][0]);
            third_key = veorq_u8(keys[2], change);
        }
        let mut blocks = states[number % PERIOD];
        for block in &mut blocks {
            *block = round(*block, third_key);
        }
        for &key in &keys[3..9] {
            for block in &mut blocks {
                *block = round(*block, key);
            }
        }
        for (place, block) in batch.chunks_exact_mut(16).zip(blocks) {
            let block = veorq_u8(vaeseq_u8(block, keys[9]), keys[10]);
            // SAFETY: the place has 16 bytes, and may have any alignment.
            unsafe { vst1q_u8(place.as_mut_ptr().cast(), block) };
        }
    }
}

/// The round keys, with `iv` added to the first.
#[target_feature(enable = "neon,aes")]
fn expand_key(key: [u8; 16], iv: [u8; 16]) -> [uint8x16_t; 11] {
    let mut keys: [[u32; 4]; 11] = [cast(key); 11];
    for (round, constant) in [1, 2, 4, 8, 16, 32, 64, 128, 27, 54]
        .into_iter()
        .enumerate()
    {
        // With the last word in every column, ShiftRows changes nothing.
        let substituted: [u32; 4] = cast(vaeseq_u8(cast([keys[round][3]; 4]), vdupq_n_u8(0)));
        let mut word = substituted[0].rotate_right(8) ^ constant;
        keys[round + 1] = from_fn(|i| {
            word ^= keys[round][i];
            word
        });
    }
    let mut keys: [uint8x16_t; 11] = cast(keys);
    keys[0] = veorq_u8(keys[0], cast(iv));
    keys
}
