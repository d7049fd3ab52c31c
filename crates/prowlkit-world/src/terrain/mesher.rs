//! Meshes a chunk by surface nets.
//!
//! Each cell between eight voxel centres has one vertex, and each ground voxel has a quad toward
//! every neighbour without ground. Vertices depend on the voxels alone, so chunks meet exactly.

use glam::{IVec3, Vec3};

use super::surface::{Quad, Surface};
use super::{Patch, Terrain, Voxel, WATER};

const SIDE: i32 = Terrain::CHUNK_SIDE;
/// A chunk with a border of one voxel.
const PADDED: i32 = SIDE + 2;
/// The voxels along each side of a cluster of quads.
const CLUSTER: i32 = 2;
const NO_VERTEX: u32 = u32::MAX;

pub(super) fn mesh(terrain: &Terrain, patch: &Patch) -> Surface {
    let mut mesher = Mesher::new(terrain, patch);
    let mut starts = vec![0];
    let steps = || (0..SIDE).step_by(CLUSTER as usize);
    for y in steps().filter(|y| patch.layers >> y & ((1 << CLUSTER) - 1) != 0) {
        for (z, x) in steps().flat_map(|z| steps().map(move |x| (z, x))) {
            for cell in (0..8).map(|corner| IVec3::new(x, y, z) + corner_offset(corner)) {
                if patch.layers >> cell.y & 1 != 0 {
                    mesher.add_ground(cell);
                    mesher.add_water(cell);
                }
            }
            if starts.last() != Some(&(mesher.quads.len() as u32)) {
                starts.push(mesher.quads.len() as u32);
            }
        }
    }
    Surface::new(mesher.vertices, mesher.quads, starts)
}

struct Mesher<'t> {
    terrain: &'t Terrain,
    first_voxel: IVec3,
    voxels: Vec<Voxel>,
    /// The vertex of the cell whose lowest corner is each voxel.
    cell_vertices: Vec<u32>,
    vertices: Vec<Vec3>,
    quads: Vec<Quad>,
}

impl<'t> Mesher<'t> {
    fn new(terrain: &'t Terrain, patch: &Patch) -> Self {
        let mut voxels = vec![Voxel::AIR; PADDED.pow(3) as usize];
        let wanted = u64::from(patch.layers);
        let wanted = wanted | wanted << 1 | wanted << 2;
        // The part of the padded block that the neighbour at each offset supplies.
        let span = |offset: i32| (offset * SIDE).max(-1)..((offset + 1) * SIDE).min(SIDE + 1);
        for offset in (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1) {
            let Some(chunk) = terrain.chunks.get(&(patch.chunk + offset)) else { continue };
            for y in span(offset.y).filter(|y| wanted >> (y + 1) & 1 != 0) {
                for start in span(offset.z).map(|z| IVec3::new(span(offset.x).start, y, z)) {
                    let row = &mut voxels[index_of(start)..][..span(offset.x).len()];
                    chunk.read_row(start - offset * SIDE, row);
                }
            }
        }
        let cell_vertices = vec![NO_VERTEX; voxels.len()];
        let first_voxel = patch.chunk * SIDE;
        Self { terrain, first_voxel, voxels, cell_vertices, vertices: Vec::new(), quads: Vec::new() }
    }

    #[inline]
    fn voxel(&self, at: IVec3) -> Voxel {
        self.voxels[index_of(at)]
    }

    #[inline]
    fn add_ground(&mut self, at: IVec3) {
        let voxel = self.voxel(at);
        if !voxel.is_ground() {
            return;
        }
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            if !self.voxel(at + out).is_ground() {
                self.add_quad([at - u - v, at - v, at, at - u], voxel.material);
            }
            if !self.voxel(at - out).is_ground() {
                self.add_quad([at - u, at, at - v, at - u - v].map(|cell| cell - out), voxel.material);
            }
        }
    }

    #[inline]
    fn add_water(&mut self, at: IVec3) {
        let voxel = self.voxel(at);
        if voxel.water == 0 {
            return;
        }
        let above = self.voxel(at + IVec3::Y);
        if above.is_ground() || above.water > 0 {
            return;
        }
        // A bank can start as far back as its voxel's centre, and the water must meet it.
        let reach = |step: IVec3| {
            let beside = self.voxel(at + step);
            if beside.is_ground() && beside.water == 0 { 1.0 } else { 0.5 }
        };
        let [west, east, north, south] = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Z, IVec3::Z].map(reach);
        let corners = [(-west, -north), (-west, south), (east, south), (east, -north)]
            .map(|(x, z)| self.add_vertex(at, Vec3::new(x, voxel.water_share() - 0.5, z)));
        self.quads.push(Quad { corners, material: WATER });
    }

    fn add_quad(&mut self, cells: [IVec3; 4], material: u8) {
        let corners = cells.map(|cell| {
            if self.cell_vertices[index_of(cell)] == NO_VERTEX {
                self.cell_vertices[index_of(cell)] = self.add_vertex(cell, self.surface_in(cell));
            }
            self.cell_vertices[index_of(cell)]
        });
        self.quads.push(Quad { corners, material });
    }

    /// Adds the point that is `offset` voxels from the centre of the voxel `at`.
    fn add_vertex(&mut self, at: IVec3, offset: Vec3) -> u32 {
        self.vertices.push(((self.first_voxel + at).as_vec3() + 0.5 + offset) * self.terrain.voxel_size);
        self.vertices.len() as u32 - 1
    }

    /// The mean of the points at which the surface crosses the edges of a cell.
    fn surface_in(&self, cell: IVec3) -> Vec3 {
        let corners: [Voxel; 8] = std::array::from_fn(|corner| self.voxel(cell + corner_offset(corner)));
        let (mut sum, mut crossings, mut cubic) = (Vec3::ZERO, 0.0, true);
        for (corner, voxel) in corners.iter().enumerate().filter(|(_, voxel)| voxel.is_ground()) {
            cubic &= self.terrain.materials[usize::from(voxel.material)].cubic;
            for other in
                [corner ^ 1, corner ^ 2, corner ^ 4].into_iter().filter(|&other| !corners[other].is_ground())
            {
                sum += corner_offset(corner)
                    .as_vec3()
                    .lerp(corner_offset(other).as_vec3(), voxel.ground_share());
                crossings += 1.0;
            }
        }
        if cubic { Vec3::splat(0.5) } else { sum / crossings }
    }
}

#[inline]
fn corner_offset(corner: usize) -> IVec3 {
    IVec3::new(corner as i32 & 1, corner as i32 >> 2, corner as i32 >> 1 & 1)
}

#[inline]
fn index_of(at: IVec3) -> usize {
    (at.x + 1 + (at.z + 1) * PADDED + (at.y + 1) * PADDED * PADDED) as usize
}
