//! How much memory Classic McEliece takes, and what it leaves in memory that it frees.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use offlattice::kat::Drbg;
use offlattice::mceliece::{Params, PrivateKey};

#[derive(Clone, Copy)]
struct Usage {
    live: isize,
    peak: isize,
    /// The blocks that were freed with something in them.
    unwiped: usize,
}

const NOTHING: Usage = Usage {
    live: 0,
    peak: 0,
    unwiped: 0,
};

thread_local!(static USAGE: Cell<Usage> = const { Cell::new(NOTHING) });

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let mut usage = USAGE.get();
        usage.live += layout.size() as isize;
        usage.peak = usage.peak.max(usage.live);
        USAGE.set(usage);
        // SAFETY: the caller's promises carry over.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and was initialised when it was.
        let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
        // What SHAKE256 takes before the seed is the only public value that is freed.
        let is_prefix = bytes == [64] || bytes.starts_with(b"niederreiter");
        let mut usage = USAGE.get();
        usage.live -= layout.size() as isize;
        usage.unwiped += usize::from(!is_prefix && bytes.iter().any(|&byte| byte != 0));
        USAGE.set(usage);
        // SAFETY: the caller's promises carry over.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What `operation` does to the heap, once the public tables have been built.
fn watch<R>(mut operation: impl FnMut() -> R) -> Usage {
    operation();
    USAGE.set(NOTHING);
    let _public_results = black_box(operation());
    USAGE.get()
}

fn sets() -> Vec<Params> {
    let sets = [
        Params::MCELIECE348864,
        Params::MCELIECE6960119PCF,
        Params::MCELIECE8192128F,
    ];
    #[cfg(feature = "research")]
    let sets = sets
        .into_iter()
        .chain([Params::niederreiter(11, 50, 2048).unwrap()]);
    Vec::from_iter(sets)
}

#[test]
fn key_generation_takes_at_most_8_mb() {
    for params in sets() {
        let peak = watch(|| params.generate_from_seed(&[1; 32])).peak as usize;
        assert!(
            (params.public_key_len()..=8_000_000).contains(&peak),
            "{params}: {peak}"
        );
    }
}

#[test]
fn all_freed_memory_is_wiped() {
    assert_eq!(watch(|| drop(black_box(vec![1u8; 9]))).unwiped, 1);
    for params in sets() {
        let usage = watch(|| {
            let mut rng = Drbg::new(&[2; 48]);
            let (private, public) = params.generate(&mut rng).unwrap();
            let (mut ciphertext, secret) = public.encapsulate(&mut rng).unwrap();
            drop(black_box(Box::new(secret)));
            private.decapsulate(&ciphertext).unwrap();
            ciphertext[0] ^= 1;
            params.decapsulate(private.as_bytes(), &ciphertext).unwrap();
            let expanded = PrivateKey::from_bytes(params, private.as_short_bytes()).unwrap();
            (public, ciphertext, black_box(expanded.clone()).public_key())
        });
        assert_eq!(usage.unwiped, 0, "{params}");
    }
}
