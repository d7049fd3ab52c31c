//! Sounds that go on playing, such as a radio, as opposed to noises that happen once.

use glam::Vec3;
use prowlkit_world::{Name, Units};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{AgentId, Resource, Snapshot};

/// The sounds that the `sounds` sense hears.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soundscape {
    /// Add, change and remove them freely between ticks.
    pub sounds: Vec<Sound>,
}

impl Resource for Soundscape {}

/// One source of sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// What `HeardSound` calls it.
    pub name: Name,
    /// Where it is, unless someone carries it.
    pub position: Vec3,
    /// The agent that carries it, who does not hear it. It is silent while that agent is dead.
    pub carrier: Option<AgentId>,
    /// Its loudness within `min_distance`. Default 1.
    pub volume: f32,
    /// Where it begins to fade. Default 10 studs.
    pub min_distance: Option<f32>,
    /// Where it stops fading. Default 10,000 studs.
    pub max_distance: Option<f32>,
    /// How it fades between the two.
    pub rolloff: Rolloff,
    /// Default true.
    pub playing: bool,
}

/// How a sound fades with distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rolloff {
    /// As one over the distance.
    #[default]
    Inverse,
    /// Evenly, to nothing at the greatest distance.
    Linear,
    /// As the square of linear.
    LinearSquare,
    /// As the lesser of inverse and linear square.
    InverseTapered,
}

impl Sound {
    /// A sound that plays at volume 1.
    pub fn new(name: impl Into<Name>, position: Vec3) -> Self {
        let (carrier, min_distance, max_distance, rolloff) = Default::default();
        Self {
            name: name.into(),
            position,
            carrier,
            volume: 1.0,
            min_distance,
            max_distance,
            rolloff,
            playing: true,
        }
    }

    /// Its loudness at `distance`, with nothing in the way.
    pub fn loudness_at(&self, distance: f32, units: Units) -> f32 {
        let min = self.min_distance.unwrap_or(10.0 * units.stud());
        let max = self.max_distance.unwrap_or(10_000.0 * units.stud()).max(min);
        if distance <= min {
            return self.volume;
        }
        let (inverse, linear) = (min / distance.min(max), (1.0 - (distance - min) / (max - min)).max(0.0));
        self.volume
            * match self.rolloff {
                Rolloff::Inverse => inverse,
                Rolloff::Linear => linear,
                Rolloff::LinearSquare => linear * linear,
                Rolloff::InverseTapered => inverse.min(linear * linear),
            }
    }

    pub(crate) fn locate(&self, snapshot: &Snapshot) -> Option<Vec3> {
        self.carrier.map_or(Some(self.position), |carrier| Some(snapshot.get(carrier)?.position))
    }
}
