//! What a run comes to: its counts, and a verdict on each expectation.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::story::Moment;
use crate::sim::AgentId;
use crate::world::Name;

/// The result of one run. `Display` gives the verdicts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The seed that repeats it.
    pub seed: u64,
    /// Ticks simulated.
    pub ticks: u64,
    /// Seconds simulated.
    pub seconds: f64,
    /// NPCs in the cast.
    pub npcs: usize,
    /// Players in the cast.
    pub players: usize,
    /// Moves that NPCs finished.
    pub arrivals: u64,
    /// NPCs that gave up on a move for lack of progress.
    pub stuck: usize,
    /// NPCs that left the world or dropped, unplanned, by more than their height.
    pub fell: usize,
    /// How often NPCs entered each state.
    pub states: BTreeMap<Name, u64>,
    /// A hash of the final state. JSON has it in hex.
    #[serde(serialize_with = "hex")]
    pub digest: u64,
    /// A verdict for each expectation, in the file's order.
    pub expectations: Vec<Verdict>,
}

fn hex<S: serde::Serializer>(digest: &u64, output: S) -> Result<S::Ok, S::Error> {
    output.collect_str(&format_args!("{digest:016x}"))
}

impl Report {
    /// Whether every expectation held.
    pub fn passed(&self) -> bool {
        self.expectations.iter().all(|verdict| verdict.failure.is_none())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.expectations.iter().try_for_each(|verdict| writeln!(formatter, "{verdict}"))
    }
}

/// Whether one expectation held.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The expectation in words.
    pub description: String,
    /// Its line in the file.
    pub line: usize,
    /// Why it did not hold, if it did not.
    pub failure: Option<Failure>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.failure {
            None => write!(formatter, "✓ {}", self.description),
            Some(failure) => write!(formatter, "✗ {} (line {})\n  {failure}", self.description, self.line),
        }
    }
}

/// How an expectation failed. `Display` includes the timelines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// When that became certain, in seconds.
    pub time: f64,
    /// What was seen instead.
    pub message: String,
    /// The first few for whom it did not hold.
    pub culprits: Vec<Culprit>,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "At {:.1} s, {}.", self.time, self.message)?;
        for Culprit { name, fault, timeline, .. } in &self.culprits {
            if self.culprits.len() > 1 {
                write!(formatter, "\n  {name} {fault}.")?;
            }
            let width = name.chars().count();
            timeline.iter().try_for_each(|moment| write!(formatter, "\n  {moment:width$}"))?;
        }
        Ok(())
    }
}

/// An actor for whom an expectation did not hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    /// Its name.
    pub name: Name,
    /// Its agent, if it had appeared.
    #[serde(skip)]
    pub agent: Option<AgentId>,
    /// What it did or failed to do.
    pub fault: String,
    /// Its last moments before the failure, with the world's.
    pub timeline: Vec<Moment>,
}
