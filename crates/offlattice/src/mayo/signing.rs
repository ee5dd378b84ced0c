//! The specification's `MAYO.Sign`. Only the salt, the number of attempts and the signature become
//! public. A prime marks a transpose, and V has the k vinegar vectors as its rows.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{pack, unpack};
use super::hash::{Target, shake};
use super::kernels::{Kernels, Rows, Tables, add, add_entries};
use super::keygen::{ExpandedSecret, Oil, SeedWorkspace};
use super::params::Params;
use super::products::{self, Product, row_len};
use super::scratch::{Room, Scratch, Space};
use super::square::Square;
use super::stream::{self, Stream};
use super::vinegar::{Derivations, Vinegar};
use super::whip::Whip;
use crate::arch::{Public, declassify, reveal};
use crate::{Error, Result};

/// The inputs of a signature, with their lengths already checked.
pub(super) struct Request<'a> {
    pub(super) seed: &'a [u8],
    pub(super) digest: &'a [u8],
    pub(super) randomizer: &'a [u8],
    pub(super) derivations: Derivations,
    /// The specification's is 255.
    pub(super) last_counter: u8,
}

/// Computes an encoded signature, from the seed alone if there is no `expanded` key.
pub(super) fn sign<K: Kernels>(
    kernels: K,
    params: &Params,
    expanded: Option<&ExpandedSecret<K>>,
    request: &Request<'_>,
) -> Result<Vec<u8>> {
    let Request {
        seed,
        digest,
        randomizer,
        derivations,
        last_counter,
    } = *request;
    let mut scratch = Scratch::fitting(|space| {
        Target::room(space, params);
        Workspace::<K>::new(space, params, derivations);
        if expanded.is_none() {
            SeedWorkspace::<K>::for_signing(space, params);
            CompactKey::new(space, kernels, params, &[]);
        }
    });
    let space = &mut scratch.space();

    // Step 1: the salt, and from it the target t.
    let mut signature = vec![0; params.signature_len()];
    let (encoded_s, salt) = signature.split_at_mut((params.n * params.k).div_ceil(2));
    shake(salt, &[digest, randomizer, seed]);
    declassify(salt, Public::Signature);
    let target = Target::new(kernels, params, digest, salt, Target::room(space, params));

    let mut from_seed;
    let (oil, key) = match expanded {
        Some(key) => (key.oil(params), Key::Expanded(key)),
        None => {
            from_seed = SeedWorkspace::for_signing(space, params);
            let (public_seed, oil) = from_seed.expand(kernels, params, seed);
            (
                oil,
                Key::Compact(CompactKey::new(space, kernels, params, public_seed)),
            )
        }
    };
    let work = Workspace::new(space, params, derivations);
    let mut signer = Signer {
        kernels,
        params,
        oil,
        key,
        target,
        work,
    };

    // Step 2: attempts to find a preimage of t.
    for counter in 0..=last_counter {
        let hash_input = [digest, salt, seed, &[counter]];
        signer.work.vinegar.derive(&hash_input);
        signer.substitute_vinegar();
        signer.work.vinegar.check(&hash_input)?;
        signer.build_system();
        if signer.sample_solution() {
            // Step 3: the signature.
            pack(encoded_s, signer.add_oil());
            declassify(encoded_s, Public::Signature);
            return Ok(signature);
        }
        signer.clear_sums();
    }
    Err(Error::AttemptsExhausted)
}

/// The values of one attempt, under the specification's names. Matrices have padded rows.
struct Workspace<'a, K: Kernels> {
    vinegar: Vinegar<'a>,
    vinegar_tables: Tables<'a, K>,
    /// V P1.
    vp: Room<'a>,
    /// V P1 V', from which y comes.
    vpv: Square<'a>,
    /// M = VL, from which A comes.
    m: &'a mut [u8],
    whip: Whip<'a>,
    /// The ko columns of A, and then y.
    system: &'a mut [u8],
    solver: &'a mut [u8],
    /// The values that free unknowns take. It is empty if the system is square, and so has none.
    r: &'a mut [u8],
    r_tables: Tables<'a, K>,
    /// The solution, which is k vectors of o elements.
    x: &'a mut [u8],
    x_tables: Tables<'a, K>,
}

impl<'a, K: Kernels> Workspace<'a, K> {
    #[inline(always)]
    fn new(space: &mut Space<'a>, params: &'a Params, derivations: Derivations) -> Self {
        let (v, o, k, entry_len) = (params.v(), params.o, params.k, params.entry_len());
        let r_len = if k * o > params.m { k * o } else { 0 };
        Self {
            vinegar: Vinegar::new(space, params, derivations),
            vinegar_tables: Tables::new(space, k, v),
            vp: products::room(space, params, k, v),
            vpv: Square::new(space, params),
            m: space.zeros(k * row_len(params, o)),
            whip: Whip::new(space, params, k * o),
            system: space.zeros((k * o + 1) * entry_len),
            solver: space.zeros(K::solver_len(k * o, entry_len)),
            r: space.zeros(r_len),
            r_tables: Tables::new(space, 1, r_len),
            x: space.zeros(k * o),
            x_tables: Tables::new(space, k, o),
        }
    }
}

enum Key<'a, K: Kernels> {
    Compact(CompactKey<'a, K>),
    Expanded(&'a ExpandedSecret<K>),
}

/// What stands in for P1 and L when there is only the seed.
struct CompactKey<'a, K> {
    stream: Stream<'a, K>,
    /// O'P1.
    op: Room<'a>,
    /// O'(V P1)'.
    ovp: &'a mut [u8],
}

