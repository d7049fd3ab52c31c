//! The command line.

use std::path::PathBuf;

use clap::Parser;

use crate::jobs::Job;
use crate::levels::{Generated, Level};

/// Measures Prowlkit beside its peers. A ratio above 1 means that Prowlkit is faster.
#[derive(Parser)]
#[command(name = "bench/run")]
pub struct Options {
    /// Level files to measure, as well as the generated levels
    #[arg(value_name = "LEVEL")]
    pub files: Vec<PathBuf>,
    /// Jobs to run
    // `agents` reports the process's memory, so it goes before any other job has used some.
    #[arg(long, value_delimiter = ',', default_value = "agents,crowd,bake,rebuild,query,unreachable,rays")]
    pub jobs: Vec<Job>,
    /// Levels to generate
    #[arg(long, value_delimiter = ',', default_value = "town-1k,town-2k,maze-2k")]
    pub levels: Vec<Generated>,
    /// Generate no levels
    #[arg(long, conflicts_with = "levels", requires = "files")]
    pub files_only: bool,
    /// Seed of the generated levels and of every random choice
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Turns that each side gets; its best one counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeats: u32,
    /// Measure only each job's main case: no jumps, costs, changes, second thread or Rust peers
    #[arg(long)]
    pub quick: bool,
    /// Measure Prowlkit alone, as under a profiler
    #[arg(long)]
    pub ours: bool,
    /// Print a line of JSON per measurement instead of Markdown tables
    #[arg(long)]
    pub json: bool,
}

impl Options {
    /// Whether rerecast, polyanya and landmass are measured on this level.
    pub fn has_rust_peers(&self, level: &Level) -> bool {
        !self.ours && !self.quick && level.is_small() && !level.is_coarse
    }

    /// Sets up the peer's side, unless it is left out.
    pub fn peer<T>(&self, set_up: impl FnOnce() -> T) -> Option<T> {
        (!self.ours).then(set_up)
    }
}
