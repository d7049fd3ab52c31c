//! All that one agent keeps between ticks.

use std::sync::Arc;

use crate::layout::StateId;
use crate::{Blackboard, Decision, Layout, Name, Reason};

/// One agent's blackboard and its place in the behaviour that it shares with its kind.
#[derive(Clone, Debug)]
pub struct Memory {
    /// What the agent knows.
    pub board: Blackboard,
    /// The innermost state that is running.
    pub(crate) state: Option<StateId>,
    pub(crate) is_running: bool,
    pub(crate) is_explaining: bool,
    pub(crate) requested: Option<Box<Name>>,
    pub(crate) decision: Option<Box<Decision>>,
}

impl Memory {
    /// A new agent's memory, with each key at its starting value.
    pub fn new(layout: &Arc<Layout>) -> Self {
        Self {
            board: Blackboard::new(layout),
            state: None,
            is_running: false,
            is_explaining: false,
            requested: None,
            decision: None,
        }
    }

    /// The innermost machine state, utility choice, plan step or named branch that is running.
    pub fn state(&self) -> Option<&Name> {
        Some(&self.board.layout.state(self.state?)?.name)
    }

    /// Whether `name` is the current state, or one that it is nested in.
    pub fn is_in(&self, name: &str) -> bool {
        self.board.layout.lineage(self.state).any(|id| self.board.layout.is_named(id, name))
    }

    /// Makes the machine that has this state enter it at its next chance, even if it is there already.
    pub fn request_state(&mut self, name: &str) {
        self.requested = Some(Box::new(name.into()));
    }

    /// Turns the keeping of reasons on or off. While it is off, none is ever worked out.
    pub fn explain(&mut self, on: bool) {
        self.is_explaining = on;
    }

    /// The last decision made while [`explain`](Self::explain) was on.
    pub fn why(&self) -> Option<&Decision> {
        self.decision.as_deref()
    }

    pub(crate) fn last_reason_at(&self, time: f64) -> Option<&Reason> {
        self.why().filter(|decision| decision.time == time)?.reasons.last()
    }
}
