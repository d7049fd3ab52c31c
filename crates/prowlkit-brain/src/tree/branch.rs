//! The decorator that makes a tree reactive, and gives its parts names.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::layout::StateId;
use crate::{
    Action, Behaviour, Binder, Condition, Context, Ending, Host, Name, Node, Readiness, Reason, Slot, Status,
    Vocabulary, When,
};

/// Runs an action for as long as a condition holds, and fails as soon as it does not. A `new(..)` in the
/// condition is acknowledged when the action ends.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "H: Vocabulary")]
#[schemars(bound = "H: Vocabulary")]
pub struct Branch<H: Host> {
    /// Shown as the agent's state while the action runs.
    name: Option<Name>,
    /// Checked on every tick. Without it the branch only names its action.
    when: Option<When<H>>,
    /// Checks the condition only to start, so that the action runs to its end.
    #[serde(default)]
    commit: bool,
    /// What the agent does.
    #[serde(rename = "do")]
    action: Behaviour<H>,
}

impl<H: Host> Branch<H> {
    /// A branch that shows as the state `name` while `action` runs.
    pub fn named(name: &str, action: impl Action<H>) -> Self {
        Self { name: Some(name.into()), when: None, commit: false, action: action.boxed() }
    }

    /// A branch with no name that runs `action` while `when` holds.
    pub fn guarded(when: impl Into<When<H>>, action: impl Action<H>) -> Self {
        Self { name: None, when: Some(when.into()), commit: false, action: action.boxed() }
    }

    /// Runs the branch only while `when` holds.
    pub fn when(self, when: impl Into<When<H>>) -> Self {
        Self { when: Some(when.into()), ..self }
    }

    /// Checks the condition only to start, so that the action runs to its end.
    pub fn commit(self) -> Self {
        Self { commit: true, ..self }
    }
}

pub struct BoundBranch<H: Host> {
    state: Option<StateId>,
    when: Option<Condition<H>>,
    child: Node<H>,
    is_running: Slot<bool>,
}

impl<H: Host> BoundBranch<H> {
    fn is_open(&self, context: &Context<'_, H>) -> bool {
        self.when.as_ref().is_none_or(|when| when.holds(context))
    }
}

impl<H: Host> Action<H> for Branch<H> {
    const NAME: &'static str = "branch";
    type Bound = BoundBranch<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> BoundBranch<H> {
        let when = self.when.as_ref().map(|when| when.bind("when", binder));
        let bind_child = |binder: &mut Binder<'_, H>| self.action.bind_as("do", binder);
        let (state, child) = match &self.name {
            Some(name) => {
                let since = binder.local("since");
                let (id, child) = binder.state(name, since, bind_child);
                (Some(id), child)
            }
            None => (None, bind_child(binder)),
        };
        BoundBranch { state, when, child, is_running: binder.local("running") }
    }

    fn readiness(&self, branch: &BoundBranch<H>, context: &Context<'_, H>) -> Readiness {
        let of_child = || branch.child.readiness(context);
        branch.when.as_ref().map_or_else(of_child, |when| Readiness::behind(when.holds(context), of_child))
    }

    fn start(&self, branch: &BoundBranch<H>, context: &mut Context<'_, H>) {
        if !branch.is_open(context) {
            return;
        }
        context.explain(|context| Reason::Branch {
            name: self.name.clone(),
            cause: match &branch.when {
                Some(when) => when.describe(context),
                None => context.last_reason().map_or("its turn came".into(), Reason::cause),
            },
        });
        if let Some(id) = branch.state {
            context.enter(id);
        }
        context.set(branch.is_running, true);
        branch.child.start(context);
    }

    fn tick(&self, branch: &BoundBranch<H>, context: &mut Context<'_, H>) -> Status {
        if !(context.has(branch.is_running) && (self.commit || branch.is_open(context))) {
            return Status::Failure;
        }
        let status = branch.child.tick(context);
        if status != Status::Running {
            context.set(branch.is_running, false);
            if let Some(when) = &branch.when {
                when.acknowledge(context);
            }
        }
        status
    }

    fn stop(&self, branch: &BoundBranch<H>, context: &mut Context<'_, H>, _: Ending) {
        // The slot is unset if the branch never opened, and false if its child has ended.
        let Some(is_running) = context.get(branch.is_running) else { return };
        context.clear(branch.is_running);
        if is_running {
            branch.child.cancel(context);
        }
        if let Some(id) = branch.state {
            context.leave(id);
        }
    }
}
