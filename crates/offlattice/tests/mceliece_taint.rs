//! Runs Classic McEliece under Valgrind with its secrets marked as undefined memory, so that any
//! branch or address that depends on one is reported.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::convert::Infallible;
use std::hint::black_box;
use std::process::{Command, Output};

use offlattice::kat::Drbg;
use offlattice::mceliece::{Params, PrivateKey};
use offlattice::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};

const TEST: &str = "no_branch_or_address_depends_on_a_secret";
/// Set in the copy of this test that runs under Valgrind.
const ROLE: &str = "MCELIECE_TAINT_ROLE";

fn mark_secret(bytes: &mut [u8]) {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    let request = [
        MAKE_MEM_UNDEFINED,
        bytes.as_mut_ptr().expose_provenance(),
        bytes.len(),
        0,
        0,
        0,
    ];
    // SAFETY: on a processor this changes only the flags. Valgrind reads `request`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}

struct SecretRng(Drbg);

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill(bytes);
        mark_secret(bytes);
        Ok(())
    }
}

impl TryCryptoRng for SecretRng {}

/// Runs every operation, and returns a byte of the last shared secret.
fn operate(params: Params) -> u8 {
    let mut rng = SecretRng(Drbg::new(&[1; 48]));
    let (private, public) = params.generate(&mut rng).unwrap();
    black_box(PrivateKey::from_bytes(params, private.as_short_bytes()).unwrap());

    let mut bytes = private.as_bytes().to_vec();
    mark_secret(&mut bytes);
    let private = PrivateKey::from_bytes(params, &bytes).unwrap();
    assert!(private.public_key().unwrap() == public);
    let (mut ciphertext, _) = public.encapsulate(&mut rng).unwrap();
    black_box(private.decapsulate(&ciphertext).unwrap());
    ciphertext[0] ^= 1;
    private.decapsulate(&ciphertext).unwrap().as_bytes()[0]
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
        Ok("operate") => {
            for params in [
                Params::MCELIECE348864,
                Params::MCELIECE348864F,
                Params::MCELIECE6960119PCF,
            ] {
                black_box(operate(params));
            }
            #[cfg(feature = "research")]
            for name in ["niederreiter-5-3-24", "niederreiter-11-50-2048"] {
                black_box(operate(name.parse().unwrap()));
            }
        }
        Ok(_) => {
            black_box(black_box(&[0u8; 256])[usize::from(operate(Params::MCELIECE348864F))]);
        }
        Err(_) => {
            let planted = under_valgrind("leak", "avx2");
            assert_eq!(
                planted.status.code(),
                Some(99),
                "a planted leak went unseen"
            );
            for backend in ["avx2", "portable"] {
                let run = under_valgrind("operate", backend);
                assert!(
                    run.status.success(),
                    "{backend}: {}",
                    String::from_utf8_lossy(&run.stderr)
                );
            }
        }
    }
}