impl<'a, K: Kernels> CompactKey<'a, K> {
    #[inline(always)]
    fn new<'s: 'a>(
        space: &mut Space<'s>,
        kernels: K,
        params: &'a Params,
        public_seed: &'a [u8],
    ) -> Self {
        Self {
            stream: Stream::new(
                kernels,
                params,
                public_seed,
                stream::room::<K>(space, params),
            ),
            op: products::room(space, params, params.o, params.v()),
            ovp: space.zeros(params.o * row_len(params, params.k)),
        }
    }
}

/// What all attempts at one signature share.
struct Signer<'a, K: Kernels> {
    kernels: K,
    params: &'a Params,
    oil: Oil<'a, K>,
    key: Key<'a, K>,
    target: Target<'a>,
    work: Workspace<'a, K>,
}

impl<K: Kernels> Signer<'_, K> {
    /// Computes the constant part V P1 V' and the linear part M, each with its share of lambda.
    fn substitute_vinegar(&mut self) {
        let (kernels, params, oil, work) =
            (self.kernels, self.params, self.oil.scalars, &mut self.work);
        let (v, o, k, entry_len) = (params.v(), params.o, params.k, params.entry_len());
        let (lambda, m_stride, k_stride) =
            (self.target.lambda, row_len(params, o), row_len(params, k));
        let vinegar = work.vinegar_tables.of_rows(kernels, work.vinegar.rows());
        let mut vp = Product::new(kernels, params, vinegar, v, work.vp);

        match &mut self.key {
            Key::Expanded(key) => {
                vp.start_with(&key.p1);
                vp.add_lambda(lambda);
                let l = Rows::dense(&key.l, v, m_stride);
                kernels.multiply_add(work.m, m_stride, vinegar, l.into());
                if let Some(lambda) = lambda {
                    let lambda = Rows::dense(lambda, v, entry_len);
                    kernels.multiply_add(work.m, entry_len, oil, lambda.into());
                }
            }
            // M = V((O'P1)' + P2) + (V P1)O takes one pass over P1, where L would take two.
            Key::Compact(key) => {
                let mut op = Product::new(kernels, params, oil, v, key.op);
                key.stream.p1(|first, band| {
                    vp.add_block(first, first, band);
                    op.add_block(first, first, band);
                });
                vp.add_lambda(lambda);
                let inner = op.transposed().plus(key.stream.p2());
                kernels.multiply_add(work.m, m_stride, vinegar, inner.into());
                kernels.multiply_add(key.ovp, k_stride, oil, vp.transposed().into());
                for (c, row) in key.ovp.chunks_exact(k_stride).enumerate() {
                    let column = Rows::dense(row, k, entry_len);
                    add_entries(kernels, &mut work.m[c * entry_len..], m_stride, column);
                }
            }
        }
        kernels.multiply_add(
            work.vpv.rows_mut(),
            k_stride,
            vinegar,
            vp.transposed().into(),
        );
        if let Some(lambda) = lambda {
            add(kernels, work.m, &lambda[v * entry_len..]);
        }
    }

    /// Builds the linear system Ax = y, whose solutions take the whipped map to t.
    fn build_system(&mut self) {
        let work = &mut self.work;
        let (a, y) = work
            .system
            .split_at_mut(work.x.len() * self.params.entry_len());
        work.whip.columns(self.kernels, a, work.m);
        work.whip.value(self.kernels, y, &mut work.vpv);
        add(self.kernels, y, self.target.value());
    }

    /// The specification's `SampleSolution`. It fails if the rank of A is below m.
    ///
    /// With x = r + e the system becomes Ae = y + Ar, in which the free unknowns are zero.
    fn sample_solution(&mut self) -> bool {
        let (kernels, entry_len, work) = (self.kernels, self.params.entry_len(), &mut self.work);
        let unknowns = work.x.len();
        if !work.r.is_empty() {
            unpack(work.r, work.vinegar.encoded_r());
            let r = work
                .r_tables
                .of_rows(kernels, Rows::dense(work.r, 1, unknowns));
            let (a, y) = work.system.split_at_mut(unknowns * entry_len);
            kernels.multiply_add(y, entry_len, r, Rows::dense(a, unknowns, entry_len).into());
        }
        let columns = Rows::dense(work.system, unknowns + 1, entry_len);
        let solved = kernels.solve(work.x, columns, work.solver);
        add(kernels, work.x, work.r);
        reveal(solved.into(), Public::Discarded)
    }

    /// Returns the signature's k vectors: each v + Ox, followed by its x.
    fn add_oil(&mut self) -> &[u8] {
        let (kernels, work) = (self.kernels, &mut self.work);
        let Params { n, o, k, .. } = *self.params;
        let s = work.vinegar.vectors_mut();
        let x = work.x_tables.of_rows(kernels, Rows::dense(work.x, k, o));
        kernels.multiply_add(s, n, x, self.oil.columns.into());
        for (vector, x) in s.chunks_exact_mut(n).zip(work.x.chunks_exact(o)) {
            vector[n - o..].copy_from_slice(x);
        }
        s
    }

    /// Zeroes all that the next attempt adds to. It overwrites the rest.
    fn clear_sums(&mut self) {
        self.work.vpv.rows_mut().fill(0);
        self.work.m.fill(0);
        self.work.solver.fill(0);
        if let Key::Compact(key) = &mut self.key {
            key.ovp.fill(0);
        }
    }
}
