//! Runs step handlers at the points of a route where they apply, which are its gates.
//!
//! A gate has up to two handlers: that of its own step, on arrival, and then that of the next step,
//! before setting off for it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_nav::Action;
use prowlkit_world::{Aabb, Filter, Name, Solid, SolidId};

use super::{NavFailure, NavStatus, Navigator, Need};
use crate::context::Context;
use crate::doors::DOOR_TAG;
use crate::event::EventKind;
use crate::kind::AgentKind;
use crate::pathfinder::ClosedStep;
use crate::route::{Step, flat_distance};
use crate::steps::{StepStatus, StepVisit, Ticket};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Arriving,
    Leaving,
}

/// What follows when a handler is done.
#[derive(Clone, Copy, Debug)]
enum Then {
    /// The other side of this gate.
    Leave(usize),
    /// Walking on to this step.
    Resume(usize),
}

/// A handler that has not finished.
#[derive(Debug)]
pub(super) struct Interaction {
    then: Then,
    visit: StepVisit,
    /// An answer given from outside, by ticket.
    resolved: Option<StepStatus>,
}

/// Marks the gates of a route that begins at `feet`, in a region that has `admitted` the agent.
pub(super) fn mark(steps: &mut Vec<Step>, feet: Vec3, kind: &AgentKind, admitted: &Name) {
    let needs_near_end = steps.first().is_some_and(|first| {
        let is_away = flat_distance(feet, first.position) > kind.profile().radius * 2.0;
        first.travel() != Action::Walk
            || (is_away && !first.on_arrival && kind.handler(&first.label).is_some())
    });
    if needs_near_end {
        steps.insert(0, Step::walk(feet));
    }
    for index in 0..steps.len() {
        let is_handled =
            |side| handled(steps, index, side, admitted).is_some_and(|s| kind.handler(&s.label).is_some());
        steps[index].gate = is_handled(Side::Arriving) || is_handled(Side::Leaving);
    }
}

/// The step whose handler, if it has one, runs on one side of step `index`.
fn handled<'a>(steps: &'a [Step], index: usize, side: Side, admitted: &Name) -> Option<&'a Step> {
    let step = steps.get(index)?;
    if side == Side::Arriving {
        return Some(step).filter(|step| step.on_arrival);
    }
    let next = steps.get(index + 1).filter(|next| !next.on_arrival)?;
    let is_inside = if index == 0 { *admitted == next.label } else { step.label == next.label };
    let walks_on = is_inside && next.action == Action::Walk && step.object == next.object;
    (!walks_on).then_some(next)
}

impl Navigator {
    /// Answers the handler that issued `ticket`, and says whether it was still waiting.
    pub(crate) fn resolve(&mut self, ticket: Ticket, status: StepStatus) -> bool {
        let waiting = self.interaction.as_mut().filter(|waiting| waiting.visit.ticket == ticket);
        let waiting = waiting.filter(|waiting| waiting.resolved.is_none() && self.halt.is_none());
        waiting.map(|waiting| waiting.resolved = Some(status).filter(|s| *s != StepStatus::Pending)).is_some()
    }
}

