//! A tiled Detour navmesh, baked by Recast.

use std::collections::BTreeSet;
use std::ptr::null_mut;
use std::slice;

use prowlkit_world::{Aabb, Vec3};
use rayon::prelude::*;
use recastnavigation_sys::*;

use super::tile::{self, Tile};
use super::{Owned, Settings, require};
use crate::peers::grid::{Grid, Sorted};

/// Bits of a polygon reference that Detour shares between tiles and their polygons.
const REFERENCE_BITS: u32 = 22;

/// The navmesh, with each tile's triangles kept ready for a rebuild.
pub struct TiledMesh {
    pub(super) navmesh: Owned<dtNavMesh>,
    pub(super) settings: Settings,
    grid: Grid,
    triangles: Sorted,
    /// How many polygons the bake made.
    pub polygons: usize,
}

/// One tile's polygons, as indices into its vertices.
pub struct TilePolygons {
    pub vertices: Vec<Vec3>,
    pub polygons: Vec<Vec<usize>>,
}

impl TiledMesh {
    /// Sorts the triangles into tiles and bakes those on the current threads. Floor within a `dear`
    /// box gets an area type of its own.
    pub fn bake(triangles: &[[Vec3; 3]], dear: &[Aabb], settings: Settings) -> Self {
        let (grid, sorted) = Grid::sort(triangles, settings);
        let build =
            |(&place, faces): (_, &Vec<_>)| tile::build(&settings, place, grid.area_of(place), faces, dear);
        let tiles: Vec<_> = sorted.par_iter().filter_map(build).collect();

        let tile_bits = sorted.len().next_power_of_two().ilog2();
        let parameters = dtNavMeshParams {
            orig: grid.bounds.min.to_array(),
            tileWidth: settings.tile_width(),
            tileHeight: settings.tile_width(),
            maxTiles: 1 << tile_bits,
            maxPolys: 1 << (REFERENCE_BITS - tile_bits),
        };
        let mut navmesh = Owned::new(dtAllocNavMesh, dtFreeNavMesh);
        require(unsafe { navmesh.init(&parameters) }, "make a navmesh");
        let polygons = tiles.iter().map(|tile| tile.polygons).sum();
        let mut mesh = Self { navmesh, settings, grid, triangles: sorted, polygons };
        tiles.into_iter().for_each(|tile| mesh.add(tile));
        mesh
    }

    /// Rebuilds the tiles under the `changed` boxes, from the level's triangles and `extra` ones.
    pub fn rebuild(&mut self, changed: &[Aabb], extra: &[[Vec3; 3]]) {
        let places: BTreeSet<_> = changed.iter().flat_map(|&area| self.grid.tiles_under(area)).collect();
        for &[x, z] in &places {
            let Some(fixed) = self.triangles.get(&[x, z]) else { continue };
            let tile =
                tile::build(&self.settings, [x, z], self.grid.area_of([x, z]), &[fixed, extra].concat(), &[]);
            let old = unsafe { self.navmesh.getTileRefAt(x, z, 0) };
            if old != 0 {
                require(unsafe { self.navmesh.removeTile(old, null_mut(), null_mut()) }, "remove a tile");
            }
            tile.into_iter().for_each(|tile| self.add(tile));
        }
    }

    /// The polygons, for peers that cannot bake their own.
    pub fn tile_polygons(&self) -> impl Iterator<Item = TilePolygons> {
        (0..unsafe { self.navmesh.getMaxTiles() }).filter_map(|index| unsafe {
            let tile = &*self.navmesh.getTile(index);
            let header = tile.header.as_ref()?;
            let corners = |polygon: &dtPoly| {
                polygon.verts[..polygon.vertCount.into()].iter().map(|&corner| corner.into()).collect()
            };
            Some(TilePolygons {
                vertices: slice::from_raw_parts(tile.verts.cast(), header.vertCount as usize).to_vec(),
                polygons: slice::from_raw_parts(tile.polys, header.polyCount as usize)
                    .iter()
                    .map(corners)
                    .collect(),
            })
        })
    }

    fn add(&mut self, tile: Tile) {
        let flags = dtTileFlags_DT_TILE_FREE_DATA as i32;
        require(unsafe { self.navmesh.addTile(tile.data, tile.size, flags, 0, null_mut()) }, "add a tile");
    }
}
