//! Turns measurements into scores from 0 to 1, and picks among scored things.

use fastrand::Rng;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Binder, Host};

/// How a score responds to its input, once that has been brought to the range 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Curve {
    /// In proportion.
    #[default]
    Linear,
    /// Slowly at first.
    Quadratic,
    /// Quickly at first.
    SquareRoot,
    /// The input to this power.
    Power(f32),
    /// 0 below this input, and 1 from it on.
    Threshold(f32),
    /// An S, stretched to run from 0 to 1.
    Logistic {
        /// How sharp the rise is. 10 is usual.
        steepness: f32,
        /// The input at which the rise is sharpest. 0.5 is usual.
        midpoint: f32,
    },
}

impl Curve {
    /// The score for an input from 0 to 1. It is always from 0 to 1; what is not a number scores 0.
    pub fn apply(self, input: f32) -> f32 {
        let output = match self {
            Self::Linear => input,
            Self::Quadratic => input * input,
            Self::SquareRoot => input.sqrt(),
            Self::Power(exponent) => input.powf(exponent),
            Self::Threshold(at) => f32::from(input >= at),
            Self::Logistic { steepness, midpoint } => {
                let logistic = |x: f32| 1.0 / (1.0 + (steepness * (midpoint - x)).exp());
                (logistic(input) - logistic(0.0)) / (logistic(1.0) - logistic(0.0))
            }
        };
        if output.is_nan() { 0.0 } else { output.clamp(0.0, 1.0) }
    }

    /// Checks the curve's numbers, as the field `curve` of whatever is being bound.
    pub fn check<H: Host>(self, binder: &mut Binder<'_, H>) {
        binder.within("curve", |binder| match self {
            Self::Linear | Self::Quadratic | Self::SquareRoot => {}
            Self::Power(exponent) => _ = binder.positive("power", exponent),
            Self::Threshold(at) => _ = binder.between("threshold", at, 0.0..=1.0),
            Self::Logistic { steepness, midpoint } => binder.within("logistic", |binder| {
                binder.positive("steepness", steepness);
                binder.between("midpoint", midpoint, 0.0..=1.0);
            }),
        });
    }
}

/// One thing that counts towards a score: an input, brought to the range 0 to 1 and put through a curve.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consideration<I> {
    /// What is measured.
    pub input: I,
    /// The input that counts as 0. Default 0.
    #[serde(default)]
    pub min: f32,
    /// The input that counts as 1. Default 1.
    #[serde(default = "one")]
    pub max: f32,
    /// Whether less is better.
    #[serde(default)]
    pub invert: bool,
    /// How the score responds. Default: linear.
    #[serde(default)]
    pub curve: Curve,
}

pub(crate) fn one() -> f32 {
    1.0
}

impl<I> Consideration<I> {
    /// Scores `input` as it is.
    pub fn of(input: impl Into<I>) -> Self {
        Self { input: input.into(), min: 0.0, max: 1.0, invert: false, curve: Curve::Linear }
    }

    /// Counts `min` as 0 and `max` as 1.
    pub fn between(self, min: f32, max: f32) -> Self {
        Self { min, max, ..self }
    }

    /// Makes less better.
    pub fn inverted(self) -> Self {
        Self { invert: true, ..self }
    }

    /// Shapes the response.
    pub fn curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// The score for a measurement of the input.
    pub fn rate(&self, measured: f32) -> f32 {
        let share = ((measured - self.min) / (self.max - self.min)).clamp(0.0, 1.0);
        self.curve.apply(if self.invert { 1.0 - share } else { share })
    }

    /// Checks the numbers, and gives the same consideration of `input`.
    pub fn bind<H: Host, J>(&self, input: J, binder: &mut Binder<'_, H>) -> Consideration<J> {
        let (min, max) = (binder.finite("min", self.min), binder.finite("max", self.max));
        binder.require("max", max > min, "must be above `min`; to prefer less, set `invert`");
        self.curve.check(binder);
        Consideration { input, min, max, invert: self.invert, curve: self.curve }
    }
}

/// The product of the considerations' scores. Once it is 0, the remaining inputs are not measured.
pub fn score<I>(considerations: &[Consideration<I>], mut measure: impl FnMut(&I) -> f32) -> f32 {
    let product = considerations.iter().try_fold(1.0, |product, consideration| {
        Some(product * consideration.rate(measure(&consideration.input))).filter(|product| *product > 0.0)
    });
    product.unwrap_or(0.0)
}

/// The earliest of the top-scoring things, with its score, unless all score 0.
pub fn best<T>(scored: impl IntoIterator<Item = (T, f32)>) -> Option<(T, f32)> {
    let worthy = scored.into_iter().filter(|(_, score)| *score > 0.0);
    worthy.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// One thing drawn in proportion to its score, unless all score 0.
pub fn weighted<T>(scored: impl IntoIterator<Item = (T, f32)>, rng: &mut Rng) -> Option<(T, f32)> {
    let mut total = 0.0;
    let worthy = scored.into_iter().filter(|(_, score)| *score > 0.0);
    worthy.fold(None, |drawn, next| {
        total += next.1;
        if drawn.is_none() || rng.f32() * total < next.1 { Some(next) } else { drawn }
    })
}

/// All the things, best first. Equal scores keep their order.
pub fn ranked<T>(scored: impl IntoIterator<Item = (T, f32)>) -> Vec<(T, f32)> {
    let mut scored: Vec<_> = scored.into_iter().collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}