impl Context<'_> {
    pub(super) fn enter_gate(&mut self, gate: usize) {
        if !self.begin_handler(gate, Side::Arriving) {
            self.begin_handler(gate, Side::Leaving);
        }
    }

    /// Treats a shut door that has stopped the agent on its way as a door step.
    pub(super) fn knock(&mut self, door: SolidId, toward: Vec2) {
        let Some(trip) = self.agent.navigator.trip.as_ref().filter(|trip| trip.active) else { return };
        let from = self.agent.feet();
        if (trip.heading - from).xz().dot(toward) > self.agent.radius() * 0.5 {
            let step = Step::walk(trip.heading).label(DOOR_TAG).object(door);
            self.begin_wait(step, from, trip.heading, Then::Resume(trip.next));
        }
    }

    /// Starts the handler on one side of a gate. Returns false if the agent may simply walk on.
    fn begin_handler(&mut self, gate: usize, side: Side) -> bool {
        let navigator = &self.agent.navigator;
        let Some(steps) = navigator.route().map(|route| route.steps()) else { return false };
        let Some(step) = handled(steps, gate, side, &navigator.rare.admitted) else { return false };
        let from = steps[gate].position;
        let to = steps.get(gate + 1).map_or(from, |next| next.position);
        let then = if side == Side::Arriving { Then::Leave(gate) } else { Then::Resume(gate + 1) };
        self.begin_wait(step.clone(), from, to, then)
    }

    fn begin_wait(&mut self, mut step: Step, from: Vec3, to: Vec3, then: Then) -> bool {
        let (kind, navigator) = (self.agent.kind.clone(), &mut self.agent.navigator);
        let Some(handler) = kind.handler(&step.label) else { return false };
        // A plan made from this side of the gate would be no use beyond it.
        if navigator.planning {
            navigator.owe_plan();
        }
        navigator.withdraw_request();
        let ticket = Ticket { agent: self.agent.id, serial: self.agent.navigator.serial };
        if let Some((tag, radius)) = handler.look_up() {
            step.object = step.object.or_else(|| self.nearest_tagged(tag, from, radius));
        }
        let visit = StepVisit { step, from, to, elapsed: 0.0, ticket };
        if handler.is_ready(self, &visit) {
            self.agent.navigator.rare.admitted = visit.step.label;
            return false;
        }
        self.halt();
        self.agent.navigator.status = NavStatus::Interacting;
        self.poll(Box::new(Interaction { then, visit, resolved: None }));
        true
    }

    fn nearest_tagged(&self, tag: &str, point: Vec3, radius: f32) -> Option<SolidId> {
        let mut nearest = (radius, None);
        let area = Aabb::new(point, point).grown(Vec3::splat(radius));
        self.world().for_each_match_in(&area, Filter::ALL, |id, solid: &Solid| {
            let distance = solid.closest_point(point).distance(point);
            if solid.has_tag(tag) && distance <= nearest.0 {
                nearest = (distance, Some(id));
            }
        });
        nearest.1
    }

    /// Gives the waiting handler its tick, or abandons it for a new target.
    pub(super) fn interact(&mut self) {
        let navigator = &mut self.agent.navigator;
        if navigator.chased.is_none() && navigator.target.is_some_and(|target| navigator.has_moved(target)) {
            navigator.renew();
            return self.halt();
        }
        if let Some(mut interaction) = navigator.interaction.take() {
            interaction.visit.elapsed += self.scene.dt;
            self.poll(interaction);
        }
    }

    fn poll(&mut self, mut interaction: Box<Interaction>) {
        let kind = self.agent.kind.clone();
        let Some(handler) = kind.handler(&interaction.visit.step.label) else { return };
        let status = interaction.resolved.take().unwrap_or_else(|| handler.poll(self, &interaction.visit));
        let navigator = &mut self.agent.navigator;
        navigator.here = self.agent.position - Vec3::Y * self.agent.clearance;
        match status {
            StepStatus::Pending => navigator.interaction = Some(interaction),
            // The handler itself stopped the agent.
            _ if navigator.status != NavStatus::Interacting => {}
            StepStatus::Refused { seconds } => self.refuse(interaction.visit, seconds),
            StepStatus::Done => {
                navigator.rare.admitted = interaction.visit.step.label.clone();
                match interaction.then {
                    Then::Leave(gate) if self.begin_handler(gate, Side::Leaving) => {}
                    Then::Leave(gate) => self.resume_at(gate + 1),
                    Then::Resume(step) => self.resume_at(step),
                }
            }
        }
    }

    /// Closes the step, and looks for another way.
    fn refuse(&mut self, visit: StepVisit, seconds: f32) {
        let StepVisit { step: Step { label, object, .. }, from: position, .. } = visit;
        self.emit(EventKind::StepRefused { label: label.clone(), position });
        let (navigator, time) = (&mut self.agent.navigator, self.scene.time);
        let reach = self.agent.kind.profile().radius;
        let is_known = |closed: &ClosedStep| {
            closed.label == label && closed.until > time && closed.position.distance(position) < reach
        };
        // A pathfinder that offers a closed step again would do so for ever.
        if navigator.rare.closed.iter().any(is_known) || seconds.is_nan() || seconds <= 0.0 {
            return self.fail(NavFailure::Refused { label });
        }
        navigator.rare.closed.push(ClosedStep { label, object, position, until: time + f64::from(seconds) });
        (navigator.status, navigator.need, navigator.trip) = (NavStatus::Planning, Need::Now, None);
    }

    pub(super) fn cancel_interaction(&mut self) {
        if let Some(interaction) = self.agent.navigator.interaction.take()
            && let Some(handler) = self.agent.kind.clone().handler(&interaction.visit.step.label)
        {
            handler.cancel(self, &interaction.visit);
        }
    }
}
