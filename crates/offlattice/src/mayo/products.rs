//! Products of scalar vectors with the matrices of the key, one panel of columns at a time.
//!
//! Everything is a product from the left, which scales whole rows and so never needs to know where
//! an entry ends. A product from the right is one from the left with the transpose.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::encoding::decode_entries;
use super::params::Params;
use crate::backend::mayo::{Arranged, Kernels, Rows, Scalars, WORD};
use crate::backend::{Scratch, carve};

/// The columns in a panel, whose products stay in the level 1 cache.
fn panel_columns(params: &Params) -> usize {
    if params.entry_len() <= 40 { 20 } else { 16 }
}

/// The columns of each panel of P1. The narrow panel is the first, which has the fewest rows.
pub(super) fn panels(params: &Params) -> impl Iterator<Item = Range<usize>> + use<> {
    let columns = panel_columns(params);
    let ends = (1..params.v() + 1).rev().step_by(columns).rev();
    ends.map(move |end| end.saturating_sub(columns)..end)
}

/// The bytes in a row of `entries` m-vectors, padded so that every row starts on a whole word.
pub(super) fn row_len(params: &Params, entries: usize) -> usize {
    (entries * params.entry_len()).next_multiple_of(WORD)
}

/// The matrices P1 and P2, as nibble strings.
#[derive(Clone, Copy)]
pub(super) struct Map<'a> {
    params: &'a Params,
    p1: P1<'a>,
    /// Row after row, then a word that is only there to be read past.
    p2: &'a [u8],
}

#[derive(Clone, Copy)]
enum P1<'a> {
    Generated(&'a [u8]),
    Panels(&'a [Arranged]),
}

impl<'a> Map<'a> {
    fn len(params: &Params) -> usize {
        params.triangle_len(params.v()) + params.v() * params.o * params.entry_len() + WORD
    }

    /// The room that [`Map::generate`] needs.
    pub(super) fn room_len(params: &Params) -> usize {
        Kernels::keystream_room(Self::len(params))
    }

    pub(super) fn generate(
        kernels: Kernels,
        params: &'a Params,
        public_seed: &[u8],
        room: &'a mut [MaybeUninit<u8>],
    ) -> Self {
        let len = Self::len(params);
        let entries = kernels.keystream(public_seed, &[0; 16], len, room);
        decode_entries(kernels, params, &mut entries[..len - WORD]);
        let (p1, p2) = entries.split_at(params.triangle_len(params.v()));
        Self {
            params,
            p1: P1::Generated(p1),
            p2,
        }
    }

    /// One of the [`panels`] of P1.
    pub(super) fn p1(self, columns: &Range<usize>) -> Rows<'a> {
        match self.p1 {
            P1::Generated(p1) => {
                Rows::triangle(p1, self.params.v(), columns, self.params.entry_len())
            }
            P1::Panels(panels) => panels[columns.start.div_ceil(panel_columns(self.params))].rows(),
        }
    }

    /// The rows of P2 from `first` on, back to back.
    pub(super) fn p2(self, first: usize) -> &'a [u8] {
        &self.p2[first * self.params.o * self.params.entry_len()..]
    }
}

/// A [`Map`] that is kept, for the back end that made it.
pub(super) struct ExpandedMap {
    panels: Vec<Arranged>,
    p2: Vec<u8>,
}

impl ExpandedMap {
    pub(super) fn new(kernels: Kernels, params: &Params, public_seed: &[u8]) -> Self {
        let mut room = Scratch::public(0, Map::room_len(params));
        Self::keep(
            kernels,
            Map::generate(kernels, params, public_seed, room.split().1),
        )
    }

    pub(super) fn keep(kernels: Kernels, map: Map<'_>) -> Self {
        let panels = panels(map.params).map(|columns| kernels.arrange(map.p1(&columns)));
        Self {
            panels: panels.collect(),
            p2: map.p2.into(),
        }
    }

    pub(super) fn map<'a>(&'a self, params: &'a Params) -> Map<'a> {
        Map {
            params,
            p1: P1::Panels(&self.panels),
            p2: &self.p2,
        }
    }
}

/// Room for the product of some vectors with one panel, and for its transpose.
pub(super) struct PanelProduct<'a> {
    kernels: Kernels,
    params: &'a Params,
    product: &'a mut [u8],
    transpose: &'a mut [u8],
}

impl<'a> PanelProduct<'a> {
    fn layout(params: &Params) -> [usize; 2] {
        let (vectors, columns) = (params.k.max(params.o), panel_columns(params).max(params.o));
        [
            (vectors + 1) * row_len(params, columns) + WORD,
            columns * row_len(params, vectors),
        ]
    }

    pub(super) fn scratch_len(params: &Params) -> usize {
        Scratch::len_of(Self::layout(params))
    }

    pub(super) fn new(kernels: Kernels, params: &'a Params, scratch: &'a mut [u8]) -> Self {
        let [product, transpose] = carve(scratch, Self::layout(params));
        Self {
            kernels,
            params,
            product,
            transpose,
        }
    }

    /// Sums products of one shape, and returns the transpose plus `addend`: a padded row for each
    /// column, with an entry for each vector.
    pub(super) fn transposed(
        &mut self,
        terms: &[(Scalars<'_>, Rows<'_>)],
        addend: Option<&[u8]>,
    ) -> &mut [u8] {
        let (kernels, entry_len) = (self.kernels, self.params.entry_len());
        let (scalars, panel) = terms[0];
        let (vectors, columns) = (scalars.vectors(), panel.width() / entry_len);
        let stride = row_len(self.params, columns);
        kernels.multiply(self.product, stride, scalars, panel);
        for &(scalars, panel) in &terms[1..] {
            kernels.multiply_add(self.product, stride, scalars, panel);
        }
        let transpose = &mut self.transpose[..columns * row_len(self.params, vectors)];
        kernels.transpose(
            transpose,
            self.product,
            [vectors, stride, entry_len],
            addend,
        );
        transpose
    }
}

/// Adds the coefficients of the linear term for `columns` to the first entry of each row of a
/// transposed product. There they give the linear term of each vector i the exponent Z(0, i).
pub(super) fn add_lambda(
    kernels: Kernels,
    params: &Params,
    transpose: &mut [u8],
    lambda: Option<&[u8]>,
    columns: &Range<usize>,
) {
    let entry_len = params.entry_len();
    if let Some(lambda) = lambda {
        let entries = Rows::dense(
            &lambda[columns.start * entry_len..],
            columns.len(),
            entry_len,
        );
        kernels.add_entries(transpose, row_len(params, params.k), entries);
    }
}

/// Adds to `sums` the product of the elements `columns` of `scalars` with a transposed product.
pub(super) fn add_product(
    kernels: Kernels,
    sums: &mut [u8],
    scalars: Scalars<'_>,
    transpose: &[u8],
    columns: &Range<usize>,
) {
    let width = transpose.len() / columns.len();
    kernels.multiply_add(
        sums,
        width,
        scalars.skip(columns.start),
        Rows::dense(transpose, columns.len(), width),
    );
}
