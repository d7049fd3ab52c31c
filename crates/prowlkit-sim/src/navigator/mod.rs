//! Takes an agent to a target: its state, and the orders that it accepts.
//!
//! Brains give the same order every tick, so an order only records what is wanted. The navigator acts
//! on it later in the same tick: `rules` decides when to plan, `arrival` when to stop, `trip` hands
//! routes to the mover, `gates` runs step handlers, and `progress` notices being stuck.

mod arrival;
mod config;
mod gates;
mod progress;
mod rules;
mod trip;

use glam::Vec3;
use prowlkit_world::Name;
use serde::{Deserialize, Serialize};

use crate::pathfinder::{ClosedStep, NoRoute};
use crate::route::{Route, flat_distance};
use gates::Interaction;
use progress::Progress;
use trip::Trip;

pub use config::NavigatorConfig;

/// What a navigator is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NavStatus {
    /// It has no target.
    #[default]
    Idle,
    /// It waits for a route. While it can keep to an older one, it is `Moving` instead.
    Planning,
    /// It follows a route.
    Moving,
    /// It waits for a step handler.
    Interacting,
    /// It is at the target, or as near as the agents already there allow.
    Arrived,
    /// It cannot get there; see [`Navigator::failure`].
    Failed,
}

/// Why a move failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavFailure {
    /// The pathfinder found no route. The navigator asks again, less and less often.
    #[error("no path: {0}")]
    NoPath(NoRoute),
    /// Every retry got stuck. The navigator waits for another target.
    #[error("stuck at {position:.1}")]
    Stuck {
        /// Where the agent stood.
        position: Vec3,
    },
    /// A handler refused its step, and there is no other way.
    #[error("the {label} step was refused, and there is no other way")]
    Refused {
        /// The step's label.
        label: Name,
    },
    /// The route ended without reaching the target.
    #[error("the path ends short of the target")]
    Short,
}

/// Where and how a target was reached.
#[derive(Clone, Copy, Debug)]
struct Reached {
    target: Vec3,
    /// The flat distance within which the agent still counts as there.
    within: f32,
    /// When it last was.
    time: f64,
}

/// Gets one agent to its target: plans, plans again, runs step handlers, and notices being stuck.
#[derive(Debug)]
pub struct Navigator {
    status: NavStatus,
    target: Option<Vec3>,
    /// The velocity of a chased target.
    chased: Option<Vec3>,
    /// The floor under the agent when the navigator last ran.
    here: Vec3,
    repath_distance: f32,
    /// How far from a reached target another is a new one.
    renewal_distance: f32,
    trip: Option<Trip>,
    progress: Progress,
    reached: Option<Reached>,
    /// The target of the latest plan, and when that began.
    planned_for: Vec3,
    planned_at: f64,
    /// When to look for a straight line next.
    direct_at: f64,
    need: Need,
    /// Whether the planner has a request of ours.
    planning: bool,
    /// Whether the mover has yet to be told of a stop, and whether that cut a move short.
    halt: Option<bool>,
    /// Counts requests and interactions, so that the answer to an old one is ignored.
    serial: u32,
    route_count: u32,
    /// Whether the target was set by following a leader, and not by a brain or the game.
    pub(crate) escorting: bool,
    interaction: Option<Box<Interaction>>,
    rare: Box<Rare>,
}

/// State that most ticks do not touch.
#[derive(Debug, Default)]
struct Rare {
    failure: Option<NavFailure>,
    /// Plans that failed in a row.
    failures: u32,
    closed: Vec<ClosedStep>,
    /// The label of the region whose handler has already let the agent in.
    admitted: Name,
}

/// How soon a plan is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    None,
    /// When the repath interval allows.
    Owed,
    Now,
}

impl Navigator {
    pub(crate) fn new(config: &NavigatorConfig, feet: Vec3) -> Self {
        Self {
            status: NavStatus::Idle,
            target: None,
            chased: None,
            here: feet,
            repath_distance: config.repath_distance,
            renewal_distance: config.repath_distance + config.arrive_distance,
            trip: None,
            progress: Progress::default(),
            reached: None,
            planned_for: feet,
            planned_at: f64::NEG_INFINITY,
            direct_at: 0.0,
            need: Need::None,
            planning: false,
            halt: None,
            serial: 0,
            route_count: 0,
            escorting: false,
            interaction: None,
            rare: Box::default(),
        }
    }

