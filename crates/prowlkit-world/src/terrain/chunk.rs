//! Voxels, and run-length coded cubes of them.

use glam::IVec3;

use super::Terrain;
use crate::WorldError;

const SIDE: usize = Terrain::CHUNK_SIDE as usize;
const LAYER: usize = SIDE * SIDE;
const VOLUME: usize = LAYER * SIDE;

/// One cube of terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voxel {
    /// The ground's material, counted from 1 in the terrain's list. 0 is no ground.
    pub material: u8,
    /// How full of ground it is: `(fill + 1) / 256`. The surface lies that share of a voxel away
    /// from the centre, so a half-full voxel ends at its own face.
    pub fill: u8,
    /// How full of water it is: `(water + 1) / 256`, but none at 0.
    pub water: u8,
}

impl Voxel {
    /// Nothing.
    pub const AIR: Self = Self { material: 0, fill: 0, water: 0 };
    /// Full of water.
    pub const WATER: Self = Self { water: u8::MAX, ..Self::AIR };

    /// Full of ground.
    pub const fn ground(material: u8) -> Self {
        Self { material, fill: u8::MAX, water: 0 }
    }

    /// Whether it holds any ground.
    #[inline]
    pub const fn is_ground(self) -> bool {
        self.material != 0
    }

    pub(super) fn ground_share(self) -> f32 {
        (f32::from(self.fill) + 1.0) / 256.0
    }

    pub(super) fn water_share(self) -> f32 {
        (f32::from(self.water) + 1.0) / 256.0
    }
}

/// A bit for each layer of a chunk, lowest first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layers {
    pub with_ground: u32,
    pub without_ground: u32,
    pub with_water: u32,
    pub with_air: u32,
}

impl Layers {
    pub(super) const AIR: Self = Self { with_ground: 0, without_ground: !0, with_water: 0, with_air: !0 };
}

#[derive(Debug)]
pub(super) struct Chunk {
    /// Each voxel with the index at which its run ends. X runs fastest, then Z, then Y.
    pub runs: Box<[(u16, Voxel)]>,
    pub layers: Layers,
}

impl Chunk {
    pub(super) fn new(
        runs: impl Iterator<Item = (Voxel, u32)>,
        materials: usize,
    ) -> Result<Self, WorldError> {
        let wrong_count = WorldError::BadTerrain("does not hold 32,768 voxels");
        let (mut joined, mut layers) = (Vec::<(u16, Voxel)>::new(), Layers::default());
        let mut end = 0_usize;
        for (voxel, length) in runs.filter(|&(_, length)| length > 0) {
            let start = end;
            end = end.saturating_add(length as usize);
            if end > VOLUME {
                return Err(wrong_count);
            }
            if usize::from(voxel.material) >= materials {
                return Err(WorldError::BadTerrain("has an unknown material"));
            }
            let spanned = (u32::MAX << (start / LAYER)) & (u32::MAX >> (SIDE - 1 - (end - 1) / LAYER));
            let mark = |holds: bool| if holds { spanned } else { 0 };
            layers.with_ground |= mark(voxel.is_ground());
            layers.without_ground |= mark(!voxel.is_ground());
            layers.with_water |= mark(voxel.water > 0);
            layers.with_air |= mark(!voxel.is_ground() && voxel.water == 0);
            match joined.last_mut() {
                Some(last) if last.1 == voxel => last.0 = end as u16,
                _ => joined.push((end as u16, voxel)),
            }
        }
        if end == VOLUME { Ok(Self { runs: joined.into(), layers }) } else { Err(wrong_count) }
    }

    pub(super) fn voxel(&self, at: IVec3) -> Voxel {
        self.runs_from(index_of(at))[0].1
    }

    /// Fills `row` with the voxels from `at` on, along X.
    pub(super) fn read_row(&self, at: IVec3, row: &mut [Voxel]) {
        let (start, mut done) = (index_of(at), 0);
        for &(end, voxel) in self.runs_from(start) {
            let until = (usize::from(end) - start).min(row.len());
            row[done..until].fill(voxel);
            done = until;
            if done == row.len() {
                break;
            }
        }
    }

    fn runs_from(&self, index: usize) -> &[(u16, Voxel)] {
        &self.runs[self.runs.partition_point(|&(end, _)| usize::from(end) <= index)..]
    }
}

fn index_of(at: IVec3) -> usize {
    at.x as usize + at.z as usize * SIDE + at.y as usize * LAYER
}
