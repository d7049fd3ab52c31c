//! Gathers chunks, and works out which of them can hold surface without meshing any.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::chunk::{Chunk, Layers};
use super::{Patch, SurfaceCache, Terrain, TerrainMaterial, Voxel};
use crate::bvh::Bvh;
use crate::error::check_range;
use crate::{Aabb, WorldError};

/// Makes a [`Terrain`], chunk by chunk.
#[derive(Debug)]
pub struct TerrainBuilder {
    voxel_size: f32,
    materials: Vec<TerrainMaterial>,
    chunks: FxHashMap<IVec3, Chunk>,
}

impl TerrainBuilder {
    /// Starts a terrain of voxels `voxel_size` wide. Voxels count `materials` from 1.
    pub fn new(voxel_size: f32, materials: impl IntoIterator<Item = TerrainMaterial>) -> Self {
        let water = TerrainMaterial { name: "Water".into(), cubic: false };
        Self {
            voxel_size,
            materials: [water].into_iter().chain(materials).collect(),
            chunks: FxHashMap::default(),
        }
    }

    /// Sets the chunk whose first voxel is `chunk * 32`, from runs of equal voxels with their
    /// lengths. X runs fastest, then Z, then Y.
    pub fn set_chunk(
        &mut self,
        chunk: IVec3,
        runs: impl IntoIterator<Item = (Voxel, u32)>,
    ) -> Result<(), WorldError> {
        // With voxels no smaller than this, their coordinates stay far inside an i32.
        if !(0.01..f32::INFINITY).contains(&self.voxel_size) {
            return Err(WorldError::BadTerrain("has voxels narrower than 0.01"));
        }
        let side = Terrain::CHUNK_SIDE as f32 * self.voxel_size;
        check_range(&"Terrain".into(), &Aabb::new(chunk.as_vec3() * side, (chunk.as_vec3() + 1.0) * side))?;
        self.chunks.insert(chunk, Chunk::new(runs.into_iter(), self.materials.len())?);
        Ok(())
    }

    /// Sets a chunk by asking for each voxel, by its coordinates on the whole terrain's grid.
    pub fn fill_chunk(
        &mut self,
        chunk: IVec3,
        mut voxel: impl FnMut(IVec3) -> Voxel,
    ) -> Result<(), WorldError> {
        let side = Terrain::CHUNK_SIDE;
        let cells =
            (0..side.pow(3)).map(|index| IVec3::new(index % side, index / side / side, index / side % side));
        self.set_chunk(chunk, cells.map(|cell| (voxel(chunk * side + cell), 1)))
    }

    /// The finished terrain.
    pub fn build(self) -> Terrain {
        let mut order: Vec<IVec3> = self.chunks.keys().copied().collect();
        order.sort_unstable_by_key(IVec3::to_array);
        let patches: Vec<Patch> = order.iter().filter_map(|&chunk| self.patch(chunk)).collect();
        Terrain {
            tree: Bvh::new((0..).zip(patches.iter().map(|patch| patch.bounds))),
            cache: SurfaceCache::new(patches.len()),
            digest: self.digest(&order),
            voxel_size: self.voxel_size,
            materials: self.materials,
            chunks: self.chunks,
            patches,
        }
    }

    fn patch(&self, chunk: IVec3) -> Option<Patch> {
        let beside = |step: IVec3| self.chunks.get(&(chunk + step)).map_or(Layers::AIR, |chunk| chunk.layers);
        let (own, above, below) = (beside(IVec3::ZERO), beside(IVec3::Y), beside(IVec3::NEG_Y));
        let sides = [IVec3::ZERO, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];
        let open = sides.into_iter().fold(0, |open, step| open | beside(step).without_ground)
            | (own.without_ground >> 1 | above.without_ground << 31)
            | (own.without_ground << 1 | below.without_ground >> 31);
        let under_air = own.with_air >> 1 | above.with_air << 31;
        let layers = own.with_ground & open | own.with_water & under_air;
        (layers != 0).then(|| {
            let (side, first) = (Terrain::CHUNK_SIDE as f32, (chunk * Terrain::CHUNK_SIDE).as_vec3());
            let low = Vec3::new(0.0, layers.trailing_zeros() as f32, 0.0);
            let high = Vec3::new(side, side - layers.leading_zeros() as f32, side);
            // A full voxel swells to its neighbours' centres.
            let bounds =
                Aabb::new((first + low - 0.5) * self.voxel_size, (first + high + 0.5) * self.voxel_size);
            Patch { chunk, layers, bounds }
        })
    }

    fn digest(&self, order: &[IVec3]) -> u64 {
        let mut hasher = Xxh3Default::new();
        for material in &self.materials {
            hasher.update(material.name.as_bytes());
            hasher.update(&[0xff, u8::from(material.cubic)]);
        }
        let mut bytes = Vec::new();
        for chunk in order {
            bytes.clear();
            bytes.extend(chunk.to_array().map(i32::to_le_bytes).as_flattened());
            for &(end, Voxel { material, fill, water }) in &self.chunks[chunk].runs {
                let [low, high] = end.to_le_bytes();
                bytes.extend([low, high, material, fill, water]);
            }
            hasher.update(&bytes);
        }
        hasher.digest()
    }
}
