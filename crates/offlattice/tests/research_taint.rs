//! Runs MQQ, PMI+ and MPPK under Valgrind with their secrets marked as undefined memory, so that
//! any branch or address that depends on one is reported.

#![cfg(all(feature = "research", target_arch = "x86_64", target_os = "linux"))]

use std::hint::black_box;
use std::process::{Command, Output};

use offlattice::kat::Drbg;
use offlattice::research::{mppk, mqq, pmi};

const TEST: &str = "no_branch_or_address_depends_on_a_secret";
/// Set in the copy of this test that runs under Valgrind.
const ROLE: &str = "RESEARCH_TAINT_ROLE";

fn secret<T>(mut value: T) -> T {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    let address = (&raw mut value).expose_provenance();
    let request = [MAKE_MEM_UNDEFINED, address, size_of::<T>(), 0, 0, 0];
    // SAFETY: on a processor this changes only the flags. Valgrind reads `request`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
    value
}

/// Each of these runs every operation of a scheme, and returns a byte that it decrypted.
const SCHEMES: [fn() -> offlattice::Result<u8>; 5] = [
    || {
        let key = mqq::PrivateKey::from_bytes(&secret([1; 32]))?;
        Ok(key.decrypt(&key.public_key().encrypt(&secret([2; 20])))[0])
    },
    || run_pmi(&pmi::Params::PMI84),
    || run_pmi(&pmi::Params::PMI136),
    || run_mppk(&mppk::Params::MPPK115),
    || run_mppk(&mppk::Params::MPPK327),
];

fn run_pmi(params: &'static pmi::Params) -> offlattice::Result<u8> {
    let key = pmi::PrivateKey::from_bytes(params, &secret([1; 32]))?;
    assert!(key.decrypt(&[0; 20][..params.ciphertext_len()]).is_err());
    let ciphertext = key
        .public_key()
        .encrypt(&secret([2; 17])[..params.plaintext_len()])?;
    Ok(key.decrypt(&ciphertext)?[0])
}

fn run_mppk(params: &'static mppk::Params) -> offlattice::Result<u8> {
    let key = mppk::PrivateKey::from_bytes(params, &secret([1; 32]))?;
    let (ciphertext, _) = key
        .public_key()?
        .encapsulate(&mut Drbg::new(&secret([2; 48])))?;
    Ok(mppk::PrivateKey::from_bytes(params, key.as_bytes())?.decapsulate(&ciphertext)?[0])
}

fn under_valgrind(role: &str, backend: &str) -> Output {
    Command::new("valgrind")
        .args(["--quiet", "--error-exitcode=99"])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", TEST])
        .envs([(ROLE, role), ("OFFLATTICE_BACKEND", backend)])
        .output()
        .expect("this test needs Valgrind")
}

#[test]
#[ignore = "needs --release, since overflow checks are branches"]
fn no_branch_or_address_depends_on_a_secret() {
    match std::env::var(ROLE).as_deref() {
        Ok("operate") => SCHEMES.iter().for_each(|run| _ = black_box(run().unwrap())),
        Ok(index) => {
            let byte = SCHEMES[index.parse::<usize>().unwrap()]().unwrap();
            black_box(black_box(&[0u8; 256])[usize::from(byte)]);
        }
        Err(_) => {
            for backend in ["avx2", "portable"] {
                let run = under_valgrind("operate", backend);
                let report = String::from_utf8_lossy(&run.stderr);
                assert!(run.status.success(), "{backend}: {report}");
            }
            for family in ["0", "1", "3"] {
                let planted = under_valgrind(family, "avx2").status.code();
                assert_eq!(planted, Some(99), "a planted leak went unseen");
            }
        }
    }
}
