//! NIST's known-answer inputs and records.

use offlattice::kat;
use pyo3::{prelude::*, types::PyBytes};

use crate::bytes::Bytes;

#[pyfunction]
pub fn kat_header(title: &str) -> String {
    kat::header(title)
}

#[pyclass(module = "offlattice._native")]
pub struct SignatureCases(Box<dyn Iterator<Item = kat::SignatureCase> + Send + Sync>);

#[pymethods]
impl SignatureCases {
    #[new]
    fn new() -> Self {
        Self(Box::new(kat::signature_cases()))
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> Option<SignatureCase> {
        let case = self.0.next()?;
        let drbg = Box::new(case.rng());
        Some(SignatureCase { case, drbg })
    }
}

#[pyclass(module = "offlattice._native")]
pub struct SignatureCase {
    case: kat::SignatureCase,
    // Boxed, since Python does not align objects as strictly as the cipher may need.
    drbg: Box<kat::Drbg>,
}

#[pymethods]
impl SignatureCase {
    #[getter]
    fn message(&self) -> &[u8] {
        &self.case.message
    }

    fn rng<'py>(&mut self, py: Python<'py>, size: usize) -> PyResult<Bytes<'py>> {
        draw(py, &mut self.drbg, size)
    }

    fn record(&self, public_key: &[u8], private_key: &[u8], signature: &[u8]) -> String {
        self.case.record(public_key, private_key, signature)
    }
}

#[pyclass(module = "offlattice._native")]
pub struct KemCases(Box<dyn Iterator<Item = kat::KemCase> + Send + Sync>);

#[pymethods]
impl KemCases {
    #[new]
    fn new() -> Self {
        Self(Box::new(kat::kem_cases()))
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> Option<KemCase> {
        let case = self.0.next()?;
        let drbg = Box::new(case.rng());
        Some(KemCase { case, drbg })
    }
}

#[pyclass(module = "offlattice._native")]
pub struct KemCase {
    case: kat::KemCase,
    drbg: Box<kat::Drbg>,
}

#[pymethods]
impl KemCase {
    fn rng<'py>(&mut self, py: Python<'py>, size: usize) -> PyResult<Bytes<'py>> {
        draw(py, &mut self.drbg, size)
    }

    fn record(
        &self,
        public_key: &[u8],
        private_key: &[u8],
        ciphertext: &[u8],
        secret: &[u8],
    ) -> String {
        self.case
            .record(public_key, private_key, ciphertext, secret)
    }

    fn encryption_record(
        &self,
        public_key: &[u8],
        private_key: &[u8],
        plaintext: &[u8],
        ciphertext: &[u8],
    ) -> String {
        self.case
            .encryption_record(public_key, private_key, plaintext, ciphertext)
    }
}

fn draw<'py>(py: Python<'py>, drbg: &mut kat::Drbg, size: usize) -> PyResult<Bytes<'py>> {
    PyBytes::new_with(py, size, |bytes| {
        drbg.fill(bytes);
        Ok(())
    })
}
