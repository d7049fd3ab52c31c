//! Names an agent, in a way that never comes to mean another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one agent for its whole life. Once the agent is removed or respawned, the id is stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct AgentId {
    index: u32,
    generation: u32,
}

impl AgentId {
    pub(crate) fn first_in(index: u32) -> Self {
        Self { index, generation: 0 }
    }

    /// The id of the next agent in the same slot, until the generations run out.
    pub(crate) fn successor(self) -> Option<Self> {
        Some(Self { generation: self.generation.checked_add(1)?, ..self })
    }

    /// Its slot. Agents get 0, 1, 2 and so on, and then the slots of removed agents.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The id as one number, which is its index until a slot is reused.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The id that [`AgentId::to_bits`] turned into `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl From<u64> for AgentId {
    fn from(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

impl From<AgentId> for u64 {
    fn from(id: AgentId) -> Self {
        id.to_bits()
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.generation {
            0 => write!(f, "#{}", self.index),
            generation => write!(f, "#{}.{generation}", self.index),
        }
    }
}

/// The id is of an agent that has been removed or respawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("agent {0} is gone; it was removed, or respawned under a new id")]
pub struct StaleAgent(pub AgentId);
