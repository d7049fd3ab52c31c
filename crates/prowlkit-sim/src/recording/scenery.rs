//! Follows the level and its navmeshes as they change.

use std::hash::Hasher;

use prowlkit_nav::{AgentProfile, Costs, Crossing, NavMesh};
use prowlkit_world::{Name, Region, RegionId, Solid, SolidId, Vec3, World};
use rustc_hash::FxHasher;

use super::drape::drape;
use super::history::{During, History};

/// Comparing a whole navmesh is costly, so one that never settles is looked at only this often, in seconds.
const NAVMESH_INTERVAL: f64 = 0.5;

/// A polygon of a navmesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Floor {
    /// Its corners, in order.
    pub corners: Vec<Vec3>,
    /// Triangles that follow its hills and stairs; none where its corners describe it.
    pub relief: Vec<[Vec3; 3]>,
    /// What it is made of.
    pub material: Name,
    /// The label of its region or modifier.
    pub label: Option<Name>,
}

/// The navmesh of one size of agent, over time.
#[derive(Debug)]
pub struct NavmeshHistory {
    /// Whom it is for.
    pub profile: AgentProfile,
    /// The costs of the first kind of agent that used it.
    pub costs: Costs,
    floors: History<u64, Floor>,
    crossings: History<u64, Crossing>,
    /// The revision that was last compared, and when.
    seen: Option<(u64, f64)>,
}

impl NavmeshHistory {
    /// Every polygon that it ever had.
    pub fn floors(&self) -> &[During<Floor>] {
        &self.floors.versions
    }

    /// Every jump, drop, climb and link that it ever had.
    pub fn crossings(&self) -> &[During<Crossing>] {
        &self.crossings.versions
    }

    pub(super) fn new(profile: AgentProfile) -> Self {
        let (floors, crossings) = Default::default();
        Self { profile, costs: Costs::default(), floors, crossings, seen: None }
    }

    pub(super) fn update(&mut self, time: f64, mesh: &NavMesh) {
        if self
            .seen
            .is_some_and(|(revision, when)| revision == mesh.revision() || time < when + NAVMESH_INTERVAL)
        {
            return;
        }
        self.seen = Some((mesh.revision(), time));
        self.floors.update(
            time,
            mesh.polygons().map(|polygon| (key(polygon.corners(), polygon.material()), polygon)),
            |floor, polygon| floor.label.as_ref() == polygon.label(),
            |polygon| Floor {
                corners: polygon.corners().to_vec(),
                relief: drape(&polygon, self.profile.height),
                material: polygon.material().clone(),
                label: polygon.label().cloned(),
            },
        );
        self.crossings.update(
            time,
            mesh.crossings().map(|crossing| (key(&[crossing.from, crossing.to], &crossing.label), crossing)),
            |kept, crossing| kept.action == crossing.action,
            |crossing| crossing,
        );
    }
}

/// Ids change when a tile is rebuilt, so polygons and crossings are known by what they are.
fn key(points: &[Vec3], label: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(label.as_bytes());
    for coordinate in points.iter().flat_map(Vec3::to_array) {
        hasher.write(&coordinate.to_le_bytes());
    }
    hasher.finish()
}

#[derive(Debug, Default)]
pub(super) struct WorldHistory {
    pub(super) solids: History<SolidId, (SolidId, Solid)>,
    pub(super) regions: History<RegionId, Region>,
    revision: Option<u64>,
}

impl WorldHistory {
    pub(super) fn update(&mut self, time: f64, world: &World) {
        if self.revision.replace(world.revision()) == Some(world.revision()) {
            return;
        }
        self.solids.update(
            time,
            world.solids().map(|member| (member.0, member)),
            |(_, kept), (_, solid)| kept == *solid,
            |(id, solid)| (id, solid.clone()),
        );
        self.regions.update(time, world.regions(), |kept, region| kept == *region, Region::clone);
    }
}
