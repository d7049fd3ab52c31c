//! Serves the paths that scripts ask for, from a navmesh per size of agent, baked when first needed.

use std::sync::Arc;

use glam::Vec3;
use prowlkit_nav::{AgentProfile, NavMesh, PathEvent, PathOptions, PathWatch, Reason, Waypoint, explain};
use prowlkit_world::{Aabb, World};
use slotmap::SecondaryMap;

use crate::bakery::Bakery;
use crate::data::enums;
use crate::fault::{Fault, Result};
use crate::game::Game;
use crate::schedule::Task;
use crate::tree::Id;

/// The most navmeshes that are kept. The one unused for longest goes first.
pub const MOST_MESHES: usize = 16;

/// Frames between two looks at whether paths have been blocked.
const WATCH_FRAMES: u64 = 10;

/// What CalculationSecondsTimeout buys. It counts nodes, so that a run does not depend on the machine.
const NODES_PER_SECOND: f64 = 1e6;

/// How far around a path ground is baked ahead of need, in studs: at first, and at most. Each bake has a cost
/// that grows with the whole navmesh, so this doubles every time.
const BAKE_AHEAD: [f32; 2] = [128.0, 1024.0];
/// A ComputeAsync that is waiting.
pub struct Request {
    pub path: Id,
    pub from: Vec3,
    pub to: Vec3,
    pub resume: Task,
}

/// What a Path has beyond its properties.
struct Route {
    profile: AgentProfile,
    options: PathOptions,
    /// What was last asked of it.
    ends: Option<(Vec3, Vec3)>,
    found: Option<PathWatch>,
}

#[derive(Default)]
pub struct Navigation {
    pub bakery: Option<Arc<Bakery>>,
    /// How far the last bake went ahead of need.
    baked_ahead: f32,
    /// The most recently used last.
    meshes: Vec<NavMesh>,
    routes: SecondaryMap<Id, Route>,
    requests: Vec<Request>,
    /// The world's revision when paths were last checked.
    watched_revision: u64,
    /// The Paths computed in this frame.
    pub fresh: Vec<Id>,
}

impl Navigation {
    pub fn add_route(&mut self, path: Id, profile: AgentProfile, options: PathOptions) {
        self.routes.insert(path, Route { profile, options, ends: None, found: None });
    }

    /// The longest straight distance that a Path may be asked for.
    pub fn longest(&self, path: Id) -> Option<f32> {
        self.routes.get(path)?.options.max_distance
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn meshes(&self) -> &[NavMesh] {
        &self.meshes
    }

    pub fn subjects(&self) -> impl Iterator<Item = Id> {
        self.requests.iter().map(|request| request.path).chain(self.fresh.iter().copied())
    }

    pub fn retain(&mut self, reached: &SecondaryMap<Id, ()>) {
        self.routes.retain(|id, _| reached.contains_key(id));
    }
}

impl Game {
    pub fn waypoints(&self, path: Id) -> &[Waypoint] {
        let found = self.navigation.routes.get(path).and_then(|route| route.found.as_ref());
        found.map_or(&[], |watch| &watch.path().waypoints)
    }

    /// Runs `work` with a Path's route and its navmesh, brought up to date with the world.
    fn with_mesh<T>(
        &mut self,
        path: Id,
        work: impl FnOnce(&mut Route, &mut NavMesh, &World) -> T,
    ) -> Result<T> {
        self.sync_world();
        let Navigation { bakery, meshes, routes, .. } = &mut self.navigation;
        let route = routes.get_mut(path).ok_or("this Path did not come from PathfindingService")?;
        match meshes.iter().position(|mesh| *mesh.profile() == route.profile) {
            Some(place) => meshes[place..].rotate_left(1),
            None => {
                let mesh = match bakery {
                    Some(bakery) => bakery.mesh(&route.profile),
                    None => NavMesh::on_demand(&self.world, &route.profile),
                };
                meshes.push(mesh.map_err(|error| Fault(format!("PathfindingService: {error}")))?);
                meshes.drain(..meshes.len().saturating_sub(MOST_MESHES));
            }
        }
        let mesh = meshes.last_mut().ok_or("there is no navmesh")?;
        mesh.update(&self.world, usize::MAX);
        Ok(work(route, mesh, &self.world))
    }

