//! Key files, to and from a scheme's name and raw bytes.

use offlattice::keyfile::{PrivateKey, PublicKey};
use pyo3::{prelude::*, types::PyBytes};

use crate::errors::to_python;

type Bytes<'py> = Bound<'py, PyBytes>;

#[pyfunction]
pub fn encode_private_key<'py>(py: Python<'py>, scheme: &str, raw: &[u8]) -> PyResult<Bytes<'py>> {
    let pem = py.detach(|| PrivateKey::new(scheme, raw)?.to_pem());
    Ok(PyBytes::new(py, pem.map_err(to_python)?.as_bytes()))
}

#[pyfunction]
pub fn encode_public_key<'py>(py: Python<'py>, scheme: &str, raw: &[u8]) -> PyResult<Bytes<'py>> {
    let pem = py.detach(|| PublicKey::new(scheme, raw)?.to_pem());
    Ok(PyBytes::new(py, pem.map_err(to_python)?.as_bytes()))
}

#[pyfunction]
pub fn decode_private_key<'py>(
    py: Python<'py>,
    file: &[u8],
    scheme: Option<&str>,
) -> PyResult<(String, Bytes<'py>)> {
    let key = py.detach(|| PrivateKey::decode(file, scheme));
    let key = key.map_err(to_python)?;
    Ok((key.scheme().into(), PyBytes::new(py, key.as_bytes())))
}

#[pyfunction]
pub fn decode_public_key<'py>(
    py: Python<'py>,
    file: &[u8],
    scheme: Option<&str>,
) -> PyResult<(String, Bytes<'py>)> {
    let key = py.detach(|| PublicKey::decode(file, scheme));
    let key = key.map_err(to_python)?;
    Ok((key.scheme().into(), PyBytes::new(py, key.as_bytes())))
}
