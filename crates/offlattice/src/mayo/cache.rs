//! Holds a key's expanded form.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

/// A value that is worth computing only for a key that is used more than once.
pub(super) struct Cache<T> {
    /// A whole word, since padding would carry whatever was on the stack to the heap.
    used: AtomicUsize,
    value: OnceBox<T>,
}

impl<T> Cache<T> {
    pub(super) const fn new() -> Self {
        Self {
            used: AtomicUsize::new(0),
            value: OnceBox::new(),
        }
    }

    /// Returns the value. Threads that race here each compute it, and one result is kept.
    pub(super) fn force(&self, compute: impl FnOnce() -> T) -> &T {
        self.value.get_or_init(|| Box::new(compute()))
    }

    /// Returns the value, unless that would compute it for the very first use.
    pub(super) fn for_use(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        self.value
            .get()
            .or_else(|| (self.used.swap(1, Relaxed) == 1).then(|| self.force(compute)))
    }
}
