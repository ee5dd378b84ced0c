//! The first record of each set's NIST known-answer file.

use offlattice::kat;
use offlattice::mceliece::{Params, PrivateKey};
use sha2::{Digest, Sha256};

/// SHA-256 of the record without its empty line. PQClean publishes those of the plain and `f` sets;
/// those of the `pc` sets come from libmceliece 20260622.
const DIGESTS: &str = "
    mceliece348864 6f0f50626df15ce403c0c1d5f91648245282afebcac90e5db3595ce9b20b1817
    mceliece348864f 9b17b21becc1d3acf9df0a6d87875790259c075abeb50f97ea254c8d29395a41
    mceliece348864pc c583208559c42dafb83c8cdebc8aac1059239e67d11eadcd2f14884859249298
    mceliece348864pcf b7e910df051852104e6470798a830f3a00bda23dcadb9802d8a0e91425d4e3cc
    mceliece460896 03124a66e44aea18a3c1fcd63be22f2217ec5514b7d84166b1da71094c251769
    mceliece460896f a027478ab01849de3d492176ea95c071110bcb8f7e4e6afa136a30cd1a1f6074
    mceliece460896pc ccd77cbc1099ff48920eddedde451df942273725af0fcd21167757d681717e37
    mceliece460896pcf 604645e9e7902480a5d9be8a8eed4a75efa5cd0b1a594a8e779546c62eb22177
    mceliece6688128 4c825bf86378d76b197caca6f957942c0cc98b50ce4a6b26cad6efa25d1d20c6
    mceliece6688128f 1fa84d1abd8ef104cdcf75277ca4399475945e97087dde3183a09415e1d61987
    mceliece6688128pc 35583a5d54832f14783aad7d9c9806acd12a9f0e210e51525a85d016a3848b7b
    mceliece6688128pcf 54d72c5c1bdae33dda60298c42c7d8dce5e805245df5a023803e001e58038bc7
    mceliece6960119 8feea532732502134b7965fd495e6618b09f0b4747c2d94b29a85a90a0b6cc8a
    mceliece6960119f 9a586a40d1af4819efb3f7343a05c260bd27d7e5d450945fee0ace5593761c3b
    mceliece6960119pc d1b18d629b1116ed7e9939f4f6dbd6bc3f1bded3c4543174aa8f0b003fbd23ff
    mceliece6960119pcf af0beb7170396ac27ffb8c2c427c865a29923945641df82f4de8cab6e8ccb6f9
    mceliece8192128 cbe9b802465df7a7b3a59a08d3bd3ea603b6277532c15f89418b8d0d6508ee24
    mceliece8192128f f497b217022465568f0ed6c7987c462b74ba2d3e39f963ac357436c727ed9bdb
    mceliece8192128pc 9495c83e9145b4d475aafed40b0645bdbac6f8c4e31a780d8b3e7aec2e5a6a0a
    mceliece8192128pcf 99c2fb4e72464bdd8a0f7c1cc9fd2b280b9152f81342b03bd9d0c62ca93d7808
";

/// The digest of the first record, after checking the keys and the secret in it every other way.
pub fn first_record(params: Params) -> String {
    let case = kat::kem_cases().next().unwrap();
    let mut rng = case.rng();
    let (private, public) = params.generate(&mut rng).unwrap();
    let (ciphertext, secret) = public.encapsulate(&mut rng).unwrap();
    assert_eq!(private.decapsulate(&ciphertext).unwrap(), secret);
    assert_eq!(
        params.decapsulate(private.as_bytes(), &ciphertext).unwrap(),
        secret
    );

    let expanded = PrivateKey::from_bytes(params, private.as_short_bytes()).unwrap();
    assert!(expanded.as_bytes() == private.as_bytes());
    assert_eq!(expanded.public_key().unwrap(), public);
    assert_eq!(public.as_bytes().len(), params.public_key_len());
    assert_eq!(private.as_bytes().len(), params.private_key_len());
    assert_eq!(ciphertext.len(), params.ciphertext_len());

    let record = case.record(
        public.as_bytes(),
        private.as_bytes(),
        &ciphertext,
        secret.as_ref(),
    );
    hex::encode(Sha256::digest(&record[..record.len() - 1]))
}

#[test]
fn all_20_sets() {
    let words: Vec<&str> = DIGESTS.split_whitespace().collect();
    assert_eq!(words.len(), 2 * Params::ALL.len());
    for (params, [name, digest]) in Params::ALL.iter().zip(words.as_chunks().0) {
        assert_eq!(params.to_string(), *name);
        assert_eq!(name.to_uppercase().parse(), Ok(*params));
        assert_eq!(first_record(*params), *digest, "{name}");
    }
}
