//! The jobs. Each gives both sides the same work, in turns, and adds rows to the report.

mod bake;
mod query;
mod rays;
mod rebuild;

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
    /// A line of sight
    Rays,
}

impl Job {
    /// Measures this job on one level, if it suits that level.
    pub fn run(self, level: &Level, options: &Options, report: &mut Report) -> Result<()> {
        let run = match self {
            Self::Bake => bake::run,
            Self::Rebuild => rebuild::run,
            Self::Query => query::run,
            Self::Unreachable => query::run_unreachable,
            Self::Rays => rays::run,
        };
        run(level, options, report)
    }
}
