//! The mover with a physical body: it works a [`Body`]'s controls as a player would.

use glam::Vec3;
use prowlkit_nav::{Action, AgentProfile};

use super::crossing::{Crossing, Progress};
use super::stock::Locomotion;
use super::{MoveContext, Report, Reports};
use crate::body::{Body, BodyConfig, BodyState, Climb, Controls};
use crate::route::flat_distance;

/// Seconds that a crossing may take beyond its length at half speed.
const PATIENCE: f32 = 1.5;

pub(super) struct Walking {
    body: Body,
    /// The height at which it last stood; `None` until it first has.
    stood_at: Option<f32>,
}

impl Walking {
    pub fn new(profile: &AgentProfile, feet: Vec3) -> Self {
        // The body can do a little more than is planned for it, as the navmesh is approximate.
        let person = BodyConfig::new(profile.units);
        let step = person.step.min(profile.height * 0.45).max(profile.step * 1.1);
        let config = BodyConfig {
            radius: profile.radius * 0.5,
            height: profile.height * 0.9,
            step,
            gravity: profile.gravity,
            jump_height: person.jump_height.max(profile.jump_height * 1.1),
            climb_speed: profile.speed * 0.7,
            ..person
        };
        Self { body: Body::new(config, feet), stood_at: None }
    }

    /// The velocity that pushes toward `to` and stops above it.
    fn push_toward(&self, to: Vec3, cx: &MoveContext) -> Vec3 {
        ((to - self.feet()).with_y(0.0) / cx.dt).clamp_length_max(cx.profile.speed)
    }

    /// The controls that carry `crossing` on.
    fn controls(&self, crossing: &Crossing, cx: &MoveContext) -> Controls {
        let Crossing { from, to, action, elapsed } = *crossing;
        let above = self.feet().y - to.y;
        let mut velocity = self.push_toward(to, cx);
        if self.body.is_grounded() && above > self.body.config.step {
            // The landing may be right under the edge, which has to be cleared first.
            velocity = (to - from).with_y(0.0).normalize_or_zero() * cx.profile.speed;
        }
        let climb = match action {
            Action::Climb if to.y > from.y => Climb::Up,
            Action::Climb => Climb::Down,
            _ => Climb::Never,
        };
        Controls { velocity, jump: action == Action::Jump && elapsed == 0.0, climb }
    }
}

impl Locomotion for Walking {
    fn feet(&self) -> Vec3 {
        self.body.position()
    }

    fn place(&mut self, feet: Vec3) {
        self.body.teleport(feet);
        self.stood_at = None;
    }

    fn walk(&mut self, velocity: Vec3, _: Option<Vec3>, cx: &mut MoveContext, reports: &mut Reports) {
        self.body.step(cx.world, Controls { velocity, jump: false, climb: Climb::Never }, cx.dt);
        if !self.is_airborne() {
            let height = self.feet().y;
            let before = self.stood_at.replace(height);
            let was_in_air = self.body.state() != BodyState::Running;
            if was_in_air && before.is_some_and(|before| before - height > cx.profile.height) {
                reports.push(Report::Fell);
            }
        }
    }

    fn cross(&mut self, crossing: &Crossing, cx: &mut MoveContext) -> Progress {
        if crossing.action == Action::Custom {
            let (feet, progress) = crossing.glide(cx);
            self.place(feet);
            return progress;
        }
        self.body.step(cx.world, self.controls(crossing, cx), cx.dt);
        // A miss is measured from where it should have landed.
        self.stood_at = Some(crossing.to.y.min(crossing.from.y));
        let stands = self.body.is_grounded() || self.body.state() == BodyState::Swimming;
        let (below, step) = (crossing.to.y - self.feet().y, self.body.config.step);
        let is_there =
            below.abs() <= step && flat_distance(self.feet(), crossing.to) < cx.profile.radius * 0.25;
        let allowed = PATIENCE + 2.0 * crossing.from.distance(crossing.to) / cx.profile.speed;
        let fell_short = stands && below > step && crossing.action != Action::Climb;
        if stands && is_there {
            Progress::Done
        } else if fell_short || crossing.elapsed > allowed {
            Progress::Failed
        } else {
            Progress::Going
        }
    }

    fn is_airborne(&self) -> bool {
        matches!(self.body.state(), BodyState::Jumping | BodyState::Falling)
    }
}
