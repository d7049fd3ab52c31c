//! The stock movers. They share one way of following a route, and differ in their [`Locomotion`].

use glam::Vec3;
use prowlkit_nav::{Action, AgentProfile};

use super::crossing::{Crossing, Progress};
use super::external::External;
use super::gliding::{Logical, OnNavmesh};
use super::vehicle::{Vehicle, VehicleConfig};
use super::walking::Walking;
use super::{Follower, MoveContext, Mover, Outcome, Reports};
use crate::route::Route;

/// Which stock mover an agent has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Movement {
    /// A [`Body`](crate::Body) under gravity that collides, jumps, climbs, swims and rides platforms.
    #[default]
    Walk,
    /// Slides over the navmesh. The cheapest that respects walls, for thousands of agents.
    Navmesh,
    /// A position that goes straight from step to step and collides with nothing.
    Logical,
    /// Hovers or drives over the navmesh, with limited acceleration and turning.
    Vehicle(VehicleConfig),
    /// Moved by the game, which reads [`Agent::desired_velocity`](crate::Agent::desired_velocity)
    /// and calls [`Agent::set_position`](crate::Agent::set_position).
    External,
}

impl Movement {
    /// A mover of this sort for an agent of `profile`, standing at `feet`.
    pub fn mover(self, profile: &AgentProfile, feet: Vec3) -> Box<dyn Mover> {
        match self {
            Self::Walk => Stock::boxed(Walking::new(profile, feet)),
            Self::Navmesh => Stock::boxed(OnNavmesh::new(feet)),
            Self::Logical => Stock::boxed(Logical(feet)),
            Self::Vehicle(config) => Stock::boxed(Vehicle::new(config, feet)),
            Self::External => Box::new(External::new(feet)),
        }
    }
}

/// One way of getting about. Positions are on the floor.
pub(super) trait Locomotion: Send + Sync + 'static {
    /// The share of the agent's radius within which a step is reached.
    const REACH: f32 = 0.05;

    fn feet(&self) -> Vec3;

    fn place(&mut self, feet: Vec3);

    /// Moves for one tick on the way to `step`.
    fn walk(&mut self, velocity: Vec3, step: Option<Vec3>, cx: &mut MoveContext, reports: &mut Reports);

    /// Goes on with `crossing` for one tick.
    fn cross(&mut self, crossing: &Crossing, cx: &mut MoveContext) -> Progress {
        let (feet, progress) = crossing.glide(cx);
        self.place(feet);
        progress
    }

    fn is_airborne(&self) -> bool {
        false
    }

    fn clearance(&self) -> f32 {
        0.0
    }

    fn facing(&self) -> Option<Vec3> {
        None
    }
}

struct Stock<L> {
    follower: Follower,
    crossing: Option<Crossing>,
    legs: L,
}

impl<L: Locomotion> Stock<L> {
    fn boxed(legs: L) -> Box<dyn Mover> {
        Box::new(Self { follower: Follower::with_reach(L::REACH), crossing: None, legs })
    }
}

impl<L: Locomotion> Mover for Stock<L> {
    fn follow(&mut self, route: Route, reports: &mut Reports) {
        self.follower.follow(route, reports);
    }

    fn stop(&mut self, reports: &mut Reports) {
        self.follower.stop(reports);
    }

    fn steer(&mut self, cx: &MoveContext) -> Vec3 {
        let from = self.legs.feet();
        if let (None, Some((to, action))) = (&self.crossing, self.follower.ahead())
            && action != Action::Walk
            && cx.speed > 0.0
        {
            self.crossing = Some(Crossing { from, to, action, elapsed: 0.0 });
        }
        self.follower.steer(from, cx)
    }

    fn advance(&mut self, velocity: Vec3, cx: &mut MoveContext, reports: &mut Reports) {
        let (from, step) = (self.legs.feet(), self.follower.ahead().map(|(step, _)| step));
        let Some(crossing) = &mut self.crossing else {
            self.legs.walk(velocity, step, cx, reports);
            return self.follower.moved(from, self.legs.feet(), cx, reports);
        };
        let progress = self.legs.cross(crossing, cx);
        crossing.elapsed += cx.dt;
        let is_of_route = step == Some(crossing.to);
        match progress {
            Progress::Going => return,
            Progress::Done if is_of_route => self.follower.reach_step(reports),
            Progress::Failed if is_of_route => self.follower.finish(Outcome::Stuck, reports),
            _ => {}
        }
        self.crossing = None;
    }

    fn position(&self) -> Vec3 {
        self.legs.feet() + Vec3::Y * self.legs.clearance()
    }

    fn teleport(&mut self, feet: Vec3) {
        self.crossing = None;
        self.legs.place(feet);
    }

    fn clearance(&self) -> f32 {
        self.legs.clearance()
    }

    fn facing(&self) -> Option<Vec3> {
        self.legs.facing()
    }

    fn is_crossing(&self) -> bool {
        self.crossing.is_some() || self.legs.is_airborne()
    }
}
