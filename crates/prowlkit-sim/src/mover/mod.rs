//! Movers turn a route into motion. This module holds their contract; the stock ones are below it.

mod conformance;
mod crossing;
mod external;
mod follower;
mod gliding;
mod stock;
mod vehicle;
mod walking;

use glam::Vec3;
use prowlkit_nav::{AgentProfile, NavMesh};
use prowlkit_world::World;
use smallvec::SmallVec;

use crate::footing::Footing;
use crate::route::Route;

pub use conformance::{BrokenRule, check_mover};
pub use follower::Follower;
pub use stock::Movement;
pub use vehicle::VehicleConfig;

/// Carries one agent along routes.
///
/// Each tick the simulation asks it which way it wants to go, bends that around other agents, and
/// tells it to advance. Four rules keep it honest with the navigator. [`Follower`] keeps the first
/// three for you, and [`check_mover`] tests all four.
///
/// 1. `follow` reports [`Outcome::Cancelled`] for the route that it replaces.
/// 2. The new route's outcome is reported once, from a later `advance`: [`Outcome::Reached`] after
///    its last step, or [`Outcome::Stuck`]. An empty route is stuck.
/// 3. `stop` reports [`Outcome::Cancelled`] if a route was in progress, and nothing otherwise.
/// 4. Steps are points on the floor. The mover adds its own height, and `position` is the body's.
pub trait Mover: Send + Sync {
    /// Starts along `route`, at [`Route::first`].
    fn follow(&mut self, route: Route, reports: &mut Reports);

    /// Gives up the route.
    fn stop(&mut self, reports: &mut Reports);

    /// The flat velocity that it wants in this tick; zero without a route.
    fn steer(&mut self, cx: &MoveContext) -> Vec3;

    /// Moves for one tick at `velocity`, which differs from what it wanted when others are in the way.
    fn advance(&mut self, velocity: Vec3, cx: &mut MoveContext, reports: &mut Reports);

    /// The lowest point of the body.
    fn position(&self) -> Vec3;

    /// Puts the body over the floor point `feet`. It keeps its route.
    fn teleport(&mut self, feet: Vec3);

    /// How far above the floor [`Mover::position`] is.
    fn clearance(&self) -> f32 {
        0.0
    }

    /// The way that it points, if that is not simply the way that it goes.
    fn facing(&self) -> Option<Vec3> {
        None
    }

    /// Whether it is in the middle of a jump, climb or link, and can neither swerve nor plan.
    fn is_crossing(&self) -> bool {
        false
    }
}

/// What a mover knows during one tick.
pub struct MoveContext<'a> {
    /// The level.
    pub world: &'a World,
    /// The agent's navmesh.
    pub navmesh: &'a NavMesh,
    /// The agent's size and abilities.
    pub profile: &'a AgentProfile,
    /// The agent's speed now, in units a second.
    pub speed: f32,
    /// The flat distance from the target that counts as arrival.
    pub arrive_distance: f32,
    /// The length of the tick, in seconds.
    pub dt: f32,
    pub(crate) footing: &'a mut Footing,
}

impl MoveContext<'_> {
    /// Moves from `from` by `offset` over the navmesh, along its walls. Away from the navmesh it
    /// returns `None`.
    pub fn slide(&mut self, from: Vec3, offset: Vec3) -> Option<Vec3> {
        self.footing.advance(self.navmesh, from, offset)
    }
}

/// How a route ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The mover stands on the last step.
    Reached,
    /// It cannot go on.
    Stuck,
    /// The route was replaced or stopped.
    Cancelled,
}

/// Something that a mover tells its navigator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Report {
    /// It reached the step with this index.
    StepReached(usize),
    /// Its route is over.
    Finished(Outcome),
    /// It dropped by more than its height, which the route did not ask for.
    Fell,
}

/// Where a mover leaves its reports, in order.
#[derive(Clone, Debug, Default)]
pub struct Reports(pub(crate) SmallVec<[Report; 2]>);

impl Reports {
    /// Adds one.
    pub fn push(&mut self, report: Report) {
        self.0.push(report);
    }
}
