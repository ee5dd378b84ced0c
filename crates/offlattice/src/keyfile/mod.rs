//! Key files: PKCS#8 and SubjectPublicKeyInfo, in DER and PEM.
