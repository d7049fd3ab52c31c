//! Notices that an agent is stuck, retries a few times, and then gives up.
//!
//! Progress is ground gained on the next step, seen from above, so jumping in place is none. The
//! clock belongs to the move and not to the route, so planning again does not reset it. A jam that
//! the crowd cannot clear is ended sooner, by slipping through it.

use glam::Vec3;

use super::{NavFailure, NavStatus, Navigator, Need};
use crate::context::Context;
use crate::crowd::Hindrance;
use crate::event::EventKind;
use crate::route::flat_distance;

/// How fast the stuck clock runs while other agents, which may yet move, are in the way.
const CROWD_PATIENCE: f32 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Progress {
    /// Ground gained since the clock was last reset. Being pushed back makes it negative.
    gained: f32,
    stalled: f32,
    /// How often it has been stuck without getting further, and the least that was then left to walk.
    setbacks: u32,
    least_remaining: f32,
    /// Ground gained in a queue, and the time that this has taken.
    queue_gained: f32,
    queued: f32,
    slips: bool,
}

impl Navigator {
    pub(crate) fn is_slipping(&self) -> bool {
        self.progress.slips
    }
}

impl Context<'_> {
    /// Counts the move from `before` to where the agent is now.
    #[inline]
    pub(super) fn watch_progress(&mut self, before: Vec3) {
        let (radius, speed) = (self.agent.radius(), self.agent.speed());
        let (navigator, config) = (&mut self.agent.navigator, &self.agent.kind.0.navigator);
        let Some(trip) = navigator.trip.as_ref().filter(|trip| trip.active) else { return };
        let progress = &mut navigator.progress;
        let limit = if trip.direct { config.direct_stuck_time } else { config.stuck_time };
        let gain = flat_distance(before, trip.heading) - flat_distance(navigator.here, trip.heading);
        let steering = &self.agent.steering;
        let is_queueing = steering.hindrance == Hindrance::Crowd;
        progress.queue_gained = (progress.queue_gained + gain).max(-8.0 * radius);
        if progress.queue_gained > (radius * 2.0).min(speed) && !(progress.slips && steering.is_entangled) {
            (progress.queue_gained, progress.queued, progress.slips) = (0.0, 0.0, false);
        } else if is_queueing && !progress.slips {
            progress.queued += self.scene.dt;
            if config.slip_after.is_some_and(|limit| progress.queued > limit) {
                (progress.queue_gained, progress.slips) = (0.0, true);
            }
        }
        progress.gained = (progress.gained + gain).max(-8.0 * radius);
        if progress.gained >= (radius * 0.25).min(speed * limit * 0.25) || speed == 0.0 {
            (progress.gained, progress.stalled) = (0.0, 0.0);
        } else if !self.agent.crossing && gain < speed * self.scene.dt * 0.5 {
            progress.stalled += self.scene.dt * if is_queueing { CROWD_PATIENCE } else { 1.0 };
            if progress.stalled >= limit {
                self.get_stuck();
            }
        }
    }

    pub(super) fn get_stuck(&mut self) {
        let (position, radius, config) =
            (self.agent.position, self.agent.radius(), self.agent.kind.0.navigator);
        let was_direct = self.agent.navigator.is_direct();
        let remaining = self.agent.navigator.remaining_distance();
        self.halt();
        let navigator = &mut self.agent.navigator;
        (navigator.progress.gained, navigator.progress.stalled) = (0.0, 0.0);
        (navigator.status, navigator.need) = (NavStatus::Planning, Need::Now);
        navigator.rare.admitted = Default::default();
        navigator.withdraw_request();
        if was_direct {
            navigator.direct_at = self.scene.time + f64::from(config.direct_cooldown);
            return;
        }
        let progress = &mut navigator.progress;
        if progress.setbacks == 0 || remaining < progress.least_remaining - 4.0 * radius {
            (progress.setbacks, progress.least_remaining) = (0, remaining);
        }
        progress.setbacks += 1;
        let gives_up = progress.setbacks > config.stuck_retries;
        // The wait gives the navmesh time to learn of whatever is in the way.
        (navigator.need, navigator.planned_at) = (Need::Owed, self.scene.time);
        self.emit(EventKind::Stuck { position });
        if gives_up {
            self.fail(NavFailure::Stuck { position });
        } else if self.agent.steering.hindrance == Hindrance::Fixed {
            self.defer(move |simulation| simulation.map_fixed_agents(position, radius));
        }
    }
}
