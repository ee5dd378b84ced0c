//! Signing. Only the salt, the number of attempts and the signature become public.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{pack, unpack};
use super::hash::{Target, shake};
use super::keygen::{ExpandedSecret, Oil};
use super::params::Params;
use super::products::{Map, PanelProduct, add_lambda, add_product, panels, row_len};
use super::whip::Whip;
use crate::backend::mayo::{Kernels, Rows, Scalars};
use crate::backend::{Scratch, carve, declassify};
use crate::{Error, Result};

/// The inputs of a signature, with their lengths already checked.
pub(super) struct Request<'a> {
    pub(super) seed: &'a [u8],
    pub(super) digest: &'a [u8],
    pub(super) randomizer: &'a [u8],
}

/// Computes an encoded signature, from the seed alone if there is no `expanded` key.
pub(super) fn sign(
    kernels: Kernels,
    params: &Params,
    expanded: Option<&ExpandedSecret>,
    request: &Request<'_>,
) -> Result<Vec<u8>> {
    sign_within(kernels, params, expanded, request, u8::MAX)
}

/// Gives up after the attempt numbered `last_counter`.
pub(super) fn sign_within(
    kernels: Kernels,
    params: &Params,
    expanded: Option<&ExpandedSecret>,
    &Request {
        seed,
        digest,
        randomizer,
    }: &Request<'_>,
    last_counter: u8,
) -> Result<Vec<u8>> {
    let mut signature = vec![0; params.signature_len()];
    let (nibbles, salt) = signature.split_at_mut((params.n * params.k).div_ceil(2));
    shake(salt, &[digest, randomizer, seed]);
    // It is the end of the signature.
    declassify(salt);

    let if_compact = |len| if expanded.is_some() { 0 } else { len };
    let layout = [
        if_compact(Oil::scratch_len(params)),
        Scratch::len_of(Signer::layout(params)),
    ];
    let room_layout = [Target::room_len(params), if_compact(Map::room_len(params))];
    let mut scratch = Scratch::secret(Scratch::len_of(layout), Scratch::len_of(room_layout));
    let (bytes, room) = scratch.split();
    let [oil, attempt] = carve(bytes, layout);
    let [target, map] = carve(room, room_layout);

    let (oil, map) = match expanded {
        Some(key) => (key.oil(params), key.map.map(params)),
        None => {
            let (oil, public_seed) = Oil::derive(kernels, params, seed, oil);
            (oil, Map::generate(kernels, params, public_seed, map))
        }
    };
    let l = expanded.map(|key| &*key.l);
    let target = Target::new(kernels, params, digest, salt, target);
    let signer = Signer {
        kernels,
        params,
        oil,
        map,
        l,
        target,
    };
    for counter in 0..=last_counter {
        if signer.attempt(nibbles, &[digest, salt, seed, &[counter]], attempt) {
            return Ok(signature);
        }
        attempt.fill(0);
    }
    Err(Error::AttemptsExhausted)
}

/// What all attempts at one signature share.
struct Signer<'a> {
    kernels: Kernels,
    params: &'a Params,
    oil: Oil<'a>,
    map: Map<'a>,
    /// L, if the key is expanded.
    l: Option<&'a [u8]>,
    target: Target<'a>,
}

