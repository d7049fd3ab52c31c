//! Utility brains: score every choice on each tick, and change only for a clearly better one.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::NamedNode;
use crate::scoring::one;
use crate::{
    Action, Address, Behaviour, Binder, Condition, Consideration, Context, Ending, Host, Kinds, Name, Reason,
    Slot, Status, Value, Vocabulary, When, best, ranked, score,
};

/// Does whichever choice scores best. It ends when that choice does, and fails if all score 0.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct Utility<H: Host> {
    /// What the agent can do. The earliest wins a tie.
    choices: Vec<Choice<H>>,
    /// By how much another choice must beat the running one to replace it. Default 0.1.
    #[serde(default = "usual_margin")]
    margin: f32,
    /// Seconds for which a choice that failed scores 0. Default 1.
    #[serde(default = "one")]
    retry: f32,
}

fn usual_margin() -> f32 {
    0.1
}

impl<H: Host> Utility<H> {
    /// A brain that picks among `choices`. The earliest wins a tie.
    pub fn new(choices: impl IntoIterator<Item = Choice<H>>) -> Self {
        Self { choices: choices.into_iter().collect(), margin: usual_margin(), retry: one() }
    }

    /// Sets by how much another choice must beat the running one to replace it. Default 0.1.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Sets the seconds for which a choice that failed scores 0. Default 1.
    pub fn retry(self, retry: f32) -> Self {
        Self { retry, ..self }
    }
}

/// Something that a utility brain can do. Its score is its weight times each consideration's score.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct Choice<H: Host> {
    /// Shown as the agent's state while this runs.
    name: Name,
    /// What the agent does.
    #[serde(rename = "do")]
    action: Behaviour<H>,
    /// Unless this holds, the score is 0.
    #[serde(default)]
    when: When<H>,
    /// What counts towards the score. Each input is a key that holds a number, or true or false.
    #[serde(default)]
    considerations: Vec<Consideration<Input<H>>>,
    /// The most that it can score. Default 1.
    #[serde(default = "one")]
    weight: f32,
    /// Once chosen, it keeps the score that it won with until its action ends.
    #[serde(default)]
    commit: bool,
}

impl<H: Host> Choice<H> {
    /// A choice that runs `action`, and shows as the state `name`.
    pub fn new(name: &str, action: impl Action<H>) -> Self {
        let (when, considerations) = Default::default();
        Self { name: name.into(), action: action.boxed(), when, considerations, weight: one(), commit: false }
    }

    /// Multiplies the score by a consideration's.
    pub fn consider(mut self, consideration: Consideration<Input<H>>) -> Self {
        self.considerations.push(consideration);
        self
    }

    /// Scores 0 unless `when` holds.
    pub fn when(self, when: impl Into<When<H>>) -> Self {
        Self { when: when.into(), ..self }
    }

    /// Sets the most that it can score. Default 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Once chosen, keeps the score that it won with until its action ends.
    pub fn commit(self) -> Self {
        Self { commit: true, ..self }
    }
}

