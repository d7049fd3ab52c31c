//! The part of a simulation that agents read during a tick, and none may write.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::OnceLock;

use prowlkit_world::World;

use crate::doors::Doors;
use crate::event::Noise;
use crate::id::AgentId;
use crate::senses::NoiseIndex;
use crate::simulation::Navmeshes;
use crate::snapshot::Snapshot;

/// Allows for rounding when a time is a whole number of ticks.
pub(crate) const INSTANT: f64 = 1e-5;

/// State that a simulation shares among its agents, such as an alarm or who has claimed what.
///
/// Agents read it through [`Context::resource`](crate::Context::resource), and change it through
/// [`Context::defer`](crate::Context::defer).
pub trait Resource: Any + Send + Sync {
    /// Runs at the end of each tick.
    fn tick(&mut self, _dt: f32) {}

    /// Lets go of whatever it holds for an agent that has died or been removed.
    fn release(&mut self, _agent: AgentId) {}
}

/// The level, the other agents and the time, as they stand for the whole of a tick.
pub struct Scene {
    pub(crate) world: World,
    pub(crate) navmeshes: Navmeshes,
    pub(crate) snapshot: Snapshot,
    pub(crate) doors: Doors,
    pub(crate) resources: Vec<Box<dyn Resource>>,
    /// Recent noises with their times, and how many older ones have been dropped.
    pub(crate) noises: VecDeque<(f64, Noise)>,
    pub(crate) dropped_noises: u64,
    /// Emptied whenever `noises` changes.
    pub(crate) noise_index: OnceLock<NoiseIndex>,
    pub(crate) has_occupied_floor: bool,
    /// The height below which an agent has left the world.
    pub(crate) fall_limit: f32,
    pub(crate) time: f64,
    pub(crate) ticks: u64,
    pub(crate) dt: f32,
}

impl Scene {
    pub(crate) fn new(world: World, dt: f32) -> Self {
        Self {
            snapshot: Snapshot::new(world.units()),
            world,
            navmeshes: Navmeshes::default(),
            doors: Doors::default(),
            resources: Vec::new(),
            noises: VecDeque::new(),
            dropped_noises: 0,
            noise_index: OnceLock::new(),
            has_occupied_floor: false,
            fall_limit: f32::NEG_INFINITY,
            time: 0.0,
            ticks: 0,
            dt,
        }
    }

    /// The level.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The living agents, as they were when the tick began.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The doors.
    pub fn doors(&self) -> &Doors {
        &self.doors
    }

    /// Seconds of simulated time at the end of this tick.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The shared state of type `T`.
    pub fn resource<T: Resource>(&self) -> Option<&T> {
        self.resources.iter().find_map(|resource| (&**resource as &dyn Any).downcast_ref())
    }

    /// How many noises have ever been made.
    pub(crate) fn noise_count(&self) -> u64 {
        self.dropped_noises + self.noises.len() as u64
    }
}
