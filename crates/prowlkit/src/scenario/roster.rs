//! Which agent of the simulation plays each member of the cast, as they appear, die and come back.

use rustc_hash::FxHashMap;

use super::cast::Cast;
use crate::sim::{Agent, AgentId, Simulation};
use crate::world::Name;

/// The cast of one run.
pub struct Roster<'a> {
    pub cast: &'a Cast,
    agents: Vec<Option<AgentId>>,
    members: FxHashMap<AgentId, usize>,
}

impl<'a> Roster<'a> {
    /// A roster on which nobody has appeared yet.
    pub fn new(cast: &'a Cast) -> Self {
        Self { cast, agents: vec![None; cast.members.len()], members: FxHashMap::default() }
    }

    /// From now on `agent` plays `member`.
    pub fn assign(&mut self, member: usize, agent: AgentId) {
        if let Some(previous) = self.agents[member].replace(agent) {
            self.members.remove(&previous);
        }
        self.members.insert(agent, member);
    }

    /// The latest agent to have played `member`.
    pub fn id(&self, member: usize) -> Option<AgentId> {
        self.agents[member]
    }

    /// The agent of `member`, while it is in the world.
    pub fn agent<'s>(&self, member: usize, sim: &'s Simulation) -> Option<&'s Agent> {
        sim.agent(self.id(member)?).ok()
    }

    /// The member that `agent` plays.
    pub fn member(&self, agent: AgentId) -> Option<usize> {
        self.members.get(&agent).copied()
    }

    /// The name of `member`.
    pub fn name(&self, member: usize) -> &'a Name {
        &self.cast.members[member].name
    }

    /// The members who are not players, in order.
    pub fn npcs(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.cast
            .members
            .iter()
            .enumerate()
            .filter(|(_, member)| !member.role.is_player)
            .map(|(index, _)| index)
    }
}