type Measure<H> = dyn Fn(&Context<'_, H>) -> f32 + Send + Sync;

/// What a choice's consideration measures: a key (`"Hunger".into()`), or a closure.
pub struct Input<H: Host>(Source<H, Name>);

enum Source<H: Host, K> {
    Key(K),
    Closure(Arc<Measure<H>>),
}

impl<H: Host> Input<H> {
    /// An input that calls `measure`.
    pub fn custom(measure: impl Fn(&Context<'_, H>) -> f32 + Send + Sync + 'static) -> Self {
        Self(Source::Closure(Arc::new(measure)))
    }

    fn bind(&self, binder: &mut Binder<'_, H>) -> Source<H, Slot<Value>> {
        match &self.0 {
            Source::Key(name) => Source::Key(binder.read_any(name, Kinds::NUMBER.or(Kinds::BOOL))),
            Source::Closure(measure) => Source::Closure(Arc::clone(measure)),
        }
    }
}

impl<H: Host> From<&str> for Input<H> {
    fn from(key: &str) -> Self {
        Self(Source::Key(key.into()))
    }
}

pub struct Choices<H: Host> {
    choices: Vec<BoundChoice<H>>,
    current: Slot<usize>,
    /// The score that the running choice won with, if it keeps it.
    committed: Slot<f32>,
}

impl<H: Host> Choices<H> {
    fn scores(&self, context: &Context<'_, H>) -> impl Iterator<Item = (usize, f32)> {
        let running = context.get(self.current);
        self.choices.iter().enumerate().map(move |(index, choice)| {
            let score = if running == Some(index) {
                context.get(self.committed).unwrap_or_else(|| choice.score(context))
            } else {
                Some(choice.score(context))
                    .filter(|score| *score > 0.0 && choice.node.readiness(context).has_work())
                    .unwrap_or(0.0)
            };
            (index, score)
        })
    }
}

struct BoundChoice<H: Host> {
    node: NamedNode<H>,
    when: Condition<H>,
    considerations: Vec<Consideration<Source<H, Slot<Value>>>>,
    weight: f32,
    retry: Slot<f64>,
}

impl<H: Host> BoundChoice<H> {
    fn score(&self, context: &Context<'_, H>) -> f32 {
        if !context.timer_done(self.retry) || !(self.when.is_always() || self.when.holds(context)) {
            return 0.0;
        }
        let measure = |input: &Source<H, Slot<Value>>| match input {
            Source::Closure(measure) => measure(context),
            Source::Key(slot) => match slot.find(context.board()) {
                Value::Number(number) => *number as f32,
                other => f32::from(other.is_present()),
            },
        };
        self.weight * score(&self.considerations, measure)
    }
}

impl<H: Host> Action<H> for Utility<H> {
    const NAME: &'static str = "utility";
    type Bound = Choices<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> Choices<H> {
        binder.require("choices", !self.choices.is_empty(), "there must be at least one choice");
        binder.not_negative("margin", self.margin);
        binder.not_negative("retry", self.retry);
        let (since, current) = (binder.local("since"), binder.local("current"));
        let choices = binder.each("choices", &self.choices, |choice, binder| BoundChoice {
            when: choice.when.bind("when", binder),
            considerations: binder.each("considerations", &choice.considerations, |consideration, binder| {
                let input = binder.within("input", |binder| consideration.input.bind(binder));
                consideration.bind(input, binder)
            }),
            weight: binder.positive("weight", choice.weight),
            retry: binder.local("retry"),
            node: NamedNode::bind(&choice.name, &choice.action, since, binder),
        });
        Choices { choices, current, committed: binder.local("committed") }
    }

    fn tick(&self, bound: &Choices<H>, context: &mut Context<'_, H>) -> Status {
        let running = context.get(bound.current);
        let mut to_beat = 0.0;
        let top = best(bound.scores(context).inspect(|&(index, score)| {
            if running == Some(index) && score > 0.0 {
                to_beat = score + self.margin;
            }
        }));
        let chosen = top.and_then(|(index, score)| if score > to_beat { Some(index) } else { running });
        let choice = chosen.and_then(|index| bound.choices.get(index));
        if chosen != running || chosen.is_none() {
            let name = |index: usize| self.choices[index].name.clone();
            context.explain(|context| Reason::Scores {
                chosen: chosen.map(name),
                scores: ranked(bound.scores(context).map(|(index, score)| (name(index), score))),
            });
            self.stop(bound, context, Ending::Cancelled);
            if let Some((choice, (index, score))) = choice.zip(top) {
                context.put(bound.committed, self.choices[index].commit.then_some(score));
                choice.node.start(context);
            }
        }
        let Some(choice) = choice else { return Status::Failure };
        let status = choice.node.tick(context);
        context.put(bound.current, chosen.filter(|_| status == Status::Running));
        if status != Status::Running {
            choice.when.acknowledge(context);
        }
        if status == Status::Failure {
            context.start_timer(choice.retry, self.retry);
        }
        status
    }

    fn stop(&self, bound: &Choices<H>, context: &mut Context<'_, H>, _: Ending) {
        if let Some(choice) = context.get(bound.current).and_then(|index| bound.choices.get(index)) {
            context.clear(bound.current);
            choice.node.cancel(context);
        }
    }
}
