//! The settings of a simulation.

use prowlkit_world::Name;

use super::SimError;

/// How a simulation ticks, and how much work a tick may do. Budgets count work and not time, so they
/// never make two runs differ.
#[derive(Clone, Debug, PartialEq)]
pub struct SimConfig {
    /// Seeds every agent's generator. Default 0.
    pub seed: u64,
    /// Ticks a second. Default 60.
    pub tick_rate: f32,
    /// Most nodes that all searches together expand in a tick. Default: 4,000, and 2 more for each agent.
    pub plan_budget: Option<u32>,
    /// Most tiles of each navmesh that are rebuilt in a tick. Default 1.
    pub tile_budget: usize,
    /// Has agents think less when no player is near. Default: they do not.
    pub far: Option<FarThinking>,
    /// The height below which an agent has left the world and dies. Default: 100 studs under the level.
    pub fall_limit: Option<f32>,
    /// Whether to time the phases, for [`Simulation::profile`](crate::Simulation::profile). Default false.
    pub profile: bool,
}

impl Default for SimConfig {
    fn default() -> Self {
        Self {
            seed: 0,
            tick_rate: 60.0,
            plan_budget: None,
            tile_budget: 1,
            far: None,
            fall_limit: None,
            profile: false,
        }
    }
}

/// Less thinking where nobody would notice. Moving is not affected.
#[derive(Clone, Debug, PartialEq)]
pub struct FarThinking {
    /// The tag of those who would notice, usually [`PLAYER_TAG`](crate::PLAYER_TAG).
    pub tag: Name,
    /// The distance from all of them beyond which an agent thinks less.
    pub distance: f32,
    /// Seconds between its thoughts there.
    pub interval: f32,
}

impl SimConfig {
    pub(super) fn validate(&self) -> Result<(), SimError> {
        let (distance, interval) = self.far.as_ref().map_or((0.0, 0.0), |far| (far.distance, far.interval));
        let ranges = [
            ("tick_rate", self.tick_rate, 1.0..=10_000.0, "from 1 to 10,000"),
            ("plan_budget", self.plan_budget.unwrap_or(1) as f32, 1.0..=f32::MAX, "1 or more"),
            ("tile_budget", self.tile_budget as f32, 1.0..=f32::MAX, "1 or more"),
            ("far.distance", distance, 0.0..=f32::MAX, "a number from 0 up"),
            ("far.interval", interval, 0.0..=60.0, "from 0 to 60"),
            ("fall_limit", self.fall_limit.unwrap_or(0.0), f32::NEG_INFINITY..=f32::MAX, "a height"),
        ];
        match ranges.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((field, value, _, allowed)) => Err(SimError::Setting { field, value, allowed }),
            None => Ok(()),
        }
    }
}
