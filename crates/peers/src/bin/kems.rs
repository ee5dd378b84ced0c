//! The comparison of the MPPK paper: sizes and quartiles of KEMs at levels I, III and V, as CSV.
//!
//! Everyone starts from raw key bytes and asks the system for randomness.

use std::rc::Rc;
use std::time::Duration;

use offlattice::mceliece::Params as McEliece;
use offlattice::research::mppk::Params as Mppk;
use oqs::kem::Algorithm;
use peers::{Kem, OPERATIONS, pqcrypto_kem, quartiles, timed};

/// For each operation. Classic McEliece needs many seeds, since its attempts vary in number.
const BUDGETS: [Duration; 3] = [
    Duration::from_secs(5),
    Duration::from_secs(1),
    Duration::from_secs(1),
];

fn main() {
    oqs::init();
    println!("level,name,source,public_key,private_key,ciphertext,operation,q1_ns,median_ns,q3_ns");
    report(
        "I",
        [
            Kem::mppk(&Mppk::MPPK115),
            Kem::mppk(&Mppk::MPPK415),
            Kem::mppk(&Mppk::MPPK325),
            Kem::mceliece(McEliece::MCELIECE348864),
            liboqs(Algorithm::MlKem512),
            liboqs(Algorithm::Hqc128),
            liboqs(Algorithm::BikeL1),
            pqcrypto_kem!("NTRU-HPS-2048-509", pqcrypto_ntru::ntruhps2048509),
            pqcrypto_kem!("LightSaber", pqcrypto_saber::lightsaber),
        ],
    );
    report(
        "III",
        [
            Kem::mppk(&Mppk::MPPK116),
            Kem::mppk(&Mppk::MPPK416),
            Kem::mppk(&Mppk::MPPK326),
            Kem::mceliece(McEliece::MCELIECE460896),
            liboqs(Algorithm::MlKem768),
            liboqs(Algorithm::Hqc192),
            liboqs(Algorithm::BikeL3),
            pqcrypto_kem!("NTRU-HPS-2048-677", pqcrypto_ntru::ntruhps2048677),
            pqcrypto_kem!("Saber", pqcrypto_saber::saber),
        ],
    );
    report(
        "V",
        [
            Kem::mppk(&Mppk::MPPK117),
            Kem::mppk(&Mppk::MPPK417),
            Kem::mppk(&Mppk::MPPK327),
            Kem::mceliece(McEliece::MCELIECE6688128),
            liboqs(Algorithm::MlKem1024),
            liboqs(Algorithm::Hqc256),
            liboqs(Algorithm::BikeL5),
            pqcrypto_kem!("NTRU-HPS-4096-821", pqcrypto_ntru::ntruhps4096821),
            pqcrypto_kem!("FireSaber", pqcrypto_saber::firesaber),
        ],
    );
}

fn report<const N: usize>(level: &str, mut kems: [Kem; N]) {
    for (index, (operation, budget)) in OPERATIONS.into_iter().zip(BUDGETS).enumerate() {
        let contenders = kems
            .each_mut()
            .map(|kem| &mut kem.operations[index] as &mut dyn FnMut());
        for (times, kem) in quartiles(budget, contenders).into_iter().zip(&kems) {
            let Kem {
                name,
                source,
                sizes: [public, private, ciphertext],
                ..
            } = kem;
            let [q1, median, q3] = times.map(|time| time.as_nanos());
            println!(
                "{level},{name},{source},{public},{private},{ciphertext},{operation},{q1},{median},{q3}"
            );
        }
    }
}

fn liboqs(algorithm: Algorithm) -> Kem {
    let kem = Rc::new(oqs::kem::Kem::new(algorithm).unwrap());
    let (public, private) = kem.keypair().unwrap();
    let (ciphertext, secret) = kem.encapsulate(&public).unwrap();
    assert_eq!(kem.decapsulate(&private, &ciphertext).unwrap(), secret);
    let [maker, sender, receiver] = [(); 3].map(|()| Rc::clone(&kem));
    Kem {
        name: algorithm.name().into(),
        source: "oqs",
        sizes: [
            kem.length_public_key(),
            kem.length_secret_key(),
            kem.length_ciphertext(),
        ],
        operations: [
            Box::new(timed(move || maker.keypair().unwrap())),
            Box::new(timed(move || sender.encapsulate(&public).unwrap())),
            Box::new(timed(move || {
                receiver.decapsulate(&private, &ciphertext).unwrap()
            })),
        ],
    }
}
