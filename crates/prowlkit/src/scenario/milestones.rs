//! The moments that `after` and `wait_for` can name: an event firing, or an expectation coming true.

use std::collections::BTreeMap;

use super::file::ScenarioFile;
use super::mistake::{Located, Mistake};
use crate::world::Name;

/// Half a tick at the highest rate, so that rounding never delays what is due by a whole one.
pub const SLACK: f64 = 1e-4;

/// A named event or expectation.
#[derive(Clone, Debug)]
pub struct Milestone {
    pub name: Name,
    index: usize,
}

/// A file's milestones, by name.
#[derive(Default)]
pub struct Milestones(BTreeMap<Name, usize>);

impl Milestones {
    /// Collects the names, each of which must be used once.
    pub fn read(file: &ScenarioFile) -> Result<Self, Mistake> {
        let events = file.events.iter().map(|event| &event.name);
        let names = events.chain(file.expectations.iter().map(|expectation| &expectation.name));
        let mut by_name = BTreeMap::new();
        for (index, name) in names.flatten().enumerate() {
            if by_name.insert(Name::clone(name), index).is_some() {
                return Err(Mistake::at(name, format!("two events or expectations are named `{}`", **name)));
            }
        }
        Ok(Self(by_name))
    }

    /// The milestone that an optional key names.
    pub fn find(&self, name: &Option<Located<Name>>) -> Result<Option<Milestone>, Mistake> {
        let Some(name) = name else { return Ok(None) };
        let index = self
            .0
            .get(&**name)
            .ok_or_else(|| Mistake::unknown("event or expectation", name, self.0.keys()))?;
        Ok(Some(Milestone { name: Name::clone(name), index: *index }))
    }

    /// A clean record for one run.
    pub fn history(&self) -> History {
        History(vec![None; self.0.len()])
    }
}

/// When each milestone was first passed.
pub struct History(Vec<Option<f64>>);

impl History {
    /// Notes that `milestone`, if there is one, has been passed.
    pub fn pass(&mut self, milestone: &Option<Milestone>, now: f64) {
        if let Some(milestone) = milestone {
            self.0[milestone.index].get_or_insert(now);
        }
    }

    /// When `milestone` was passed. With none, that is the start.
    pub fn time_of(&self, milestone: Option<&Milestone>) -> Option<f64> {
        milestone.map_or(Some(0.0), |milestone| self.0[milestone.index])
    }
}
