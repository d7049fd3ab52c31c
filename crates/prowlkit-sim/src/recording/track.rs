//! All that is recorded of one NPC or player.

use prowlkit_brain::Value;
use prowlkit_nav::AgentProfile;
use prowlkit_world::{Name, Units, Vec3};

use super::ActorState;
use super::history::Changes;
use super::trail::{Pose, Trail};

/// What does not change about an NPC or player.
#[derive(Clone, Debug, PartialEq)]
pub struct Actor {
    /// What a replay calls it.
    pub name: Name,
    /// Players are drawn apart from NPCs.
    pub is_player: bool,
    /// In world units.
    pub radius: f32,
    /// In world units.
    pub height: f32,
    /// How far it sees, if it does.
    pub sight: Option<SightCone>,
}

/// The reach of an actor's sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SightCone {
    /// In world units.
    pub range: f32,
    /// The whole field of view.
    pub degrees: f32,
}

/// One actor's part in a [`Recording`](super::Recording).
#[derive(Clone, Debug)]
pub struct Track {
    /// Its [`ActorState::id`] from the start, then the one after each respawn.
    pub ids: Changes<u64>,
    /// Who it is.
    pub actor: Actor,
    /// When it left the world, if it did.
    pub until: Option<f64>,
    /// Its states.
    pub states: Changes<Name>,
    /// The reasons for its decisions.
    pub reasons: Changes<Name>,
    /// The corners of each path that it followed; none while it had no path.
    pub paths: Changes<Vec<Vec3>>,
    /// Its blackboard, by key.
    pub facts: Vec<(Name, Changes<Value>)>,
    pub(super) is_introduced: bool,
    /// Tells a new route from the last one without comparing their steps.
    pub(super) route_count: Option<u32>,
    trail: Trail,
}

impl Track {
    pub(super) fn new(time: f64, id: u64, units: Units) -> Self {
        let AgentProfile { radius, height, .. } = AgentProfile::new(units);
        let mut ids = Changes::default();
        ids.set(time, id);
        Self {
            ids,
            actor: Actor { name: Name::default(), is_player: false, radius, height, sight: None },
            until: None,
            states: Changes::default(),
            reasons: Changes::default(),
            paths: Changes::default(),
            facts: Vec::new(),
            is_introduced: false,
            route_count: None,
            trail: Trail::default(),
        }
    }

    /// Its poses, oldest first. Blending them gives each frame to within a fiftieth of its height.
    pub fn poses(&self) -> &[Pose] {
        &self.trail.poses
    }

    /// Where it was at `time`; none before it came or after it left.
    pub fn position_at(&self, time: f64) -> Option<Vec3> {
        let (past, future) = self.poses().split_at(self.poses().partition_point(|pose| pose.time <= time));
        let before = past.last().filter(|_| self.until.is_none_or(|until| time < until))?;
        Some(future.first().map_or(before.position, |after| {
            before.position.lerp(after.position, ((time - before.time) / (after.time - before.time)) as f32)
        }))
    }

    fn tolerance(&self) -> f32 {
        self.actor.height / 50.0
    }

    pub(super) fn add_frame(&mut self, time: f64, state: &ActorState) {
        if state.position.is_finite() {
            let facing = state.facing.try_normalize().unwrap_or(Vec3::Z);
            self.trail.push(time, state.position, facing, self.tolerance());
        }
        self.states.set(time, state.state.clone());
    }

    pub(super) fn set_path(&mut self, time: f64, points: impl Iterator<Item = Vec3>) {
        let mut corners: Vec<Vec3> = Vec::new();
        for point in points {
            if let [.., start, middle] = corners[..]
                && middle.distance(start.move_towards(point, start.distance(middle))) < self.tolerance() / 2.0
            {
                corners.pop();
            }
            corners.push(point);
        }
        self.paths.set(time, corners);
    }

    pub(super) fn set_fact(&mut self, time: f64, key: &str, value: Value) {
        let index = self.facts.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
            self.facts.push((key.into(), Changes::default()));
            self.facts.len() - 1
        });
        self.facts[index].1.set(time, value);
    }
}
