//! The jobs. Each gives both sides the same work, in turns, and adds rows to the report.

mod agents;
mod bake;
mod crowd;
mod export;
mod query;
mod rays;
mod rebuild;
mod trips;

use clap::ValueEnum;
use serde::Serialize;

use crate::Result;
use crate::levels::Level;
use crate::options::Options;
use crate::report::Report;

/// Something to measure.
#[derive(Clone, Copy, Debug, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    /// A whole navmesh
    Bake,
    /// The navmesh after a crate moves
    Rebuild,
    /// A path between two random points
    Query,
    /// A path to a floor that cannot be reached
    Unreachable,
    /// A tick of agents that walk to a goal and avoid each other (towns only)
    Crowd,
    /// A tick of 10,000 guards that see, decide, plan and avoid (town-2k only)
    Agents,
    /// A line of sight
    Rays,
    /// A waypoint graph, written for Roblox and read back, against the navmesh (only when asked for)
    Export,
}

impl Job {
    /// Measures this job on one level, if it suits that level.
    pub fn run(self, level: &Level, options: &Options, report: &mut Report) -> Result<()> {
        let run = match self {
            Self::Bake => bake::run,
            Self::Rebuild => rebuild::run,
            Self::Query => query::run,
            Self::Unreachable => query::run_unreachable,
            Self::Crowd => crowd::run,
            Self::Agents => agents::run,
            Self::Rays => rays::run,
            Self::Export => export::run,
        };
        run(level, options, report)?;
        let coarse = level.coarse().filter(|_| matches!(self, Self::Bake | Self::Rebuild | Self::Query));
        coarse.map_or(Ok(()), |level| run(&level, options, report))
    }
}
