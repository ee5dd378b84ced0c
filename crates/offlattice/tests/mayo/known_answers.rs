//! Rebuilds the designers' `.rsp` files, 100 records each, and compares their SHA-256.
//!
//! The files are those of github.com/PQCMayo/MAYO-C at commits 3c9be9e (round 1), 11ff0f0 (round 2)
//! and fef05b5 (round 3). The round-3 digests are of recomputed files, which agree with the
//! designers' in length, in the published digest of record 0 and in samples of later records.

use offlattice::kat;
use offlattice::mayo::{self, Digest, Params, PrivateKey};
use sha2::{Digest as _, Sha256};

fn check(params: &'static Params, expected: &str) {
    let separator = if params.round() == 3 { '-' } else { '_' };
    let mut file = Sha256::new();
    file.update(kat::header(&format!("MAYO{separator}{}", params.level())));
    for case in kat::signature_cases().take(kat::RECORDS) {
        let mut rng = case.rng();
        let key = PrivateKey::generate(params, &mut rng).unwrap();
        let public = key.public_key();
        // Every fourth record goes through the expanded keys.
        if case.count % 4 == 0 {
            key.expand();
            public.expand();
        }
        let signature = key
            .sign_digest(&Digest::of(params, &case.message), &mut rng)
            .unwrap();
        public
            .verify_bytes(&case.message, signature.as_bytes())
            .unwrap();
        assert!(
            mayo::verify(
                params,
                public.as_bytes(),
                &case.message[1..],
                signature.as_bytes()
            )
            .is_err()
        );
        file.update(case.record(public.as_bytes(), key.seed(), signature.as_bytes()));
    }
    assert_eq!(hex::encode(file.finalize()), expected);
}

macro_rules! files {
    ($($test:ident: $set:ident, $sha256:literal,)*) => {$(
        #[test]
        fn $test() {
            check(Params::$set, $sha256);
        }
    )*};
}

files! {
    mayo1_r1: MAYO1_R1, "fd783eccd93aee1fbd58b8059ff37594b97c77f36f2060fb947007f02eb11df6",
    mayo2_r1: MAYO2_R1, "5b1870c9fcf015e8ff2ed271a266962ef94ce462a0c5e43d74cdb87ef826e531",
    mayo3_r1: MAYO3_R1, "23d260a513c32704af0cf8a3360b4bceb7c04118eda3ee211283353646641f40",
    mayo5_r1: MAYO5_R1, "7e84d31baff6117903e800dcd2e8cf68f03d816f350a3f3e7991e73d0688d11f",
    mayo1_r2: MAYO1_R2, "4e56d600d7c0027952dd40725cb9ff05c0b5b10550dcdd72b17ce904f70e86de",
    mayo2_r2: MAYO2_R2, "a68435c4f30e4b0ed64ce8c82eb1d732fbad91399accf3416409542e57bdc966",
    mayo3_r2: MAYO3_R2, "6727eb49619fd83f22882b767622e2328e1f6b45fc34fcf320d9a5105a70f06d",
    mayo5_r2: MAYO5_R2, "828e5c3e0632f03a2a3d25fe552a29b0a1372b7e7327d4a56ed0bb24696930ac",
    mayo1_r3: MAYO1_R3, "4b25af7e1aadcf28831abe0627170b39cf45f603ced5a52ba2e0655d7e638497",
    mayo2_r3: MAYO2_R3, "a4776e43ec93464a190d719ac9328873c034b9f4489c8835b169a59354367a9e",
    mayo3_r3: MAYO3_R3, "aa4b05c9f6b974ec3ad0f73bcbd4785c170786ed9f04d5ff02c38847344ff584",
    mayo5_r3: MAYO5_R3, "7ab823a8282c2ff56a65e46c686707b74c239223f6dad9d2f023568cfb603a51",
}