    /// Heads for `target`. Calling it every tick is cheap, and causes no extra plans.
    ///
    /// A new target ends `Arrived` and `Failed` at once. One that is not finite fails.
    pub fn move_to(&mut self, target: Vec3) {
        self.aim(target, None);
    }

    /// Heads for a target that moves at `velocity`, aiming ahead of it. Call it whenever the target
    /// is seen. Unlike `move_to`, it lets a step handler finish however far the target goes.
    pub fn chase(&mut self, target: Vec3, velocity: Vec3) {
        self.aim(target, Some(if velocity.is_finite() { velocity } else { Vec3::ZERO }));
    }

    /// Forgets the target and halts. A jump that has begun is finished.
    pub fn stop(&mut self) {
        if self.target.take().is_some() {
            let under_way = !matches!(self.status, NavStatus::Arrived | NavStatus::Failed);
            self.halt = Some(under_way || self.halt == Some(true));
            (self.status, self.trip, self.reached, self.escorting) = (NavStatus::Idle, None, None, false);
            self.forget_failures();
            self.withdraw_request();
        }
    }

    /// What it is doing.
    pub fn status(&self) -> NavStatus {
        self.status
    }

    /// Where it is going, or has got to.
    pub fn target(&self) -> Option<Vec3> {
        self.target
    }

    /// The latest route, kept until the next one, a failure or a stop.
    pub fn route(&self) -> Option<&Route> {
        self.trip.as_ref().map(|trip| &trip.route)
    }

    /// How many routes it has had. It changes whenever [`Navigator::route`] gives a new one.
    pub fn route_count(&self) -> u32 {
        self.route_count
    }

    /// The index of the step that the agent is heading for.
    pub fn next_step(&self) -> usize {
        self.trip.as_ref().map_or(0, |trip| trip.next)
    }

    /// The flat distance still to walk, around corners. Infinite without a route.
    pub fn remaining_distance(&self) -> f32 {
        self.trip.as_ref().map_or(f32::INFINITY, |trip| trip.route.length_from(self.here, trip.next))
    }

    /// Whether it walks straight at the target, on the word of its direct pathfinder.
    pub fn is_direct(&self) -> bool {
        self.trip.as_ref().is_some_and(|trip| trip.direct && trip.active)
    }

    /// Why the status is `Failed`.
    pub fn failure(&self) -> Option<&NavFailure> {
        self.rare.failure.as_ref().filter(|_| self.status == NavStatus::Failed)
    }

    fn aim(&mut self, target: Vec3, velocity: Option<Vec3>) {
        (self.chased, self.escorting) = (velocity, false);
        // Comparing bits makes a target of NaN the same target when it is repeated.
        let bits = |point: Vec3| point.to_array().map(f32::to_bits);
        if self.target.replace(target).map(bits) == Some(bits(target)) {
            return;
        }
        match (self.status, self.reached) {
            (NavStatus::Idle, _) => self.renew(),
            (NavStatus::Failed, _) if self.has_moved(target) => self.renew(),
            (NavStatus::Arrived, Some(reached)) => {
                if !is_within(target, reached.target, self.renewal_distance) {
                    self.renew();
                } else if flat_distance(target, self.here) > reached.within {
                    (self.status, self.need) = (NavStatus::Planning, Need::Owed);
                }
            }
            _ => {}
        }
    }

    /// Starts on a new target.
    fn renew(&mut self) {
        (self.status, self.need, self.trip) = (NavStatus::Planning, Need::Now, None);
        self.forget_failures();
        self.withdraw_request();
    }

    fn forget_failures(&mut self) {
        (self.rare.failure, self.rare.failures) = (None, 0);
        self.progress = Progress::default();
    }

    fn withdraw_request(&mut self) {
        self.planning = false;
        self.serial = self.serial.wrapping_add(1);
    }

    /// Whether `target` is no longer what was planned for.
    fn has_moved(&self, target: Vec3) -> bool {
        !is_within(target, self.planned_for, self.repath_distance)
    }

    /// Whether a route is being followed, and it came from the navmesh.
    pub(crate) fn keeps_to_navmesh(&self) -> bool {
        self.trip.as_ref().is_some_and(|trip| trip.active && trip.on_navmesh)
    }

    pub(crate) fn is_chasing(&self) -> bool {
        self.chased.is_some()
    }
}

/// False as well for a point that is not finite.
fn is_within(a: Vec3, b: Vec3, distance: f32) -> bool {
    a.distance_squared(b) <= distance * distance
}
