//! The state that a server sends to its clients, and when it sends it.

use prowlkit_world::{Name, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Agent, Simulation};

/// What a client needs to draw every actor at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateSnapshot {
    /// The simulation's clock, in seconds.
    pub time: f64,
    /// Every actor that exists, dead or alive.
    pub actors: Vec<ActorState>,
}

/// One NPC or player in a [`StateSnapshot`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorState {
    /// Never used for another actor. For an agent it is [`AgentId::to_bits`](crate::AgentId::to_bits).
    pub id: u64,
    /// The point between the feet.
    pub position: Vec3,
    /// The level direction that it looks in, of length 1.
    pub facing: Vec3,
    /// Its brain's state; `Dead` after death, and empty with no brain.
    pub state: Name,
}

impl From<&Agent> for ActorState {
    fn from(agent: &Agent) -> Self {
        Self {
            id: agent.id().to_bits(),
            position: agent.position(),
            facing: agent.facing(),
            state: if agent.is_alive() { agent.state().clone() } else { Name::new_static("Dead") },
        }
    }
}

impl Simulation {
    /// Every agent as a client would draw it now.
    pub fn state_snapshot(&self) -> StateSnapshot {
        StateSnapshot { time: self.time(), actors: self.agents().map(ActorState::from).collect() }
    }
}

/// Takes snapshots at a steady rate of simulated time.
#[derive(Clone, Debug)]
pub struct SnapshotSender {
    rate: f64,
    last: Option<f64>,
}

impl SnapshotSender {
    /// Sends `rate` snapshots a second, and at most one a step. With a rate of 0 it sends only the first.
    pub fn new(rate: f32) -> Self {
        Self { rate: rate.into(), last: None }
    }

    /// A snapshot, if one is due. Call it after every step.
    pub fn poll(&mut self, simulation: &Simulation) -> Option<StateSnapshot> {
        let time = simulation.time();
        self.last.is_none_or(|last| is_later_beat(time, last, self.rate)).then(|| {
            self.last = Some(time);
            simulation.state_snapshot()
        })
    }
}

/// Whether a beat at `rate` has passed since `last`. Counting beats from time 0 keeps the rate exact
/// when it does not divide the tick rate.
pub(super) fn is_later_beat(time: f64, last: f64, rate: f64) -> bool {
    const ROUNDING: f64 = 1e-3;
    (time * rate + ROUNDING).floor() > (last * rate + ROUNDING).floor()
}
