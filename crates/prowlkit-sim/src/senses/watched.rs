//! Watched: who is looking at the agent.

use prowlkit_world::{Filter, Name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::contract::prefixed;
use super::{Cone, Sense, Targets, eye_of, own_eye};
use crate::mind::{Binder, Key, Npc, Setup, Slot};
use crate::{AgentId, Presence};

/// Tests the targets' own cones against the agent. Hidden and sheltered targets watch too.
///
/// Writes `IsWatched`, `WatchedBy`, `WatchedAt` and `UnwatchedFor`, which is infinite until it is first
/// watched.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Watched {
    /// How far watchers see. Default 60 studs.
    pub range: Option<f32>,
    /// The full angle of their cones, in degrees. Default 90.
    pub field_of_view: f32,
    /// Whether a wall between them stops the watching. Default true.
    pub line_of_sight: bool,
    /// Whose gaze counts.
    pub targets: Targets,
    /// Put before each key's name.
    pub prefix: Name,
}

impl Default for Watched {
    fn default() -> Self {
        Self {
            range: None,
            field_of_view: 90.0,
            line_of_sight: true,
            targets: Targets::Players,
            prefix: "".into(),
        }
    }
}

impl Watched {
    /// Whether anyone is looking.
    pub const IS_WATCHED: Key<bool> = Key::new("IsWatched");
}

pub struct Gaze {
    range: f32,
    cone: Cone,
    is_watched: Slot<bool>,
    by: Slot<Vec<AgentId>>,
    at: Slot<f64>,
    unwatched_for: Slot<f64>,
}

impl Sense for Watched {
    const NAME: &'static str = "watched";
    type Bound = Gaze;

    fn bind(&self, binder: &mut Binder<'_>) -> Gaze {
        Gaze {
            range: Setup::length(binder, "range", self.range, 60.0),
            cone: Cone::bind(self.field_of_view, binder),
            is_watched: prefixed(&self.prefix, Self::IS_WATCHED.name(), binder),
            by: prefixed(&self.prefix, "WatchedBy", binder),
            at: prefixed(&self.prefix, "WatchedAt", binder),
            unwatched_for: prefixed(&self.prefix, "UnwatchedFor", binder),
        }
    }

    fn sense(&self, gaze: &Gaze, npc: &mut Npc<'_>) {
        let (head, world) = (own_eye(npc), npc.world());
        let watchers = self.targets.near(npc, gaze.range, |other: &Presence| {
            let eye = eye_of(other);
            gaze.cone.contains(other.facing, head - eye)
                && (!self.line_of_sight || world.line_of_sight(eye, head, Filter::COLLIDING))
        });
        if !watchers.is_empty() {
            npc.set(gaze.at, npc.now());
        }
        if !watchers.is_empty() || npc.has(gaze.is_watched) {
            npc.board_mut().set_list(gaze.by, watchers.iter().map(|(_, other)| other.id));
        }
        npc.set(gaze.is_watched, !watchers.is_empty());
        npc.set(gaze.unwatched_for, npc.get(gaze.at).map_or(f64::INFINITY, |at| npc.now() - at));
    }
}
