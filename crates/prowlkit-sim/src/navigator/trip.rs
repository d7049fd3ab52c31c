//! Hands routes to the mover, and keeps track of where along one the agent is.

use glam::Vec3;
use prowlkit_nav::{Action, PathOptions};
use prowlkit_world::{Aabb, Filter};

use super::{NavFailure, NavStatus, Navigator, gates};
use crate::context::Context;
use crate::event::EventKind;
use crate::mover::{Outcome, Report, Reports};
use crate::pathfinder::{PlanRequest, Plotted};
use crate::route::{Route, Step, flat_distance};

/// Seconds between looks at whether a jostled agent can still see its way.
const COURSE_INTERVAL: f64 = 0.1;
/// How many looks in a row may fail before it plans again.
const MAX_LOST_LOOKS: u8 = 2;
/// The most nodes that it searches for the way back to its route.
const REJOIN_NODES: u32 = 64;

/// A route, and how far along it the agent is.
#[derive(Debug)]
pub(super) struct Trip {
    pub route: Route,
    pub next: usize,
    /// The position of step `next`.
    pub heading: Vec3,
    /// The target when the route was made.
    pub aimed_at: Vec3,
    /// Whether the mover is following it.
    pub active: bool,
    pub direct: bool,
    pub on_navmesh: bool,
    lost_looks: u8,
    look_at: f64,
    bounds: Aabb,
}

impl Trip {
    fn head_for(&mut self, index: usize) {
        self.next = index;
        self.heading = self.route.steps().get(index).map_or(self.heading, |step| step.position);
    }
}

impl Navigator {
    /// How the agent gets to the step that it is heading for.
    pub(crate) fn travel(&self) -> Action {
        let trip = self.trip.as_ref().filter(|trip| trip.active);
        trip.and_then(|trip| trip.route.steps().get(trip.next)).map_or(Action::Walk, Step::travel)
    }
}

