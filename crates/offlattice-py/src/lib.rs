//! The extension module `offlattice._native`. `_native.pyi` declares the same for type checkers.

#![forbid(unsafe_code)]

mod bytes;
mod errors;
mod kat;
mod keyfile;
mod mayo;
mod mceliece;
mod mppk;
mod mqq;
mod pmi;
mod rng;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        kat::{KemCase, KemCases, SignatureCase, SignatureCases, kat_header},
        keyfile::{
            decode_private_key, decode_public_key, decode_signature, encode_private_key,
            encode_public_key, is_private_key,
        },
        mayo::{MayoParameters, MayoSigner, MayoVerifier, mayo_sets},
        mceliece::{McElieceDecapsulator, McElieceEncapsulator, McElieceParameters, mceliece_sets},
        mppk::{MppkDecapsulator, MppkEncapsulator, MppkParameters, mppk_sets},
        mqq::{MqqParameters, MqqPrivate, MqqPublic},
        pmi::{PmiParameters, PmiPrivate, PmiPublic, pmi_sets},
        rng::CheckedRng,
    };

    #[pymodule_export]
    const KAT_RECORDS: usize = offlattice::kat::RECORDS;

    #[pymodule_export]
    const MAX_KEY_FILE_BYTES: usize = offlattice::keyfile::MAX_FILE_BYTES;

    #[pymodule_export]
    const RESEARCH_SEED_BYTES: usize = offlattice::research::SEED_LEN;

    #[pyfunction]
    fn backend() -> &'static str {
        offlattice::backend::name()
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
