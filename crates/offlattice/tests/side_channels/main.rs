//! What only an optimised build promises: constant time, and a wiped stack. Overflow checks are
//! branches and deepen the stack, so these tests exist only with `--release`.

#![cfg(all(target_arch = "x86_64", target_os = "linux", not(debug_assertions)))]

mod stack;
mod taint;
