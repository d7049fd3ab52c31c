//! Why an agent did what it did. None of this is built unless reasons are turned on.

use std::fmt;

use crate::value::joined;
use crate::{Name, Value};

/// All that an agent decided in one tick, outermost first.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// When, on the agent's clock.
    pub time: f64,
    /// A reason for each change.
    pub reasons: Vec<Reason>,
}

/// The reason for one change of course.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// A state machine entered a state.
    Transition {
        /// The state left; none when the machine has just started.
        from: Option<Name>,
        /// The state entered.
        to: Name,
        /// The condition that held, with the values that it read.
        cause: String,
    },
    /// A tree took a branch.
    Branch {
        /// The branch, if it has a name.
        name: Option<Name>,
        /// Its condition, with the values that it read.
        cause: String,
    },
    /// A utility brain made a choice.
    Scores {
        /// The winner; none when everything scored 0.
        chosen: Option<Name>,
        /// Every choice's score, best first.
        scores: Vec<(Name, f32)>,
    },
    /// A planner found a plan.
    Plan {
        /// The goal that it serves.
        goal: Name,
        /// Its steps, in order.
        steps: Vec<Name>,
        /// Their total cost.
        cost: f32,
    },
    /// A planner found none.
    NoPlan {
        /// The goal that it tried for.
        goal: Name,
        /// What stood in the way.
        why: NoPlan,
        /// How many states it looked at.
        searched: u32,
    },
    /// An action's own account of itself.
    Note(String),
}

/// Why a goal has no plan.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPlan {
    /// A condition on the way does not hold, and no step changes it.
    #[error("it needs `{0}`, which no step provides")]
    Missing(String),
    /// A step on the way failed a moment ago, and is waiting to be tried again.
    #[error("it needs the step `{0}`, which has just failed")]
    StepFailed(Name),
    /// The search stopped early. A plan may still exist.
    #[error("the search used up its budget; raise `budget` if a plan should exist")]
    OutOfBudget,
    /// Every order of the steps was tried.
    #[error("no order of the steps reaches it")]
    Exhausted,
}

impl Reason {
    /// The reason alone, without the names of the states left and entered.
    pub fn cause(&self) -> String {
        match self {
            Self::Transition { cause, .. } | Self::Branch { cause, .. } => cause.clone(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.reasons, "; "))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transition { from: Some(from), to, cause } => write!(f, "{from} to {to}: {cause}"),
            Self::Transition { from: None, to, cause } => write!(f, "{to}: {cause}"),
            Self::Branch { name, cause } => write!(f, "{}: {cause}", name.as_deref().unwrap_or("branch")),
            Self::Scores { chosen, scores } => {
                let counted = scores.iter().filter(|(_, score)| *score > 0.0 || chosen.is_none());
                let scores = counted.map(|(name, score)| format!("{name} {}", Value::from(*score)));
                write!(f, "chose {}: {}", chosen.as_deref().unwrap_or("nothing"), joined(scores, ", "))
            }
            Self::Plan { goal, steps, cost } => {
                write!(f, "plan for {goal}: {} (cost {})", joined(steps, ", "), Value::from(*cost))
            }
            Self::NoPlan { goal, why, .. } => write!(f, "no plan for {goal}: {why}"),
            Self::Note(note) => f.write_str(note),
        }
    }
}
