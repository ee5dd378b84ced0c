//! Turns the crate's errors into those of `offlattice.errors`.

use offlattice::Error;
use pyo3::{PyErr, import_exception};

import_exception!(offlattice.errors, InputError);
import_exception!(offlattice.errors, InvalidKey);
import_exception!(offlattice.errors, SigningFailed);
import_exception!(offlattice.errors, UnknownScheme);
import_exception!(offlattice.errors, UnsupportedOperation);

pub fn to_python(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::UnknownScheme(_) => UnknownScheme::new_err(message),
        Error::InvalidKey(_) | Error::KeyFile(_) => InvalidKey::new_err(message),
        Error::Unsupported(_) => UnsupportedOperation::new_err(message),
        Error::AttemptsExhausted => SigningFailed::new_err(message),
        _ => InputError::new_err(message),
    }
}
