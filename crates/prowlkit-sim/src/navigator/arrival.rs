//! Decides when an agent has arrived: near enough, on the same floor, and with no wall between.

use glam::Vec3;
use prowlkit_world::Filter;

use super::{NavStatus, Need, Reached, is_within};
use crate::context::Context;
use crate::event::EventKind;
use crate::route::flat_distance;

impl Context<'_> {
    /// Halts the agent if it is at `target`, and says whether it is.
    #[inline]
    pub(super) fn arrive(&mut self, target: Vec3) -> bool {
        let (navigator, config) = (&mut self.agent.navigator, &self.agent.kind.0.navigator);
        let distance = flat_distance(navigator.here, target);
        let is_level = (navigator.here.y - target.y).abs() <= config.arrive_height;
        if navigator.status == NavStatus::Arrived {
            if let Some(reached) = &mut navigator.reached
                && distance <= reached.within
                && is_level
                && is_within(reached.target, target, config.repath_distance)
            {
                reached.time = self.scene.time;
                return true;
            }
            navigator.status = NavStatus::Planning;
            navigator.owe_plan();
        }
        let near = config.arrive_distance;
        let within = if distance <= near && is_level && self.is_unobstructed(target) {
            near
        } else if self.is_held_off(target, distance) {
            distance + self.agent.radius()
        } else {
            return false;
        };
        self.settle(target, within);
        true
    }

    /// Whether the agent is held off by others at the target, and not by the way there.
    fn is_held_off(&self, target: Vec3, distance: f32) -> bool {
        let navigator = &self.agent.navigator;
        let slack = self.agent.radius() + navigator.repath_distance;
        self.agent.steering.taken_goal.is_some_and(|goal| is_within(goal, target, slack))
            && navigator.remaining_distance() <= distance * 1.3 + slack
    }

    fn is_unobstructed(&self, target: Vec3) -> bool {
        let navigator = &self.agent.navigator;
        let ends_at_gate =
            |trip: &super::Trip| trip.active && trip.route.steps().last().is_some_and(|s| s.gate);
        if navigator.trip.as_ref().is_some_and(ends_at_gate) {
            return false;
        }
        let (world, here, profile) = (self.world(), navigator.here, self.agent.kind.profile());
        let knee = Vec3::Y * profile.step.max(profile.height * 0.25);
        // A target may be given as the middle of a part, which the agent can only stand beside.
        let blocker = world.raycast(here + knee, target - here, Filter::COLLIDING);
        let is_target = |solid| world.solid(solid).is_some_and(|solid| solid.contains(target + knee * 0.01));
        if let Some(hit) = blocker {
            return hit.solid.is_some_and(is_target);
        }
        let floor = world.floor_below(target + knee * 0.1, (target.y - here.y).max(0.0) + profile.height);
        let height = floor.map_or(target.y, |floor| floor.position.y);
        let rise = knee.y + flat_distance(here, target).min(profile.radius) * 0.5;
        floor.is_none() || (target.y - here.y).abs() <= rise || (height - here.y).abs() <= rise
    }

    fn settle(&mut self, target: Vec3, within: f32) {
        self.halt();
        let (navigator, time) = (&mut self.agent.navigator, self.scene.time);
        let interval = f64::from(self.agent.kind.0.navigator.repath_interval);
        // Coming back after being jostled, or keeping up with a target that creeps, is no new arrival.
        let is_return = navigator.reached.is_some_and(|reached| {
            let is_same = is_within(reached.target, target, navigator.renewal_distance);
            reached.target == target || (is_same && time - reached.time < interval)
        });
        navigator.reached = Some(Reached { target, within, time });
        (navigator.status, navigator.need) = (NavStatus::Arrived, Need::None);
        navigator.forget_failures();
        navigator.withdraw_request();
        if let Some(trip) = &mut navigator.trip {
            trip.next = trip.route.steps().len();
        }
        if !is_return && !navigator.escorting {
            self.emit(EventKind::Arrived);
        }
    }
}
