//! Kernels for Classic McEliece.
