//! Decides which tiles to bake: all of them, those asked for, or those that a change has touched.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Vec3, Vec3Swizzles};
use prowlkit_world::{Aabb, Change, LoadedSpace, Name, World};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Landmarks, NavMesh, Tile};
use crate::bake::{Grid, TileKey, bake_tile};
use crate::{AgentProfile, ProfileError, crossings};

/// The most tiles that a level may touch: a square of 65,536 studs, or 18 km.
const MOST_TILES: u64 = 1 << 20;

/// Why a navmesh could not be baked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// The agent's size or abilities are out of range.
    #[error(transparent)]
    Profile(#[from] ProfileError),
    /// The level covers too much ground.
    #[error(
        "the level covers more than {MOST_TILES} tiles of {tile_size} x {tile_size} (reached at {part}); check its units"
    )]
    TooLarge {
        /// The solid that took it past the limit.
        part: Name,
        /// A tile's side.
        tile_size: f32,
    },
}

/// What one call to [`NavMesh::update`] did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    /// For each tile that was baked again, the part of it that was near a change. They span every height.
    pub rebuilt: Vec<Aabb>,
    /// How many tiles still wait.
    pub pending: usize,
}

/// The tiles that do not yet match the world.
#[derive(Clone, Debug, Default)]
pub(super) struct Backlog {
    /// Tiles with geometry that nobody has asked for.
    pub unbaked: BTreeSet<TileKey>,
    /// Tiles that a change has touched, by the world's revision when it was noticed.
    pub stale: BTreeSet<(u64, TileKey)>,
    /// The part of each stale tile that is near a change.
    touched: BTreeMap<TileKey, Aabb>,
    links_are_stale: bool,
    pub world_revision: u64,
    loaded: LoadedSpace,
}

impl Backlog {
    fn touch(&mut self, key: TileKey, part: Aabb) {
        if !self.unbaked.contains(&key) {
            self.touched.entry(key).and_modify(|known| *known = known.union(part)).or_insert_with(|| {
                self.stale.insert((self.world_revision, key));
                part
            });
        }
    }
}

/// Told how many steps of how many are done.
type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

impl NavMesh {
    /// Bakes the whole world, on all of rayon's threads.
    pub fn bake(world: &World, profile: &AgentProfile) -> Result<Self, BakeError> {
        Self::bake_with_progress(world, profile, &|_, _| {})
    }

