//! What fills one square of 16 by 16 cells.
//!
//! A square keeps only which cells each piece touches. Heights are worked out when they are asked for.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u16x16};
use glam::Vec2;

use super::lanes::{Cells, LANES, bits, counting_from, each_lane};
use super::pieces::{Pieces, Role};

/// The floor height of a cell that cannot be stood on.
pub(super) const NO_FLOOR: f32 = f32::NEG_INFINITY;

/// What one piece fills of one square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slab {
    /// The cells that it touches in each row.
    pub rows: [Cells; LANES],
    /// Bounds on its heights, which a prism fills.
    pub bottom: f32,
    pub top: f32,
    pub piece: u32,
    pub role: Role,
    pub is_prism: bool,
    /// Whether any of its top can be stood on.
    pub has_floor: bool,
    /// Whether all of it can.
    pub is_all_floor: bool,
    /// False for a region, and for the top of a solid that a pass-through region has opened.
    pub blocks: bool,
}

/// What a slab fills of each cell of a row.
#[derive(Clone, Copy)]
pub(super) struct Heights<S: Simd> {
    pub bottom: f32x16<S>,
    pub top: f32x16<S>,
    /// The height to stand at, or [`NO_FLOOR`]. On a slope it is below `top`.
    pub floor: f32x16<S>,
    /// How far the floor's plane rises from the cell's centre to its highest corner.
    pub spread: f32x16<S>,
}

impl Slab {
    /// Its heights in the row of its square that begins at `at`.
    #[inline(always)]
    pub fn heights<S: Simd>(&self, simd: S, pieces: &Pieces, at: Vec2) -> Heights<S> {
        let (low, high) = (f32x16::splat(simd, self.bottom), f32x16::splat(simd, self.top));
        let (no_floor, mut spread) = (f32x16::splat(simd, NO_FLOOR), f32x16::splat(simd, 0.0));
        if self.is_prism {
            return Heights {
                bottom: low,
                top: high,
                floor: if self.has_floor { high } else { no_floor },
                spread,
            };
        }
        let (piece, lanes) = (&pieces.list[self.piece as usize], counting_from(simd, 0.0));
        let (mut bottom, mut top, mut floor) = (low, f32x16::splat(simd, f32::MAX), no_floor);
        for face in pieces.tops(piece) {
            let centres = lanes * face.gradient.x + face.height(at);
            let highest = centres + face.spread;
            if self.has_floor {
                let own = if face.walkable { centres.min(high).max(low) } else { no_floor };
                floor = highest.simd_lt(top).select(own, floor);
                spread = highest.simd_lt(top).select(f32x16::splat(simd, face.spread), spread);
            }
            top = top.min(highest);
        }
        for face in pieces.bottoms(piece) {
            bottom = bottom.max(lanes * face.gradient.x + (face.height(at) - face.spread));
        }
        let top = top.min(high).max(low);
        Heights { bottom: bottom.min(top), top, floor, spread }
    }
}

/// Sixteen slabs side by side, so that one instruction asks the same of them all.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Sheaf {
    /// For each row, the cells that each slab touches.
    rows: [[Cells; LANES]; LANES],
    bottoms: [f32; LANES],
    tops: [f32; LANES],
    /// The slabs that can be stood on, that can be everywhere, that block, and that label.
    pub floors: u16,
    pub all_floor: u16,
    pub blockers: u16,
    pub labels: u16,
}

impl Sheaf {
    const EMPTY: Self = Self {
        rows: [[0; LANES]; LANES],
        bottoms: [0.0; LANES],
        tops: [0.0; LANES],
        floors: 0,
        all_floor: 0,
        blockers: 0,
        labels: 0,
    };

    /// The slabs that touch any of these cells of a row.
    #[inline(always)]
    pub fn touching<S: Simd>(&self, simd: S, row: usize, cells: Cells) -> u16 {
        !(u16x16::load_array(simd, self.rows[row]) & cells).simd_eq(0).to_bitmask() as u16
    }

    /// The slabs that reach between two heights.
    #[inline(always)]
    pub fn between<S: Simd>(&self, simd: S, low: f32, high: f32) -> u16 {
        let (bottoms, tops) = (f32x16::load_array(simd, self.bottoms), f32x16::load_array(simd, self.tops));
        bits(tops.simd_gt(low) & bottoms.simd_lt(high))
    }
}

#[derive(Default)]
pub(super) struct Square {
    /// The solids, lowest first, and then the labels, the one that counts last.
    pub slabs: Vec<Slab>,
    sheaves: Vec<Sheaf>,
    pub has_lids: bool,
    /// The rows that may have other floors than the row before.
    pub fresh_rows: u16,
}

impl Square {
    /// Makes it ready to be read, once all its slabs are in.
    #[inline(always)]
    pub fn bind<S: Simd>(&mut self, simd: S) {
        self.sheaves.clear();
        self.sheaves.resize(self.slabs.len().div_ceil(LANES), Sheaf::EMPTY);
        let mut changes = u16x16::splat(simd, 0);
        self.has_lids = false;
        for (sheaf, slabs) in self.sheaves.iter_mut().zip(self.slabs.chunks(LANES)) {
            for (lane, slab) in slabs.iter().enumerate() {
                sheaf.rows.iter_mut().zip(slab.rows).for_each(|(row, cells)| row[lane] = cells);
                (sheaf.bottoms[lane], sheaf.tops[lane]) = (slab.bottom, slab.top);
                sheaf.floors |= u16::from(slab.has_floor) << lane;
                sheaf.all_floor |= u16::from(slab.has_floor & slab.is_all_floor) << lane;
                sheaf.blockers |= u16::from(slab.blocks) << lane;
                sheaf.labels |= u16::from(slab.role == Role::Label) << lane;
                self.has_lids |= slab.role == Role::Lid;
                let rows = u16x16::load_array(simd, slab.rows);
                let before = rows.rotate_elements_right::<1>();
                changes |= if slab.is_prism { rows ^ before } else { rows | before };
            }
        }
        self.fresh_rows = 1 | !changes.simd_eq(0).to_bitmask() as u16;
    }

    /// Each sheaf, with its slabs.
    #[inline(always)]
    pub fn sheaves(&self) -> impl Iterator<Item = (&Sheaf, &[Slab])> {
        self.sheaves.iter().zip(self.slabs.chunks(LANES))
    }
}

/// The slabs of a sheaf whose bits are set.
#[inline(always)]
pub(super) fn chosen(slabs: &[Slab], lanes: u16) -> impl Iterator<Item = &Slab> {
    each_lane(lanes).map(|lane| &slabs[lane])
}
