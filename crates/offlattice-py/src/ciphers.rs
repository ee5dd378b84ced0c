//! The parameters and keys of the block ciphers, MQQ and PMI+.

use offlattice::research::{mqq, pmi};
use offlattice::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::errors::to_python;

type Bytes<'py> = Bound<'py, PyBytes>;

#[pyclass(frozen, module = "offlattice._native")]
pub struct MqqParameters;

#[pymethods]
impl MqqParameters {
    #[new]
    fn new() -> Self {
        Self
    }

    #[getter]
    fn name(&self) -> &'static str {
        mqq::NAME
    }

    #[getter]
    fn block_bytes(&self) -> usize {
        mqq::BLOCK_LEN
    }

    #[getter]
    fn public_key_bytes(&self) -> usize {
        mqq::PUBLIC_KEY_LEN
    }

    #[getter]
    fn private_key_bytes(&self) -> usize {
        mqq::PRIVATE_KEY_LEN
    }

    #[getter]
    fn schedule(&self) -> [u16; 31] {
        mqq::SCHEDULE.map(u16::from)
    }

    #[getter]
    fn dobbertin_bits(&self) -> [u16; 13] {
        mqq::DOBBERTIN_BITS.map(u16::from)
    }

    #[getter]
    fn field_polynomial(&self) -> u16 {
        mqq::FIELD_POLYNOMIAL
    }

    #[getter]
    fn dobbertin_inverse(&self) -> Vec<u16> {
        mqq::dobbertin_inverse()
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct MqqPrivate(mqq::PrivateKey);

#[pymethods]
impl MqqPrivate {
    #[new]
    fn new(py: Python<'_>, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| mqq::PrivateKey::from_bytes(raw));
        key.map(Self).map_err(to_python)
    }

    fn private_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn public_bytes<'py>(&self, py: Python<'py>) -> Bytes<'py> {
        PyBytes::new(py, py.detach(|| self.0.public_key()).as_bytes())
    }

    fn decrypt<'py>(&self, py: Python<'py>, blocks: &[u8]) -> PyResult<Vec<(Bytes<'py>,)>> {
        let blocks = mqq_blocks(blocks).map_err(to_python)?;
        let plaintexts: Vec<_> = py.detach(|| blocks.iter().map(|b| self.0.decrypt(b)).collect());
        Ok(plaintexts.iter().map(|p| (PyBytes::new(py, p),)).collect())
    }

    fn sign<'py>(&self, message: &Bound<'py, PyAny>) -> PyResult<Bytes<'py>> {
        let signature = with_digest(message, |digest| self.0.sign_digest(digest))?;
        Ok(PyBytes::new(message.py(), &mqq::Block::from(signature)))
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct MqqPublic(mqq::PublicKey);

#[pymethods]
impl MqqPublic {
    #[new]
    fn new(py: Python<'_>, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| mqq::PublicKey::from_bytes(raw));
        key.map(Self).map_err(to_python)
    }

    fn encrypt(&self, py: Python<'_>, blocks: &[u8]) -> PyResult<Vec<u8>> {
        let blocks = mqq_blocks(blocks).map_err(to_python)?;
        Ok(py.detach(|| blocks.iter().flat_map(|b| self.0.encrypt(b)).collect()))
    }

    fn verify(&self, signature: &[u8], message: &Bound<'_, PyAny>) -> PyResult<bool> {
        let verify = |digest: &mqq::Block| self.0.verify_digest(digest, &signature.try_into()?);
        Ok(with_digest(message, verify)?.is_ok())
    }
}

fn mqq_blocks(bytes: &[u8]) -> Result<&[mqq::Block]> {
    match bytes.as_chunks() {
        (blocks, []) => Ok(blocks),
        (_, rest) => Err(Error::InvalidLength {
            what: "last block",
            expected: mqq::BLOCK_LEN,
            actual: rest.len(),
        }),
    }
}

/// Hashes `message`, an iterator of `bytes`, and passes the digest to `finish`.
fn with_digest<T: Send>(
    message: &Bound<'_, PyAny>,
    finish: impl FnOnce(&mqq::Block) -> T + Send,
) -> PyResult<T> {
    let mut hasher = mqq::Hasher::default();
    for chunk in message.try_iter()? {
        let chunk = chunk?;
        let chunk: &[u8] = chunk.extract()?;
        message.py().detach(|| hasher.update(chunk));
    }
    Ok(message.py().detach(|| finish(&hasher.finalize())))
}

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
