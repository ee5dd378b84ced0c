//! Looks for time that depends on secrets, on the back end that this machine really uses. Valgrind
//! and single-stepping know nothing of instructions whose time depends on their data.
//!
//! The method is that of dudect (Reparaz, Balasch and Verbauwhede, 2017): time two classes of
//! input in random order, and compare them by Welch's t-test, with and without the slowest runs.
//!
//!     cargo run --release --features research --example timing [SECONDS a check, by default 10]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use offlattice::kat::Drbg;
use offlattice::rand_core::{TryCryptoRng, TryRng, utils::next_word_via_fill};
use offlattice::{mayo, mceliece};

/// Chance alone does not reach this |t|.
const THRESHOLD: f64 = 6.0;
/// The inputs that are made before any of them is timed.
const BATCH: usize = 200;

/// Runs checks, and remembers whether all came out as expected.
struct Checks {
    budget: Duration,
    rng: Drbg,
    passed: bool,
}

impl Checks {
    /// Compares `operation` on the `fixed` input and on those that `vary` makes of it.
    fn compare<R>(
        &mut self,
        name: &str,
        fixed: &[u8],
        vary: impl Fn(&mut Drbg, &mut [u8]),
        operation: impl Fn(&[u8]) -> R,
    ) {
        let (mut times, start) = ([Vec::new(), Vec::new()], Instant::now());
        while start.elapsed() < self.budget {
            let mut classes = [0; BATCH];
            self.rng.fill(&mut classes);
            let mut inputs = fixed.repeat(BATCH);
            for (input, class) in inputs.chunks_mut(fixed.len()).zip(classes) {
                // Both classes are written alike, so that they lie alike in the caches.
                let mut varied = fixed.to_vec();
                vary(&mut self.rng, &mut varied);
                input.copy_from_slice([fixed, &varied][usize::from(class & 1)]);
            }
            let spans = inputs.chunks(fixed.len()).map(|input| {
                let call = Instant::now();
                black_box(operation(black_box(input)));
                call.elapsed().as_secs_f64()
            });
            for (span, class) in Vec::from_iter(spans).into_iter().zip(classes) {
                times[usize::from(class & 1)].push(span);
            }
        }
        let (t, runs) = (largest_t(&times), times[0].len() + times[1].len());
        let (leaks, is_planted) = (t > THRESHOLD, name.starts_with("planted"));
        let verdict = match (leaks, is_planted) {
            (false, false) => "no leak found",
            (true, true) => "found, as it must be",
            (true, false) => "LEAKS",
            (false, true) => "MISSED: run for longer, or on a quieter machine",
        };
        println!("{name:60} {runs:8} runs, |t| = {t:5.1}, {verdict}");
        self.passed &= leaks == is_planted;
    }
}

/// The largest |t| over several limits on the time of a run.
fn largest_t(times: &[Vec<f64>; 2]) -> f64 {
    let mut all = times.concat();
    all.sort_by(f64::total_cmp);
    let t_below = |percentile: usize| {
        let limit = all[(all.len() - 1) * percentile / 100];
        let [(a, a_error), (b, b_error)] = times.each_ref().map(|times| {
            let kept = || times.iter().filter(|&&time| time <= limit);
            let count = kept().count() as f64;
            let mean = kept().sum::<f64>() / count;
            let squares: f64 = kept().map(|time| (time - mean).powi(2)).sum();
            (mean, squares / (count - 1.0) / count)
        });
        // A class with no runs under the limit is as different as can be.
        if a.is_nan() || b.is_nan() {
            f64::INFINITY
        } else {
            (a - b).abs() / (a_error + b_error).sqrt()
        }
    };
    [10, 25, 50, 75, 90, 99, 100]
        .map(t_below)
        .into_iter()
        .fold(0.0, f64::max)
}

/// Answers requests with these bytes, until they run out.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).ok_or(std::fmt::Error)?);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}

fn check_mayo(checks: &mut Checks) {
    // The number of attempts is public, and in this set a second one is too rare to matter.
    let params = mayo::Params::MAYO2_R2;
    let zeros = vec![0; params.seed_len()];
    let from_seed = |seed: &[u8]| mayo::PrivateKey::from_seed(params, seed).unwrap();
    let key = from_seed(&zeros);
    key.expand();

    let keygen = |seed: &[u8]| _ = black_box(from_seed(seed).public_key());
    checks.compare(
        "mayo2-r2 keygen, fixed or random seed",
        &zeros,
        Drbg::fill,
        keygen,
    );
    let sign = |seed: &[u8]| mayo::sign(params, seed, b"", &zeros);
    checks.compare(
        "mayo2-r2 sign, fixed or random key",
        &zeros,
        Drbg::fill,
        sign,
    );
    let sign = |randomizer: &[u8]| key.sign_with_randomizer(b"", randomizer);
    checks.compare(
        "mayo2-r2 sign, expanded, fixed or random vinegar",
        &zeros,
        Drbg::fill,
        sign,
    );
    checks.compare(
        "planted: the same, with a loop over a secret byte",
        &zeros,
        Drbg::fill,
        |secret| {
            (0..secret[0]).for_each(|i| _ = black_box(i));
            sign(secret)
        },
    );
}

