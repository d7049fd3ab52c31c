//! A length of time that may vary.

use fastrand::Rng;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Binder;

/// A time in seconds: a number, or `[min, max]` to draw a new one each time.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number of seconds, or [min, max]")]
pub enum Seconds {
    /// Always this long.
    Exactly(f32),
    /// From the first to the second.
    Between(f32, f32),
}

impl Seconds {
    /// One length of time.
    pub fn draw(self, rng: &mut Rng) -> f32 {
        match self {
            Self::Exactly(seconds) => seconds,
            Self::Between(min, max) => min + (max - min) * rng.f32(),
        }
    }

    /// Checks this time as `field`, and gives it back.
    pub fn check(self, field: &str, binder: &mut Binder<'_>) -> Self {
        match self {
            Self::Exactly(seconds) => _ = binder.not_negative(field, seconds),
            Self::Between(min, max) => {
                binder.not_negative(field, min);
                binder.require(field, min <= max && max.is_finite(), "must be [min, max], with a finite max");
            }
        }
        self
    }
}

impl Default for Seconds {
    fn default() -> Self {
        Self::Exactly(0.0)
    }
}

impl From<f32> for Seconds {
    fn from(seconds: f32) -> Self {
        Self::Exactly(seconds)
    }
}
