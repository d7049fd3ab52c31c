//! Finds every height at which the agent fits, and which neighbours it can step to.
//!
//! A node is one floor in one cell. Nodes joined along x form a strip and lie side by side in memory,
//! with a dead node between strips, so later stages run over them with vector instructions.

use std::ops::Range;

use glam::Vec2;

use super::grid::Grid;
use super::pieces::{NEGLIGIBLE, Piece, Pieces, Role};
use super::raster::{NO_FLOOR, Raster, Span};
use crate::flat::{edges, side};

/// Dead nodes after the last strip, so that a vector may begin at any live one.
pub(super) const PADDING: usize = 16;

/// The four ways out of a cell, each a quarter turn to the left of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Direction {
    East,
    North,
    West,
    South,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::East, Self::North, Self::West, Self::South];

    #[inline]
    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    #[inline]
    pub fn back(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    #[inline]
    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// The step in x and z.
    #[inline]
    pub fn offset(self) -> (i32, i32) {
        [(1, 0), (0, 1), (-1, 0), (0, -1)][self as usize]
    }
}

/// A material and a label, as indices of the pieces' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ground {
    pub material: u16,
    pub label: u16,
}

/// A floor throughout one column.
#[derive(Clone, Copy, Debug)]
struct Floor {
    y: f32,
    ceiling: f32,
    ground: Ground,
    sloped: bool,
    strip: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Strip {
    pub cells: Range<usize>,
    pub first_node: usize,
    pub lowest: f32,
    pub highest: f32,
    /// Whether one kind of ground covers all of it.
    pub uniform: bool,
}

impl Strip {
    #[inline]
    pub fn node(&self, x: usize) -> usize {
        self.first_node + x - self.cells.start
    }
}

/// Level nodes of one row from which the agent cannot step `toward`.
#[derive(Clone, Debug)]
pub(super) struct Brink {
    pub z: usize,
    pub cells: Range<usize>,
    pub first_node: usize,
    pub toward: Direction,
}

#[derive(Default)]
pub(super) struct Floors {
    pub y: Vec<f32>,
    pub ground: Vec<Ground>,
    pub sloped: Vec<bool>,
    /// What to add to a node's index to step north, then south; 0 where there is no step.
    steps: [Vec<i32>; 2],
    pub live: Vec<bool>,
    pub brinks: Vec<Brink>,
    strips: Vec<Strip>,
    first_strip: Vec<usize>,
    floors: Vec<Floor>,
    first_floor: Vec<u32>,
}

impl Floors {
    pub fn strips(&self, z: usize) -> &[Strip] {
        &self.strips[self.first_strip[z]..self.first_strip[z + 1]]
    }

    /// The node one step away, or `node` itself where there is no step.
    #[inline]
    pub fn neighbour(&self, node: usize, toward: Direction) -> usize {
        match toward {
            Direction::East => node + usize::from(self.live[node + 1]),
            Direction::West => node - usize::from(self.live[node - 1]),
            Direction::North => node.wrapping_add_signed(self.steps[0][node] as isize),
            Direction::South => node.wrapping_add_signed(self.steps[1][node] as isize),
        }
    }

    pub fn find(&mut self, raster: &Raster, pieces: &Pieces, grid: &Grid) {
        self.brinks.clear();
        self.strips.clear();
        self.first_strip.clear();
        self.floors.clear();
        self.first_floor.clear();
        self.first_floor.push(0);
        let mut nodes = 1;
        for z in 0..grid.window() {
            self.first_strip.push(self.strips.len());
            self.chain_row(raster, pieces, grid, z);
            for strip in &mut self.strips[self.first_strip[z]..] {
                strip.first_node = nodes;
                nodes += strip.cells.len() + 1;
            }
        }
        self.first_strip.push(self.strips.len());

        nodes += PADDING;
        self.y.resize(nodes, 0.0);
        self.ground.resize(nodes, Ground::default());
        self.sloped.resize(nodes, false);
        self.live.clear();
        self.live.resize(nodes, false);
        for steps in &mut self.steps {
            steps.clear();
            steps.resize(nodes, 0);
        }
        for z in 0..grid.window() {
            self.fill_row(raster, z, grid.window());
            if z > 0 {
                self.join_rows(raster, grid, z - 1);
            }
        }
    }

    fn of_column(&self, column: usize) -> Range<usize> {
        self.first_floor[column] as usize..self.first_floor[column + 1] as usize
    }

