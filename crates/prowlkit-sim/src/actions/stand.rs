//! The actions that stand still: Wait, Stare and Alert.

use glam::Quat;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{TARGET_KEYS, fail, succeed};
use crate::mind::{Action, Binder, BoundPlace, Npc, Npcs, Place, Seconds, Slot, Status, Value};

/// How fast an agent turns while it looks around, in radians a second.
const LOOK_RATE: f32 = 2.0;

/// Turns on the spot, so that the cone of sight sweeps the surroundings.
pub(super) fn look_around(npc: &mut Npc<'_>) {
    let ahead = Quat::from_rotation_y(LOOK_RATE * npc.elapsed()) * npc.agent.facing();
    let point = npc.position() + ahead * npc.agent.height() * 4.0;
    npc.agent.look_at(point);
}

fn start_timer(timer: Slot<f64>, seconds: Seconds, npc: &mut Npc<'_>) {
    let seconds = seconds.draw(npc.rng());
    npc.start_timer(timer, seconds);
}

/// Does nothing for a time, then succeeds. It gives the body no orders, so it can time a `parallel`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wait {
    /// How long. Default: for ever.
    pub seconds: Seconds,
    /// Whether to turn on the spot meanwhile.
    pub look_around: bool,
}

impl Wait {
    /// A wait of `seconds`.
    pub fn seconds(seconds: impl Into<Seconds>) -> Self {
        Self { seconds: seconds.into(), look_around: false }
    }
}

impl Default for Wait {
    fn default() -> Self {
        Self::seconds(f32::INFINITY)
    }
}

impl Action<Npcs> for Wait {
    const NAME: &'static str = "wait";
    type Bound = Slot<f64>;

    fn bind(&self, binder: &mut Binder<'_>) -> Slot<f64> {
        self.seconds.check("seconds", binder);
        binder.local("end")
    }

    fn start(&self, end: &Slot<f64>, npc: &mut Npc<'_>) {
        start_timer(*end, self.seconds, npc);
    }

    fn tick(&self, end: &Slot<f64>, npc: &mut Npc<'_>) -> Status {
        if self.look_around {
            look_around(npc);
        }
        if npc.timer_done(*end) { succeed("has waited", npc) } else { Status::Running }
    }
}

/// Halts and faces a target for a time, then succeeds.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stare {
    /// What to face. Default: `SeenTarget` or `NearestTarget`.
    pub target: Option<Place>,
    /// How long. Default 4.
    pub seconds: Seconds,
}

impl Default for Stare {
    fn default() -> Self {
        Self { target: None, seconds: 4.0.into() }
    }
}

/// Halts and faces a target that has just been noticed. It succeeds if the target is still there after a
/// moment, and fails if it was only a glimpse.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Alert {
    /// What was noticed. Default: `SeenTarget` or `NearestTarget`.
    pub target: Option<Place>,
    /// How long it takes to react. Default 0.4.
    pub seconds: Seconds,
}

impl Default for Alert {
    fn default() -> Self {
        Self { target: None, seconds: 0.4.into() }
    }
}

pub struct Facing {
    target: BoundPlace,
    seconds: Seconds,
    end: Slot<f64>,
}

impl Facing {
    fn bind(target: Option<&Place>, seconds: Seconds, binder: &mut Binder<'_>) -> Self {
        let target = Place::bind_or(target, TARGET_KEYS, "target", binder);
        Self { target, seconds: seconds.check("seconds", binder), end: binder.local("end") }
    }

    fn start(&self, npc: &mut Npc<'_>) {
        npc.stop();
        start_timer(self.end, self.seconds, npc);
        self.face(npc);
    }

    /// Faces the target, and once the time is up says whether it is still there.
    fn face(&self, npc: &mut Npc<'_>) -> Option<bool> {
        let target = self.target.locate(npc);
        if let Some(point) = target {
            npc.agent.look_at(point);
        }
        npc.timer_done(self.end).then_some(target.is_some())
    }
}

impl Action<Npcs> for Stare {
    const NAME: &'static str = "stare";
    type Bound = Facing;

    fn bind(&self, binder: &mut Binder<'_>) -> Facing {
        Facing::bind(self.target.as_ref(), self.seconds, binder)
    }

    fn start(&self, facing: &Facing, npc: &mut Npc<'_>) {
        facing.start(npc);
    }

    fn tick(&self, facing: &Facing, npc: &mut Npc<'_>) -> Status {
        facing.face(npc).map_or(Status::Running, |_| Status::Success)
    }
}

impl Action<Npcs> for Alert {
    const NAME: &'static str = "alert";
    type Bound = Facing;

    fn bind(&self, binder: &mut Binder<'_>) -> Facing {
        Facing::bind(self.target.as_ref(), self.seconds, binder)
    }

    fn start(&self, facing: &Facing, npc: &mut Npc<'_>) {
        facing.start(npc);
    }

    fn tick(&self, facing: &Facing, npc: &mut Npc<'_>) -> Status {
        match facing.face(npc) {
            None => Status::Running,
            Some(true) => match facing.target.character(npc) {
                Some(target) => succeed(format_args!("is sure of {}", Value::from(target.id)), npc),
                None => succeed("is sure", npc),
            },
            Some(false) => fail("it was only a glimpse", npc),
        }
    }
}
