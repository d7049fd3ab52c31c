//! Smooth terrain, from the `SmoothGrid` property.

use glam::IVec3;
use prowlkit_world::{Terrain, TerrainBuilder, TerrainMaterial, Voxel, WorldError};

use crate::bytes::Bytes;
use crate::{LoadError, limits};

const VOXEL_STUDS: f32 = 4.0;
const CHUNK_VOXELS: u32 = Terrain::CHUNK_SIDE.pow(3) as u32;

/// In the order of their numbers in the file, after air and water.
const GROUNDS: [&str; 21] = [
    "Grass",
    "Slate",
    "Concrete",
    "Brick",
    "Sand",
    "WoodPlanks",
    "Rock",
    "Glacier",
    "Snow",
    "Sandstone",
    "Mud",
    "Basalt",
    "Ground",
    "CrackedLava",
    "Asphalt",
    "Cobblestone",
    "Ice",
    "LeafyGrass",
    "Salt",
    "Limestone",
    "Pavement",
];

/// Decodes a `SmoothGrid`. Also returns how many chunks were left out for lying out of range.
pub fn read_terrain(grid: &[u8]) -> Result<(Terrain, usize), LoadError> {
    let mut bytes = Bytes(grid);
    if !matches!(bytes.array(), Some([1, 5])) {
        return Err(LoadError::malformed("the terrain is saved in a format that is not known"));
    }
    // The file has room for 62 kinds of ground. One that is newer than this list is still ground.
    let names = GROUNDS.into_iter().chain(std::iter::repeat("Ground")).take(62);
    let materials = names
        .map(|name| TerrainMaterial { name: name.into(), cubic: matches!(name, "Brick" | "WoodPlanks") });
    let mut builder = TerrainBuilder::new(VOXEL_STUDS, materials);
    let (mut chunk, mut runs) = (IVec3::ZERO, Vec::new());
    let (mut chunks, mut out_of_range) = (0, 0);
    while !bytes.is_empty() {
        chunks += 1;
        limits::check(chunks, limits::TERRAIN_CHUNKS, "chunks of terrain")?;
        let damaged =
            || LoadError::malformed(format!("the terrain is damaged or cut off in its chunk {chunks}"));
        chunk = chunk.wrapping_add(offset(bytes.array().ok_or_else(damaged)?));
        runs.clear();
        let mut voxels = 0;
        while voxels < CHUNK_VOXELS {
            let (voxel, length) = run(&mut bytes).ok_or_else(damaged)?;
            runs.push((voxel, length));
            voxels += length;
        }
        match builder.set_chunk(chunk, runs.iter().copied()) {
            Ok(()) => {}
            Err(WorldError::OutOfRange { .. }) => out_of_range += 1,
            Err(_) => return Err(damaged()),
        }
    }
    Ok((builder.build(), out_of_range))
}

/// Three big-endian numbers whose bytes take turns.
fn offset(bytes: [u8; 12]) -> IVec3 {
    IVec3::from([0, 1, 2].map(|axis| i32::from_be_bytes([0, 3, 6, 9].map(|place| bytes[axis + place]))))
}

#[inline]
fn run(bytes: &mut Bytes) -> Option<(Voxel, u32)> {
    let lead = bytes.u8()?;
    let fill = if lead & 0x40 == 0 { u8::MAX } else { bytes.u8()? };
    let repeats = if lead & 0x80 == 0 { None } else { Some(bytes.u8()?) };
    // A run of one is never written as a run, so that form marks a shore voxel with water in it.
    let water = if repeats == Some(0) { bytes.u8()? } else { 0 };
    let voxel = match lead & 0x3f {
        0 => Voxel::AIR,
        1 => Voxel { water: fill.max(1), ..Voxel::AIR },
        ground => Voxel { material: ground - 1, fill, water },
    };
    Some((voxel, u32::from(repeats.unwrap_or(0)) + 1))
}
