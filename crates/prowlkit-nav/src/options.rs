//! The settings of one path query.

use std::time::Duration;

use crate::{Closures, Costs};

/// How to search, and what shape the answer takes. None of it needs a new bake.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathOptions {
    /// What each kind of ground costs.
    pub costs: Costs,
    /// What is closed for now.
    pub closures: Closures,
    /// Greatest distance between walked waypoints; infinity leaves corners only. Default 4 studs, 1 m.
    pub spacing: Option<f32>,
    /// How far sideways an end may be moved to put it on walkable floor. Default: 1.75 times the agent's
    /// radius, which reaches out of a room's corner but seldom through a wall, and at least 2 studs.
    pub snap_distance: Option<f32>,
    /// Whether a goal that cannot be reached gives the path that comes nearest to it. Default false.
    pub partial: bool,
    /// Whether a far goal gets the search that a near one does, which measures each route as it will be
    /// walked. That is several times slower, and about one path in ten comes out a few per cent shorter.
    /// Default false.
    pub thorough: bool,
    /// Most nodes that the search may expand. Default: no limit.
    pub max_nodes: Option<u32>,
    /// Most wall-clock time that the search may take. Results then depend on the machine. Default: no limit.
    pub timeout: Option<Duration>,
    /// Greatest straight distance between the ends. Default: no limit.
    pub max_distance: Option<f32>,
    /// Greatest distance of either end above or below Y = 0. Default: no limit.
    pub max_height: Option<f32>,
}

impl PathOptions {
    /// Roblox's limits: 3,000 studs, 20,000 nodes, and Y within 65,536.
    pub fn roblox() -> Self {
        Self {
            max_nodes: Some(20_000),
            max_distance: Some(3_000.0),
            max_height: Some(65_536.0),
            ..Self::default()
        }
    }
}
