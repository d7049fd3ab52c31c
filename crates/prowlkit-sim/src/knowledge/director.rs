//! The pacing of the whole game.

use std::collections::BTreeMap;

use prowlkit_world::Name;

use crate::Resource;
use crate::mind::Value;

/// Tension that events raise and time drains, a difficulty, and a table that any agent may read.
#[derive(Clone, Debug, PartialEq)]
pub struct Director {
    /// From 0 to 1. It starts at 0.
    pub tension: f32,
    /// How much tension drains in a second. Default 0.05.
    pub fall: f32,
    /// Default 1.
    pub difficulty: f32,
    /// Facts for all, such as where the intruder was last reported.
    pub shared: BTreeMap<Name, Value>,
}

impl Default for Director {
    fn default() -> Self {
        Self { tension: 0.0, fall: 0.05, difficulty: 1.0, shared: BTreeMap::new() }
    }
}

impl Director {
    /// Adds to the tension, keeping it from 0 to 1.
    pub fn raise(&mut self, amount: f32) {
        self.tension = (self.tension + amount).clamp(0.0, 1.0);
    }

    /// `value`, grown by the share `by_tension` at full tension and by `by_difficulty` for each level above
    /// 1.
    pub fn scale(&self, value: f32, by_tension: f32, by_difficulty: f32) -> f32 {
        value * (1.0 + by_tension * self.tension) * (1.0 + by_difficulty * (self.difficulty - 1.0))
    }
}

impl Resource for Director {
    fn tick(&mut self, dt: f32) {
        self.raise(-self.fall * dt);
    }
}
