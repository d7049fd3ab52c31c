//! Draws pieces, as solids, into squares of 16 by 16 cells.
//!
//! A piece counts in every cell that it touches, so no wall is too thin to be seen and no crack is a hole.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::lanes::{Cells, LANES, bits, counting_from};
use super::pieces::{NEGLIGIBLE, Piece, Pieces, Role};
use super::square::{Heights, Slab, Square};
use crate::flat::edges;

#[derive(Default)]
pub(super) struct Raster {
    width: usize,
    /// Squares along a side of the window.
    pub side: usize,
    squares: Vec<Square>,
}

impl Raster {
    /// The square that holds a cell.
    #[inline(always)]
    pub fn square(&self, x: usize, z: usize) -> &Square {
        &self.squares[z / LANES * self.side + x / LANES]
    }

    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, pieces: &Pieces, width: usize) {
        (self.width, self.side) = (width, width.div_ceil(LANES));
        self.squares.resize_with(self.side * self.side, Square::default);
        self.squares.iter_mut().for_each(|square| square.slabs.clear());
        let (mut labels, mut openings) = (Vec::new(), Vec::new());
        for (index, piece) in (0..).zip(&pieces.list) {
            match piece.role {
                Role::Label => labels.push(index),
                Role::Opening => openings.push(piece),
                _ => self.draw_piece(simd, pieces, index),
            }
        }
        for opening in openings {
            self.open(simd, pieces, opening);
        }
        // The smallest region counts, and of equal ones the first by name.
        labels.sort_by_cached_key(|&index| {
            let piece = &pieces.list[index as usize];
            let to_three_figures = (pieces.volume(piece).max(0.0).to_bits() + (1 << 12)) >> 13;
            std::cmp::Reverse((to_three_figures, pieces.name(piece.label)))
        });
        for index in labels {
            self.draw_piece(simd, pieces, index);
        }
        for square in &mut self.squares {
            square.bind(simd);
        }
    }

    /// The squares, on either axis, that the stretch from `low` to `high` touches.
    #[inline(always)]
    fn squares_between(&self, low: f32, high: f32) -> Range<usize> {
        let cell = |x: f32| usize::from(x.clamp(0.0, self.width as f32) as u16);
        cell(low + 0.5) / LANES..cell(high + 1.5).div_ceil(LANES)
    }

    /// The first cell that a footprint touches in each row of a band of squares, and the one after its last.
    #[inline(always)]
    fn extents<S: Simd>(&self, simd: S, footprint: &[Vec2], band: usize) -> [f32x16<S>; 2] {
        let z = counting_from(simd, (band * LANES) as f32);
        let (near, far) = (z - 0.5, z + 0.5);
        let (mut west, mut east) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
        for (a, b) in edges(footprint) {
            let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
            let run = (b.x - a.x) / (b.y - a.y).max(1e-9);
            let enters = (near - a.y).max(0.0) * run + a.x;
            let leaves = far.simd_ge(b.y).select(f32x16::splat(simd, b.x), (far - a.y) * run + a.x);
            let touched = far.simd_gt(a.y) & near.simd_le(b.y);
            west = touched.select(west.min(enters.min(leaves)), west);
            east = touched.select(east.max(enters.max(leaves)), east);
        }
        let width = self.width as f32;
        [(west + 0.5).max(0.0), z.simd_lt(width).select((east + 1.5).min(width), f32x16::splat(simd, 0.0))]
    }

    #[inline(always)]
    fn draw_piece<S: Simd>(&mut self, simd: S, pieces: &Pieces, index: u32) {
        let piece = &pieces.list[index as usize];
        let slab = Slab {
            rows: [0; LANES],
            bottom: piece.bounds.min.y,
            top: piece.bounds.max.y,
            piece: index,
            role: piece.role,
            is_prism: piece.is_prism(),
            has_floor: piece.walkable && piece.role.is_solid(),
            is_all_floor: piece.is_all_walkable,
            blocks: piece.role.is_solid(),
        };
        let columns = self.squares_between(piece.bounds.min.x, piece.bounds.max.x);
        for band in self.squares_between(piece.bounds.min.z, piece.bounds.max.z) {
            let extents = self.extents(simd, pieces.footprint(piece), band);
            for column in columns.clone() {
                if let Some(rows) = rows_within(extents, column) {
                    self.squares[band * self.side + column].slabs.push(Slab { rows, ..slab });
                }
            }
        }
    }

    /// Takes an opening's volume out of the solids. A top inside it can still be stood on.
    #[simd]
    fn open<S: Simd>(&mut self, simd: S, pieces: &Pieces, opening: &Piece) {
        let (low, high) = (opening.bounds.min.y, opening.bounds.max.y);
        for band in self.squares_between(opening.bounds.min.z, opening.bounds.max.z) {
            let extents = self.extents(simd, pieces.footprint(opening), band);
            for column in self.squares_between(opening.bounds.min.x, opening.bounds.max.x) {
                let Some(cut) = rows_within(extents, column) else { continue };
                let (slabs, mut parts) = (&mut self.squares[band * self.side + column].slabs, Vec::new());
                for slab in slabs.iter_mut() {
                    if !slab.blocks || !penetrates(pieces, &pieces.list[slab.piece as usize], opening) {
                        continue;
                    }
                    let mut below = Slab { top: low, has_floor: false, ..*slab };
                    let mut inside = Slab { blocks: false, ..*slab };
                    let mut above = Slab { bottom: high, ..*slab };
                    for (row, cut) in cut.into_iter().enumerate() {
                        let at = Vec2::new((column * LANES) as f32, (band * LANES + row) as f32);
                        let Heights { bottom, top, .. } = slab.heights(simd, pieces, at);
                        let cut = cut & slab.rows[row] & bits(top.simd_gt(low) & bottom.simd_lt(high));
                        slab.rows[row] &= !cut;
                        below.rows[row] = cut & bits(bottom.simd_lt(low));
                        above.rows[row] = cut & bits(top.simd_gt(high));
                        inside.rows[row] = cut & !above.rows[row];
                    }
                    parts.extend([below, inside, above]);
                }
                slabs.append(&mut parts);
                slabs.retain(|slab| slab.rows != [0; LANES]);
                slabs.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
            }
        }
    }
}

/// The cells of each row of a square that lie between the extents, if there are any.
#[inline(always)]
fn rows_within<S: Simd>([from, to]: [f32x16<S>; 2], column: usize) -> Option<[Cells; LANES]> {
    let (first, one) = ((column * LANES) as f32, u32x16::splat(from.token(), 1));
    let from = (from - first).max(0.0).min(LANES as f32).to_int::<u32x16<S>>();
    let to = (to - first).max(0.0).min(LANES as f32).to_int::<u32x16<S>>();
    let rows = (((one << to) - 1) & !((one << from) - 1)).to_array();
    from.simd_lt(to).any_true().then(|| std::array::from_fn(|row| rows[row] as Cells))
}

/// Whether an opening reaches into a piece, rather than only touching it as a door frame does.
fn penetrates(pieces: &Pieces, piece: &Piece, opening: &Piece) -> bool {
    let separates = |own: &[Vec2], other: &[Vec2]| {
        edges(own).any(|(a, b)| {
            let inward = (b - a).normalize_or_zero().perp();
            other.iter().all(|&corner| (corner - a).dot(inward) < 5.0 * NEGLIGIBLE)
        })
    };
    let (ours, theirs) = (pieces.footprint(piece), pieces.footprint(opening));
    piece.bounds.intersects(&opening.bounds) && !separates(theirs, ours) && !separates(ours, theirs)
}
