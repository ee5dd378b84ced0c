//! The parameters and keys of PMI+.

use offlattice::Result;
use offlattice::research::pmi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::bytes::Bytes;
use crate::errors::to_python;

#[pyclass(frozen, module = "offlattice._native")]
pub struct PmiParameters(&'static pmi::Params);

#[pyfunction]
pub fn pmi_sets() -> Vec<PmiParameters> {
    pmi::Params::ALL.iter().map(PmiParameters).collect()
}

#[pymethods]
impl PmiParameters {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        pmi::Params::by_name(name).map(Self).map_err(to_python)
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    #[getter]
    fn n(&self) -> usize {
        self.0.n()
    }

    #[getter]
    fn theta(&self) -> usize {
        self.0.theta()
    }

    #[getter]
    fn plus(&self) -> usize {
        self.0.plus()
    }

    #[getter]
    fn perturbation_bits(&self) -> usize {
        pmi::Params::PERTURBATION_BITS
    }

    #[getter]
    fn field_polynomial<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let top = 1u8.into_pyobject(py)?.lshift(self.0.n())?;
        top.bitor(self.0.field_tail())
    }

    #[getter]
    fn chain(&self) -> [(usize, usize, usize); 6] {
        self.0
            .chain()
            .map(|step| (step.left, step.right, step.frobenius))
    }

    #[getter]
    fn last_step(&self) -> (usize, usize) {
        self.0.last_step()
    }

    #[getter]
    fn public_key_bytes(&self) -> usize {
        self.0.public_key_len()
    }

    #[getter]
    fn private_key_bytes(&self) -> usize {
        self.0.private_key_len()
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct PmiPrivate(pmi::PrivateKey);

#[pymethods]
impl PmiPrivate {
    #[new]
    fn new(py: Python<'_>, parameters: &PmiParameters, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| pmi::PrivateKey::from_bytes(parameters.0, raw));
        key.map(Self).map_err(to_python)
    }

    fn private_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn public_bytes<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyBytes::new(py, py.detach(|| self.0.public_key()).as_bytes())
    }

    fn decrypt<'py>(&self, py: Python<'py>, blocks: &[u8]) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let blocks = blocks.chunks(self.0.params().ciphertext_len());
        let found: Result<Vec<_>> = py.detach(|| blocks.map(|b| self.0.candidates(b)).collect());
        let found = found.map_err(to_python)?.into_iter();
        found
            .map(|candidates| PyTuple::new(py, candidates))
            .collect()
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct PmiPublic(pmi::PublicKey);

#[pymethods]
impl PmiPublic {
    #[new]
    fn new(py: Python<'_>, parameters: &PmiParameters, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| pmi::PublicKey::from_bytes(parameters.0, raw));
        key.map(Self).map_err(to_python)
    }

    fn encrypt(&self, py: Python<'_>, blocks: &[u8]) -> PyResult<Vec<u8>> {
        let blocks = blocks.chunks(self.0.params().plaintext_len());
        let parts: Result<Vec<_>> = py.detach(|| blocks.map(|b| self.0.encrypt(b)).collect());
        Ok(parts.map_err(to_python)?.concat())
    }
}
