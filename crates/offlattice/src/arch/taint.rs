//! Valgrind runs neither GFNI nor AVX-512, so `tests/side_channels` leaves their logic out. With
//! this, the crate's own tests run it on their twins.

use std::process::Command;
use std::string::String;

use super::secret::tell_memcheck;

/// Marks `value` as undefined memory: the reverse of [`declassify`](super::declassify).
pub(crate) fn classify<T: ?Sized>(value: &mut T) {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    tell_memcheck(MAKE_MEM_UNDEFINED, value);
}

/// Runs the current test again under Valgrind, where no branch or address in `work` may depend on
/// what it classifies. It returns a secret, on which a second run branches and must be caught.
pub(crate) fn assert_hides_its_secrets(work: impl FnOnce() -> u8) {
    const INSIDE: &str = "OFFLATTICE_UNDER_VALGRIND";
    if let Some(mode) = std::env::var_os(INSIDE) {
        let secret = work();
        if mode == "leak" && std::hint::black_box(secret) == 0 {
            std::println!("a planted branch");
        }
        return;
    }
    for (mode, status) in [("honest", 0), ("leak", 99)] {
        let run = Command::new("valgrind")
            .args(["--quiet", "--error-exitcode=99"])
            .arg(std::env::current_exe().unwrap())
            .args([
                "--ignored",
                "--exact",
                std::thread::current().name().unwrap(),
            ])
            .env(INSIDE, mode)
            .output()
            .expect("this test needs Valgrind");
        let reports = String::from_utf8_lossy(&run.stderr);
        assert_eq!(run.status.code(), Some(status), "{mode}: {reports}");
    }
}
