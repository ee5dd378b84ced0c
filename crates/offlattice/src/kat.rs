//! The NIST known-answer generator and its file format.
