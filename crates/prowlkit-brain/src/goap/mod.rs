//! Goal-oriented action planning, as it is written down.
//!
//! Facts are blackboard keys. A step says what must hold before it and what it changes, in the same
//! conditions and effects that state machines use, and the planner tries them on an imagined copy.

mod diagnosis;
mod run;
mod search;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scoring::one;
use crate::{Action, Behaviour, Effect, Host, Name, Vocabulary, When};

/// Finds the cheapest steps to a goal and takes them, planning again whenever the facts change. It succeeds
/// once every goal is met, and fails while none of the unmet ones has a plan.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct Planner<H: Host> {
    /// What the agent wants, most important first.
    goals: Vec<Goal<H>>,
    /// What it can do.
    steps: Vec<PlanStep<H>>,
    /// The most states that one search looks at. Default 512.
    #[serde(default = "usual_budget")]
    budget: u32,
    /// Seconds for which a step that failed is left out of plans. Default 3.
    #[serde(default = "usual_retry")]
    retry: f32,
}

fn usual_budget() -> u32 {
    512
}

fn usual_retry() -> f32 {
    3.0
}

impl<H: Host> Planner<H> {
    /// A planner that serves `goals`, most important first, with `steps`.
    pub fn new(
        goals: impl IntoIterator<Item = Goal<H>>,
        steps: impl IntoIterator<Item = PlanStep<H>>,
    ) -> Self {
        let (goals, steps) = (goals.into_iter().collect(), steps.into_iter().collect());
        Self { goals, steps, budget: usual_budget(), retry: usual_retry() }
    }

    /// Sets the most states that one search looks at. Default 512.
    pub fn budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Sets the seconds for which a step that failed is left out of plans. Default 3.
    pub fn retry(self, retry: f32) -> Self {
        Self { retry, ..self }
    }
}

/// Something that a planner wants to be true.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Goal<H: Host> {
    /// What reasons call it.
    name: Name,
    /// The condition to bring about.
    wants: When<H>,
    /// The goal is pursued only while this holds.
    #[serde(default)]
    when: When<H>,
}

impl<H: Host> Goal<H> {
    /// The goal of bringing about `wants`.
    pub fn new(name: &str, wants: impl Into<When<H>>) -> Self {
        Self { name: name.into(), wants: wants.into(), when: When::default() }
    }

    /// Pursues the goal only while `when` holds.
    pub fn when(self, when: impl Into<When<H>>) -> Self {
        Self { when: when.into(), ..self }
    }
}

/// Something that a planner can do.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct PlanStep<H: Host> {
    /// Shown as the agent's state while this runs.
    name: Name,
    /// What the agent does.
    #[serde(rename = "do")]
    action: Behaviour<H>,
    /// What must hold before and during the step.
    #[serde(default)]
    requires: When<H>,
    /// What the step changes. Plans count on these, and they are applied when it succeeds.
    effects: Vec<Effect<H>>,
    /// Plans of the least total cost are chosen. Default 1.
    #[serde(default = "one")]
    cost: f32,
}

impl<H: Host> PlanStep<H> {
    /// A step that runs `action`, and shows as the state `name`.
    pub fn new(name: &str, action: impl Action<H>) -> Self {
        let (requires, effects) = Default::default();
        Self { name: name.into(), action: action.boxed(), requires, effects, cost: one() }
    }

    /// Sets what must hold before and during the step.
    pub fn requires(self, requires: impl Into<When<H>>) -> Self {
        Self { requires: requires.into(), ..self }
    }

    /// Adds a change that plans count on, and that is applied when the step succeeds.
    pub fn effect(mut self, effect: impl Into<Effect<H>>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Sets the step's cost. Default 1.
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }
}
