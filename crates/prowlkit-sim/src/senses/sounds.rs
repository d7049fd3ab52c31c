//! Sounds: the loudest of the sources that are playing.

use glam::Vec3;
use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Sense;
use super::contract::prefixed;
use super::perception::muffling;
use crate::knowledge::{Sound, Soundscape, is_safe};
use crate::mind::{Binder, Npc, Slot};

/// Hears the lasting sounds of the simulation's soundscape, other than its own.
///
/// Writes `HeardSound` (its name) and `HeardSoundDistance`. Remembers `HeardSoundPosition`,
/// `HeardSoundLoudness` and `HeardSoundAt`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// The least loudness that is heard. Default 0.05.
    pub threshold: f32,
    /// Seconds for which a sound is remembered. Default 5.
    pub memory: f32,
    /// The share of its loudness that a sound keeps through each wall, from 0 to 1. Default 1.
    pub occlusion: f32,
    /// The most walls that count. Default 3.
    pub occlusion_walls: u32,
    /// The names of the sounds to listen for. Default: all.
    pub names: Vec<Name>,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Default for Sounds {
    fn default() -> Self {
        let (names, prefix) = Default::default();
        Self { threshold: 0.05, memory: 5.0, occlusion: 1.0, occlusion_walls: 3, names, prefix }
    }
}

pub struct SoundKeys {
    name: Slot<Name>,
    distance: Slot<f32>,
    position: Slot<Vec3>,
    loudness: Slot<f32>,
    at: Slot<f64>,
}

impl Sense for Sounds {
    const NAME: &'static str = "sounds";
    type Bound = SoundKeys;

    fn bind(&self, binder: &mut Binder<'_>) -> SoundKeys {
        binder.positive("threshold", self.threshold);
        binder.not_negative("memory", self.memory);
        binder.between("occlusion", self.occlusion, 0.0..=1.0);
        let prefix = &self.prefix;
        SoundKeys {
            name: prefixed(prefix, "HeardSound", binder),
            distance: prefixed(prefix, "HeardSoundDistance", binder),
            position: prefixed(prefix, "HeardSoundPosition", binder),
            loudness: prefixed(prefix, "HeardSoundLoudness", binder),
            at: prefixed(prefix, "HeardSoundAt", binder),
        }
    }

    fn sense<'a>(&self, keys: &SoundKeys, npc: &mut Npc<'a>) {
        let (feet, units) = (npc.position(), npc.world().units());
        let (mut heard, mut to_beat) = (None, self.threshold.next_down());
        let listen = |sound: &'a Sound| {
            let Some(position) = sound.locate(npc.snapshot()) else { return };
            let unmuffled = sound.loudness_at(feet.distance(position), units);
            if unmuffled > to_beat
                && sound.carrier != Some(npc.agent.id())
                && (self.names.is_empty() || self.names.contains(&sound.name))
                && !is_safe(npc.world(), position)
            {
                let loudness = unmuffled * muffling(npc, position, self.occlusion, self.occlusion_walls);
                if loudness > to_beat {
                    (heard, to_beat) = (Some((&sound.name, position)), loudness);
                }
            }
        };
        if let Some(soundscape) = npc.resource::<Soundscape>() {
            soundscape.for_each_audible(feet, self.threshold, units, listen);
        }
        npc.board_mut().put_text(keys.name, heard.map(|(name, _)| name));
        npc.set(keys.distance, heard.map_or(f32::INFINITY, |(_, position)| feet.distance(position)));
        if heard.is_some() || npc.get(keys.at).is_some_and(|at| npc.has_reached(at + f64::from(self.memory)))
        {
            npc.put(keys.position, heard.map(|(_, position)| position));
            npc.put(keys.loudness, heard.map(|_| to_beat));
            npc.put(keys.at, heard.map(|_| npc.now()));
        }
    }
}
