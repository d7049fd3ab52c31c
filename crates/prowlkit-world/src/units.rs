//! The two systems of length that defaults are given in.

use serde::{Deserialize, Serialize};

/// What one unit of a world measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    /// Roblox studs.
    Studs,
    /// Metres.
    #[serde(alias = "meters")]
    Metres,
}

impl Units {
    /// The length of one stud in these units.
    pub const fn stud(self) -> f32 {
        match self {
            Self::Studs => 1.0,
            Self::Metres => 0.28,
        }
    }

    /// The usual gravity, in units per second squared.
    pub const fn gravity(self) -> f32 {
        match self {
            Self::Studs => 196.2,
            Self::Metres => 9.81,
        }
    }
}
