//! Puts baked tiles into the network, joins them along their borders, and takes them out again.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use prowlkit_world::Aabb;

use super::NavMesh;
use super::network::{Area, Gate, Hub, Patch, Shape};
use crate::Action;
use crate::bake::{BakedTile, Direction, Edge, Grid, TileKey};
use crate::buckets::Buckets;
use crate::crossings::Held;
use crate::flat::{self, edges};

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub baked: Arc<BakedTile>,
    /// The id of each of the baked polygons, and of each patch.
    pub polygons: Vec<u32>,
    pub patches: Vec<u32>,
    /// The bounds of the polygons.
    pub buckets: Buckets,
    /// The crossings that were found from this tile.
    pub crossings: Vec<Held>,
    borders: [Vec<BorderEdge>; 4],
}

#[derive(Clone, Copy, Debug)]
struct BorderEdge {
    /// The index among the tile's polygons.
    polygon: usize,
    edge: u8,
    /// The ends, the lesser along the border first, with whether a wall touches each.
    ends: [(Vec3, bool); 2],
}

/// How far along a border on that side a point is.
fn along(side: Direction, point: Vec3) -> f32 {
    if matches!(side, Direction::East | Direction::West) { point.z } else { point.x }
}

impl Tile {
    /// Does the part of the work that needs no other tile.
    pub fn new(baked: BakedTile, grid: &Grid, key: TileKey) -> Self {
        let mut borders: [Vec<BorderEdge>; 4] = Default::default();
        let mut bounds = Vec::with_capacity(baked.polygons.len());
        for (index, polygon) in baked.polygons.iter().enumerate() {
            let corners = baked.corners_of(polygon);
            let mut extent = Aabb::from_points(corners.iter().map(|corner| corner.position));
            (extent.min.y, extent.max.y) = baked.patches[polygon.patch as usize].relief.range();
            bounds.push(extent);
            for (edge, (a, b)) in edges(corners).enumerate() {
                if let Edge::Border(side) = a.edge {
                    let mut ends = [a, b].map(|corner| (corner.position, corner.walled));
                    ends.sort_by(|a, b| along(side, a.0).total_cmp(&along(side, b.0)));
                    borders[side as usize].push(BorderEdge { polygon: index, edge: edge as u8, ends });
                }
            }
        }
        let buckets = Buckets::new(grid.tile_corner(key), grid.tile_size(), bounds);
        Self {
            baked: Arc::new(baked),
            polygons: Vec::new(),
            patches: Vec::new(),
            buckets,
            crossings: Vec::new(),
            borders,
        }
    }
}

impl NavMesh {
    pub(crate) fn insert_tiles(&mut self, tiles: Vec<(TileKey, Tile)>) {
        let polygons: usize = tiles.iter().map(|(_, tile)| tile.baked.polygons.len()).sum();
        self.network.shapes.reserve(polygons);
        self.network.hubs.reserve(polygons);
        self.network.gates.reserve(polygons * 3 / 2);
        for (key, mut tile) in tiles.into_iter().filter(|(_, tile)| !tile.baked.polygons.is_empty()) {
            self.add_polygons(key, &mut tile);
            for side in Direction::ALL {
                self.stitch(&tile, key, side);
            }
            self.tiles.insert(key, tile);
        }
    }

    /// Removes tiles, with every crossing that begins or ends in them. `around` are the owners of those.
    pub(crate) fn remove_tiles(&mut self, keys: &[TileKey], around: &[TileKey]) {
        let network = &mut self.network;
        let removed: Vec<Tile> = keys.iter().filter_map(|key| self.tiles.remove(key)).collect();
        removed.iter().flat_map(|tile| &tile.crossings).for_each(|held| network.remove_gate(held.gate));
        for tile in removed {
            tile.polygons.into_iter().rev().for_each(|polygon| network.remove_polygon(polygon));
            tile.patches.into_iter().for_each(|patch| drop(network.patches.remove(patch)));
        }
        for key in around {
            if let Some(tile) = self.tiles.get_mut(key) {
                tile.crossings.retain(|held| network.has_kept_gate(held.gate, u32::MAX));
            }
        }
    }

