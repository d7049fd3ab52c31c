//! Smooths the snapshots that a client receives.

use std::collections::VecDeque;

use prowlkit_world::{Quat, Vec3};

use super::{ActorState, StateSnapshot};

/// Enough for three seconds at 20 snapshots a second.
const CAPACITY: usize = 64;

/// Keeps the latest 64 snapshots, and gives the state at any time between them.
///
/// Ask for a time about two snapshots behind [`latest`](Self::latest), so that a late one does not show.
#[derive(Clone, Debug, Default)]
pub struct Interpolator {
    /// In order of time, with each one's actors in order of id.
    snapshots: VecDeque<StateSnapshot>,
    max_speed: Option<f32>,
}

impl Interpolator {
    /// One with no snapshots yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows any move faster than `speed` as a teleport, rather than as a slide through the level.
    #[must_use]
    pub fn teleport_above(mut self, speed: f32) -> Self {
        self.max_speed = Some(speed);
        self
    }

    /// Takes a snapshot. They may come late, out of order or twice.
    pub fn push(&mut self, mut snapshot: StateSnapshot) {
        if !snapshot.time.is_finite() {
            return;
        }
        if let Err(index) = self.snapshots.binary_search_by(|kept| kept.time.total_cmp(&snapshot.time)) {
            snapshot.actors.sort_unstable_by_key(|actor| actor.id);
            self.snapshots.insert(index, snapshot);
        }
        if self.snapshots.len() > CAPACITY {
            self.snapshots.pop_front();
        }
    }

    /// The time of the newest snapshot.
    pub fn latest(&self) -> Option<f64> {
        self.snapshots.back().map(|snapshot| snapshot.time)
    }

    /// The actors at `time`, in order of id. Outside the snapshots' times they stand still.
    ///
    /// Positions and facings blend. States, and who exists, are those of the snapshot before.
    pub fn at(&self, time: f64) -> StateSnapshot {
        let next = self.snapshots.partition_point(|snapshot| snapshot.time <= time);
        let Some(before) = self.snapshots.get(next.saturating_sub(1)) else {
            return StateSnapshot { time, actors: Vec::new() };
        };
        let mut actors = before.actors.clone();
        if let Some(after) = self.snapshots.get(next).filter(|_| next > 0) {
            let span = after.time - before.time;
            let reach = self.max_speed.map_or(f32::INFINITY, |speed| speed * span as f32);
            for actor in &mut actors {
                if let Ok(index) = after.actors.binary_search_by_key(&actor.id, |later| later.id)
                    && actor.position.distance(after.actors[index].position) <= reach
                {
                    blend(actor, &after.actors[index], ((time - before.time) / span) as f32);
                }
            }
        }
        StateSnapshot { time, actors }
    }
}

fn blend(actor: &mut ActorState, later: &ActorState, share: f32) {
    actor.position = actor.position.lerp(later.position, share);
    actor.facing = Quat::from_rotation_y(turn_between(actor.facing, later.facing) * share) * actor.facing;
}

/// The shorter turn about Y from one direction to another, in radians.
pub(super) fn turn_between(from: Vec3, to: Vec3) -> f32 {
    from.cross(to).y.atan2(from.x * to.x + from.z * to.z)
}
