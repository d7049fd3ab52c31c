//! Runs a costly sense less often.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnySense, BoundSense, Sense};
use crate::mind::{Binder, Npc, Slot};

/// Runs another sense at once, and then every `interval` with all the time that has passed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Throttle {
    /// Seconds between two runs.
    pub interval: f32,
    /// The sense to run.
    pub sense: AnySense,
}

impl Throttle {
    /// Runs `sense` every `interval` seconds.
    pub fn new(interval: f32, sense: impl Sense) -> Self {
        Self { interval, sense: sense.boxed() }
    }
}

impl Sense for Throttle {
    const NAME: &'static str = "throttle";
    type Bound = (BoundSense, Slot<f64>);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        binder.positive("interval", self.interval);
        binder.require(
            "sense",
            !self.sense.is_continuous(),
            "this sense would miss what happens between runs",
        );
        (binder.within("sense", |binder| self.sense.bind(binder)), binder.local("last"))
    }

    fn sense(&self, (inner, last): &Self::Bound, npc: &mut Npc<'_>) {
        let elapsed = match npc.get(*last) {
            Some(last) if !npc.has_reached(last + f64::from(self.interval)) => return,
            Some(last) => (npc.now() - last) as f32,
            None => npc.elapsed(),
        };
        npc.set(*last, npc.now());
        npc.with_elapsed(elapsed, |npc| inner.run(npc));
    }

    fn cone(&self, (inner, _): &Self::Bound) -> Option<(f32, f32)> {
        inner.cone()
    }
}
