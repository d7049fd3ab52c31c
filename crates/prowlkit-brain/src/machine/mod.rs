//! State machines, as they are written down.

mod run;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Action, Behaviour, Effect, Host, Name, Vocabulary, When};

/// A state machine. Each tick it tries its interrupts, then the current state's transitions, and the first
/// that holds ends the tick. Otherwise the state's action runs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct Machine<H: Host> {
    /// The state to start in.
    initial: Name,
    /// The states, by name.
    states: BTreeMap<Name, State<H>>,
    /// Transitions that apply in every state, most urgent first.
    #[serde(default)]
    interrupts: Vec<Transition<H>>,
    #[serde(skip)]
    repeated: Option<Name>,
}

impl<H: Host> Machine<H> {
    /// A machine that starts in the state `initial`.
    pub fn new(initial: &str) -> Self {
        Self { initial: initial.into(), states: BTreeMap::new(), interrupts: Vec::new(), repeated: None }
    }

    /// Adds a state.
    pub fn state(mut self, name: &str, state: State<H>) -> Self {
        if self.states.insert(name.into(), state).is_some() {
            self.repeated = Some(name.into());
        }
        self
    }

    /// Adds a transition that applies in every state. While it holds, later interrupts wait, and it enters
    /// its own state afresh only for something `new(..)`.
    pub fn interrupt(mut self, transition: Transition<H>) -> Self {
        self.interrupts.push(transition);
        self
    }
}

/// One state of a machine.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary", !default)]
pub struct State<H: Host> {
    /// What the agent does in this state. It runs once for each entry.
    #[serde(rename = "do")]
    action: Option<Behaviour<H>>,
    /// Effects applied on entry.
    #[schemars(with = "Option<Vec<Effect<H>>>")]
    enter: Vec<Effect<H>>,
    /// Effects applied on leaving.
    #[schemars(with = "Option<Vec<Effect<H>>>")]
    exit: Vec<Effect<H>>,
    /// The ways out, tried in order.
    #[schemars(with = "Option<Vec<Transition<H>>>")]
    transitions: Vec<Transition<H>>,
    /// The state to go to when the action ends.
    then: Option<Name>,
    /// The state to go to instead when the action fails.
    #[serde(rename = "else")]
    otherwise: Option<Name>,
    /// The machine itself ends with this state's action, and in the same way.
    #[schemars(default)]
    last: bool,
    /// Code enters this state by name, so it needs no transition into it.
    #[schemars(default)]
    forced: bool,
}

impl<H: Host> Default for State<H> {
    fn default() -> Self {
        Self::idle()
    }
}

impl<H: Host> State<H> {
    /// A state that runs `action` once for each entry.
    pub fn new(action: impl Action<H>) -> Self {
        Self { action: Some(action.boxed()), ..Self::idle() }
    }

    /// A state that does nothing but wait for a transition.
    pub fn idle() -> Self {
        Self {
            action: None,
            enter: Vec::new(),
            exit: Vec::new(),
            transitions: Vec::new(),
            then: None,
            otherwise: None,
            last: false,
            forced: false,
        }
    }

    /// Goes to the state `to` when `when` holds.
    pub fn on(self, when: impl Into<When<H>>, to: &str) -> Self {
        self.transition(Transition::new(when, to))
    }

    /// Adds a way out, to be tried after those added before.
    pub fn transition(mut self, transition: Transition<H>) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Goes to the state `to` when the action ends.
    pub fn then(self, to: &str) -> Self {
        Self { then: Some(to.into()), ..self }
    }

    /// Goes to the state `to` when the action fails, whatever [`then`](Self::then) says.
    pub fn otherwise(self, to: &str) -> Self {
        Self { otherwise: Some(to.into()), ..self }
    }

    /// Applies `effect` on entry, before the action starts.
    pub fn enter(mut self, effect: impl Into<Effect<H>>) -> Self {
        self.enter.push(effect.into());
        self
    }

    /// Applies `effect` on leaving, after the action has stopped.
    pub fn exit(mut self, effect: impl Into<Effect<H>>) -> Self {
        self.exit.push(effect.into());
        self
    }

    /// Ends the machine when this state's action ends, so that whatever it is nested in can go on.
    pub fn last(self) -> Self {
        Self { last: true, ..self }
    }

    /// Says that code enters this state by name, so it is not unreachable for want of a transition.
    pub fn forced(self) -> Self {
        Self { forced: true, ..self }
    }
}

/// A way from one state to another.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Transition<H: Host> {
    /// The condition on which it fires.
    when: When<H>,
    /// The state that it leads to.
    to: Name,
    /// Effects applied between the two states, which is how data is passed: `Prey = SeenTarget`.
    #[serde(default)]
    set: Vec<Effect<H>>,
    /// The states in which an interrupt does not fire.
    #[serde(default)]
    except: Vec<Name>,
    /// The reason to give, in place of the condition. `{Key}` stands for that key's value.
    because: Option<String>,
}

impl<H: Host> Transition<H> {
    /// A transition to the state `to`, which fires when `when` holds.
    pub fn new(when: impl Into<When<H>>, to: &str) -> Self {
        Self { when: when.into(), to: to.into(), set: Vec::new(), except: Vec::new(), because: None }
    }

    /// Applies `effect` between the two states, which is how data is passed: `.set("Prey = SeenTarget")`.
    pub fn set(mut self, effect: impl Into<Effect<H>>) -> Self {
        self.set.push(effect.into());
        self
    }

    /// Sets the reason to give, in place of the condition. `{Key}` stands for that key's value.
    pub fn because(self, reason: &str) -> Self {
        Self { because: Some(reason.into()), ..self }
    }

    /// Keeps an interrupt from firing in `state`.
    pub fn except(mut self, state: &str) -> Self {
        self.except.push(state.into());
        self
    }
}
