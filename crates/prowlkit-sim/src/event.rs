//! What happened in a tick, for the game to read afterwards.

use std::fmt;

use glam::Vec3;
use prowlkit_world::{Name, SolidId};

use crate::doors::DoorState;
use crate::id::AgentId;
use crate::navigator::NavFailure;
use crate::route::Step;
use crate::steps::Ticket;

/// A sound that agents may hear.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    /// Where it was made.
    pub position: Vec3,
    /// How far it carries, as a multiple of a listener's range.
    pub loudness: f32,
    /// What it was, such as `Gunshot`. May be empty.
    pub kind: Name,
    /// Who made it.
    pub source: Option<AgentId>,
}

impl Noise {
    /// A noise of no particular kind, made by nobody.
    pub fn new(position: Vec3, loudness: f32) -> Self {
        Self { position, loudness, kind: Name::default(), source: None }
    }

    /// Says what it was.
    pub fn kind(self, kind: impl Into<Name>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Says who made it.
    pub fn source(self, source: AgentId) -> Self {
        Self { source: Some(source), ..self }
    }
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// When, in seconds of simulated time.
    pub time: f64,
    /// To whom, or by whom.
    pub agent: Option<AgentId>,
    /// What.
    pub kind: EventKind,
}

/// What happened. Displayed, it reads on from the agent's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent was added.
    Spawned,
    /// It was taken away, and its id is stale.
    Removed,
    /// It ran out of health.
    Died {
        /// Who struck last.
        by: Option<AgentId>,
    },
    /// It took the place of another, whose id is now stale.
    Respawned {
        /// The id that it had.
        previous: AgentId,
    },
    /// It was hurt.
    Damaged {
        /// The health that it lost.
        amount: f32,
        /// Who struck.
        by: Option<AgentId>,
    },
    /// It left the world, or dropped unplanned by more than its height.
    Fell {
        /// Where it landed, or left.
        position: Vec3,
    },
    /// Its brain changed state.
    StateChanged {
        /// The state left; empty at the start.
        from: Name,
        /// The state entered.
        to: Name,
        /// The reason, when reasons are kept.
        why: Option<Name>,
    },
    /// It has a new route.
    PathChanged,
    /// It passed a step of its route.
    StepReached {
        /// The step's place in the route.
        index: usize,
        /// The step's label.
        label: Name,
    },
    /// It waits for the game to resolve a step.
    StepRequested {
        /// For [`Simulation::resolve_step`](crate::Simulation::resolve_step).
        ticket: Ticket,
        /// The step.
        step: Step,
    },
    /// It no longer waits for the game.
    StepCancelled {
        /// The ticket, which is now stale.
        ticket: Ticket,
    },
    /// A handler refused its step, and it looks for another way.
    StepRefused {
        /// The step's label.
        label: Name,
        /// Where it waited.
        position: Vec3,
    },
    /// It reached its target.
    Arrived,
    /// It was told to stop on the way.
    Stopped,
    /// It made no progress. It tries again, unless `MoveFailed` follows.
    Stuck {
        /// Where it stood.
        position: Vec3,
    },
    /// It cannot get to its target.
    MoveFailed(NavFailure),
    /// A noise was made.
    Noise(Noise),
    /// A door changed state. The event's agent is whoever opened it.
    DoorChanged {
        /// The door's leaf.
        door: SolidId,
        /// Its new state.
        state: DoorState,
    },
    /// Something that a brain or a handler announced.
    Custom {
        /// What it is called.
        name: Name,
        /// More about it. May be empty.
        detail: Name,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.2} s: ", self.time)?;
        match self.agent {
            Some(agent) => write!(f, "{agent} {}", self.kind),
            None => write!(f, "something {}", self.kind),
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Spawned => write!(f, "appears"),
            Self::Removed => write!(f, "is removed"),
            Self::Died { by: Some(by) } => write!(f, "is killed by {by}"),
            Self::Died { by: None } => write!(f, "dies"),
            Self::Respawned { previous } => write!(f, "respawns in place of {previous}"),
            Self::Damaged { amount, .. } => write!(f, "loses {amount} health"),
            Self::Fell { position } => write!(f, "falls to {position:.1}"),
            Self::StateChanged { to, why: Some(why), .. } => write!(f, "enters {to}: {why}"),
            Self::StateChanged { to, why: None, .. } => write!(f, "enters {to}"),
            Self::PathChanged => write!(f, "has a new path"),
            Self::StepReached { index, .. } => write!(f, "reaches step {index}"),
            Self::StepRequested { step, .. } => write!(f, "waits at the {} step", step.label),
            Self::StepCancelled { .. } => write!(f, "stops waiting at a step"),
            Self::StepRefused { label, position } => {
                write!(f, "cannot take the {label} step at {position:.1}")
            }
            Self::Arrived => write!(f, "arrives"),
            Self::Stopped => write!(f, "stops"),
            Self::Stuck { position } => write!(f, "is stuck at {position:.1}"),
            Self::MoveFailed(failure) => write!(f, "gives up: {failure}"),
            Self::Noise(Noise { position, kind, .. }) if kind.is_empty() => {
                write!(f, "makes a noise at {position:.1}")
            }
            Self::Noise(Noise { position, kind, .. }) => write!(f, "makes a noise ({kind}) at {position:.1}"),
            Self::DoorChanged { state: DoorState::Open, .. } => write!(f, "opens a door"),
            Self::DoorChanged { state: DoorState::Closed, .. } => write!(f, "closes a door"),
            Self::DoorChanged { state: DoorState::Locked, .. } => write!(f, "locks a door"),
            Self::Custom { name, detail } if detail.is_empty() => write!(f, "announces {name}"),
            Self::Custom { name, detail } => write!(f, "announces {name}: {detail}"),
        }
    }
}
