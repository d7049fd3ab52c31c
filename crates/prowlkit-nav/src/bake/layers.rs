//! Finds every height at which the agent fits, in one row of cells.
//!
//! The tops that can be stood on are laid into layers, sixteen cells at a time, and then every solid
//! lowers the ceilings beneath it. A block that is drawn as it was in the row before is left as it is.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::Vec2;

use super::grid::{CREASE, Grid};
use super::lanes::{Cells, LANES, MOST_BLOCKS, bits, counting_from, load, mask, store, store_where};
use super::pieces::{Ground, NEGLIGIBLE, Piece, Pieces, Role};
use super::raster::Raster;
use super::square::{Heights, NO_FLOOR, Sheaf, Slab, Square, chosen};
use crate::flat::{edges, side};

/// The most that a sliver of walkable slope is taken to rise, in cells.
const SLIVER: f32 = 1.5;
/// One block more than a row has, so that a vector may begin at any cell.
const ROW: usize = (MOST_BLOCKS + 1) * LANES;

/// At most one floor for each cell of the row. Only the live cells mean anything.
#[repr(C, align(64))]
pub(super) struct Layer {
    pub y: [f32; ROW],
    /// See [`Heights::spread`].
    pub spread: [f32; ROW],
    /// Infinite where it is too high to matter.
    pub ceiling: [f32; ROW],
    pub ground: [u32; ROW],
    /// The lowest surface overhead that has the inside of something beneath it.
    lid: [f32; ROW],
    piece: [u32; ROW],
    pub blocks: [Block; MOST_BLOCKS],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub live: Cells,
    /// The cells that are a step from the one before, in this block.
    pub tied: Cells,
    /// Bounds on its floors.
    pub lowest: f32,
    pub highest: f32,
    /// No floor of this layer or a later one is below this.
    base: f32,
}

impl Layer {
    const EMPTY: Self = Self {
        y: [0.0; ROW],
        spread: [0.0; ROW],
        ceiling: [0.0; ROW],
        ground: [0; ROW],
        lid: [0.0; ROW],
        piece: [0; ROW],
        blocks: [Block { live: 0, tied: 0, lowest: 0.0, highest: 0.0, base: 0.0 }; MOST_BLOCKS],
    };

    #[inline(always)]
    pub fn floors<S: Simd>(&self, simd: S, x: usize) -> Standing<S> {
        let (y, spread) = (load(simd, &self.y, x), load(simd, &self.spread, x));
        Standing { y, spread, ceiling: load(simd, &self.ceiling, x) }
    }
}

/// Sixteen floors, and the room on each.
#[derive(Clone, Copy)]
pub(super) struct Standing<S: Simd> {
    pub y: f32x16<S>,
    pub spread: f32x16<S>,
    pub ceiling: f32x16<S>,
}

impl<S: Simd> Standing<S> {
    /// Where the agent can step from these floors to the others.
    #[inline(always)]
    pub fn joins(self, other: Self, grid: &Grid) -> mask32x16<S> {
        let spread = self.spread.max(other.spread);
        // A steeper sliver may lie between two gentle slopes.
        let slope = spread.simd_gt(0.0).select((spread * CREASE).max(grid.gradient.min(SLIVER)), spread);
        let room = self.ceiling.min(other.ceiling) - self.y.max(other.y);
        (self.y - other.y).abs().simd_le(slope.max(grid.step)) & room.simd_ge(grid.height)
    }
}

#[derive(Default)]
pub(super) struct Layers {
    layers: Vec<Layer>,
    /// How many layers each block uses.
    counts: [usize; MOST_BLOCKS],
    /// For each block, the rows of its square that differ from the row before.
    fresh_rows: [Cells; MOST_BLOCKS],
}

/// One block of one row.
#[derive(Clone, Copy)]
struct Site<'a, S> {
    simd: S,
    pieces: &'a Pieces,
    grid: &'a Grid,
    block: usize,
    x: usize,
    row: usize,
    at: Vec2,
    /// How far over a floor a solid can matter to it.
    reach: f32,
}

impl Layers {
    /// The layers that a block uses.
    #[inline(always)]
    pub fn of_block(&self, block: usize) -> &[Layer] {
        &self.layers[..self.counts[block]]
    }