    /// As [`bake`](Self::bake). `progress` is told, from any thread, how many steps of how many are done.
    pub fn bake_with_progress(
        world: &World,
        profile: &AgentProfile,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, BakeError> {
        let mut mesh = Self::on_demand(world, profile)?;
        let keys: Vec<TileKey> = std::mem::take(&mut mesh.backlog.unbaked).into_iter().collect();
        mesh.rebuild(world, &keys, progress);
        Ok(mesh)
    }

    /// A navmesh with nothing baked yet, for a world too large to bake whole. See
    /// [`bake_within`](Self::bake_within) and [`find_path_on_demand`](Self::find_path_on_demand).
    pub fn on_demand(world: &World, profile: &AgentProfile) -> Result<Self, BakeError> {
        let mut mesh = Self::empty(profile, world)?;
        mesh.backlog.unbaked = occupied_tiles(world, &mesh.grid)?;
        Ok(mesh)
    }

    pub(super) fn empty(profile: &AgentProfile, world: &World) -> Result<Self, ProfileError> {
        profile.validate()?;
        Ok(Self {
            profile: profile.clone(),
            grid: Grid::new(profile),
            tiles: Default::default(),
            network: Default::default(),
            landmarks: vec![Landmarks::default()],
            link_gates: Vec::new(),
            loose_links: Vec::new(),
            level_names: level_names(world),
            backlog: Backlog {
                world_revision: world.revision(),
                loaded: world.loaded_space().clone(),
                ..Backlog::default()
            },
            reach: Default::default(),
            revision: 0,
        })
    }

    /// Bakes what is not baked yet under `area`, at every height. Returns whether there was any.
    pub fn bake_within(&mut self, world: &World, area: Aabb) -> bool {
        self.bake_within_all(world, &[area])
    }

    /// As [`bake_within`](Self::bake_within), for several areas in one parallel batch.
    pub fn bake_within_all(&mut self, world: &World, areas: &[Aabb]) -> bool {
        let mut keys = BTreeSet::new();
        for range in areas.iter().map(|area| self.grid.tiles_over(area, 0.0)) {
            if range.count() < self.backlog.unbaked.len() as u64 {
                keys.extend(range.keys().filter(|key| self.backlog.unbaked.contains(key)));
            } else {
                keys.extend(self.backlog.unbaked.iter().filter(|&&key| range.contains(key)));
            }
        }
        self.bake_tiles(world, keys)
    }

    pub(crate) fn bake_tiles(&mut self, world: &World, keys: impl IntoIterator<Item = TileKey>) -> bool {
        let mut keys: Vec<TileKey> =
            keys.into_iter().filter(|key| self.backlog.unbaked.remove(key)).collect();
        keys.sort_unstable();
        if !keys.is_empty() {
            self.rebuild(world, &keys, &|_, _| {});
        }
        !keys.is_empty()
    }

    pub(crate) fn unbaked_tiles(&self) -> &BTreeSet<TileKey> {
        &self.backlog.unbaked
    }

    /// Whether the navmesh has been baked where `point` is. Only one made on demand can say no.
    pub fn is_baked(&self, point: Vec3) -> bool {
        !self.backlog.unbaked.contains(&self.grid.tile_at(point.xz()))
    }

    /// Whether all of the level has been baked. Only a navmesh made on demand can say no.
    pub fn is_whole(&self) -> bool {
        self.backlog.unbaked.is_empty()
    }

    pub(crate) fn is_loaded(&self, point: Vec3) -> bool {
        self.is_baked(point) && self.backlog.loaded.contains(point)
    }

    /// Whether [`update`](Self::update) has nothing to do.
    pub fn is_current(&self, world: &World) -> bool {
        self.matches(world) && self.backlog.loaded == *world.loaded_space()
    }

    pub(super) fn matches(&self, world: &World) -> bool {
        self.backlog.world_revision == world.revision() && self.backlog.stale.is_empty()
    }

    /// Catches up with the world that it was baked from, baking at most `max_tiles` tiles, oldest change
    /// first. Once none are pending the navmesh equals a fresh bake. With nothing to do it costs nothing.
    pub fn update(&mut self, world: &World, max_tiles: usize) -> Update {
        self.notice_changes(world);
        let backlog = &mut self.backlog;
        let mut keys: Vec<TileKey> =
            std::iter::from_fn(|| backlog.stale.pop_first()).take(max_tiles).map(|(_, key)| key).collect();
        keys.sort_unstable();
        let rebuilt = keys.iter().filter_map(|key| backlog.touched.remove(key)).collect();
        if !keys.is_empty() || backlog.links_are_stale {
            self.rebuild(world, &keys, &|_, _| {});
        }
        Update { rebuilt, pending: self.backlog.stale.len() }
    }

    fn notice_changes(&mut self, world: &World) {
        if self.backlog.loaded != *world.loaded_space() {
            self.backlog.loaded.clone_from(world.loaded_space());
        }
        let seen = std::mem::replace(&mut self.backlog.world_revision, world.revision());
        if seen == world.revision() {
            return;
        }
        let (grid, backlog) = (self.grid, &mut self.backlog);
        let mut lost_track = true;
        if let Some(changes) = world.changes_since(seen) {
            lost_track = false;
            for change in changes {
                match change {
                    Change::Links => backlog.links_are_stale = true,
                    Change::Geometry(area) => match grid.tiles_over(&area, grid.influence()) {
                        range if range.count() > MOST_TILES => lost_track = true,
                        range => {
                            let near = area.grown(Vec3::splat(grid.influence()).with_y(f32::INFINITY));
                            range.keys().for_each(|key| {
                                backlog.touch(key, near.intersection(grid.tile_bounds(key, 0.0)))
                            });
                        }
                    },
                }
            }
        }
        if lost_track {
            backlog.links_are_stale = true;
            for &key in self.tiles.keys().chain(&occupied_tiles(world, &grid).unwrap_or_default()) {
                backlog.touch(key, grid.tile_bounds(key, 0.0));
            }
        }
    }

    /// Bakes `keys`, which are sorted, with every crossing that may begin or end in them.
    fn rebuild(&mut self, world: &World, keys: &[TileKey], progress: Progress) {
        let _span = tracing::info_span!("bake", tiles = keys.len()).entered();
        let crosses = self.profile.can_jump || self.profile.can_climb;
        let around: BTreeSet<TileKey> =
            keys.iter().filter(|_| crosses).flat_map(|key| key.with_neighbours()).collect();
        let around = Vec::from_iter(around);
        let (done, steps) = (AtomicUsize::new(0), keys.len() + around.len());
        let count_step = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, steps);

        let grid = self.grid;
        let bake = |&key: &TileKey| (key, Tile::new(bake_tile(world, &grid, key), &grid, key));
        let tiles: Vec<(TileKey, Tile)> =
            keys.par_iter().with_max_len(1).map(bake).inspect(|_| count_step()).collect();

        self.begin_change();
        self.remove_tiles(keys, &around);
        self.insert_tiles(tiles);

        let found: Vec<_> = around
            .par_iter()
            .with_max_len(1)
            .map(|&key| crossings::find(self, world, key, keys))
            .inspect(|_| count_step())
            .collect();
        for (key, found) in around.into_iter().zip(found) {
            self.set_crossings(key, found);
        }
        self.finish_change(world);
    }