    /// Finds the floors of a row, and chains them into strips.
    fn chain_row(&mut self, raster: &Raster, pieces: &Pieces, grid: &Grid, z: usize) {
        let (mut x, mut before) = (0, 0..0);
        for column in raster.columns(z) {
            let (end, first) = (raster.column_end(column), self.floors.len());
            let centre = Vec2::new((x + end - 1) as f32 / 2.0, z as f32);
            Column { spans: raster.spans(column), pieces, grid, centre }.push_floors(&mut self.floors);
            for index in first..self.floors.len() {
                let floor = self.floors[index];
                if let Some(left) = before.clone().find(|&left| joins(&self.floors[left], &floor, grid)) {
                    before.start = left + 1;
                    let left = self.floors[left];
                    let strip = &mut self.strips[left.strip as usize];
                    strip.cells.end = end;
                    strip.lowest = strip.lowest.min(floor.y);
                    strip.highest = strip.highest.max(floor.y);
                    strip.uniform &= left.ground == floor.ground;
                    self.floors[index].strip = left.strip;
                } else {
                    self.floors[index].strip = self.strips.len() as u32;
                    let (lowest, highest) = (floor.y, floor.y);
                    self.strips.push(Strip { cells: x..end, first_node: 0, lowest, highest, uniform: true });
                }
            }
            self.first_floor.push(self.floors.len() as u32);
            (x, before) = (end, first..self.floors.len());
        }
    }

    fn fill_row(&mut self, raster: &Raster, z: usize, width: usize) {
        let mut x = 0;
        for column in raster.columns(z) {
            let end = raster.column_end(column);
            for floor in &self.floors[self.of_column(column)] {
                let first = self.strips[floor.strip as usize].node(x);
                if end - x == 1 {
                    (self.y[first], self.ground[first], self.sloped[first]) =
                        (floor.y, floor.ground, floor.sloped);
                } else {
                    self.y[first..][..end - x].fill(floor.y);
                    self.ground[first..][..end - x].fill(floor.ground);
                    self.sloped[first..][..end - x].fill(floor.sloped);
                }
            }
            x = end;
        }
        for strip in &self.strips[self.first_strip[z]..self.first_strip[z + 1]] {
            self.live[strip.first_node..][..strip.cells.len()].fill(true);
            for (x, toward) in [(strip.cells.start, Direction::West), (strip.cells.end - 1, Direction::East)]
            {
                // The window's own rim is no brink: the floor goes on beyond it.
                if x != if toward == Direction::West { 0 } else { width - 1 } {
                    self.brinks.push(Brink { z, cells: x..x + 1, first_node: strip.node(x), toward });
                }
            }
        }
    }

    /// Joins the floors of row `z` to those of the next, and notes each that has no partner.
    fn join_rows(&mut self, raster: &Raster, grid: &Grid, z: usize) {
        let (mut south, mut north, mut x) = (raster.columns(z).start, raster.columns(z + 1).start, 0);
        while x < grid.window() {
            let end = raster.column_end(south).min(raster.column_end(north));
            let (mut ours, mut theirs) = (self.of_column(south), self.of_column(north));
            while !ours.is_empty() || !theirs.is_empty() {
                let (a, b) = (self.floors[ours.clone()].first(), self.floors[theirs.clone()].first());
                let node = |floor: &Floor| self.strips[floor.strip as usize].node(x);
                match (a, b) {
                    (Some(a), Some(b)) if joins(a, b, grid) => {
                        let (from, to) = (node(a), node(b));
                        self.steps[0][from..][..end - x].fill((to - from) as i32);
                        self.steps[1][to..][..end - x].fill(-((to - from) as i32));
                        ours.start += 1;
                        theirs.start += 1;
                    }
                    (Some(a), _) if b.is_none_or(|b| a.y <= b.y) => {
                        self.brinks.push(Brink {
                            z,
                            cells: x..end,
                            first_node: node(a),
                            toward: Direction::North,
                        });
                        ours.start += 1;
                    }
                    _ => {
                        let first_node = node(&self.floors[theirs.start]);
                        self.brinks.push(Brink {
                            z: z + 1,
                            cells: x..end,
                            first_node,
                            toward: Direction::South,
                        });
                        theirs.start += 1;
                    }
                }
            }
            south += usize::from(raster.column_end(south) == end);
            north += usize::from(raster.column_end(north) == end);
            x = end;
        }
    }
}

#[inline]
fn joins(a: &Floor, b: &Floor, grid: &Grid) -> bool {
    let rise = if a.sloped || b.sloped { grid.step.max(grid.gradient + NEGLIGIBLE) } else { grid.step };
    (a.y - b.y).abs() <= rise && a.ceiling.min(b.ceiling) - a.y.max(b.y) >= grid.height
}

struct Column<'a> {
    spans: &'a [Span],
    pieces: &'a Pieces,
    grid: &'a Grid,
    centre: Vec2,
}

