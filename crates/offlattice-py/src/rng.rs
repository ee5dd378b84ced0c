//! A caller's Python function as a source of random bytes.

use std::fmt;

use offlattice::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView};
use pyo3::{PyTraverseError, PyVisit};

use crate::bytes::Bytes;
use crate::errors::InputError;

/// Wraps `rng` so that `rng(n)` gives exactly n `bytes` or raises. The same in Python would take
/// most of the two microseconds that a call from Python may add.
#[pyclass(frozen, module = "offlattice._native")]
pub struct CheckedRng(Py<PyAny>);

#[pymethods]
impl CheckedRng {
    #[new]
    fn new(rng: Bound<'_, PyAny>) -> PyResult<Self> {
        if !rng.is_callable() {
            return Err(InputError::new_err(
                "rng must be a function that returns n bytes, as os.urandom does",
            ));
        }
        Ok(Self(rng.unbind()))
    }

    fn __call__<'py>(&self, py: Python<'py>, size: usize) -> PyResult<Bytes<'py>> {
        draw(self.0.bind(py), size)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0)
    }
}

/// Makes one request to `rng`, and checks the answer.
pub fn draw<'py>(rng: &Bound<'py, PyAny>, size: usize) -> PyResult<Bytes<'py>> {
    if let Ok(checked) = rng.cast_exact::<CheckedRng>() {
        return checked.get().__call__(rng.py(), size);
    }
    let drawn = match rng.call1((size,))?.cast_into_exact::<PyBytes>() {
        Ok(bytes) => bytes,
        Err(other) => to_bytes(&other.into_inner())?,
    };
    match drawn.as_bytes().len() {
        len if len == size => Ok(drawn),
        len => Err(InputError::new_err(format!(
            "rng({size}) must return {size} bytes, not {len}"
        ))),
    }
}

fn to_bytes<'py>(drawn: &Bound<'py, PyAny>) -> PyResult<Bytes<'py>> {
    match PyMemoryView::from(drawn) {
        Ok(view) => Ok(view.call_method0("tobytes")?.cast_into()?),
        Err(error) if error.is_instance_of::<PyTypeError>(drawn.py()) => {
            let kind = drawn.get_type().name()?;
            Err(InputError::new_err(format!(
                "the result of rng must be bytes, not {kind}"
            )))
        }
        Err(error) => Err(error),
    }
}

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
        bytes.copy_from_slice(draw(self.function.bind(py), bytes.len())?.as_bytes());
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