impl Context<'_> {
    /// Starts along a route, which is not empty.
    pub(super) fn set_off(&mut self, Plotted { mut steps, on_navmesh }: Plotted, direct: bool) {
        let feet = self.agent.feet();
        gates::mark(&mut steps, feet, &self.agent.kind, &self.agent.navigator.rare.admitted);
        let bounds = Aabb::from_points(steps.iter().map(|step| step.position).chain([feet]));
        let route: Route = steps.into_iter().collect();
        let first = self.first_step(&route, on_navmesh);
        let navigator = &mut self.agent.navigator;
        let aimed_at = navigator.planned_for;
        let (next, heading, active, lost_looks, look_at) = (first, feet, false, 0, 0.0);
        navigator.trip = Some(Trip {
            route,
            next,
            heading,
            aimed_at,
            active,
            direct,
            on_navmesh,
            lost_looks,
            look_at,
            bounds,
        });
        navigator.route_count = navigator.route_count.wrapping_add(1);
        self.resume_at(first);
        self.emit(EventKind::PathChanged);
    }

    /// Skips leading steps that would only take the agent back.
    fn first_step(&self, route: &Route, on_navmesh: bool) -> usize {
        if on_navmesh {
            return usize::from(route.flows_past(0));
        }
        let (steps, feet, profile) = (route.steps(), self.agent.feet(), self.agent.kind.profile());
        let is_behind = |index: usize| {
            let (step, after) = (steps[index].position, steps[index + 1].position);
            let is_underfoot = flat_distance(feet, step) <= profile.radius * 0.5;
            (feet.y - step.y).abs() < profile.height
                && (is_underfoot || (feet.distance(after) <= step.distance(after) && self.can_see(after)))
        };
        (0..).take_while(|&index| route.flows_past(index) && is_behind(index)).count()
    }

    fn can_see(&self, point: Vec3) -> bool {
        let waist = Vec3::Y * self.agent.height() * 0.5;
        self.world().line_of_sight(self.agent.feet() + waist, point + waist, Filter::COLLIDING)
    }

    /// Has the mover follow the current route from step `index`.
    pub(super) fn resume_at(&mut self, index: usize) {
        let navigator = &mut self.agent.navigator;
        let Some(trip) = &mut navigator.trip else { return };
        trip.head_for(index);
        if index >= trip.route.steps().len() {
            return self.end_of_route();
        }
        trip.active = true;
        navigator.status = NavStatus::Moving;
        self.agent.reports.0.clear();
        self.agent.mover.follow(trip.route.starting_at(index), &mut Reports::default());
    }

    /// Stops the mover, and abandons any step handler.
    pub(crate) fn halt(&mut self) {
        self.agent.mover.stop(&mut Reports::default());
        self.agent.reports.0.clear();
        self.agent.steering.taken_goal = None;
        if let Some(trip) = &mut self.agent.navigator.trip {
            trip.active = false;
        }
        self.cancel_interaction();
    }

    pub(super) fn read_reports(&mut self) {
        for report in std::mem::take(&mut self.agent.reports).0 {
            // A gate or a failure that halts the mover makes the rest of its reports old.
            let active = self.agent.navigator.trip.as_ref().is_some_and(|trip| trip.active);
            match report {
                Report::StepReached(index) if active => self.pass_step(index),
                Report::Finished(Outcome::Reached) if active => self.end_of_route(),
                Report::Finished(Outcome::Stuck) if active => self.get_stuck(),
                _ => {}
            }
        }
    }

    fn pass_step(&mut self, index: usize) {
        let navigator = &mut self.agent.navigator;
        let Some(trip) = &mut navigator.trip else { return };
        let Some(step) = trip.route.steps().get(index) else { return };
        let (label, gate) = (step.label.clone(), step.gate);
        trip.head_for(index + 1);
        if !self.agent.kind.0.handlers.is_empty() && navigator.rare.admitted != label {
            navigator.rare.admitted = Default::default();
        }
        self.emit(EventKind::StepReached { index, label });
        if gate {
            self.enter_gate(index);
        }
    }

    fn end_of_route(&mut self) {
        self.halt();
        let Some(target) = self.agent.navigator.target else { return };
        self.agent.navigator.here = self.agent.feet();
        if self.arrive(target) {
            return;
        }
        let navigator = &mut self.agent.navigator;
        let aimed_elsewhere = navigator.trip.as_ref().is_some_and(|trip| trip.aimed_at != target);
        if aimed_elsewhere || navigator.chased.is_some_and(|velocity| velocity != Vec3::ZERO) {
            navigator.status = NavStatus::Planning;
            navigator.owe_plan();
        } else {
            self.fail(NavFailure::Short);
        }
    }

    /// Lets an agent that the crowd has pushed off its line skip a corner, or plan again.
    pub(super) fn keep_on_course(&mut self) {
        let (navmesh, feet, radius) = (self.navmesh(), self.agent.feet(), self.agent.radius());
        let Some(trip) = self.agent.navigator.trip.as_mut().filter(|trip| trip.active) else { return };
        if self.scene.time < trip.look_at {
            return;
        }
        trip.look_at = self.scene.time + COURSE_INTERVAL;
        // Looking along a whole leg is dear, and on open floor there is nothing to learn from it.
        let grazed = std::mem::take(&mut self.agent.steering.grazed);
        let is_near = flat_distance(feet, trip.heading) < radius * 3.0;
        if !(grazed || is_near) && trip.on_navmesh && self.agent.kind.0.options.costs.is_empty() {
            return;
        }
        let (next, on_navmesh, flows) = (trip.next, trip.on_navmesh, trip.route.flows_past(trip.next));
        let [step, rest @ ..] = trip.route.steps().get(next..).unwrap_or_default() else { return };
        let (point, after) = (step.position, rest.first().map(|after| after.position));
        let is_beside = flat_distance(feet, point) < radius * 1.5 && (feet.y - point.y).abs() < radius;
        let takes_off =
            rest.first().is_some_and(|after| !matches!(after.travel(), Action::Walk | Action::Custom));
        let is_at_gate = step.gate && step.travel() == Action::Walk && is_beside && !takes_off;
        let spot = self.agent.footing.find(navmesh, feet).filter(|_| on_navmesh);
        let sees = |point: Vec3| match spot {
            // Corners lie on the very edge of the floor, where rounding decides.
            Some(spot) => {
                navmesh.is_clear_from(spot, point.move_towards(feet, radius * 0.02), self.path_options())
            }
            None => self.can_see(point),
        };
        if is_at_gate || (flows && (spot.is_some() || is_beside) && after.is_some_and(sees)) {
            self.pass_step(next);
            if self.agent.navigator.trip.as_ref().is_some_and(|trip| trip.active) {
                self.resume_at(next + 1);
            }
            return;
        }
        let on_course = sees(point);
        self.agent.steering.displaced = !on_course;
        let Some(trip) = &mut self.agent.navigator.trip else { return };
        trip.lost_looks = if on_course { 0 } else { trip.lost_looks.saturating_add(1) };
        if trip.lost_looks >= MAX_LOST_LOOKS && !self.rejoin(next + usize::from(flows)) {
            self.agent.navigator.owe_plan();
        }
    }

    /// Searches the little way back to step `index`, which is far cheaper than planning the whole route.
    fn rejoin(&mut self, index: usize) -> bool {
        let navigator = &self.agent.navigator;
        let Some(trip) = navigator.trip.as_ref().filter(|trip| trip.on_navmesh) else { return false };
        let rest @ [step, ..] = trip.route.steps().get(index..).unwrap_or_default() else { return false };
        if step.travel() != Action::Walk
            || self.scene.has_occupied_floor
            || !navigator.closed_steps().is_empty()
        {
            return false;
        }
        let options = PathOptions { max_nodes: Some(REJOIN_NODES), ..self.path_options().clone() };
        let Ok(mut path) = self.navmesh().find_path(self.agent.feet(), step.position, &options) else {
            return false;
        };
        path.waypoints.pop_if(|end| end.action == Action::Walk);
        let steps = path.waypoints.into_iter().map(Step::from).chain(rest.iter().cloned()).collect();
        self.set_off(Plotted { steps, on_navmesh: true }, false);
        true
    }

    /// Plans again if what has changed within `areas` blocks the rest of the route.
    pub(crate) fn check_route(&mut self, areas: &[Aabb]) {
        let Some(trip) = &self.agent.navigator.trip else { return };
        let margin = Vec3::new(self.agent.radius(), self.agent.height(), self.agent.radius());
        let touches = |bounds: Aabb| areas.iter().any(|area| area.intersects(&bounds.grown(margin)));
        if !trip.active || !touches(trip.bounds) {
            return;
        }
        let (feet, ahead) = (self.agent.feet(), trip.route.steps().get(trip.next..).unwrap_or_default());
        let legs = std::iter::once(feet).chain(ahead.iter().map(|step| step.position)).zip(ahead);
        let mut changed = legs.filter(|&(from, to)| touches(Aabb::from_points([from, to.position])));
        let is_blocked = changed.any(|(from, to)| {
            let request = PlanRequest::new(self.agent, self.scene, from, to.position, u32::MAX);
            self.agent.kind.0.pathfinder.is_blocked(&request, to)
        });
        if is_blocked {
            self.agent.navigator.owe_plan();
        }
    }
}