    #[inline(always)]
    pub fn get(&self, layer: usize) -> &Layer {
        &self.layers[layer]
    }

    /// Moves on to row `z`, from the row before it.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, raster: &Raster, pieces: &Pieces, grid: &Grid, z: usize) {
        let (row, reach) = (z % LANES, grid.height + grid.rise() + 1.0);
        for block in 0..raster.side {
            let x = block * LANES;
            let square = raster.square(x, z);
            if row == 0 {
                self.fresh_rows[block] = square.fresh_rows;
            }
            if self.fresh_rows[block] >> row & 1 == 1 {
                let at = Vec2::new(x as f32, z as f32);
                self.find_block(&Site { simd, pieces, grid, block, x, row, at, reach }, square);
            }
        }
    }

    #[inline(always)]
    fn find_block<S: Simd>(&mut self, site: &Site<S>, square: &Square) {
        let Site { simd, block, row, .. } = *site;
        self.counts[block] = 0;
        let mut first = 0;
        for (sheaf, slabs) in square.sheaves() {
            for slab in chosen(slabs, sheaf.floors & sheaf.touching(simd, row, Cells::MAX)) {
                first = self.first_in_reach(site, first, slab);
                self.lay(site, first, slab);
            }
        }
        let (mut live, mut lowest, mut highest) = (0, f32::MAX, f32::MIN);
        for own in self.of_block(block).iter().map(|layer| &layer.blocks[block]) {
            (live, lowest, highest) = (live | own.live, lowest.min(own.lowest), highest.max(own.highest));
        }
        if live == 0 {
            return;
        }
        // A lid hides what is under it from any height.
        let highest = if square.has_lids { f32::INFINITY } else { highest + site.reach };
        first = 0;
        for (sheaf, slabs) in square.sheaves() {
            let over = sheaf.blockers & sheaf.between(simd, lowest + NEGLIGIBLE, highest);
            if self.counts[block] == 1 {
                // A floor above another would have needed a second layer.
                self.overhang_only_layer(site, sheaf, slabs, over & !sheaf.all_floor);
                continue;
            }
            for slab in chosen(slabs, over & sheaf.touching(simd, row, live)) {
                first = if square.has_lids { 0 } else { self.first_in_reach(site, first, slab) };
                self.overhang(site, first, slab);
            }
        }
        self.settle(site, square.has_lids);
        for (sheaf, slabs) in square.sheaves().filter(|(sheaf, _)| sheaf.labels != 0) {
            for slab in chosen(slabs, sheaf.labels & sheaf.touching(simd, row, live)) {
                self.label(site, slab);
            }
        }
    }

    /// The first layer, from `first` on, that is not too far below a slab to matter. Slabs only get higher.
    #[inline(always)]
    fn first_in_reach<S>(&self, site: &Site<S>, first: usize, slab: &Slab) -> usize {
        let lowest = slab.bottom - site.reach;
        let layers = self.of_block(site.block)[first..].iter();
        first + layers.take_while(|layer| layer.blocks[site.block].highest < lowest).count()
    }

    /// Adds a slab's floors, in place of those that it covers.
    #[inline(always)]
    fn lay<S: Simd>(&mut self, site: &Site<S>, first: usize, slab: &Slab) {
        let Site { simd, pieces, grid, block, x, .. } = *site;
        let Heights { bottom, floor, spread, .. } = slab.heights(simd, pieces, site.at);
        let shadow = if slab.blocks { bottom - grid.height } else { floor - grid.step };
        let piece = &pieces.list[slab.piece as usize];
        let (mut left, mut home) = (slab.rows[site.row] & bits(floor.simd_gt(NO_FLOOR)), None);
        let count = self.counts[block];
        for (index, layer) in self.layers[..count].iter_mut().enumerate().skip(first) {
            let shared = layer.blocks[block].live & left;
            let y: f32x16<S> = load(simd, &layer.y, x);
            let covered = shared & bits(y.simd_gt(shadow) & y.simd_lt(floor - NEGLIGIBLE));
            let beneath = shared & bits(y.simd_ge(floor - NEGLIGIBLE) & y.simd_le(floor + grid.step));
            let flush = beneath & bits(y.simd_le(floor + NEGLIGIBLE));
            if flush != 0 {
                let higher = mask(simd, flush) & floor.simd_gt(y);
                store_where(higher, floor, &mut layer.y, x);
                store_where(higher, spread, &mut layer.spread, x);
                layer.blocks[block].highest += NEGLIGIBLE;
                let grounds: u32x16<S> = load(simd, &layer.ground, x);
                let contested = flush & bits(grounds.simd_ne(piece.ground().0));
                if contested != 0 {
                    layer.contest(site, contested, slab.piece);
                    self.fresh_rows[block] |= 2 << site.row;
                }
            }
            layer.blocks[block].live &= !covered;
            left &= !beneath;
            home = if covered | beneath == 0 { home } else { Some(index) };
        }
        if left == 0 {
            return;
        }
        // Keeping a surface in one layer makes for long strips.
        let has_room = |&index: &usize| self.layers[index].blocks[block].live & left == 0;
        let index = home.filter(has_room).or_else(|| (first..count).find(has_room)).unwrap_or(count);
        if index == count {
            self.add_layer(site, slab.bottom);
        }
        let (layer, laid) = (&mut self.layers[index], mask(simd, left));
        store_where(laid, floor, &mut layer.y, x);
        store_where(laid, spread, &mut layer.spread, x);
        store_where(laid, u32x16::splat(simd, piece.ground().0), &mut layer.ground, x);
        store_where(laid, u32x16::splat(simd, slab.piece), &mut layer.piece, x);
        let own = &mut layer.blocks[block];
        own.live |= left;
        own.lowest = own.lowest.min(if slab.is_prism { slab.top } else { slab.bottom });
        own.highest = own.highest.max(slab.top);
    }

    #[inline(always)]
    fn add_layer<S: Simd>(&mut self, site: &Site<S>, base: f32) {
        let count = &mut self.counts[site.block];
        if self.layers.len() == *count {
            self.layers.push(Layer::EMPTY);
        }
        let (layer, open_sky) = (&mut self.layers[*count], f32x16::splat(site.simd, f32::INFINITY));
        layer.blocks[site.block] = Block { live: 0, tied: 0, lowest: f32::MAX, highest: f32::MIN, base };
        store(open_sky, &mut layer.ceiling, site.x);
        store(open_sky, &mut layer.lid, site.x);
        *count += 1;
    }

    /// Lowers the ceilings of the floors that a slab is above. What lies low on a floor is stepped over.
    #[inline(always)]
    fn overhang<S: Simd>(&mut self, site: &Site<S>, first: usize, slab: &Slab) {
        let Site { simd, block, .. } = *site;
        let cells = slab.rows[site.row];
        let mut layers = self.layers[first..self.counts[block]]
            .iter_mut()
            .take_while(|layer| layer.blocks[block].base < slab.top)
            .filter(|layer| {
                let own = &layer.blocks[block];
                (own.live & cells != 0) & (own.lowest + NEGLIGIBLE < slab.top)
            });
        let Some(mut layer) = layers.next() else { return };
        let heights = slab.heights(simd, site.pieces, site.at);
        loop {
            layer.put_under(site, slab, heights);
            match layers.next() {
                Some(next) => layer = next,
                None => return,
            }
        }
    }

    /// As [`overhang`](Self::overhang), for some slabs of a sheaf, where there is one layer. A wall is often
    /// many slabs over the same cells, and the lowest leaves nothing for the others to do.
    #[inline(always)]
    fn overhang_only_layer<S: Simd>(&mut self, site: &Site<S>, sheaf: &Sheaf, slabs: &[Slab], mut over: u16) {
        let (Site { simd, block, x, .. }, layer) = (*site, &mut self.layers[0]);
        loop {
            over &= sheaf.touching(simd, site.row, layer.blocks[block].live);
            let Some(slab) = slabs.get(over.trailing_zeros() as usize) else { return };
            over &= over - 1;
            layer.put_under(site, slab, slab.heights(simd, site.pieces, site.at));
            let own = layer.floors(simd, x);
            layer.blocks[block].live &= bits((own.ceiling - own.y).simd_ge(site.grid.height));
        }
    }

    /// Keeps the floors that have room and are inside nothing, and ties them together.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, site: &Site<S>, has_lids: bool) {
        let Site { simd, grid, block, x, .. } = *site;
        for layer in &mut self.layers[..self.counts[block]] {
            let mut own = layer.floors(simd, x);
            if has_lids {
                let lid: f32x16<S> = load(simd, &layer.lid, x);
                layer.blocks[block].live &= bits(own.ceiling.simd_le(lid + 1.0));
                own.ceiling = own.ceiling.min(lid);
                store(own.ceiling, &mut layer.ceiling, x);
            }
            let before = Standing {
                y: own.y.rotate_elements_right::<1>(),
                spread: own.spread.rotate_elements_right::<1>(),
                ceiling: own.ceiling.rotate_elements_right::<1>(),
            };
            layer.blocks[block].live &= bits((own.ceiling - own.y).simd_ge(grid.height));
            layer.blocks[block].tied = bits(own.joins(before, grid));
        }
    }

    /// Gives a region's label to the floors on which the agent would be in it.
    #[inline(always)]
    fn label<S: Simd>(&mut self, site: &Site<S>, slab: &Slab) {
        let Site { simd, pieces, x, .. } = *site;
        let Heights { bottom, top, .. } = slab.heights(simd, pieces, site.at);
        let label = Ground::new(0, pieces.list[slab.piece as usize].label).0;
        for layer in &mut self.layers[..self.counts[site.block]] {
            let (y, ground): (f32x16<S>, u32x16<S>) = (load(simd, &layer.y, x), load(simd, &layer.ground, x));
            let touches = top.simd_ge(y - NEGLIGIBLE) & bottom.simd_lt(y + site.grid.height);
            let labelled = (ground & Ground::MATERIAL_BITS) | label;
            store_where(mask(simd, slab.rows[site.row]) & touches, labelled, &mut layer.ground, x);
        }
    }
}

