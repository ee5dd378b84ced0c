//! The parameters and keys of MPPK.

use offlattice::research::mppk::{Params, PrivateKey, PublicKey};
use pyo3::{prelude::*, types::PyBytes};

use crate::bytes::Bytes;
use crate::errors::to_python;
use crate::rng::Callback;

#[pyclass(frozen, module = "offlattice._native")]
pub struct MppkParameters(&'static Params);

#[pyfunction]
pub fn mppk_sets() -> Vec<MppkParameters> {
    Params::ALL.iter().map(MppkParameters).collect()
}

#[pymethods]
impl MppkParameters {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        Params::by_name(name).map(Self).map_err(to_python)
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    #[getter]
    fn public_key_bytes(&self) -> usize {
        self.0.public_key_len()
    }

    #[getter]
    fn private_key_bytes(&self) -> usize {
        self.0.private_key_len()
    }

    #[getter]
    fn ciphertext_bytes(&self) -> usize {
        self.0.ciphertext_len()
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct MppkDecapsulator(PrivateKey);

#[pymethods]
impl MppkDecapsulator {
    #[new]
    fn new(py: Python<'_>, parameters: &MppkParameters, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| PrivateKey::from_bytes(parameters.0, raw));
        key.map(Self).map_err(to_python)
    }

    fn private_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn public_bytes(&self) -> PyResult<&[u8]> {
        Ok(self.0.public_key().map_err(to_python)?.as_bytes())
    }

    fn decapsulate<'py>(&self, py: Python<'py>, ciphertext: &[u8]) -> PyResult<Bytes<'py>> {
        let secret = py.detach(|| self.0.decapsulate(ciphertext));
        Ok(PyBytes::new(py, &*secret.map_err(to_python)?))
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct MppkEncapsulator(PublicKey);

#[pymethods]
impl MppkEncapsulator {
    #[new]
    fn new(parameters: &MppkParameters, raw: &[u8]) -> PyResult<Self> {
        let key = PublicKey::from_bytes(parameters.0, raw);
        key.map(Self).map_err(to_python)
    }

    fn encapsulate<'py>(
        &self,
        py: Python<'py>,
        rng: Py<PyAny>,
    ) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let mut rng = Callback::new(rng);
        let outcome = py.detach(|| self.0.encapsulate(&mut rng));
        rng.finish()?;
        let (ciphertext, secret) = outcome.map_err(to_python)?;
        Ok((PyBytes::new(py, &*secret), PyBytes::new(py, &ciphertext)))
    }
}
