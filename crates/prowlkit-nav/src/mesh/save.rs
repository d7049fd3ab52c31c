//! Saved navmeshes.
//!
//! A file is `PROWLNAV`, a version (u32), a checksum (u64, XXH3) of all that follows it, the body's size
//! (u64), and the body: an LZ4 block of postcard. Numbers are little-endian. Only baked tiles are stored;
//! portals between tiles, links and landmarks are worked out again on loading.

use std::sync::Arc;

use glam::Vec3;
use prowlkit_world::{Name, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{NavMesh, Tile};
use crate::bake::{BakedTile, TileKey};
use crate::crossings::{Found, Held};
use crate::{Action, AgentProfile, Spot};

const MAGIC: &[u8; 8] = b"PROWLNAV";
const VERSION: u32 = 1;
/// The largest body that is unpacked.
const MOST_BYTES: u64 = 1 << 30;

/// Why a navmesh could not be saved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The world has changed since the navmesh last caught up with it.
    #[error("the navmesh is behind the world; call `update` until nothing is pending")]
    Outdated,
    /// It could not be loaded again.
    #[error("the navmesh is larger than the {MOST_BYTES} bytes that a file may hold")]
    TooLarge,
}

/// Why a saved navmesh was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is some other kind of file.
    #[error("this is not a saved navmesh")]
    NotANavMesh,
    /// A later release wrote it.
    #[error(
        "the navmesh has format version {found}, and this release reads version {VERSION}; upgrade Prowlkit"
    )]
    UnknownVersion {
        /// The file's version.
        found: u32,
    },
    /// It does not match its checksum.
    #[error("the navmesh is cut off or damaged; bake it again")]
    Damaged,
    /// The level is not the one that it was baked from.
    #[error("the navmesh was baked from another level, or the level has changed; bake it again")]
    OtherLevel,
}

#[derive(Serialize, Deserialize)]
struct Body {
    fingerprint: u64,
    profile: AgentProfile,
    unbaked: Vec<TileKey>,
    tiles: Vec<(TileKey, Arc<BakedTile>)>,
    /// For each tile.
    crossings: Vec<Vec<SavedCrossing>>,
}

#[derive(Serialize, Deserialize)]
struct SavedCrossing {
    /// Each end's tile, its polygon's index there, and its position.
    ends: [(TileKey, u32, Vec3); 2],
    action: Action,
    region: Option<Name>,
    take_off: u32,
}

impl NavMesh {
    /// The navmesh as bytes, for [`load`](Self::load). `world` is the one that it was baked from.
    pub fn save(&self, world: &World) -> Result<Vec<u8>, SaveError> {
        if !self.matches(world) {
            return Err(SaveError::Outdated);
        }
        let tiles = self.sorted_tiles();
        let homes: FxHashMap<u32, (TileKey, u32)> = tiles
            .iter()
            .flat_map(|&(key, tile)| {
                tile.polygons.iter().zip(0..).map(move |(&id, index)| (id, (key, index)))
            })
            .collect();
        let save_crossing = |&held: &Held| {
            let Found { from, to, action, region, take_off, .. } = self.recall(held);
            let end = |end: Spot| homes.get(&end.polygon).map(|&(key, index)| (key, index, end.position));
            Some(SavedCrossing { ends: [end(from)?, end(to)?], action, region, take_off })
        };
        let body = Body {
            fingerprint: world.fingerprint(),
            profile: self.profile.clone(),
            unbaked: self.backlog.unbaked.iter().copied().collect(),
            tiles: tiles.iter().map(|&(key, tile)| (key, Arc::clone(&tile.baked))).collect(),
            crossings: tiles
                .iter()
                .map(|(_, tile)| tile.crossings.iter().filter_map(save_crossing).collect())
                .collect(),
        };
        let body = postcard::to_stdvec(&body)
            .ok()
            .filter(|body| body.len() as u64 <= MOST_BYTES)
            .ok_or(SaveError::TooLarge)?;
        let checked = [&(body.len() as u64).to_le_bytes()[..], &lz4_flex::block::compress(&body)].concat();
        Ok([MAGIC, &VERSION.to_le_bytes()[..], &xxh3_64(&checked).to_le_bytes(), &checked].concat())
    }

    /// Reads a saved navmesh of `world`. It answers as a fresh bake does, and can be updated like one.
    pub fn load(bytes: &[u8], world: &World) -> Result<Self, LoadError> {
        let body = read_body(bytes)?;
        if body.fingerprint != world.fingerprint() {
            return Err(LoadError::OtherLevel);
        }
        let in_order = body.tiles.is_sorted_by(|a, b| a.0 < b.0);
        if !in_order || !body.tiles.iter().all(|(_, tile)| tile.is_sound()) {
            return Err(LoadError::Damaged);
        }
        let mut mesh = Self::empty(&body.profile, world).map_err(|_| LoadError::Damaged)?;
        mesh.backlog.unbaked = body
            .unbaked
            .into_iter()
            .filter(|key| body.tiles.binary_search_by_key(key, |tile| tile.0).is_err())
            .collect();
        let keys: Vec<TileKey> = body.tiles.iter().map(|&(key, _)| key).collect();
        let grid = mesh.grid;
        let prepare = |(key, baked)| (key, Tile::new(Arc::unwrap_or_clone(baked), &grid, key));
        mesh.begin_change();
        mesh.insert_tiles(body.tiles.into_par_iter().map(prepare).collect());
        for (&owner, crossings) in keys.iter().zip(body.crossings) {
            let found = crossings.into_iter().map(|saved| mesh.restore(owner, saved)).collect::<Option<_>>();
            mesh.set_crossings(owner, found.ok_or(LoadError::Damaged)?);
        }
        mesh.finish_change(world);
        Ok(mesh)
    }

    fn restore(&self, owner: TileKey, saved: SavedCrossing) -> Option<Found> {
        let [from, to] = saved.ends.map(|(key, index, position)| {
            let polygon = *self.tiles.get(&key)?.polygons.get(index as usize)?;
            (position.is_finite() && owner.with_neighbours().any(|near| near == key))
                .then(|| self.spot(polygon, position))
        });
        let generated = match saved.action {
            Action::Jump | Action::Drop => self.profile.can_jump,
            action => action == Action::Climb && self.profile.can_climb,
        };
        let SavedCrossing { action, region, take_off, .. } = saved;
        generated.then_some(Found { from: from?, to: to?, action, region, take_off, gate: None })
    }
}

fn read_body(bytes: &[u8]) -> Result<Body, LoadError> {
    let cut_off = !bytes.is_empty() && MAGIC.starts_with(bytes);
    let rest =
        bytes.strip_prefix(MAGIC).ok_or(if cut_off { LoadError::Damaged } else { LoadError::NotANavMesh })?;
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
    let found = u32::from_le_bytes(*version);
    if found != VERSION {
        return Err(LoadError::UnknownVersion { found });
    }
    let unpack = || {
        let (_, checked) = rest
            .split_first_chunk()
            .filter(|(sum, checked)| u64::from_le_bytes(**sum) == xxh3_64(checked))?;
        let (size, packed) = checked.split_first_chunk()?;
        // LZ4 packs at most 255 bytes into one.
        let size = Some(u64::from_le_bytes(*size))
            .filter(|&size| size <= MOST_BYTES.min(packed.len() as u64 * 255))?;
        postcard::from_bytes(&lz4_flex::block::decompress(packed, size as usize).ok()?).ok()
    };
    unpack().ok_or(LoadError::Damaged)
}
