//! A jump, drop, climb or link in progress, and the way a mover without physics makes one.

use glam::Vec3;
use prowlkit_nav::Action;

use super::MoveContext;

/// A part of a route that is not walked. Once begun it is finished, even if the route is dropped,
/// so that a change of mind never leaves an agent over a pit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub from: Vec3,
    pub to: Vec3,
    pub action: Action,
    /// Seconds since it began, before this tick.
    pub elapsed: f32,
}

/// How a crossing stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    Going,
    Done,
    Failed,
}

impl Crossing {
    /// The position at the end of this tick: on an arc for jumps and drops, otherwise on a line.
    pub fn glide(&self, cx: &MoveContext) -> (Vec3, Progress) {
        let (time, gravity) = (self.elapsed + cx.dt, cx.profile.gravity);
        let offset = self.to - self.from;
        let walk = offset.with_y(0.0).length() / cx.profile.speed;
        let fall = |height: f32| (2.0 * height.max(0.0) / gravity).sqrt();
        let (seconds, rise) = match self.action {
            Action::Jump => {
                let apex = offset.y.max(0.0) + cx.profile.step;
                let flight = fall(apex) + fall(apex - offset.y);
                let seconds = flight.max(walk);
                let in_flight = time * flight / seconds - fall(apex);
                (seconds, apex - 0.5 * gravity * in_flight * in_flight)
            }
            Action::Drop => {
                let seconds = walk * 0.5 + fall(-offset.y).max(walk * 0.5);
                let share = ((time - walk * 0.5) / (seconds - walk * 0.5)).max(0.0);
                (seconds, offset.y * share * share)
            }
            _ => {
                let seconds = offset.length() / cx.profile.speed;
                (seconds, offset.y * time / seconds)
            }
        };
        if time >= seconds {
            return (self.to, Progress::Done);
        }
        (self.from + (offset * (time / seconds)).with_y(rise), Progress::Going)
    }
}
