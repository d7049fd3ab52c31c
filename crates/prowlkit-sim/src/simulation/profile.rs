//! Counts where the ticks spend their time.

use std::fmt;
use std::time::{Duration, Instant};

/// The phases of a tick, in order.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Navmesh,
    Snapshot,
    Sense,
    Think,
    Plan,
    Steer,
    Move,
    Commit,
}

const NAMES: [&str; 8] = ["navmesh", "snapshot", "sense", "think", "plan", "steer", "move", "commit"];

/// Times phases one after another, or does nothing when profiling is off.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start(on: bool) -> Self {
        Self(on.then(Instant::now))
    }

    /// Charges the time since the last lap to `phase`.
    pub fn lap(&mut self, phase: Phase, profile: &mut Profile) {
        if let Some(start) = &mut self.0 {
            let now = Instant::now();
            profile.times[phase as usize] += now - std::mem::replace(start, now);
        }
    }
}

/// The cost of all ticks so far. Times are kept only with [`SimConfig::profile`](crate::SimConfig::profile).
#[derive(Clone, Debug, Default)]
pub struct Profile {
    times: [Duration; NAMES.len()],
    plans: u64,
    nodes: u64,
    most_nodes: u32,
}

impl Profile {
    /// Each phase's name and time. Sense, think, steer and move are summed over the threads.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        NAMES.into_iter().zip(self.times)
    }

    /// Requests for a route that have been answered.
    pub fn plans(&self) -> u64 {
        self.plans
    }

    /// Planning budget spent, in nodes.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The most that was spent in one tick.
    pub fn most_nodes(&self) -> u32 {
        self.most_nodes
    }

    pub(super) fn count_plan(&mut self) {
        self.plans += 1;
    }

    pub(super) fn count_nodes(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        self.most_nodes = self.most_nodes.max(nodes);
    }

    pub(super) fn take_times(&mut self, other: &mut Self) {
        self.times.iter_mut().zip(std::mem::take(&mut other.times)).for_each(|(total, time)| *total += time);
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let total = self.times.iter().sum::<Duration>().as_secs_f64().max(f64::MIN_POSITIVE);
        for (name, time) in self.phases() {
            let seconds = time.as_secs_f64();
            writeln!(f, "{name:<9}{:>10.1} ms {:>3.0}%", seconds * 1e3, seconds / total * 100.0)?;
        }
        write!(f, "{} plans, {} nodes, at most {} in a tick", self.plans, self.nodes, self.most_nodes)
    }
}
