//! A Python function as the crate's random number generator.

use std::fmt;

use offlattice::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};
use pyo3::prelude::*;

use crate::errors::InputError;

/// Calls `rng(n)` once for each request, and holds the GIL only for that call.
pub struct Callback {
    function: Py<PyAny>,
    raised: Option<PyErr>,
}

impl Callback {
    pub fn new(function: Py<PyAny>) -> Self {
        Self {
            function,
            raised: None,
        }
    }

    /// Passes on what the function raised, for which the crate's errors have no room.
    pub fn finish(self) -> PyResult<()> {
        self.raised.map_or(Ok(()), Err)
    }

    fn draw(&self, py: Python<'_>, bytes: &mut [u8]) -> PyResult<()> {
        let drawn = self.function.bind(py).call1((bytes.len(),))?;
        let drawn: &[u8] = drawn.extract()?;
        if drawn.len() != bytes.len() {
            return Err(InputError::new_err("rng(n) must return n bytes"));
        }
        bytes.copy_from_slice(drawn);
        Ok(())
    }
}

impl TryRng for Callback {
    type Error = fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Python::attach(|py| self.draw(py, bytes)).map_err(|error| {
            self.raised = Some(error);
            fmt::Error
        })
    }
}

impl TryCryptoRng for Callback {}