impl Layer {
    /// Lowers the ceiling to a slab, wherever that is above the floor.
    #[inline(always)]
    fn put_under<S: Simd>(
        &mut self,
        site: &Site<S>,
        slab: &Slab,
        Heights { bottom, top, floor, .. }: Heights<S>,
    ) {
        let (Site { simd, x, .. }, own) = (*site, self.floors(site.simd, site.x));
        // Where two slopes meet in a cell, the steeper may peak higher and yet be the lower floor.
        let juts = floor.simd_eq(NO_FLOOR) & top.simd_gt(own.y + own.spread.max(site.grid.step));
        let is_above = juts | floor.simd_gt(own.y + NEGLIGIBLE);
        let ceilings = if slab.role == Role::Lid { &mut self.lid } else { &mut self.ceiling };
        let lowered = bottom.min(load::<S, f32x16<S>>(simd, ceilings, x));
        store_where(mask(simd, slab.rows[site.row]) & is_above, lowered, ceilings, x);
    }

    /// Of two flush floors, the one under the cell's centre gives it its ground, and then the smaller.
    #[inline(always)]
    fn contest<S: Simd>(&mut self, site: &Site<S>, mut cells: Cells, newcomer: u32) {
        let Site { simd, pieces, x, .. } = *site;
        let breadth = |piece: &Piece| piece.bounds.size().x + piece.bounds.size().z;
        let piece = &pieces.list[newcomer as usize];
        let (covers, holders) = (centres_under(site, piece), load::<S, u32x16<S>>(simd, &self.piece, x));
        let mut won = 0;
        while cells != 0 {
            let holder = self.piece[x + cells.trailing_zeros() as usize];
            let (held, other) = (cells & bits(holders.simd_eq(holder)), &pieces.list[holder as usize]);
            let uncovered = !centres_under(site, other);
            won |=
                held & if breadth(piece) < breadth(other) { covers | uncovered } else { covers & uncovered };
            cells &= !held;
        }
        store_where(mask(simd, won), u32x16::splat(simd, piece.ground().0), &mut self.ground, x);
        store_where(mask(simd, won), u32x16::splat(simd, newcomer), &mut self.piece, x);
    }
}

/// The cells whose centres a piece covers.
#[inline(always)]
fn centres_under<S: Simd>(site: &Site<S>, piece: &Piece) -> Cells {
    let (lanes, mut cells) = (counting_from(site.simd, 0.0), Cells::MAX);
    for (a, b) in edges(site.pieces.footprint(piece)) {
        cells &= bits((lanes * (a.y - b.y) + side(a, b, site.at)).simd_ge(0.0));
    }
    cells
}
