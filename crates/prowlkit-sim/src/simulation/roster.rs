//! Stores agents side by side, so that threads can take runs of them.

use crate::agent::Agent;
use crate::id::{AgentId, StaleAgent};

#[derive(Default)]
pub(crate) struct Roster {
    pub slots: Vec<Option<Agent>>,
    /// The ids that the empty slots will be given.
    vacancies: Vec<AgentId>,
}

impl Roster {
    pub fn get(&self, id: AgentId) -> Result<&Agent, StaleAgent> {
        let agent = self.slots.get(id.index() as usize).and_then(Option::as_ref);
        agent.filter(|agent| agent.id == id).ok_or(StaleAgent(id))
    }

    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Agent, StaleAgent> {
        let agent = self.slots.get_mut(id.index() as usize).and_then(Option::as_mut);
        agent.filter(|agent| agent.id == id).ok_or(StaleAgent(id))
    }

    pub fn insert(&mut self, make: impl FnOnce(AgentId) -> Agent) -> AgentId {
        let id = self.vacancies.pop().unwrap_or_else(|| {
            self.slots.push(None);
            AgentId::first_in(self.slots.len() as u32 - 1)
        });
        self.slots[id.index() as usize] = Some(make(id));
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Result<Agent, StaleAgent> {
        let slot = self.slots.get_mut(id.index() as usize);
        let agent = slot.and_then(|slot| slot.take_if(|agent| agent.id == id)).ok_or(StaleAgent(id))?;
        self.vacancies.extend(id.successor());
        Ok(agent)
    }
}