    /// Takes the requests made so far.
    pub fn take_requests(&mut self) -> Vec<Request> {
        self.navigation.fresh.clear();
        std::mem::take(&mut self.navigation.requests)
    }

    /// Computes a path, and resumes the thread that asked for it.
    pub fn serve(&mut self, Request { path, from, to, resume }: Request) {
        let seconds: f64 = self.get(path, "CalculationSecondsTimeout");
        let mut ahead = self.navigation.baked_ahead;
        let status = self.with_mesh(path, |route, mesh, world| {
            if seconds > 0.0 {
                route.options.max_nodes = Some((seconds * NODES_PER_SECOND) as u32);
            }
            if !mesh.is_baked(from) {
                ahead = (2.0 * ahead).clamp(BAKE_AHEAD[0], BAKE_AHEAD[1]);
                mesh.bake_within(world, Aabb::around(from, Vec3::splat(ahead)));
            }

            let found = mesh.find_path_on_demand(world, from, to, &route.options).ok();
            let status = found
                .as_ref()
                .map_or("NoPath", |it| if it.partial.is_some() { "ClosestNoPath" } else { "Success" });
            (route.ends, route.found) =
                (Some((from, to)), found.map(|path| PathWatch::new(path, route.options.costs.clone())));
            status
        });
        self.navigation.baked_ahead = ahead;
        let status = status.inspect_err(|fault| self.report(&fault.0)).unwrap_or("NoPath");
        self.store(path, "Status", enums::item("PathStatus", status));
        self.navigation.fresh.push(path);
        self.scheduler.spawn(resume);
    }

    /// Fires Blocked and Unblocked for what has changed in the world.
    pub fn watch_paths(&mut self) {
        if self.navigation.meshes.is_empty() || !self.clock.frame.is_multiple_of(WATCH_FRAMES) {
            return;
        }
        self.sync_world();
        for mesh in &mut self.navigation.meshes {
            // Noting changes now keeps them from being lost track of; tiles wait until a path needs them.
            mesh.update(&self.world, 0);
        }
        let revision = self.world.revision();
        if std::mem::replace(&mut self.navigation.watched_revision, revision) == revision {
            return;
        }
        let is_heard = |&path: &Id| self.is_heard(path, "Blocked") || self.is_heard(path, "Unblocked");
        for path in Vec::from_iter(self.navigation.routes.keys().filter(is_heard)) {
            let events = self.with_mesh(path, |route, mesh, _| {
                Vec::from_iter(std::iter::from_fn(|| route.found.as_mut()?.poll(mesh)))
            });
            for event in events.unwrap_or_default() {
                match event {
                    PathEvent::Blocked(index) => self.fire(path, "Blocked", &[(index + 1).into()]),
                    PathEvent::Unblocked(index) => self.fire(path, "Unblocked", &[(index + 1).into()]),
                }
            }
        }
    }

    pub fn first_blocked(&mut self, path: Id, from_index: usize) -> Option<usize> {
        self.with_mesh(path, |route, mesh, _| {
            mesh.first_blocked(route.found.as_ref()?.path(), from_index, &route.options.costs)
        })
        .ok()?
    }

    /// Why a Path's last computation did not arrive. `None` if it did.
    pub fn why_no_path(&mut self, path: Id) -> Result<Option<Reason>> {
        self.with_mesh(path, |route, mesh, world| {
            let (from, to) = route.ends.ok_or("this Path has not been computed")?;
            let has_arrived = route.found.as_ref().is_some_and(|found| found.path().partial.is_none());
            Ok((!has_arrived).then(|| explain(world, mesh, from, to, &route.options)))
        })?
    }
}
