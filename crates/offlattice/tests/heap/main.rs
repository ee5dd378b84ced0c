//! How much of the heap an operation takes, and what it leaves in the blocks that it frees.

mod mayo;
mod mceliece;
#[cfg(feature = "research")]
mod research;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::hint::black_box;

#[derive(Default)]
struct Usage {
    live: isize,
    peak: isize,
    /// Copies of the blocks that were freed with something in them.
    unwiped: Vec<Vec<u8>>,
}

thread_local!(static USAGE: RefCell<Option<Usage>> = const { RefCell::new(None) });

/// Does nothing unless this thread is watching, nor for what `note` itself allocates.
fn record(note: impl FnOnce(&mut Usage)) {
    let _ = USAGE.try_with(|usage| {
        if let Ok(Some(usage)) = usage.try_borrow_mut().as_deref_mut() {
            note(usage);
        }
    });
}

struct Watcher;

#[global_allocator]
static WATCHER: Watcher = Watcher;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(|usage| {
            usage.live += layout.size() as isize;
            usage.peak = usage.peak.max(usage.live);
        });
        // SAFETY: the caller's promises carry over.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and was zeroed when it was made.
        let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
        record(|usage| {
            usage.live -= layout.size() as isize;
            if bytes.iter().any(|&byte| byte != 0) {
                usage.unwiped.push(bytes.into());
            }
        });
        // SAFETY: the caller's promises carry over.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What `operation` does to the heap, once any public tables have been built.
fn watch<R>(mut operation: impl FnMut() -> R) -> Usage {
    operation();
    USAGE.set(Some(Usage::default()));
    let _public_results = black_box(operation());
    USAGE.take().unwrap()
}
