//! The extension module `offlattice._native`. `_native.pyi` declares the same for type checkers.

#![forbid(unsafe_code)]

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
