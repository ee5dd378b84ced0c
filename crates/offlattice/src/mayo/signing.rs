//! Signing. Only the salt, the number of attempts and the signature become public.

use alloc::vec;
use alloc::vec::Vec;

use super::encoding::{pack, unpack};
use super::hash::{Target, shake};
use super::keygen::{ExpandedSecret, Oil};
use super::params::Params;
use super::products::{Map, add_transpose, multiply_transpose, panel_len};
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
    &Request {
        seed,
        digest,
        randomizer,
    }: &Request<'_>,
) -> Result<Vec<u8>> {
    let mut signature = vec![0; params.signature_len()];
    let (nibbles, salt) = signature.split_at_mut((params.n * params.k).div_ceil(2));
    shake(kernels, salt, &[digest, randomizer, seed]);
    // It is the end of the signature.
    declassify(salt);

    let if_compact = |len| if expanded.is_some() { 0 } else { len };
    let secret = [
        if_compact(Oil::scratch_len(params)),
        if_compact(params.o * params.v() * params.entry_len()),
        Scratch::len_of(Signer::layout(params)),
    ];
    let public = [
        Target::scratch_len(params),
        if_compact(Map::scratch_len(params)),
    ];
    let mut scratch = Scratch::new(Scratch::len_of(secret), Scratch::len_of(public));
    let (secret_part, public_part) = scratch.split();
    let [oil, y, attempt] = carve(secret_part, secret);
    let [target, band] = carve(public_part, public);

    let (oil, map, linear) = match expanded {
        Some(key) => (
            key.oil(params),
            Map::stored(kernels, params, &key.map),
            Linear::Expanded(&key.l),
        ),
        None => {
            let (oil, public_seed) = Oil::derive(kernels, params, seed, oil);
            (
                oil,
                Map::generated(kernels, params, &public_seed, band),
                Linear::Compact { y, known: false },
            )
        }
    };
    let target = Target::new(kernels, params, digest, salt, target);
    let mut signer = Signer {
        kernels,
        params,
        oil,
        map,
        linear,
        target,
    };
    for counter in 0..=u8::MAX {
        if signer.attempt(nibbles, &[digest, salt, seed, &[counter]], attempt) {
            return Ok(signature);
        }
        attempt.fill(0);
    }
    Err(Error::AttemptsExhausted)
}

/// How the linear part M = VL is found, for vinegar vectors V.
enum Linear<'a> {
    /// From the stored L.
    Expanded(&'a [u8]),
    /// As (V P1)O + VY' with Y = O'P1 + P2', which shares one pass over P1 with V P1.
    Compact { y: &'a mut [u8], known: bool },
}

/// What all attempts at one signature share.
struct Signer<'a> {
    kernels: Kernels,
    params: &'a Params,
    oil: Oil<'a>,
    map: Map<'a>,
    linear: Linear<'a>,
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
            k * k * entry_len,
            k * o * entry_len,
            Scratch::len_of(Self::products_layout(params)),
            Whip::scratch_len(params),
            (k * o + 1) * entry_len,
            Kernels::solver_len(k * o),
        ]
    }

    fn products_layout(params: &Params) -> [usize; 3] {
        let (o, k, entry_len) = (params.o, params.k, params.entry_len());
        [
            k * params.v() * entry_len,
            panel_len(params, k.max(o)),
            o * k * entry_len,
        ]
    }

    /// Tries the vinegar vectors that `hash_input` gives. `scratch` must be zero.
    fn attempt(&mut self, nibbles: &mut [u8], hash_input: &[&[u8]], scratch: &mut [u8]) -> bool {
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

        shake(kernels, hash, hash_input);
        for (vector, nibbles) in s.chunks_exact_mut(n).zip(hash.chunks(v.div_ceil(2))) {
            unpack(&mut vector[..v], nibbles);
        }
        unpack(r, &hash[k * v.div_ceil(2)..]);
        let vinegar = kernels.prepare(tables, Rows::strided(s, k, v, n));
        self.fix_vinegar(vinegar, vpv, m, products);

        // With x = r + e, the system Ax = y becomes Ae = y + Ar, where free unknowns are zero.
        let (a, y) = system.split_at_mut(k * o * entry_len);
        let mut whip = Whip::new(kernels, params, whip);
        whip.columns(a, m);
        whip.value(y, vpv);
        kernels.add_entries(y, entry_len, Rows::dense(self.target.value(), 1, entry_len));
        let r_scalars = kernels.prepare(tables, Rows::dense(r, 1, k * o));
        kernels.multiply(y, entry_len, r_scalars, Rows::dense(a, k * o, entry_len));
        let mut solved = kernels.solve(x, Rows::dense(system, k * o + 1, entry_len), solver);
        // A failed attempt is thrown away, and says nothing about the one that is kept.
        declassify(&mut solved);
        if solved == 0 {
            return false;
        }

        x.iter_mut().zip(r).for_each(|(x, r)| *x ^= *r);
        kernels.multiply(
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
    fn fix_vinegar(
        &mut self,
        vinegar: Scalars<'_>,
        vpv: &mut [u8],
        m: &mut [u8],
        scratch: &mut [u8],
    ) {
        let (kernels, params, oil) = (self.kernels, self.params, self.oil.scalars);
        let (v, o, k, entry_len) = (params.v(), params.o, params.k, params.entry_len());
        let [vp, panel, ovp] = carve(scratch, Self::products_layout(params));

        // In row 0, lambda gives the linear term of each vector i the exponent Z(0, i).
        let lambda = self
            .target
            .lambda
            .map(|lambda| lambda.split_at(v * entry_len));
        if let Some((for_vinegar, for_oil)) = lambda {
            vp[..v * entry_len].copy_from_slice(for_vinegar);
            m[..o * entry_len].copy_from_slice(for_oil);
        }
        match &mut self.linear {
            Linear::Expanded(l) => {
                self.map.multiply_p1(&mut [(vinegar, vp)]);
                multiply_transpose(kernels, params, &mut [(vinegar, vpv)], vp, k, panel);
                kernels.multiply(m, o * entry_len, vinegar, Rows::dense(l, v, o * entry_len));
                if let Some((for_vinegar, _)) = lambda {
                    kernels.multiply(m, entry_len, oil, Rows::dense(for_vinegar, v, entry_len));
                }
            }
            Linear::Compact { y, known } => {
                if *known {
                    self.map.multiply_p1(&mut [(vinegar, vp)]);
                } else {
                    self.map.multiply_p1(&mut [(vinegar, vp), (oil, y)]);
                    add_transpose(kernels, params, y, self.map.p2(), v);
                    *known = true;
                }
                multiply_transpose(
                    kernels,
                    params,
                    &mut [(vinegar, vpv), (oil, ovp)],
                    vp,
                    k,
                    panel,
                );
                multiply_transpose(kernels, params, &mut [(vinegar, m)], y, o, panel);
                add_transpose(kernels, params, m, ovp, o);
            }
        }
    }
}
