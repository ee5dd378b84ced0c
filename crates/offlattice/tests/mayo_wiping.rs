//! No secret stays in freed memory or on the stack.
//!
//! Secrets take many forms inside the kernels, so the heap test does not look for known bytes. It
//! demands that freed blocks hold nothing but zeros and public data.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::collections::HashSet;
use std::hint::black_box;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use offlattice::mayo::{Digest, Params, PrivateKey};
use shake::{ExtendableOutput, Shake256, Update};

thread_local! {
    /// Copies of the blocks that this thread frees, while it is watching.
    static FREED: RefCell<Option<Vec<Vec<u8>>>> = const { RefCell::new(None) };
}

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: `System` does the allocating.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let _ = FREED.try_with(|freed| {
            if let Ok(Some(freed)) = freed.try_borrow_mut().as_deref_mut() {
                // SAFETY: the block is still allocated, and was zeroed when it was made.
                freed.push(unsafe { std::slice::from_raw_parts(block, layout.size()) }.into());
            }
        });
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

fn shake(len: usize, parts: &[&[u8]]) -> Vec<u8> {
    let (mut shake, mut output) = (Shake256::default(), vec![0; len]);
    parts.iter().for_each(|part| shake.update(part));
    shake.finalize_xof_into(&mut output);
    output
}

fn keystream(key: &[u8], iv: &[u8], len: usize) -> Vec<u8> {
    let cipher = aes::Aes128::new_from_slice(key).unwrap();
    let iv = u128::from_be_bytes(iv.try_into().unwrap());
    let block = |index: u128| {
        let mut block = (iv ^ index).to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        block
    };
    (0..len as u128 / 16 + 32).flat_map(block).collect()
}

/// The number of 16-byte pieces, in the blocks that `work` frees, that are not zero or `public`.
/// Pieces that could be pointers or lengths, whose top bytes are zero, are let through.
fn leftovers(public: &HashSet<&[u8]>, work: impl FnOnce()) -> usize {
    FREED.set(Some(Vec::new()));
    work();
    let freed = FREED.take().unwrap();
    let is_number = |word: &[u8]| word[word.len().min(6)..].iter().all(|&byte| byte == 0);
    let pieces = freed.iter().flat_map(|block| block.chunks(16));
    pieces
        .filter(|piece| !piece.chunks(8).all(is_number) && !public.contains(piece))
        .count()
}

#[test]
fn freed_memory_holds_only_public_data() {
    // Round 1 rearranges its public streams, and is otherwise the same code.
    for &params in Params::ALL.iter().filter(|params| !params.has_bit_planes()) {
        let (seed, entry_len) = (shake(params.seed_len(), &[b"seed"]), params.m() / 2);
        let key = PrivateKey::from_seed(params, &seed).unwrap();
        let (public_key, signature) = (
            key.public_key().as_bytes(),
            key.sign_with_randomizer(b"", &seed).unwrap(),
        );
        let salt = &signature.as_bytes()[params.signature_len() - params.seed_len()..];
        let target = shake(entry_len + 32, &[Digest::of(params, b"").as_bytes(), salt]);
        let lambda = keystream(
            &target[entry_len..][..16],
            &target[entry_len + 16..],
            params.n() * entry_len,
        );
        let map = keystream(
            &public_key[..16],
            &[0; 16],
            params.n() * (params.n() + 1) / 2 * entry_len,
        );
        let sources = [public_key, signature.as_bytes(), &lambda, &map];
        let mut public: HashSet<&[u8]> =
            sources.iter().flat_map(|bytes| bytes.chunks(16)).collect();
        // A stored P2 may start and end in the middle of a block.
        let p2 = &map[params.v() * (params.v() + 1) / 2 * entry_len..];
        public.extend(p2[..params.v() * params.o() * entry_len + 32].chunks(16));

        let life_of_a_key = || {
            let key = PrivateKey::from_seed(params, &seed).unwrap();
            key.public_key();
            for _ in 0..3 {
                key.sign_with_randomizer(b"", &seed).unwrap();
            }
            drop(key.clone());
        };
        assert_eq!(leftovers(&public, life_of_a_key), 0, "{params}");
        assert!(
            leftovers(&public, || drop(black_box(seed.clone()))) > 0,
            "a planted leak goes unseen"
        );
    }
}

/// The stack below this function as `work` leaves it, having found it all zero.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn stack_residue(work: &dyn Fn()) -> Vec<u8> {
    use std::arch::asm;

    const DEPTH: usize = 128 << 10;
    let mut copy = vec![0u8; DEPTH];
    // SAFETY: without `nostack` the area below rsp is free, and a test thread has 2 MiB of stack.
    unsafe {
        asm!("lea rdi, [rsp - {depth}]", "rep stosb", depth = const DEPTH,
            in("al") 0u8, inout("rcx") DEPTH => _, out("rdi") _);
    }
    work();
    // SAFETY: as above, and `copy` has room.
    unsafe {
        asm!("lea rsi, [rsp - {depth}]", "rep movsb", depth = const DEPTH,
            inout("rdi") copy.as_mut_ptr() => _, inout("rcx") DEPTH => _, out("rsi") _);
    }
    copy
}

/// Whatever an operation spills lies beneath its entry point, where all must be zero again.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_stack_is_wiped_as_deep_as_it_was_used() {
    /// The frames of the public methods, and of the allocator, which they call after the wipe.
    const ENTRY_FRAMES: usize = 2048;

    for params in Params::ALL {
        let seed = shake(params.seed_len(), &[b"seed"]);
        let digest = Digest::of(params, b"");
        let key = || PrivateKey::from_seed(params, &seed).unwrap();
        let expanded = key();
        let operations: [&dyn Fn(); 4] = [
            &|| _ = black_box(key().public_key()),
            &|| _ = black_box(key().sign_digest_with_randomizer(&digest, &seed)),
            &|| expanded.expand(),
            &|| _ = black_box(expanded.sign_digest_with_randomizer(&digest, &seed)),
        ];
        for (index, operation) in operations.into_iter().enumerate() {
            let stack = stack_residue(operation);
            let deep = &stack[..stack.len() - ENTRY_FRAMES];
            // The wipe's own call leaves a return address or two at the very bottom.
            let dirty = deep.iter().filter(|&&byte| byte != 0).count();
            assert!(dirty <= 32, "{params}, operation {index}: {dirty} bytes");
            assert!(
                seed.chunks(8)
                    .all(|part| stack.windows(8).all(|bytes| bytes != part))
            );
        }
    }
}
