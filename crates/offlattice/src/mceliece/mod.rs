//! The Classic McEliece key encapsulation mechanism.