    fn add_polygons(&mut self, key: TileKey, tile: &mut Tile) {
        let (network, baked) = (&mut self.network, &*tile.baked);
        let serial = network.serial;
        let mut areas = Vec::with_capacity(baked.patches.len());
        for patch in &baked.patches {
            tile.patches.push(network.patches.insert(Patch { tile: key, ..Patch::default() }));
            areas.push(network.area_id(Area {
                name: patch.material.clone(),
                region: patch.label.clone(),
                is_crossing: false,
            }));
        }
        for polygon in &baked.polygons {
            let local = polygon.patch as usize;
            let corners: smallvec::SmallVec<_> =
                baked.corners_of(polygon).iter().map(|corner| corner.position).collect();
            let (patch, size) = (tile.patches[local], flat::area(&corners).max(0.0));
            let relief = baked.patches[local].relief.clone();
            network.hubs.insert(Hub { area: areas[local], patch, exits: Default::default() });
            network.arrivals.insert(Vec::new());
            let id = network.shapes.insert(Shape { corners, relief, serial });
            let patch = &mut network.patches[patch];
            patch.area += size;
            patch.polygons.push((id, patch.area));
            tile.polygons.push(id);
        }
        for (index, polygon) in baked.polygons.iter().enumerate() {
            for (own_edge, (a, b)) in edges(baked.corners_of(polygon)).enumerate() {
                if let Edge::Shared { polygon: other, edge } = a.edge
                    && index < other as usize
                {
                    let polygons = [tile.polygons[index], tile.polygons[other as usize]];
                    let (ends, walled) = ([a.position, b.position], [a.walled, b.walled]);
                    network.add_portal(
                        Gate { ends, polygons, action: Action::Walk, walled, area: 0 },
                        [own_edge as u8, edge],
                    );
                }
            }
        }
    }

    /// Adds a portal wherever an edge on that side of the tile overlaps one of its neighbour's.
    fn stitch(&mut self, tile: &Tile, key: TileKey, side: Direction) {
        let (x, z) = side.offset();
        let Some(neighbour) = self.tiles.get(&key.offset(x, z)) else { return };
        let (tolerance, rise) =
            (self.tolerance(), (self.grid.step + 1.0).min(self.grid.height / 2.0) * self.grid.cell);
        for ours in &tile.borders[side as usize] {
            for theirs in &neighbour.borders[side.back() as usize] {
                // The inner of each pair of ends; of two at one place, either may know of a wall.
                let inner = |end: usize, sign: f32| {
                    let (a, b) = (ours.ends[end], theirs.ends[end]);
                    let lead = sign * (along(side, a.0) - along(side, b.0));
                    let walled = (a.1 && lead > -tolerance) || (b.1 && lead < tolerance);
                    (if lead > 0.0 { a.0 } else { b.0 }, walled)
                };
                let mut ends = [inner(0, 1.0), inner(1, -1.0)];
                if along(side, ends[1].0) - along(side, ends[0].0) <= tolerance {
                    continue;
                }
                let polygons = [tile.polygons[ours.polygon], neighbour.polygons[theirs.polygon]];
                let middle = ends[0].0.midpoint(ends[1].0).xz();
                let [here, there] =
                    polygons.map(|polygon| self.network.shapes[polygon].relief.height(middle));
                if (here - there).abs() > rise {
                    continue;
                }
                if matches!(side, Direction::North | Direction::West) {
                    ends.reverse();
                }
                let gate = Gate {
                    ends: ends.map(|end| end.0),
                    polygons,
                    action: Action::Walk,
                    walled: ends.map(|end| end.1),
                    area: 0,
                };
                self.network.add_portal(gate, [ours.edge, theirs.edge]);
            }
        }
    }
}
