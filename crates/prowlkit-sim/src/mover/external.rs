//! The mover for agents that the game moves: it only says which way to go, and watches.

use glam::Vec3;
use prowlkit_nav::Action;

use super::{Follower, MoveContext, Mover, Reports};
use crate::route::Route;

pub(super) struct External {
    follower: Follower,
    feet: Vec3,
    /// Where it was in the last tick.
    before: Vec3,
}

impl External {
    pub fn new(feet: Vec3) -> Self {
        // A game's controller has inertia of its own, so it only comes near each step.
        Self { follower: Follower::with_reach(0.5), feet, before: feet }
    }
}

impl Mover for External {
    fn follow(&mut self, route: Route, reports: &mut Reports) {
        self.before = self.feet;
        self.follower.follow(route, reports);
    }

    fn stop(&mut self, reports: &mut Reports) {
        self.follower.stop(reports);
    }

    fn steer(&mut self, cx: &MoveContext) -> Vec3 {
        self.follower.steer(self.feet, cx)
    }

    fn advance(&mut self, _: Vec3, cx: &mut MoveContext, reports: &mut Reports) {
        let before = std::mem::replace(&mut self.before, self.feet);
        let is_on_the_way_up_or_down = self.follower.ahead().is_some_and(|(step, action)| {
            action != Action::Walk && (step.y - self.feet.y).abs() > cx.profile.step
        });
        if !is_on_the_way_up_or_down {
            self.follower.moved(before, self.feet, cx, reports);
        }
    }

    fn position(&self) -> Vec3 {
        self.feet
    }

    fn teleport(&mut self, feet: Vec3) {
        self.feet = feet;
    }
}