impl Column<'_> {
    #[inline]
    fn piece(&self, span: &Span) -> &Piece {
        &self.pieces.list[span.piece as usize]
    }

    /// Walks up through the spans, and pushes each floor with room above it.
    #[inline]
    fn push_floors(&self, floors: &mut Vec<Floor>) {
        let first = floors.len();
        let (mut top, mut footing) = (NO_FLOOR, None::<&Span>);
        let mut has_labels = false;
        for (index, span) in self.spans.iter().enumerate() {
            if !span.blocks && self.piece(span).role == Role::Label {
                has_labels = true;
                continue;
            }
            if span.bottom > top + self.grid.step {
                self.push_floor(footing.take(), top, &self.spans[index..], floors);
            }
            top = top.max(span.top);
            if span.floor != NO_FLOOR && footing.is_none_or(|old| self.replaces(span, old)) {
                footing = Some(span);
            }
        }
        self.push_floor(footing, top, &[], floors);
        if has_labels {
            floors[first..].iter_mut().for_each(|floor| self.label(floor));
        }
    }

    #[inline]
    fn push_floor(&self, footing: Option<&Span>, top: f32, above: &[Span], floors: &mut Vec<Floor>) {
        // What lies on a floor is stepped over if it is low enough.
        let Some(footing) = footing.filter(|footing| top <= footing.top.max(footing.floor + self.grid.step))
        else {
            return;
        };
        let mut above = above.iter().filter(|span| span.blocks).peekable();
        let ceiling = above.peek().map_or(f32::INFINITY, |span| span.bottom);
        if ceiling - footing.floor < self.grid.height {
            return;
        }
        let mut overhead = above.take_while(|span| span.bottom <= ceiling + 1.0);
        if ceiling.is_finite() && overhead.all(|span| self.piece(span).role == Role::Lid) {
            return;
        }
        let piece = self.piece(footing);
        let ground = Ground { material: piece.material, label: piece.label };
        floors.push(Floor {
            y: footing.floor,
            ceiling,
            ground,
            sloped: footing.top > footing.floor,
            strip: 0,
        });
    }

    /// Whether `span` is the better footing. Of two that are flush, the one under the cell's centre
    /// is, and then the smaller.
    #[inline]
    fn replaces(&self, span: &Span, old: &Span) -> bool {
        if (span.floor - old.floor).abs() > NEGLIGIBLE {
            return span.floor > old.floor;
        }
        let (piece, other) = (self.piece(span), self.piece(old));
        let covers = |piece| edges(self.pieces.footprint(piece)).all(|(a, b)| side(a, b, self.centre) >= 0.0);
        if (piece.material, piece.label) == (other.material, other.label) {
            span.floor > old.floor
        } else {
            let breadth = |piece: &Piece| piece.bounds.size().x + piece.bounds.size().z;
            match (covers(piece), covers(other)) {
                (ours, theirs) if ours == theirs => breadth(piece) < breadth(other),
                (ours, _) => ours,
            }
        }
    }

    /// Gives a floor the label of the smallest region that the agent standing there would be in.
    fn label(&self, floor: &mut Floor) {
        let touching = self
            .spans
            .iter()
            .filter(|span| span.top >= floor.y - NEGLIGIBLE && span.bottom < floor.y + self.grid.height);
        let regions = touching.map(|span| self.piece(span)).filter(|piece| piece.role == Role::Label);
        let volume = |piece: &Piece| {
            let footprint = self.pieces.footprint(piece);
            edges(footprint).map(|(a, b)| side(footprint[0], a, b)).sum::<f32>() * piece.bounds.size().y
        };
        let smallest = regions.min_by(|a, b| {
            let tied = (volume(a) - volume(b)).abs() <= volume(a) * 1e-3;
            let by_name = || self.pieces.name(a.label).cmp(&self.pieces.name(b.label));
            if tied { by_name() } else { volume(a).total_cmp(&volume(b)) }
        });
        floor.ground.label = smallest.map_or(floor.ground.label, |piece| piece.label);
    }
}
