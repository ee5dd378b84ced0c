//! Whatever an operation spills lies beneath its entry point, where all must be zero again.

use std::hint::black_box;

use offlattice::kat::Drbg;
use offlattice::{mayo, mceliece};

/// The frames of the public methods, and of the allocator, which they call after the wipe.
const ENTRY_FRAMES: usize = 2048;

/// The stack below this function as `work` leaves it, having found it all zero.
#[inline(never)]
fn stack_residue(work: &dyn Fn()) -> Vec<u8> {
    use std::arch::asm;

    const DEPTH: usize = 128 << 10;
    let mut copy = vec![0u8; DEPTH];
    // SAFETY: without `nostack` the area below rsp is free, and a test thread has 2 MiB of stack.
    unsafe {
        asm!("lea rdi, [rsp - {depth}]", "rep stosb", depth = const DEPTH,
            in("al") 0u8, inout("rcx") DEPTH => _, out("rdi") _);
    }
    work();
    // SAFETY: as above, and `copy` has room.
    unsafe {
        asm!("lea rsi, [rsp - {depth}]", "rep movsb", depth = const DEPTH,
            inout("rdi") copy.as_mut_ptr() => _, inout("rcx") DEPTH => _, out("rsi") _);
    }
    copy
}

/// Whether `work` leaves neither a piece of `secret` anywhere on the stack, nor anything deep in it.
fn is_clean(secret: &[u8], work: &dyn Fn()) -> bool {
    let stack = stack_residue(work);
    let deep = &stack[..stack.len() - ENTRY_FRAMES];
    // Each wipe's own call leaves a return address or two at its very bottom.
    deep.iter().filter(|&&byte| byte != 0).count() <= 32
        && secret
            .chunks(8)
            .all(|part| stack.windows(8).all(|bytes| bytes != part))
}

fn seed(len: usize) -> Vec<u8> {
    let mut seed = vec![0; len];
    Drbg::new(&[3; 48]).fill(&mut seed);
    seed
}

#[test]
fn mayo_wipes_it() {
    for params in mayo::Params::ALL {
        let (seed, digest) = (seed(params.seed_len()), mayo::Digest::of(params, b""));
        let key = || mayo::PrivateKey::from_seed(params, &seed).unwrap();
        let expanded = key();
        let operations: [&dyn Fn(); 5] = [
            &|| _ = black_box(key().public_key()),
            &|| _ = black_box(key().sign_digest_with_randomizer(&digest, &seed)),
            &|| expanded.expand(),
            &|| _ = black_box(expanded.sign_digest_with_randomizer(&digest, &seed)),
            &|| _ = black_box(key().checked().sign_digest_with_randomizer(&digest, &seed)),
        ];
        for (index, operation) in operations.into_iter().enumerate() {
            assert!(is_clean(&seed, operation), "{params}, operation {index}");
        }
    }
}

#[test]
fn mceliece_wipes_it() {
    for params in [
        mceliece::Params::MCELIECE348864F,
        mceliece::Params::MCELIECE6960119PCF,
    ] {
        let (private, public) = params.generate_from_seed(&seed(32)).unwrap();
        let (ciphertext, _) = public.encapsulate(&mut Drbg::new(&[1; 48])).unwrap();
        let operations: [&dyn Fn(); 5] = [
            &|| _ = black_box(params.generate_from_seed(private.seed())),
            &|| _ = black_box(private.public_key()),
            &|| _ = black_box(public.encapsulate(&mut getrandom::SysRng)),
            &|| _ = black_box(private.decapsulate(&ciphertext)),
            &|| _ = black_box(params.decapsulate(private.as_short_bytes(), &ciphertext)),
        ];
        for (index, operation) in operations.into_iter().enumerate() {
            assert!(
                is_clean(private.seed(), operation),
                "{params}, operation {index}"
            );
        }
    }
}

#[test]
#[cfg(feature = "research")]
fn research_schemes_wipe_it() {
    use offlattice::research::{mppk, mqq, pmi};

    let seed = seed(32);
    let check = |name: &str, operations: &[&dyn Fn()]| {
        for (index, operation) in operations.iter().enumerate() {
            assert!(is_clean(&seed, operation), "{name}, operation {index}");
        }
    };
    let key = mqq::PrivateKey::from_bytes(&seed).unwrap();
    check(
        "mqq160",
        &[
            &|| _ = black_box(mqq::PrivateKey::from_bytes(&seed)),
            &|| _ = black_box(key.public_key()),
            &|| _ = black_box(key.decrypt(&[1; 20])),
        ],
    );
    for params in pmi::Params::ALL {
        let key = pmi::PrivateKey::from_bytes(params, &seed).unwrap();
        let block = vec![2; params.plaintext_len()];
        let ciphertext = key.public_key().encrypt(&block).unwrap();
        check(
            params.name(),
            &[
                &|| _ = black_box(pmi::PrivateKey::from_bytes(params, &seed)),
                &|| _ = black_box(key.public_key()),
                &|| _ = black_box(key.decrypt(&ciphertext)),
                &|| _ = black_box(key.candidates(&ciphertext)),
            ],
        );
    }
    for params in mppk::Params::ALL {
        let key = mppk::PrivateKey::from_bytes(params, &seed).unwrap();
        let encapsulate = || key.public_key()?.encapsulate(&mut getrandom::SysRng);
        let (ciphertext, _) = encapsulate().unwrap();
        check(
            params.name(),
            &[
                &|| _ = black_box(mppk::PrivateKey::from_bytes(params, &seed)),
                &|| _ = black_box(encapsulate()),
                &|| _ = black_box(key.decapsulate(&ciphertext)),
            ],
        );
    }
}

#[test]
fn planted_leftovers_are_found() {
    let seed = seed(32);
    assert!(is_clean(&seed, &|| ()));
    assert!(!is_clean(&seed, &|| _ =
        black_box(&<[u8; 32]>::try_from(&seed[..]).unwrap())));
    assert!(!is_clean(&seed, &|| _ =
        black_box(&[black_box(1u8); 2 * ENTRY_FRAMES])));
}
