//! Draws pieces, as solids, into rows of columns.
//!
//! A piece counts in every cell that it touches, so no wall is too thin to be seen and no crack is a hole.
//! Neighbouring cells of a row that hold the same things are one column, so an open yard costs a few
//! columns a row, however wide it is.

use std::ops::Range;

use glam::Vec2;
use multiversion::multiversion;

use super::pieces::{Face, NEGLIGIBLE, Piece, Pieces, Role};
use crate::flat::edges;

/// The most samples across a window.
const WIDEST: usize = 256;
const LANES: usize = 8;
/// The floor height of a span that cannot be stood on.
pub(super) const NO_FLOOR: f32 = f32::NEG_INFINITY;

/// What one piece fills of one column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The height to stand at, or [`NO_FLOOR`]. On a slope it is below `top`.
    pub floor: f32,
    pub piece: u32,
    /// False for a region, and for the top of a solid that a pass-through region has opened.
    pub blocks: bool,
}

#[derive(Clone, Copy)]
struct Fragment {
    from: u16,
    to: u16,
    span: Span,
}

/// Where the columns of a row begin.
#[derive(Clone, Copy, Default)]
struct Row {
    starts: [u64; WIDEST / 64],
    /// The first column that begins in each word of `starts`.
    columns_before: [u32; WIDEST / 64],
    end: u32,
}

impl Row {
    #[inline]
    fn column_at(&self, x: usize) -> usize {
        let up_to_x = self.starts[x / 64] << (63 - x % 64);
        (self.columns_before[x / 64] + up_to_x.count_ones()) as usize - 1
    }
}

#[derive(Default)]
pub(super) struct Raster {
    width: usize,
    fragments: Vec<Vec<Fragment>>,
    /// The stretch of x that the piece being drawn covers in each row.
    extents: Vec<Vec2>,
    rows: Vec<Row>,
    /// The cell after each column's last.
    column_ends: Vec<u16>,
    first_span: Vec<u32>,
    spans: Vec<Span>,
}

impl Raster {
    pub fn columns(&self, z: usize) -> Range<usize> {
        self.rows[z].columns_before[0] as usize..self.rows[z].end as usize
    }

    #[inline]
    pub fn column_at(&self, x: usize, z: usize) -> usize {
        self.rows[z].column_at(x)
    }

    #[inline]
    pub fn column_end(&self, column: usize) -> usize {
        usize::from(self.column_ends[column])
    }

    /// A column's spans, lowest bottom first.
    #[inline]
    pub fn spans(&self, column: usize) -> &[Span] {
        &self.spans[self.first_span[column] as usize..self.first_span[column + 1] as usize]
    }

    pub fn draw(&mut self, pieces: &Pieces, width: usize) {
        self.width = width;
        self.fragments.resize_with(width, Vec::new);
        self.fragments.iter_mut().for_each(Vec::clear);
        self.extents.resize(width, Vec2::ZERO);
        let openings: Vec<&Piece> = pieces.list.iter().filter(|piece| piece.role == Role::Opening).collect();
        for (index, piece) in pieces.list.iter().enumerate().filter(|(_, piece)| piece.role != Role::Opening)
        {
            draw_piece(self, pieces, index as u32);
            for opening in &openings {
                if piece.role.is_solid() && penetrates(pieces, piece, opening) {
                    self.open(pieces, index as u32, opening);
                }
            }
        }
        sort_into_columns(self);
    }

    /// The cells, on either axis, that the stretch from `low` to `high` touches.
    #[inline]
    fn cells(&self, low: f32, high: f32) -> Range<usize> {
        let limit = self.width as f32;
        let cell = |x: f32| usize::from(x.clamp(0.0, limit) as u16);
        cell(low + 0.5)..cell(high + 1.5)
    }

