//! One owner for each thing, so that two agents do not head for the same bed.

use std::collections::BTreeMap;

use prowlkit_world::Name;

use crate::{AgentId, Context, Resource};

/// Who holds what. A claim lasts until it is released, or its owner dies or is removed.
#[derive(Clone, Debug, Default)]
pub struct Claims {
    owners: BTreeMap<Name, AgentId>,
}

impl Claims {
    /// The agent that holds `thing`.
    pub fn owner(&self, thing: &str) -> Option<AgentId> {
        self.owners.get(thing).copied()
    }

    /// Gives `thing` to `agent` unless another holds it, and says whether `agent` holds it now.
    pub fn claim(&mut self, thing: Name, agent: AgentId) -> bool {
        *self.owners.entry(thing).or_insert(agent) == agent
    }

    /// Frees `thing`, if `agent` holds it.
    pub fn give_up(&mut self, thing: &str, agent: AgentId) {
        if self.owner(thing) == Some(agent) {
            self.owners.remove(thing);
        }
    }
}

impl Resource for Claims {
    fn release(&mut self, agent: AgentId) {
        self.owners.retain(|_, owner| *owner != agent);
    }
}

impl Context<'_> {
    /// Asks for `thing`. Of those who ask in one tick the lowest id gets it, as [`holds`](Self::holds) then
    /// tells.
    pub fn claim(&mut self, thing: &Name) {
        let (thing, agent) = (thing.clone(), self.agent.id());
        self.defer(move |sim| _ = sim.resource_mut::<Claims>().claim(thing, agent));
    }

    /// Frees `thing` after this tick, if this agent holds it.
    pub fn give_up(&mut self, thing: &Name) {
        let (thing, agent) = (thing.clone(), self.agent.id());
        self.defer(move |sim| sim.resource_mut::<Claims>().give_up(&thing, agent));
    }

    /// Whether this agent holds `thing`.
    pub fn holds(&self, thing: &str) -> bool {
        self.resource::<Claims>().and_then(|claims| claims.owner(thing)) == Some(self.agent.id())
    }

    /// Whether another agent holds `thing`.
    pub fn is_taken(&self, thing: &str) -> bool {
        self.resource::<Claims>()
            .and_then(|claims| claims.owner(thing))
            .is_some_and(|id| id != self.agent.id())
    }
}
