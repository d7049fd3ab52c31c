//! Decides when an agent plans again.
//!
//! It only queues requests, and the agent keeps to its old route until the answer comes.

use glam::Vec3;

use super::{NavFailure, NavStatus, Navigator, Need, is_within};
use crate::context::Context;
use crate::event::EventKind;
use crate::pathfinder::{ClosedStep, NoRoute, Plan, PlanRequest};
use crate::route::{Step, flat_distance};
use crate::scene::{INSTANT, Scene};
use crate::{Agent, Plotted};

impl Navigator {
    /// Whether request `serial` is still the one that it waits for.
    pub(crate) fn awaits(&self, serial: u32) -> bool {
        self.planning && self.serial == serial
    }

    pub(crate) fn closed_steps(&self) -> &[ClosedStep] {
        &self.rare.closed
    }

    /// Has it plan again as soon as its cadence allows.
    pub(crate) fn owe_plan(&mut self) {
        self.need = self.need.max(Need::Owed);
    }
}

impl Agent {
    /// Notes that planning begins now, and returns the points to plan between.
    pub(crate) fn begin_plan(&mut self, scene: &Scene) -> Option<(Vec3, Vec3)> {
        let target = self.navigator.target?;
        (self.navigator.planned_for, self.navigator.planned_at) = (target, scene.time);
        Some((self.feet(), self.lead(target, scene)))
    }

    /// Where a chased target will be, if it can get there.
    fn lead(&self, target: Vec3, scene: &Scene) -> Vec3 {
        let config = &self.kind.0.navigator;
        let velocity = self.navigator.chased.unwrap_or_default().with_y(0.0);
        let ahead = target + (velocity * config.lead).clamp_length_max(config.lead_max);
        let leads = velocity.length() >= scene.world.units().stud()
            && flat_distance(self.position, target) >= config.lead_min_distance
            && self.navmesh(scene).is_clear(target, ahead, &self.kind.0.options);
        if leads { ahead } else { target }
    }
}

