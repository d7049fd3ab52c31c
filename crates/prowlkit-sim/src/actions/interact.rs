//! The actions that change what other agents find: noises, doors, claims and the director.

use std::collections::BTreeMap;

use prowlkit_world::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fail;
use crate::knowledge::Director;
use crate::mind::{
    Action, Behaviour, Binder, BoundPlace, Ending, Node, Npc, Npcs, Place, Readiness, Setup, Slot, Status,
    Value,
};
use crate::{DoorState, Noise};

/// Makes a noise where the agent stands, and succeeds at once.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MakeNoise {
    /// At 1 it carries as far as a listener's range. Default 1.
    pub loudness: f32,
    /// What listeners find in `HeardKind`.
    pub kind: Name,
}

impl Default for MakeNoise {
    fn default() -> Self {
        Self { loudness: 1.0, kind: "Shout".into() }
    }
}

impl Action<Npcs> for MakeNoise {
    const NAME: &'static str = "noise";
    type Bound = ();

    fn bind(&self, binder: &mut Binder<'_>) {
        binder.positive("loudness", self.loudness);
    }

    fn tick(&self, (): &(), npc: &mut Npc<'_>) -> Status {
        let noise = Noise::new(npc.position(), self.loudness).kind(self.kind.clone()).source(npc.agent.id());
        npc.make_noise(noise);
        Status::Success
    }
}

/// Opens, closes, locks or unlocks the nearest door, as someone with its key would. It fails if none is in
/// reach.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct UseDoor {
    /// What the door becomes: `open`, `closed` (which unlocks it) or `locked`.
    pub set: DoorState,
    /// How near the door must be. Default 8 studs.
    pub reach: Option<f32>,
}

impl Default for UseDoor {
    fn default() -> Self {
        Self { set: DoorState::Open, reach: None }
    }
}

impl Action<Npcs> for UseDoor {
    const NAME: &'static str = "door";
    type Bound = f32;

    fn bind(&self, binder: &mut Binder<'_>) -> f32 {
        Setup::length(binder, "reach", self.reach, 8.0)
    }

    fn tick(&self, reach: &f32, npc: &mut Npc<'_>) -> Status {
        let Some(door) = npc.doors().nearest(npc.position(), *reach).map(|door| door.solid) else {
            return fail("no door is in reach", npc);
        };
        let state = self.set;
        // A door that is gone by the end of the tick needs no setting.
        npc.defer(move |sim| _ = sim.set_door(door, state));
        Status::Success
    }
}

/// Tells the director, and succeeds at once. Other agents learn of it through the `director` sense.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Report {
    /// How much to add to the tension.
    pub tension: f32,
    /// Entries for the shared table: each is set to where a place is now, or removed if it is unset.
    pub share: BTreeMap<Name, Place>,
}

impl Action<Npcs> for Report {
    const NAME: &'static str = "report";
    type Bound = Vec<(Name, BoundPlace)>;

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        binder.between("tension", self.tension, -1.0..=1.0);
        binder.within("share", |binder| {
            self.share.iter().map(|(key, at)| (key.clone(), at.bind(key, binder))).collect()
        })
    }

    fn tick(&self, shared: &Self::Bound, npc: &mut Npc<'_>) -> Status {
        let facts: Vec<_> = shared.iter().map(|(key, place)| (key.clone(), place.locate(npc))).collect();
        let tension = self.tension;
        npc.defer(move |sim| {
            let director = sim.resource_mut::<Director>();
            director.raise(tension);
            for (key, point) in facts {
                match point {
                    Some(point) => director.shared.insert(key, Value::Point(point)),
                    None => director.shared.remove(&key),
                };
            }
        });
        Status::Success
    }
}

/// Runs an action while holding the only claim on something. It fails if another agent holds it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The name of what is claimed.
    pub thing: Name,
    /// What the agent does with it.
    #[serde(rename = "do")]
    pub action: Behaviour,
}

impl Claim {
    /// Runs `action` while holding `thing`.
    pub fn new(thing: impl Into<Name>, action: impl Action<Npcs>) -> Self {
        Self { thing: thing.into(), action: action.boxed() }
    }
}

impl Action<Npcs> for Claim {
    const NAME: &'static str = "claim";
    type Bound = (Node, Slot<bool>);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        (self.action.bind_as("do", binder), binder.local("running"))
    }

    fn readiness(&self, (child, _): &Self::Bound, npc: &Npc<'_>) -> Readiness {
        if npc.is_taken(&self.thing) { Readiness::Unable } else { child.readiness(npc) }
    }

    fn tick(&self, (child, is_running): &Self::Bound, npc: &mut Npc<'_>) -> Status {
        if npc.is_taken(&self.thing) {
            return fail(format_args!("another holds {}", self.thing), npc);
        }
        if !npc.has(*is_running) {
            // It asks even if it seems to hold the thing, as the last run may have given it up in this tick.
            npc.claim(&self.thing);
            if !npc.holds(&self.thing) {
                return Status::Running;
            }
            child.start(npc);
        }
        let status = child.tick(npc);
        npc.set(*is_running, status == Status::Running);
        status
    }

    fn stop(&self, (child, is_running): &Self::Bound, npc: &mut Npc<'_>, _: Ending) {
        if npc.has(*is_running) {
            npc.clear(*is_running);
            child.cancel(npc);
        }
        npc.give_up(&self.thing);
    }
}