    /// Takes out the links, which may end anywhere, and forgets what was worked out from the old state.
    pub(super) fn begin_change(&mut self) {
        self.revision += 1;
        self.network.serial = (self.revision % u64::from(u32::MAX)) as u32 + 1;
        self.reach = Default::default();
        for gate in std::mem::take(&mut self.link_gates) {
            self.network.remove_gate(gate);
        }
    }

    pub(super) fn finish_change(&mut self, world: &World) {
        self.backlog.links_are_stale = false;
        self.insert_links(world);
        let new_gates = std::mem::take(&mut self.network.new_gates);
        for landmarks in &mut self.landmarks {
            landmarks.follow(&self.network, &new_gates, self.grid.tile_size());
        }
    }
}

fn level_names(world: &World) -> Vec<Name> {
    let solids = world.solids().flat_map(|(_, solid)| solid.label.iter().chain([&solid.material]));
    let regions = world.regions().filter_map(|(_, region)| region.label.as_ref());
    let links = world.links().map(|(_, link)| &link.label);
    let names: FxHashSet<&Name> = solids.chain(regions).chain(links).collect();
    let terrain = world
        .terrain()
        .into_iter()
        .flat_map(|terrain| terrain.materials())
        .map(|material| material.name.clone());
    names.into_iter().cloned().chain(terrain).collect()
}

/// Every tile that some solid or terrain reaches into.
fn occupied_tiles(world: &World, grid: &Grid) -> Result<BTreeSet<TileKey>, BakeError> {
    let solids = world
        .solids()
        .filter(|(_, solid)| solid.collides)
        .map(|(_, solid)| (solid.name.as_str(), solid.bounds()));
    let mut keys = FxHashSet::default();
    for (name, bounds) in solids.chain(world.terrain_bounds().map(|bounds| ("Terrain", bounds))) {
        let range = grid.tiles_over(&bounds, grid.cell);
        if range.count() <= MOST_TILES {
            keys.extend(range.keys());
        }
        if range.count().max(keys.len() as u64) > MOST_TILES {
            return Err(BakeError::TooLarge { part: name.into(), tile_size: grid.tile_size() });
        }
    }
    Ok(keys.into_iter().collect())
}
