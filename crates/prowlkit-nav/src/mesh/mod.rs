//! The navmesh: where one size of agent can stand, and how those places join.

mod fan;
mod landmarks;
mod locate;
mod march;
mod network;
mod random;
mod reach;
mod save;
mod slots;
mod survey;
mod tiles;
mod update;
mod view;

use prowlkit_world::{Link, Name};
use rustc_hash::FxHashMap;

pub(crate) use landmarks::{Landmarks, Target};
pub use locate::Spot;
pub(crate) use network::{Area, Exit, Gate, Network};
pub use save::{LoadError, SaveError};
pub(crate) use tiles::Tile;
pub use update::{BakeError, Update};
pub use view::{Crossing, Polygon};

use crate::bake::{Grid, TileKey};
use crate::costs::{CLIMB, JUMP};
use crate::{AgentProfile, Costs, UnknownCost};

/// Where an agent of one [`AgentProfile`] can go in a world.
///
/// Bake one for each size of agent. Queries take `&self`, so any number of threads can share it, and they
/// go on being answered between calls to [`update`](Self::update).
///
/// ```
/// use prowlkit_nav::{AgentProfile, NavMesh, PathOptions};
/// use prowlkit_world::{Solid, Units, Vec3, World};
///
/// let mut world = World::new(Units::Studs);
/// world.add_solid(Solid::block("Floor", Vec3::new(-40.0, -1.0, -40.0), Vec3::new(40.0, 0.0, 40.0)))?;
/// world.add_solid(Solid::block("Wall", Vec3::new(-1.0, 0.0, -20.0), Vec3::new(1.0, 12.0, 20.0)))?;
///
/// let mesh = NavMesh::bake(&world, &AgentProfile::studs())?;
/// let path = mesh.find_path(Vec3::X * -30.0, Vec3::X * 30.0, &PathOptions::default())?;
/// assert!(path.length() > 70.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct NavMesh {
    pub(crate) profile: AgentProfile,
    pub(crate) grid: Grid,
    pub(crate) tiles: FxHashMap<TileKey, Tile>,
    pub(crate) network: Network,
    /// For the default costs, and then for each set that it has been prepared for.
    pub(crate) landmarks: Vec<Landmarks>,
    /// The gates of the world's links.
    pub(crate) link_gates: Vec<u32>,
    pub(crate) loose_links: Vec<Link>,
    /// The materials and labels that the level began with, whether or not their tiles are baked.
    level_names: Vec<Name>,
    backlog: update::Backlog,
    reach: reach::Reach,
    revision: u64,
}

impl NavMesh {
    /// The agent that it was baked for.
    pub fn profile(&self) -> &AgentProfile {
        &self.profile
    }

    /// A number that grows whenever the navmesh changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The world's links that were left out, because an end has no walkable floor near it.
    pub fn loose_links(&self) -> &[Link] {
        &self.loose_links
    }

    /// Every name that a cost can be given for, sorted: materials, labels, `Jump` and `Climb`.
    pub fn labels(&self) -> Vec<Name> {
        let in_use = self.network.areas.iter().flat_map(|area| area.region.iter().chain([&area.name]));
        let loose = self.loose_links.iter().map(|link| &link.label).chain(&self.level_names);
        let mut names: Vec<Name> =
            in_use.chain(loose).cloned().chain([JUMP, CLIMB].map(Name::new_static)).collect();
        names.sort();
        names.dedup();
        names
    }

    /// The costs that match nothing in the level, which are likely mistyped.
    pub fn unknown_costs(&self, costs: &Costs) -> Vec<UnknownCost> {
        costs.unknown_among(&self.labels())
    }

    /// The distance within which two points are the same.
    pub(crate) fn tolerance(&self) -> f32 {
        self.grid.cell * 0.04
    }

    /// The tiles in an order that does not depend on how the navmesh was edited.
    pub(crate) fn sorted_tiles(&self) -> Vec<(TileKey, &Tile)> {
        let mut tiles: Vec<_> = self.tiles.iter().map(|(&key, tile)| (key, tile)).collect();
        tiles.sort_unstable_by_key(|&(key, _)| key);
        tiles
    }
}

impl std::fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NavMesh")
            .field("profile", &self.profile)
            .field("tiles", &self.tiles.len())
            .field("polygons", &self.polygon_count())
            .finish_non_exhaustive()
    }
}
