//! A route: the steps that a pathfinder hands to a navigator, and a navigator to a mover.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use prowlkit_nav::Action;
use prowlkit_world::{Name, SolidId};

/// The distance between two points seen from above.
pub(crate) fn flat_distance(a: Vec3, b: Vec3) -> f32 {
    a.xz().distance(b.xz())
}

/// One point of a route, and how it is reached from the one before.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// A point on the floor.
    pub position: Vec3,
    /// How the agent gets here.
    pub action: Action,
    /// Chooses the step handler. Empty for none.
    pub label: Name,
    /// What the step is about, such as a door.
    pub object: Option<SolidId>,
    /// Whether its handler runs on reaching it, instead of before setting off for it.
    pub on_arrival: bool,
    /// Whether the navigator may halt the mover here.
    pub(crate) gate: bool,
}

impl Step {
    /// A step reached by `action`.
    pub fn new(position: Vec3, action: Action) -> Self {
        Self { position, action, label: Name::default(), object: None, on_arrival: false, gate: false }
    }

    /// A step reached on foot.
    pub fn walk(position: Vec3) -> Self {
        Self::new(position, Action::Walk)
    }

    /// Gives it a label, which chooses its handler.
    pub fn label(self, label: impl Into<Name>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Names the solid that it is about.
    pub fn object(self, object: SolidId) -> Self {
        Self { object: Some(object), ..self }
    }

    /// Has the agent go to the step first, and run its handler there.
    pub fn on_arrival(self) -> Self {
        Self { on_arrival: true, ..self }
    }

    /// How a mover travels to it. A custom step that is handled on arrival is walked to.
    pub fn travel(&self) -> Action {
        if self.on_arrival && self.action == Action::Custom { Action::Walk } else { self.action }
    }

    /// Whether a handler may halt the agent here, so that a mover must not go past it within a tick.
    pub fn is_gate(&self) -> bool {
        self.gate
    }
}

/// Steps to take in order. Cloning shares them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    steps: Arc<[Step]>,
    first: usize,
}

impl Route {
    /// Every step, including any before [`Route::first`].
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The index of the step to head for first. It is not 0 when a route is resumed.
    pub fn first(&self) -> usize {
        self.first
    }

    /// The same steps, to be followed from the one at `first`.
    pub fn starting_at(&self, first: usize) -> Self {
        Self { steps: self.steps.clone(), first }
    }

    /// The flat length from `position` to step `next`, and on to the end.
    pub fn length_from(&self, position: Vec3, next: usize) -> f32 {
        let ahead = self.steps.iter().skip(next).map(|step| step.position);
        ahead.fold((0.0, position), |(length, from), to| (length + flat_distance(from, to), to)).0
    }

    /// Whether a mover may head for the step after `index` without standing on that one.
    pub(crate) fn flows_past(&self, index: usize) -> bool {
        matches!(self.steps.get(index..), Some([step, after, ..])
            if !step.gate && step.travel() == Action::Walk && after.travel() == Action::Walk)
    }
}

impl FromIterator<Step> for Route {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect(), first: 0 }
    }
}
