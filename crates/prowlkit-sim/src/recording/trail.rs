//! Thins an actor's poses as they come, to those that straight lines cannot stand in for.
//!
//! From the last pose kept, each later one narrows the range of speeds that would pass near it. A pose
//! is kept when the next can no longer be reached within that range, so the error is bounded.

use glam::Vec4;
use prowlkit_world::Vec3;

use super::interpolator::turn_between;

/// The most that a heading strays from the true one, in radians.
const HEADING_TOLERANCE: f32 = 0.1;

/// Where an actor was. Between two poses it moved and turned at a steady rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In seconds.
    pub time: f64,
    /// The point between the feet.
    pub position: Vec3,
    /// In radians from +Z toward +X. It keeps counting past a full turn, so that it can be blended.
    pub heading: f32,
}

impl Pose {
    fn values(&self) -> Vec4 {
        self.position.extend(self.heading)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// The last is always the newest pose, and is replaced while the motion stays steady.
    pub(super) poses: Vec<Pose>,
    facing: Vec3,
    slowest: Vec4,
    fastest: Vec4,
}

impl Trail {
    /// Adds a pose. No position strays by more than `tolerance` along any axis.
    pub(super) fn push(&mut self, time: f64, position: Vec3, facing: Vec3, tolerance: f32) {
        let heading = match self.poses.last() {
            Some(last) if time <= last.time => return,
            Some(last) => last.heading + turn_between(self.facing, facing),
            None => turn_between(Vec3::Z, facing),
        };
        let pose = Pose { time, position, heading };
        self.facing = facing;
        let rates_from = |start: &Pose| {
            let span = (time - start.time) as f32;
            let slack = Vec3::splat(tolerance).extend(HEADING_TOLERANCE);
            ((pose.values() - start.values()) / span, slack / span)
        };

        if let [.., start, end] = self.poses.as_mut_slice() {
            let (rate, slack) = rates_from(start);
            if rate.cmpge(self.slowest).all() && rate.cmple(self.fastest).all() {
                *end = pose;
                self.slowest = self.slowest.max(rate - slack);
                self.fastest = self.fastest.min(rate + slack);
                return;
            }
        }
        if let Some(start) = self.poses.last() {
            let (rate, slack) = rates_from(start);
            (self.slowest, self.fastest) = (rate - slack, rate + slack);
        }
        self.poses.push(pose);
    }
}
