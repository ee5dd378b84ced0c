//! The parameters and keys of MQQ.

use offlattice::research::mqq;
use offlattice::{Error, Result};
use pyo3::{prelude::*, types::PyBytes};

use crate::bytes::{Bytes, for_pieces};
use crate::errors::to_python;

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
        let blocks = whole_blocks(blocks).map_err(to_python)?;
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
        let blocks = whole_blocks(blocks).map_err(to_python)?;
        Ok(py.detach(|| blocks.iter().flat_map(|b| self.0.encrypt(b)).collect()))
    }

    fn verify(&self, signature: &[u8], message: &Bound<'_, PyAny>) -> PyResult<bool> {
        let verify = |digest: &mqq::Block| self.0.verify_digest(digest, &signature.try_into()?);
        Ok(with_digest(message, verify)?.is_ok())
    }
}

fn whole_blocks(bytes: &[u8]) -> Result<&[mqq::Block]> {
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
    for_pieces(message, |piece| hasher.update(piece))?;
    Ok(message.py().detach(|| finish(&hasher.finalize())))
}
