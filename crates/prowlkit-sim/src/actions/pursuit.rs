//! The actions that go after someone: Chase and Follow.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::combat::can_reach;
use super::stand::look_around;
use super::travel::{Pace, travel};
use super::{TARGET_KEYS, fail, succeed};
use crate::NavStatus;
use crate::mind::{Action, Binder, BoundPlace, Ending, Npc, Npcs, Place, Setup, Slot, Status, Value};

/// Runs a target down. It succeeds within reach and in clear sight of it. With the target lost it goes to
/// where it was last seen and looks around, and it fails once that is forgotten too.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Chase {
    /// Whom to chase. Default: `SeenTarget` or `NearestTarget`.
    pub target: Option<Place>,
    /// Where to go while the target is lost. Default: `SeenPosition`, if the target is the one seen.
    pub last_seen: Option<Place>,
    /// How near is near enough. Default 5 studs, or nearly touching for wider bodies.
    pub reach: Option<f32>,
    /// It fails after this many seconds. Default: never.
    pub timeout: f32,
    /// It fails after this many seconds with no way to the target. Giving up for either reason starts the
    /// timer `GaveUp` for as long again, so that a brain need not take up the same chase at once.
    /// Default 3.
    pub patience: f32,
    /// How fast it runs.
    pub speed: Option<f32>,
}

impl Default for Chase {
    fn default() -> Self {
        Self {
            target: None,
            last_seen: None,
            reach: None,
            timeout: f32::INFINITY,
            patience: 3.0,
            speed: None,
        }
    }
}

pub struct Hunt {
    target: BoundPlace,
    last_seen: Option<BoundPlace>,
    reach: f32,
    pace: Pace,
    deadline: Slot<f64>,
    /// When patience runs out. Unset while there is a way to the target.
    gives_up: Slot<f64>,
    gave_up: Slot<f64>,
}

/// Heads for `target`, leading it if it is a character, and gives where it is.
fn pursue(target: BoundPlace, npc: &mut Npc<'_>) -> Option<Vec3> {
    let position = target.locate(npc)?;
    let velocity = target.character(npc).map_or(Vec3::ZERO, |character| character.velocity);
    npc.agent.navigator_mut().chase(position, velocity);
    Some(position)
}

impl Chase {
    fn give_up(&self, why: &str, hunt: &Hunt, npc: &mut Npc<'_>) -> Status {
        npc.start_timer(hunt.gave_up, self.patience);
        fail(why, npc)
    }
}

impl Action<Npcs> for Chase {
    const NAME: &'static str = "chase";
    type Bound = Hunt;

    fn bind(&self, binder: &mut Binder<'_>) -> Hunt {
        binder.not_negative("timeout", self.timeout);
        binder.not_negative("patience", self.patience);
        let is_seen = self.target.as_ref().is_none_or(|target| *target == "SeenTarget".into());
        let remembered = (is_seen && binder.is_written("SeenPosition")).then(|| "SeenPosition".into());
        Hunt {
            target: Place::bind_or(self.target.as_ref(), TARGET_KEYS, "target", binder),
            last_seen: self.last_seen.clone().or(remembered).map(|place| place.bind("last_seen", binder)),
            reach: Setup::length(binder, "reach", self.reach, 5.0),
            pace: Pace::bind(self.speed, binder),
            deadline: binder.local("deadline"),
            gives_up: binder.local("gives_up"),
            gave_up: binder.write("GaveUp"),
        }
    }

    fn start(&self, hunt: &Hunt, npc: &mut Npc<'_>) {
        hunt.pace.begin(npc);
        npc.start_timer(hunt.deadline, self.timeout);
        npc.clear(hunt.gives_up);
        pursue(hunt.target, npc);
    }

    fn tick(&self, hunt: &Hunt, npc: &mut Npc<'_>) -> Status {
        let character = hunt.target.character(npc);
        if let Some(target) = character.filter(|target| can_reach(target, hunt.reach, npc)) {
            return succeed(format_args!("has caught up with {}", Value::from(target.id)), npc);
        }
        if npc.timer_done(hunt.deadline) {
            return self.give_up("the chase took too long", hunt, npc);
        }
        let Some(position) = pursue(hunt.target, npc) else {
            let Some(last_seen) = hunt.last_seen.and_then(|place| place.locate(npc)) else {
                return fail("has lost its target", npc);
            };
            if travel(last_seen, npc) != Status::Running {
                look_around(npc);
            }
            return Status::Running;
        };
        match npc.status() {
            NavStatus::Arrived if character.is_none() => return Status::Success,
            NavStatus::Moving | NavStatus::Interacting => npc.clear(hunt.gives_up),
            NavStatus::Failed | NavStatus::Arrived if !npc.has(hunt.gives_up) => {
                npc.start_timer(hunt.gives_up, self.patience)
            }
            _ if npc.has(hunt.gives_up) && npc.timer_done(hunt.gives_up) => {
                return self.give_up("finds no way to its target", hunt, npc);
            }
            _ => npc.agent.look_at(position),
        }
        Status::Running
    }

    fn stop(&self, hunt: &Hunt, npc: &mut Npc<'_>, _: Ending) {
        hunt.pace.end(npc);
    }
}

/// Keeps near a target without end. It fails if the target is gone.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Follow {
    /// Whom to follow. Default: `SeenTarget` or `NearestTarget`.
    pub target: Option<Place>,
    /// How near it comes. Default 8 studs.
    pub distance: Option<f32>,
    /// How fast it walks.
    pub speed: Option<f32>,
}

/// How much further than its distance a target may stray before a follower that has halted sets off again.
const FOLLOW_SLACK: f32 = 1.25;

impl Action<Npcs> for Follow {
    const NAME: &'static str = "follow";
    type Bound = (BoundPlace, f32, Pace);

    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound {
        let target = Place::bind_or(self.target.as_ref(), TARGET_KEYS, "target", binder);
        (target, Setup::length(binder, "distance", self.distance, 8.0), Pace::bind(self.speed, binder))
    }

    fn start(&self, (.., pace): &Self::Bound, npc: &mut Npc<'_>) {
        pace.begin(npc);
    }

    fn tick(&self, &(target, distance, _): &Self::Bound, npc: &mut Npc<'_>) -> Status {
        let Some(position) = target.locate(npc) else { return fail("has lost its target", npc) };
        let near = if npc.status() == NavStatus::Idle { distance * FOLLOW_SLACK } else { distance };
        if target
            .character(npc)
            .map_or(npc.position().distance(position) <= near, |it| can_reach(it, near, npc))
        {
            npc.stop();
            npc.agent.look_at(position);
        } else {
            pursue(target, npc);
        }
        Status::Running
    }

    fn stop(&self, (.., pace): &Self::Bound, npc: &mut Npc<'_>, _: Ending) {
        pace.end(npc);
    }
}
