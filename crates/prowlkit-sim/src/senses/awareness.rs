//! Awareness: a detection meter that the other senses feed.

use glam::Vec3;
use prowlkit_brain::Kinds;
use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Sense;
use super::contract::prefixed;
use crate::mind::{Binder, BoundPlace, Npc, Place, Slot, Value};

/// An event counts in full only this many seconds after the last, so a steady noise fills the meter at a
/// steady rate, however often the agent thinks.
const EVENT_SPACING: f64 = 1.0;

const LEVELS: [Name; 3] =
    [Name::new_static("Calm"), Name::new_static("Suspicious"), Name::new_static("Alerted")];

/// A meter from 0 to 1 that evidence fills and time drains. Add it after the senses that feed it.
///
/// Writes `Awareness`, `AwarenessLevel` (`Calm`, `Suspicious` or `Alerted`), and until the meter is empty
/// `LastKnownPosition`, `LastKnownAt` and `LastKnownSource`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Awareness {
    /// How much lasting evidence of weight 1 adds in a second. Default 1.
    pub rise: f32,
    /// How much drains in a second without evidence. Default 0.25.
    pub fall: f32,
    /// The reading from which the agent is `Suspicious`. Default 0.3.
    pub suspicious: f32,
    /// The reading at which it is `Alerted`. It stays so until it would no longer be suspicious. Default 1.
    pub alerted: f32,
    /// What feeds the meter; the first that is active gives the last known position. Default: sight, then
    /// hearing, then sounds.
    pub sources: Vec<Evidence>,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Default for Awareness {
    fn default() -> Self {
        let (sources, prefix) = Default::default();
        Self { rise: 1.0, fall: 0.25, suspicious: 0.3, alerted: 1.0, sources, prefix }
    }
}

/// One thing that feeds an awareness meter.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// The key to watch. It counts for as long as it is set, unless it is a `stamp`.
    pub key: Name,
    /// The key holds the time of the last event, and each new one adds the weight at once.
    #[serde(default)]
    pub stamp: bool,
    /// How much it counts.
    pub weight: f32,
    /// Where the evidence points.
    pub position: Place,
}

impl Evidence {
    fn usual(binder: &Binder<'_>) -> Vec<Self> {
        let all = [
            ("SeenTarget", false, 1.0, "SeenPosition"),
            ("HeardAt", true, 0.5, "HeardPosition"),
            ("HeardSound", false, 0.3, "HeardSoundPosition"),
        ];
        let fed = all.into_iter().filter(|(key, ..)| binder.is_written(key));
        fed.map(|(key, stamp, weight, at)| Self { key: key.into(), stamp, weight, position: at.into() })
            .collect()
    }
}

pub struct Meter {
    sources: Vec<Source>,
    reading: Slot<f32>,
    level: Slot<Name>,
    position: Slot<Vec3>,
    at: Slot<f64>,
    source: Slot<Name>,
}

struct Source {
    name: Name,
    key: Slot<Value>,
    /// For a stamp, the last one counted.
    counted: Option<Slot<f64>>,
    weight: f32,
    position: BoundPlace,
}

impl Source {
    /// What this source adds now, if it is active.
    fn gain(&self, rise: f32, npc: &mut Npc<'_>) -> Option<f32> {
        let Some(counted) = self.counted else {
            return npc.has(self.key).then(|| self.weight * rise * npc.elapsed());
        };
        let Value::Number(stamp) = npc.get(self.key)? else { return None };
        let gap = npc.get(counted).map_or(EVENT_SPACING, |last| stamp - last);
        npc.set(counted, stamp);
        (gap > 0.0).then(|| self.weight * (gap / EVENT_SPACING).min(1.0) as f32)
    }
}

impl Sense for Awareness {
    const NAME: &'static str = "awareness";
    type Bound = Meter;

    fn bind(&self, binder: &mut Binder<'_>) -> Meter {
        binder.positive("rise", self.rise);
        binder.not_negative("fall", self.fall);
        binder.between("alerted", self.alerted, 0.0..=1.0);
        binder.between("suspicious", self.suspicious, 0.0..=self.alerted);
        let (prefix, reading) = (&self.prefix, prefixed(&self.prefix, "Awareness", binder));
        let evidence = if self.sources.is_empty() { Evidence::usual(binder) } else { self.sources.clone() };
        let advice =
            "nothing feeds the meter; put `sight`, `hearing` or `sounds` before it, or list its sources";
        binder.require("sources", !evidence.is_empty(), advice);
        let sources = binder.each("sources", &evidence, |evidence, binder| Source {
            name: evidence.key.clone(),
            key: binder.read_any(&evidence.key, if evidence.stamp { Kinds::NUMBER } else { Kinds::ANY }),
            counted: evidence.stamp.then(|| binder.local("counted")),
            weight: binder.positive("weight", evidence.weight),
            position: evidence.position.bind("position", binder),
        });
        Meter {
            sources,
            reading,
            level: prefixed(prefix, "AwarenessLevel", binder),
            position: prefixed(prefix, "LastKnownPosition", binder),
            at: prefixed(prefix, "LastKnownAt", binder),
            source: prefixed(prefix, "LastKnownSource", binder),
        }
    }

    fn sense(&self, meter: &Meter, npc: &mut Npc<'_>) {
        let (mut reading, mut first) = (npc.get(meter.reading).unwrap_or(0.0), None);
        for source in &meter.sources {
            if let Some(gain) = source.gain(self.rise, npc) {
                reading += gain;
                first = first.or(Some(source));
            }
        }
        let drained = if first.is_some() { 0.0 } else { self.fall * npc.elapsed() };
        let reading = (reading - drained).clamp(0.0, 1.0);
        let [calm, suspicious, alerted] = &LEVELS;
        let level = match reading >= self.suspicious && reading > 0.0 {
            true if reading >= self.alerted || npc.get(meter.level).as_ref() == Some(alerted) => alerted,
            true => suspicious,
            false => calm,
        };
        npc.set(meter.reading, reading);
        npc.board_mut().put_text(meter.level, Some(level));
        if first.is_some() || reading == 0.0 {
            npc.put(meter.position, first.and_then(|source| source.position.locate(npc)));
            npc.put(meter.at, first.map(|_| npc.now()));
            npc.board_mut().put_text(meter.source, first.map(|source| &source.name));
        }
    }
}