    /// Fills `extents` for a footprint, and returns the rows that it touches.
    #[inline]
    fn measure(&mut self, footprint: &[Vec2], piece: &Piece) -> Range<usize> {
        let rows = self.cells(piece.bounds.min.z, piece.bounds.max.z);
        self.extents[rows.clone()].fill(Vec2::new(f32::MAX, f32::MIN));
        for (a, b) in edges(footprint) {
            let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
            let run = (b.x - a.x) / (b.y - a.y).max(1e-9);
            let touched = self.cells(a.y, b.y);
            for (extent, z) in self.extents[touched.clone()].iter_mut().zip(touched.start as i32..) {
                let (near, far) = (z as f32 - 0.5, z as f32 + 0.5);
                let enters = if near <= a.y { a.x } else { a.x + (near - a.y) * run };
                let leaves = if far >= b.y { b.x } else { a.x + (far - a.y) * run };
                *extent = Vec2::new(extent.x.min(enters.min(leaves)), extent.y.max(enters.max(leaves)));
            }
        }
        rows
    }

    /// Takes the opening's volume out of the piece just drawn. A top inside it can still be stood on.
    fn open(&mut self, pieces: &Pieces, index: u32, opening: &Piece) {
        let (low, high) = (opening.bounds.min.y, opening.bounds.max.y);
        for z in self.measure(pieces.footprint(opening), opening) {
            let cut = self.cells(self.extents[z].x, self.extents[z].y);
            let row = &mut self.fragments[z];
            let drawn =
                row.split_off(row.iter().rposition(|f| f.span.piece != index).map_or(0, |last| last + 1));
            for Fragment { from, to, span } in drawn {
                let (start, end) = ((cut.start as u16).clamp(from, to), (cut.end as u16).clamp(from, to));
                if start >= end || !span.blocks || span.top <= low || span.bottom >= high {
                    row.push(Fragment { from, to, span });
                    continue;
                }
                let below = (span.bottom < low).then_some(Span { top: low, floor: NO_FLOOR, ..span });
                let above = Span { bottom: span.top.min(high), blocks: span.top > high, ..span };
                let parts = [
                    (from, start, Some(span)),
                    (end, to, Some(span)),
                    (start, end, below),
                    (start, end, Some(above)),
                ];
                for (from, to, span) in parts {
                    row.extend(span.filter(|_| from < to).map(|span| Fragment { from, to, span }));
                }
            }
        }
    }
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

#[multiversion(targets("x86_64+avx2+fma+bmi2+popcnt", "aarch64+neon"))]
fn draw_piece(raster: &mut Raster, pieces: &Pieces, index: u32) {
    let piece = &pieces.list[index as usize];
    let (bottom, top) = (piece.bounds.min.y, piece.bounds.max.y);
    let blocks = piece.role.is_solid();
    for z in raster.measure(pieces.footprint(piece), piece) {
        let cells = raster.cells(raster.extents[z].x, raster.extents[z].y);
        let row = &mut raster.fragments[z];
        if cells.is_empty() {
            continue;
        } else if piece.is_prism() {
            let span = Span {
                bottom,
                top,
                floor: if piece.walkable { top } else { NO_FLOOR },
                piece: index,
                blocks,
            };
            row.push(Fragment { from: cells.start as u16, to: cells.end as u16, span });
            continue;
        }
        for first in cells.clone().step_by(LANES) {
            let at = Vec2::new(first as f32, z as f32);
            let (tops, floors) = lowest_top(pieces.tops(piece), at);
            let bottoms = highest_bottom(pieces.bottoms(piece), at);
            for (lane, x) in (first as u16..cells.end as u16).take(LANES).enumerate() {
                let floor =
                    if floors[lane] == NO_FLOOR { NO_FLOOR } else { floors[lane].min(top).max(bottom) };
                let top = tops[lane].min(top).max(bottom);
                let span =
                    Span { bottom: bottoms[lane].max(bottom).min(top), top, floor, piece: index, blocks };
                match row.last_mut() {
                    Some(Fragment { to, span: last, .. })
                        if *to == x
                            && (last.piece, last.top, last.bottom, last.floor)
                                == (index, top, span.bottom, floor) =>
                    {
                        *to += 1;
                    }
                    _ => row.push(Fragment { from: x, to: x + 1, span }),
                }
            }
        }
    }
}

/// A face's height at eight cells along a row, and how much that varies within a cell.
#[inline(always)]
fn heights(face: &Face, at: Vec2) -> ([f32; LANES], f32) {
    let first = face.height(at);
    (
        std::array::from_fn(|lane| first + face.gradient.x * lane as f32),
        face.gradient.abs().element_sum() / 2.0,
    )
}

#[inline(always)]
fn lowest_top(faces: &[Face], at: Vec2) -> ([f32; LANES], [f32; LANES]) {
    let (mut tops, mut floors) = ([f32::MAX; LANES], [NO_FLOOR; LANES]);
    for face in faces {
        let (centres, spread) = heights(face, at);
        let footing = if face.walkable { 0.0 } else { NO_FLOOR };
        for lane in 0..LANES {
            let lower = centres[lane] + spread < tops[lane];
            floors[lane] = if lower { centres[lane] + footing } else { floors[lane] };
            tops[lane] = if lower { centres[lane] + spread } else { tops[lane] };
        }
    }
    (tops, floors)
}

#[inline(always)]
fn highest_bottom(faces: &[Face], at: Vec2) -> [f32; LANES] {
    let mut bottoms = [f32::MIN; LANES];
    for face in faces {
        let (centres, spread) = heights(face, at);
        for lane in 0..LANES {
            let lowest = centres[lane] - spread;
            bottoms[lane] = if lowest > bottoms[lane] { lowest } else { bottoms[lane] };
        }
    }
    bottoms
}

/// Cuts each row wherever a fragment begins or ends, and lists the spans of each column so made.
#[multiversion(targets("x86_64+avx2+fma+bmi2+popcnt", "aarch64+neon"))]
fn sort_into_columns(raster: &mut Raster) {
    let Raster { width, fragments, rows, column_ends, first_span, spans, .. } = raster;
    rows.clear();
    column_ends.clear();
    first_span.clear();
    spans.clear();
    for fragments in fragments.iter_mut() {
        let mut row = Row::default();
        let mut cut = |x: usize| row.starts[x / 64] |= 1 << (x % 64);
        cut(0);
        cut(*width);
        for fragment in fragments.iter() {
            cut(usize::from(fragment.from));
            cut(usize::from(fragment.to));
        }
        let first_column = column_ends.len();
        let mut count = first_column as u32;
        for (word, (&starts, before)) in row.starts.iter().zip(&mut row.columns_before).enumerate() {
            *before = count;
            count += starts.count_ones();
            let mut ends = if word == 0 { starts & !1 } else { starts };
            while ends != 0 {
                column_ends.push((word * 64) as u16 + ends.trailing_zeros() as u16);
                ends &= ends - 1;
            }
        }
        row.end = column_ends.len() as u32;
        rows.push(row);

        // A counting sort: how many spans each column gains over the last, then where each begins.
        let mut slots = [0u32; WIDEST + 1];
        for fragment in fragments.iter_mut() {
            fragment.from = (row.column_at(usize::from(fragment.from)) - first_column) as u16;
            fragment.to = (row.column_at(usize::from(fragment.to)) - first_column) as u16;
            slots[usize::from(fragment.from)] = slots[usize::from(fragment.from)].wrapping_add(1);
            slots[usize::from(fragment.to)] = slots[usize::from(fragment.to)].wrapping_sub(1);
        }
        let (mut depth, mut total) = (0u32, spans.len() as u32);
        for slot in &mut slots[..column_ends.len() - first_column] {
            depth = depth.wrapping_add(*slot);
            *slot = total;
            first_span.push(total);
            total += depth;
        }
        spans.resize(total as usize, Span::default());
        for fragment in fragments.iter() {
            for column in usize::from(fragment.from)..usize::from(fragment.to) {
                // Pieces come lowest first, so this insertion sort seldom moves anything.
                let mut at = slots[column] as usize;
                slots[column] += 1;
                while at > first_span[first_column + column] as usize
                    && spans[at - 1].bottom > fragment.span.bottom
                {
                    spans[at] = spans[at - 1];
                    at -= 1;
                }
                spans[at] = fragment.span;
            }
        }
    }
    first_span.push(spans.len() as u32);
}
