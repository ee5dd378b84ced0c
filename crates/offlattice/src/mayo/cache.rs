//! Holds a key's expanded form.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::race::OnceBox;

/// A value that is worth computing only for a key that is used more than once.
pub(super) struct Cache<T> {
    used: AtomicBool,
    value: OnceBox<T>,
}

impl<T> Cache<T> {
    pub(super) const fn new() -> Self {
        Self {
            used: AtomicBool::new(false),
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
            .or_else(|| self.used.swap(true, Relaxed).then(|| self.force(compute)))
    }
}