fn check_mceliece(checks: &mut Checks) {
    let params = mceliece::Params::MCELIECE348864F;
    let (private, public) = params.generate_from_seed(&[0; 32]).unwrap();
    // Discarded draws are public, so these have none: each position has a stretch of its own.
    let stretch = params.n() / params.t();
    let draw = |rng: &mut Drbg, bytes: &mut [u8]| {
        rng.fill(bytes);
        for (i, word) in bytes.as_chunks_mut().0[..params.t()].iter_mut().enumerate() {
            let position = i * stretch + usize::from(u16::from_le_bytes(*word)) % stretch;
            *word = (position as u16).to_le_bytes();
        }
    };
    let encapsulate = |draw: &[u8]| public.encapsulate(&mut Replay(draw)).unwrap().0;
    let decapsulate = |ciphertext: &[u8]| private.decapsulate(ciphertext).unwrap();
    let valid = |rng: &mut Drbg, ciphertext: &mut [u8]| {
        ciphertext.copy_from_slice(&public.encapsulate(rng).unwrap().0);
    };
    let lowest = Vec::from_iter((0..params.draw_len() as u16 / 2).flat_map(u16::to_le_bytes));
    let ciphertext = encapsulate(&lowest);

    checks.compare(
        "mceliece348864f encap, fixed or random errors",
        &lowest,
        draw,
        encapsulate,
    );
    checks.compare(
        "mceliece348864f decap, fixed or random errors",
        &ciphertext,
        valid,
        decapsulate,
    );
    checks.compare(
        "mceliece348864f decap, valid or invalid",
        &ciphertext,
        Drbg::fill,
        decapsulate,
    );
    let load = |key: &[u8]| params.decapsulate(key, &ciphertext).unwrap();
    checks.compare(
        "mceliece348864f decap, fixed or random key",
        private.as_bytes(),
        Drbg::fill,
        load,
    );
}

#[cfg(feature = "research")]
fn check_pmi(checks: &mut Checks) {
    use offlattice::research::pmi;

    let key = pmi::PrivateKey::from_bytes(&pmi::Params::PMI84, &Vec::from_iter(0..32)).unwrap();
    let public = key.public_key();
    let twin = hex::decode("ad4e0b7f2bbb4320b0b80d").unwrap();
    let ambiguous = public.encrypt(&twin).unwrap();
    assert_eq!(key.candidates(&ambiguous).unwrap().len(), 2);
    let valid = |rng: &mut Drbg, ciphertext: &mut [u8]| {
        let mut block = [0; 11];
        rng.fill(&mut block[..10]);
        ciphertext.copy_from_slice(&public.encrypt(&block).unwrap());
    };
    let decrypt = |ciphertext: &[u8]| key.decrypt(ciphertext);
    checks.compare(
        "pmi84 decrypt, ambiguous or valid",
        &ambiguous,
        valid,
        decrypt,
    );
    checks.compare("pmi84 decrypt, invalid or valid", &[0; 13], valid, decrypt);
    // Unlike those two, this leaves out the branch on the verdict: a random block is rarely valid.
    let invalid = |rng: &mut Drbg, ciphertext: &mut [u8]| rng.fill(&mut ciphertext[..12]);
    checks.compare(
        "pmi84 decrypt, fixed or random invalid block",
        &[0; 13],
        invalid,
        decrypt,
    );
}

fn main() -> ExitCode {
    let seconds = std::env::args()
        .nth(1)
        .map_or(Ok(10.0), |text| text.parse());
    let budget = seconds
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let Some(budget) = budget.filter(|budget| !budget.is_zero()) else {
        eprintln!("usage: timing [SECONDS for each check]");
        return ExitCode::from(2);
    };
    println!(
        "back end {}; a leak is |t| above {THRESHOLD}",
        offlattice::backend::name()
    );
    let mut checks = Checks {
        budget,
        rng: Drbg::new(&[0; 48]),
        passed: true,
    };
    check_mayo(&mut checks);
    check_mceliece(&mut checks);
    #[cfg(feature = "research")]
    check_pmi(&mut checks);
    ExitCode::from(u8::from(!checks.passed))
}