impl Signer<'_> {
    /// The sizes of the buffers of [`Signer::attempt`].
    fn layout(params: &Params) -> [usize; 11] {
        let Params { n, o, k, .. } = *params;
        let (v, entry_len) = (params.v(), params.entry_len());
        [
            k * v.div_ceil(2) + (k * o).div_ceil(2),
            k * n,
            k * o,
            k * o,
            Scalars::tables_len(k, v).max(Scalars::tables_len(1, k * o)),
            k * row_len(params, k),
            k * row_len(params, o),
            Scratch::len_of(Self::products_layout(params)),
            Whip::scratch_len(params, k * o),
            (k * o + 1) * entry_len,
            Kernels::solver_len(k * o),
        ]
    }

    /// The sizes of the buffers of [`Signer::fix_vinegar`].
    fn products_layout(params: &Params) -> [usize; 2] {
        [
            PanelProduct::scratch_len(params),
            params.o * row_len(params, params.k),
        ]
    }

    /// Tries the vinegar vectors that `hash_input` gives. `scratch` must be zero.
    fn attempt(&self, nibbles: &mut [u8], hash_input: &[&[u8]], scratch: &mut [u8]) -> bool {
        let (kernels, params) = (self.kernels, self.params);
        let Params { n, o, k, .. } = *params;
        let (v, entry_len) = (params.v(), params.entry_len());
        let [
            hash,
            s,
            r,
            x,
            tables,
            vpv,
            m,
            products,
            whip,
            system,
            solver,
        ] = carve(scratch, Self::layout(params));

        shake(hash, hash_input);
        for (vector, nibbles) in s.chunks_exact_mut(n).zip(hash.chunks(v.div_ceil(2))) {
            unpack(&mut vector[..v], nibbles);
        }

        let vinegar = kernels.prepare(tables, Rows::strided(s, k, v, n));
        self.fix_vinegar(vinegar, vpv, m, products);

        // With x = r + e, the system Ax = y becomes Ae = y + Ar, where free unknowns are zero.
        // A square system has none, so there r may as well be zero.
        let (a, y) = system.split_at_mut(k * o * entry_len);
        let mut whip = Whip::new(kernels, params, k * o, whip);
        whip.columns(a, m);
        whip.value(y, vpv);
        kernels.add(y, self.target.value());
        if k * o > params.m {
            unpack(r, &hash[k * v.div_ceil(2)..]);
            let r = kernels.prepare(tables, Rows::dense(r, 1, k * o));
            kernels.multiply_add(y, entry_len, r, Rows::dense(a, k * o, entry_len));
        }
        let mut solved = kernels.solve(x, Rows::dense(system, k * o + 1, entry_len), solver);
        // A failed attempt is thrown away, and says nothing about the one that is kept.
        declassify(&mut solved);
        if solved == 0 {
            return false;
        }

        x.iter_mut().zip(r).for_each(|(x, r)| *x ^= *r);
        kernels.multiply_add(
            s,
            n,
            kernels.prepare(tables, Rows::dense(x, k, o)),
            self.oil.columns,
        );
        for (vector, x) in s.chunks_exact_mut(n).zip(x.chunks_exact(o)) {
            vector[v..].copy_from_slice(x);
        }
        pack(nibbles, s);
        // It is the signature.
        declassify(nibbles);
        true
    }

    /// Computes the constant part V P1 V' and the linear part M, each with its share of lambda.
    fn fix_vinegar(&self, vinegar: Scalars<'_>, vpv: &mut [u8], m: &mut [u8], scratch: &mut [u8]) {
        let (kernels, params, oil) = (self.kernels, self.params, self.oil.scalars);
        let (v, o, k, entry_len) = (params.v(), params.o, params.k, params.entry_len());
        let [product, ovp] = carve(scratch, Self::products_layout(params));
        let mut product = PanelProduct::new(kernels, params, product);
        let lambda = self.target.lambda;

        // Without L, M = (V P1)O + V((O'P1)' + P2) takes one pass over P1, where L would take two.
        for columns in panels(params) {
            let panel = self.map.p1(&columns);
            let transpose = product.transposed(&[(vinegar, panel)], None);
            add_lambda(kernels, params, transpose, lambda, &columns);
            add_product(kernels, vpv, vinegar, transpose, &columns);
            if self.l.is_none() {
                add_product(kernels, ovp, oil, transpose, &columns);
                let transpose =
                    product.transposed(&[(oil, panel)], Some(self.map.p2(columns.start)));
                add_product(kernels, m, vinegar, transpose, &columns);
            }
        }
        if let Some(l) = self.l {
            add_product(kernels, m, vinegar, l, &(0..v));
            if let Some(lambda) = lambda {
                add_product(kernels, m, oil, &lambda[..v * entry_len], &(0..v));
            }
        } else {
            for (c, row) in ovp.chunks_exact(row_len(params, k)).enumerate() {
                kernels.add_entries(
                    &mut m[c * entry_len..],
                    row_len(params, o),
                    Rows::dense(row, k, entry_len),
                );
            }
        }
        if let Some(lambda) = lambda {
            kernels.add(m, &lambda[v * entry_len..]);
        }
    }
}
