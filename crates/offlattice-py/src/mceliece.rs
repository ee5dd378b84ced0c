//! The parameters and keys of Classic McEliece and Niederreiter.

use offlattice::Error;
use offlattice::mceliece::{Params, PrivateKey, PublicKey};
use pyo3::{prelude::*, types::PyBytes};

use crate::bytes::Bytes;
use crate::errors::{CheckFailed, InputError, to_python};
use crate::rng::Callback;

#[pyclass(frozen, module = "offlattice._native")]
pub struct McElieceParameters(Params);

#[pyfunction]
pub fn mceliece_sets() -> Vec<McElieceParameters> {
    Params::ALL
        .iter()
        .copied()
        .map(McElieceParameters)
        .collect()
}

#[pymethods]
impl McElieceParameters {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse().map(Self).map_err(to_python)
    }

    #[getter]
    fn name(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn m(&self) -> usize {
        self.0.m()
    }

    #[getter]
    fn t(&self) -> usize {
        self.0.t()
    }

    #[getter]
    fn n(&self) -> usize {
        self.0.n()
    }

    #[getter]
    fn niederreiter(&self) -> bool {
        self.0.is_niederreiter()
    }

    #[getter]
    fn semi_systematic(&self) -> bool {
        self.0.is_semi_systematic()
    }

    #[getter]
    fn confirmation(&self) -> bool {
        self.0.has_confirmation()
    }

    #[getter]
    fn field_polynomial(&self) -> u16 {
        self.0.field_polynomial()
    }

    #[getter]
    fn extension_polynomial(&self, py: Python<'_>) -> Vec<u16> {
        py.detach(|| self.0.extension_polynomial())
    }

    #[getter]
    fn seed_prefix(&self) -> Vec<u8> {
        self.0.seed_prefix()
    }

    #[getter]
    fn draw_bytes(&self) -> usize {
        self.0.draw_len()
    }

    #[getter]
    fn max_draws(&self) -> usize {
        self.0.max_draws()
    }

    #[getter]
    fn max_attempts(&self) -> usize {
        Params::MAX_ATTEMPTS
    }

    #[getter]
    fn max_shuffle_words(&self) -> usize {
        self.0.max_shuffle_words()
    }

    #[getter]
    fn seed_bytes(&self) -> usize {
        Params::SEED_LEN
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
    fn short_private_key_bytes(&self) -> usize {
        Params::SHORT_PRIVATE_KEY_LEN
    }

    #[getter]
    fn ciphertext_bytes(&self) -> usize {
        self.0.ciphertext_len()
    }

    #[getter]
    fn secret_bytes(&self) -> usize {
        Params::SHARED_SECRET_LEN
    }

    fn generate<'py>(
        &self,
        py: Python<'py>,
        seed: &[u8],
    ) -> PyResult<(McElieceDecapsulator, Bytes<'py>)> {
        match py.detach(|| self.0.generate_from_seed(seed)) {
            Ok((private, public)) => Ok((
                McElieceDecapsulator(private),
                PyBytes::new(py, public.as_bytes()),
            )),
            Err(Error::AttemptsExhausted) => Err(CheckFailed::new_err(
                "every attempt at a key failed; try another seed",
            )),
            Err(error) => Err(to_python(error)),
        }
    }

    fn expand<'py>(&self, py: Python<'py>, raw: &[u8]) -> PyResult<Bytes<'py>> {
        let key = McElieceDecapsulator::new(py, self, raw)?;
        Ok(PyBytes::new(py, key.private_bytes()))
    }
}

#[pyclass(frozen, module = "offlattice._native")]
pub struct McElieceDecapsulator(PrivateKey);

#[pymethods]
impl McElieceDecapsulator {
    #[new]
    fn new(py: Python<'_>, parameters: &McElieceParameters, raw: &[u8]) -> PyResult<Self> {
        let key = py.detach(|| PrivateKey::from_bytes(parameters.0, raw));
        key.map(Self).map_err(to_python)
    }

    fn private_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn public_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        let public = py.detach(|| self.0.public_key()).map_err(to_python)?;
        Ok(PyBytes::new(py, public.as_bytes()))
    }

    fn decapsulate<'py>(&self, py: Python<'py>, ciphertext: &[u8]) -> PyResult<Bytes<'py>> {
        let secret = py.detach(|| self.0.decapsulate(ciphertext));
        Ok(PyBytes::new(py, secret.map_err(to_python)?.as_bytes()))
    }
}

/// Shares the caller's `bytes`: copying a megabyte takes longer than encapsulating to it.
#[pyclass(frozen, module = "offlattice._native")]
pub struct McElieceEncapsulator {
    params: Params,
    raw: Py<PyBytes>,
}

#[pymethods]
impl McElieceEncapsulator {
    #[new]
    fn new(parameters: &McElieceParameters, raw: Bytes<'_>) -> PyResult<Self> {
        let (params, bytes) = (parameters.0, raw.as_bytes());
        // Without padding, any bytes of the right length are a key.
        if 8 * bytes.len() != params.rows() * (params.n() - params.rows())
            || bytes.len() != params.public_key_len()
        {
            let checked = raw.py().detach(|| PublicKey::from_bytes(params, bytes));
            checked.map_err(to_python)?;
        }
        let raw = raw.unbind();
        Ok(Self { params, raw })
    }

    fn encapsulate<'py>(
        &self,
        py: Python<'py>,
        rng: Py<PyAny>,
    ) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let raw = self.raw.as_bytes(py);
        let mut rng = Callback::new(rng);
        let outcome = py.detach(|| self.params.encapsulate(raw, &mut rng));
        rng.finish()?;
        match outcome {
            Ok((ciphertext, secret)) => Ok((
                PyBytes::new(py, secret.as_bytes()),
                PyBytes::new(py, &ciphertext),
            )),
            Err(Error::AttemptsExhausted) => Err(InputError::new_err(
                "no draw from rng gave an error vector; it must return fresh random bytes each time",
            )),
            Err(error) => Err(to_python(error)),
        }
    }
}