impl Context<'_> {
    /// Runs the navigator for one tick.
    #[inline]
    pub(crate) fn navigate(&mut self) {
        if let Some(cut_short) = self.agent.navigator.halt.take() {
            self.halt();
            if cut_short {
                self.emit(EventKind::Stopped);
            }
        }
        let feet = self.agent.feet();
        let before = std::mem::replace(&mut self.agent.navigator.here, feet);
        if self.agent.navigator.interaction.is_some() {
            self.interact();
        } else if self.agent.navigator.target.is_some() {
            self.watch_progress(before);
        }
        if !self.agent.reports.0.is_empty() {
            self.read_reports();
        }
        if let Some((door, toward)) = self.agent.door_watch.against {
            self.knock(door, toward);
        }
        let Some(target) = self.agent.navigator.target else { return };
        if self.agent.navigator.interaction.is_some() || self.agent.crossing || self.arrive(target) {
            return;
        }
        if self.agent.steering.displaced {
            self.keep_on_course();
        }
        if !self.go_direct(target) && self.is_plan_due(target) {
            self.request_plan(target);
        }
    }

    fn is_plan_due(&self, target: Vec3) -> bool {
        let (navigator, config) = (&self.agent.navigator, &self.agent.kind.0.navigator);
        let age = (self.scene.time - navigator.planned_at + INSTANT) as f32;
        match navigator.status {
            _ if navigator.planning => false,
            _ if navigator.need == Need::Now => true,
            NavStatus::Failed => {
                let gave_up = matches!(navigator.rare.failure, Some(NavFailure::Stuck { .. }));
                !gave_up && age >= config.wait_after(navigator.rare.failures)
            }
            _ => {
                let is_old = config.max_path_age.is_some_and(|limit| age >= limit);
                age >= config.repath_interval
                    && (navigator.need == Need::Owed || is_old || navigator.has_moved(target))
            }
        }
    }

    fn request_plan(&mut self, target: Vec3) {
        let navigator = &mut self.agent.navigator;
        navigator.withdraw_request();
        (navigator.planning, navigator.need, navigator.planned_for) = (true, Need::None, target);
        navigator.rare.closed.retain(|closed| closed.until > self.scene.time);
        self.outbox.plans.push((self.agent.id, self.agent.navigator.serial));
    }

    /// Takes the planner's answer to the current request.
    pub(crate) fn accept_plan(&mut self, answer: Result<Plotted, NoRoute>, late: bool) {
        let navigator = &mut self.agent.navigator;
        navigator.planning = false;
        if self.agent.crossing || navigator.interaction.is_some() {
            return navigator.owe_plan();
        }
        match answer.and_then(Plotted::checked) {
            Ok(plotted) => {
                self.set_off(plotted, false);
                // The agent may have walked on since the plan began.
                self.agent.steering.displaced |= late;
            }
            Err(reason) => {
                let refusal = navigator.rare.closed.last().filter(|_| reason.may_be_due_to_closure());
                let refusal = refusal.map(|closed| NavFailure::Refused { label: closed.label.clone() });
                self.fail(refusal.unwrap_or(NavFailure::NoPath(reason)));
            }
        }
    }

    /// Halts, and reports `failure` unless the move had already failed.
    pub(super) fn fail(&mut self, failure: NavFailure) {
        self.halt();
        let navigator = &mut self.agent.navigator;
        navigator.withdraw_request();
        (navigator.status, navigator.trip, navigator.need) = (NavStatus::Failed, None, Need::None);
        navigator.rare.failures = navigator.rare.failures.saturating_add(1);
        if navigator.rare.failure.replace(failure.clone()).as_ref() != Some(&failure) {
            self.emit(EventKind::MoveFailed(failure));
        }
    }

    /// Walks straight at the target where that is possible. Returns whether planning is off.
    fn go_direct(&mut self, target: Vec3) -> bool {
        let (navigator, kind) = (&mut self.agent.navigator, &self.agent.kind.0);
        let was_direct = navigator.is_direct();
        let shift = 0.5 * self.scene.world.units().stud();
        let is_aimed = navigator.trip.as_ref().is_some_and(|trip| is_within(trip.aimed_at, target, shift));
        if (is_aimed && kind.direct.is_none()) || navigator.status == NavStatus::Failed {
            return false;
        }
        if self.scene.time + INSTANT < navigator.direct_at {
            return was_direct;
        }
        navigator.direct_at = self.scene.time + f64::from(kind.navigator.direct_interval);
        let Some(direct) = &self.agent.kind.0.direct else {
            self.stretch_last_leg(target);
            return false;
        };
        let mut request = PlanRequest::new(self.agent, self.scene, self.agent.feet(), target, u32::MAX);
        let line = match direct.find_path(&mut request) {
            Plan::Found(plotted) => plotted.checked().ok(),
            _ => None,
        };
        let navigator = &mut self.agent.navigator;
        let Some(line) = line else {
            if was_direct {
                navigator.need = Need::Now;
                navigator.trip.iter_mut().for_each(|trip| trip.direct = false);
            }
            return false;
        };
        navigator.withdraw_request();
        (navigator.need, navigator.planned_for) = (Need::None, target);
        if !(was_direct && is_aimed) {
            self.set_off(line, true);
        }
        true
    }

    /// Moves the end of a navmesh route along with a target in plain reach. Without this, an agent
    /// close behind its quarry would run out of route between plans.
    fn stretch_last_leg(&mut self, target: Vec3) {
        let Some(trip) = &self.agent.navigator.trip else { return };
        let Some(last) = trip.route.steps().last().filter(|last| !last.gate) else { return };
        if !trip.on_navmesh || trip.next + 1 < trip.route.steps().len() {
            return;
        }
        let (navmesh, feet) = (self.navmesh(), self.agent.feet());
        let is_same_quarry = is_within(last.position, target, self.agent.kind.0.navigator.lead_min_distance);
        if is_same_quarry
            && flat_distance(feet, target) < self.agent.kind.0.navigator.lead_min_distance
            && let Some(spot) = self.agent.footing.find(navmesh, feet)
            && navmesh.is_clear_from(spot, target, self.path_options())
        {
            let end = Step::walk(navmesh.slide(spot, target).position);
            self.set_off(Plotted { steps: vec![end], on_navmesh: true }, false);
            self.agent.navigator.trip.iter_mut().for_each(|trip| trip.aimed_at = target);
        }
    }
}
