//! Works back from a goal that has no plan to the thing that stands in its way.

use super::run::BoundStep;
use super::search::{Problem, slots_read};
use crate::when::{Scope, Test};
use crate::{Address, Context, Host, NoPlan};

impl<H: Host> Problem<H> {
    pub(super) fn diagnose(
        &self,
        steps: &[BoundStep<H>],
        out_of_budget: bool,
        context: &Context<'_, H>,
    ) -> NoPlan {
        let otherwise = if out_of_budget { NoPlan::OutOfBudget } else { NoPlan::Exhausted };
        obstacle(&self.wants.0, steps, &mut vec![None; steps.len()], context).unwrap_or(otherwise)
    }
}

/// What surely keeps `test` from coming to hold. `verdicts` holds the answer for each step already looked at.
fn obstacle<H: Host>(
    test: &Test<H>,
    steps: &[BoundStep<H>],
    verdicts: &mut [Option<Option<NoPlan>>],
    context: &Context<'_, H>,
) -> Option<NoPlan> {
    if test.holds(Scope::innermost(context), context, &|slot| slot.find(context.board())) {
        return None;
    }
    // With several ways to the same end, all must be barred.
    let barred: Option<Vec<NoPlan>> = match test {
        Test::All(tests) => return tests.iter().find_map(|test| obstacle(test, steps, verdicts, context)),
        Test::Any(tests) => tests.iter().map(|test| obstacle(test, steps, verdicts, context)).collect(),
        _ => {
            let slots = slots_read(test);
            let providers =
                steps.iter().enumerate().filter(|(_, step)| slots.iter().any(|&slot| step.writes(slot)));
            let verdict = |(index, step): (usize, &BoundStep<H>)| {
                if verdicts[index].is_none() {
                    verdicts[index] = Some(None);
                    let failed =
                        (!context.timer_done(step.retry)).then(|| NoPlan::StepFailed(step.name.clone()));
                    verdicts[index] =
                        Some(failed.or_else(|| obstacle(&step.requires.0, steps, verdicts, context)));
                }
                verdicts[index].clone().flatten()
            };
            providers.map(verdict).collect()
        }
    };
    Some(barred?.into_iter().next().unwrap_or_else(|| NoPlan::Missing(test.to_string())))
}
