//! Step handlers: what an agent does at a door, a boat or a teleporter.
//!
//! They are polled once a tick until they finish, so they need no threads and no async.

use glam::Vec3;
use prowlkit_world::Name;

use crate::context::Context;
use crate::event::EventKind;
use crate::id::AgentId;
use crate::route::Step;

/// How a handler stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepStatus {
    /// The agent waits, and the handler is polled again in the next tick.
    Pending,
    /// The agent goes on from wherever it now is.
    Done,
    /// The step cannot be taken. This agent plans around it for so long.
    Refused {
        /// How long it stays closed.
        seconds: f32,
    },
}

/// Names one agent's wait at one step. It goes stale when that wait ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub(crate) agent: AgentId,
    pub(crate) serial: u32,
}

impl Ticket {
    /// The agent that waits.
    pub fn agent(self) -> AgentId {
        self.agent
    }
}

/// One agent's wait at one step.
#[derive(Clone, Debug, PartialEq)]
pub struct StepVisit {
    /// The labelled step.
    pub step: Step,
    /// Where the agent waits.
    pub from: Vec3,
    /// Where it goes next: the far end of a link.
    pub to: Vec3,
    /// Seconds since the wait began; 0 in the first poll.
    pub elapsed: f32,
    /// For [`Simulation::resolve_step`](crate::Simulation::resolve_step).
    pub ticket: Ticket,
}

/// Does what a labelled step needs. One handler serves every agent of a kind.
///
/// A closure `|cx: &mut Context, visit: &StepVisit| -> StepStatus` is one; see also [`Handler`].
pub trait StepHandler: Send + Sync + 'static {
    /// Runs once a tick while the agent waits. To carry the agent, call
    /// [`Agent::set_position`](crate::Agent::set_position).
    fn poll(&self, cx: &mut Context, visit: &StepVisit) -> StepStatus;

    /// Whether there is nothing to wait for, so that the agent does not even slow down.
    fn is_ready(&self, _cx: &mut Context, _visit: &StepVisit) -> bool {
        false
    }

    /// Runs once if a pending wait is cut short by a new target, a stop, death or removal.
    fn cancel(&self, _cx: &mut Context, _visit: &StepVisit) {}

    /// A tag and a radius. A step with no object gets the nearest solid with that tag.
    fn look_up(&self) -> Option<(&str, f32)> {
        None
    }
}

impl<F> StepHandler for F
where
    F: Fn(&mut Context, &StepVisit) -> StepStatus + Send + Sync + 'static,
{
    fn poll(&self, cx: &mut Context, visit: &StepVisit) -> StepStatus {
        self(cx, visit)
    }
}

type Callback<T> = Box<dyn Fn(&mut Context, &StepVisit) -> T + Send + Sync>;

/// A step handler put together from closures.
pub struct Handler {
    poll: Callback<StepStatus>,
    ready: Callback<bool>,
    cancel: Callback<()>,
    look_up: Option<(Name, f32)>,
}

impl Handler {
    /// A handler that runs `poll` once a tick.
    pub fn new(poll: impl Fn(&mut Context, &StepVisit) -> StepStatus + Send + Sync + 'static) -> Self {
        Self {
            poll: Box::new(poll),
            ready: Box::new(|_, _| false),
            cancel: Box::new(|_, _| ()),
            look_up: None,
        }
    }

    /// Lets the agent walk on when `ready` says so.
    pub fn ready(self, ready: impl Fn(&mut Context, &StepVisit) -> bool + Send + Sync + 'static) -> Self {
        Self { ready: Box::new(ready), ..self }
    }

    /// Runs `cancel` when a wait is cut short.
    pub fn on_cancel(self, cancel: impl Fn(&mut Context, &StepVisit) + Send + Sync + 'static) -> Self {
        Self { cancel: Box::new(cancel), ..self }
    }

    /// Gives a step with no object the nearest solid within `radius` that has `tag`.
    pub fn tagged(self, tag: impl Into<Name>, radius: f32) -> Self {
        Self { look_up: Some((tag.into(), radius)), ..self }
    }
}

impl StepHandler for Handler {
    fn poll(&self, cx: &mut Context, visit: &StepVisit) -> StepStatus {
        (self.poll)(cx, visit)
    }

    fn is_ready(&self, cx: &mut Context, visit: &StepVisit) -> bool {
        (self.ready)(cx, visit)
    }

    fn cancel(&self, cx: &mut Context, visit: &StepVisit) {
        (self.cancel)(cx, visit);
    }

    fn look_up(&self) -> Option<(&str, f32)> {
        self.look_up.as_ref().map(|(tag, radius)| (tag.as_str(), *radius))
    }
}

/// Leaves a step to the game: it reports [`EventKind::StepRequested`], and the agent waits for
/// [`Simulation::resolve_step`](crate::Simulation::resolve_step).
#[derive(Clone, Copy, Debug, Default)]
pub struct Ticketed;

impl StepHandler for Ticketed {
    fn poll(&self, cx: &mut Context, visit: &StepVisit) -> StepStatus {
        if visit.elapsed == 0.0 {
            cx.emit(EventKind::StepRequested { ticket: visit.ticket, step: visit.step.clone() });
        }
        StepStatus::Pending
    }

    fn cancel(&self, cx: &mut Context, visit: &StepVisit) {
        cx.emit(EventKind::StepCancelled { ticket: visit.ticket });
    }
}

/// Puts the agent at the far end of the step at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Teleport;

impl StepHandler for Teleport {
    fn poll(&self, cx: &mut Context, visit: &StepVisit) -> StepStatus {
        cx.agent.set_position(visit.to);
        StepStatus::Done
    }
}
