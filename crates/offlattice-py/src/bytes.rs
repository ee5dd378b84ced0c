//! Python's `bytes`, whole or in pieces.

use pyo3::{prelude::*, types::PyBytes};

pub type Bytes<'py> = Bound<'py, PyBytes>;

/// Gives `take` each piece of `message`, an iterator of `bytes`, with the GIL released.
pub fn for_pieces(message: &Bound<'_, PyAny>, mut take: impl FnMut(&[u8]) + Send) -> PyResult<()> {
    for piece in message.try_iter()? {
        let piece = piece?;
        let piece: &[u8] = piece.extract()?;
        message.py().detach(|| take(piece));
    }
    Ok(())
}
