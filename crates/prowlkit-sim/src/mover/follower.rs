//! Keeps a mover's place along its route.
//!
//! It never aims past a bend or a gate, so no speed or tick rate makes an agent cut through a wall
//! or turn back for a step, and it aims past steps on a straight, so they cost no time.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_nav::Action;

use super::{MoveContext, Outcome, Report, Reports};
use crate::route::{Route, Step};

/// The bookkeeping that every [`Mover`](super::Mover) needs: which step is next, which way to go,
/// and what to report.
#[derive(Clone, Debug)]
pub struct Follower {
    route: Option<Route>,
    next: usize,
    /// The next step's position and travel, copied here so that most ticks never read the route.
    ahead: Option<(Vec3, Action)>,
    reach: f32,
}

impl Default for Follower {
    /// A follower for a mover that goes exactly where it is told.
    fn default() -> Self {
        Self::with_reach(0.05)
    }
}

impl Follower {
    /// A follower that counts a step as reached within `share` of the agent's radius.
    pub fn with_reach(share: f32) -> Self {
        Self { route: None, next: 0, ahead: None, reach: share }
    }

    /// Starts along `route`, and reports the one that it replaces.
    pub fn follow(&mut self, route: Route, reports: &mut Reports) {
        self.stop(reports);
        let first = route.first();
        self.route = Some(route);
        self.head_for(first);
    }

    /// Gives up the route, and reports that if there was one.
    pub fn stop(&mut self, reports: &mut Reports) {
        self.finish(Outcome::Cancelled, reports);
    }

    /// Ends the route with `outcome`, if there is one.
    pub fn finish(&mut self, outcome: Outcome, reports: &mut Reports) {
        self.ahead = None;
        if self.route.take().is_some() {
            reports.push(Report::Finished(outcome));
        }
    }

    /// The step that it is heading for.
    pub fn step(&self) -> Option<&Step> {
        self.route.as_ref()?.steps().get(self.next)
    }

    /// Where the next step is, and how it is travelled to.
    pub(super) fn ahead(&self) -> Option<(Vec3, Action)> {
        self.ahead
    }

    /// The flat velocity that takes a body at `position` along the route for one tick.
    pub fn steer(&self, position: Vec3, cx: &MoveContext) -> Vec3 {
        let Some((step, _)) = self.ahead else { return Vec3::ZERO };
        let (here, stride) = (position.xz(), cx.speed * cx.dt);
        let distance = here.distance(step.xz());
        let velocity = if distance > stride {
            (step.xz() - here) * (cx.speed / distance)
        } else {
            (self.look_past(here, step.xz(), stride - distance, cx) - here) / cx.dt
        };
        Vec3::new(velocity.x, 0.0, velocity.y)
    }

    /// Reports the steps that a body passed in going from `from` to `to`, and the route's end.
    pub fn moved(&mut self, from: Vec3, to: Vec3, cx: &MoveContext, reports: &mut Reports) {
        let reach = self.reach * cx.profile.radius;
        while let Some((step, _)) = self.ahead {
            let miss = distance_to_segment(step.xz(), from.xz(), to.xz());
            if miss > reach {
                return;
            }
            let Some(route) = &self.route else { return };
            let flows = route.flows_past(self.next);
            if self.next + 1 == route.steps().len() && miss > cx.arrive_distance * 0.5 {
                return;
            }
            if (step.y - to.y).abs() > cx.profile.height + from.distance(to) {
                // It is under or over the step, on another floor.
                return self.finish(Outcome::Stuck, reports);
            }
            self.reach_step(reports);
            if !flows {
                return;
            }
        }
        self.finish(Outcome::Stuck, reports);
    }

    /// Reports the next step as reached, wherever the body is.
    pub fn reach_step(&mut self, reports: &mut Reports) {
        if self.ahead.is_some() {
            reports.push(Report::StepReached(self.next));
            self.head_for(self.next + 1);
            if self.ahead.is_none() {
                self.finish(Outcome::Reached, reports);
            }
        }
    }

    fn head_for(&mut self, index: usize) {
        self.next = index;
        self.ahead = self.step().map(|step| (step.position, step.travel()));
    }

    /// The point up to `spare` beyond `step` that can be reached in a line without missing a step.
    fn look_past(&self, here: Vec2, step: Vec2, mut spare: f32, cx: &MoveContext) -> Vec2 {
        let Some(route) = &self.route else { return step };
        let (steps, mut aim) = (route.steps(), step);
        let slack = self.reach.min(0.05) * cx.profile.radius * 0.9;
        for index in (self.next..).take_while(|&index| route.flows_past(index)) {
            let further = aim.move_towards(steps[index + 1].position.xz(), spare);
            let passed = &steps[self.next..=index];
            if passed.iter().any(|step| distance_to_segment(step.position.xz(), here, further) > slack) {
                break;
            }
            spare -= aim.distance(steps[index + 1].position.xz());
            aim = further;
            if spare <= 0.0 {
                break;
            }
        }
        aim
    }
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    point.distance(crate::footing::closest_on_segment(point, from, to))
}
