//! The one contract that every behaviour keeps: `start`, any number of `tick`s, then exactly one `stop`.
//!
//! Cancelling is a plain call that needs no answer, so nothing can hang on it, and an action is
//! always stopped before the one that replaces it starts.

use std::fmt;
use std::sync::Arc;

use crate::layout::StateId;
use crate::{Binder, Context, Host, Name, Segment, Slot};

/// How an action stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It wants another tick.
    Running,
    /// It did what it set out to do.
    Success,
    /// It could not.
    Failure,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Why an action is being stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Its last tick gave [`Status::Success`].
    Succeeded,
    /// Its last tick gave [`Status::Failure`].
    Failed,
    /// Something else takes over, or the agent is going away.
    Cancelled,
}

/// What an action that is not running says of itself, so that its parent can choose without trying it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    /// Its moment has come: a [`Selector`](crate::Selector) interrupts a lesser action for it.
    Urgent,
    /// It waits its turn.
    Willing,
    /// It would succeed at once, having nothing to do.
    Needless,
    /// It would fail at once.
    Unable,
}

impl Readiness {
    /// Whether starting the action would do anything.
    pub fn has_work(self) -> bool {
        matches!(self, Self::Urgent | Self::Willing)
    }

    /// The readiness of an action whose own condition is `open`, around a child with this one.
    pub(crate) fn behind(open: bool, child: impl FnOnce() -> Self) -> Self {
        match open.then(child) {
            None => Self::Unable,
            Some(Self::Willing) => Self::Urgent,
            Some(other) => other,
        }
    }
}

/// Something that an agent does. One value serves every agent of a kind, so whatever must last from one
/// tick to the next goes in a slot from [`Binder::local`].
pub trait Action<H: Host>: Send + Sync + Sized + 'static {
    /// What this action is called in the path of a fault.
    const NAME: &'static str = "action";

    /// What [`bind`](Self::bind) resolves: slots, children and settings.
    type Bound: Send + Sync + 'static;

    /// Resolves keys and checks settings, once for each kind of agent.
    fn bind(&self, binder: &mut Binder<'_, H>) -> Self::Bound;

    /// What would come of starting this action now, as far as that is known without starting it.
    fn readiness(&self, _bound: &Self::Bound, _context: &Context<'_, H>) -> Readiness {
        Readiness::Willing
    }

    /// Begins a run.
    fn start(&self, _bound: &Self::Bound, _context: &mut Context<'_, H>) {}

    /// Does one tick's work.
    fn tick(&self, bound: &Self::Bound, context: &mut Context<'_, H>) -> Status;

    /// Ends a run, however it ended.
    fn stop(&self, _bound: &Self::Bound, _context: &mut Context<'_, H>, _ending: Ending) {}

    /// This action with its type hidden, to keep it in a list with others.
    fn boxed(self) -> Behaviour<H> {
        Behaviour(Arc::new(self))
    }
}

/// Any [`Action`]. Cloning one shares it.
pub struct Behaviour<H: Host>(Arc<dyn Bindable<H>>);

impl<H: Host> Clone for Behaviour<H> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<H: Host> fmt::Debug for Behaviour<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Behaviour").field(&self.name()).finish()
    }
}

impl<H: Host> Behaviour<H> {
    /// The [`NAME`](Action::NAME) of the action inside.
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Binds this as the child `field` of the action being bound.
    pub fn bind_as(&self, field: impl Into<Segment>, binder: &mut Binder<'_, H>) -> Node<H> {
        binder.within(field, |binder| self.bind(binder))
    }
}

impl<H: Host> Action<H> for Behaviour<H> {
    type Bound = Node<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> Node<H> {
        Node(binder.has_room().then(|| Arc::clone(&self.0).bind(binder)))
    }

    fn readiness(&self, node: &Node<H>, context: &Context<'_, H>) -> Readiness {
        node.readiness(context)
    }

    fn start(&self, node: &Node<H>, context: &mut Context<'_, H>) {
        node.start(context);
    }

    fn tick(&self, node: &Node<H>, context: &mut Context<'_, H>) -> Status {
        node.tick(context)
    }

    fn stop(&self, node: &Node<H>, context: &mut Context<'_, H>, ending: Ending) {
        node.pass_on(context, ending);
    }

    fn boxed(self) -> Self {
        self
    }
}

trait Bindable<H: Host>: Send + Sync {
    fn name(&self) -> &'static str;
    fn bind(self: Arc<Self>, binder: &mut Binder<'_, H>) -> Box<dyn Runnable<H>>;
}

impl<H: Host, A: Action<H>> Bindable<H> for A {
    fn name(&self) -> &'static str {
        A::NAME
    }

    fn bind(self: Arc<Self>, binder: &mut Binder<'_, H>) -> Box<dyn Runnable<H>> {
        let bound = binder.within(A::NAME, |binder| A::bind(&self, binder));
        Box::new((self, bound))
    }
}

trait Runnable<H: Host>: Send + Sync {
    fn readiness(&self, context: &Context<'_, H>) -> Readiness;
    fn start(&self, context: &mut Context<'_, H>);
    fn tick(&self, context: &mut Context<'_, H>) -> Status;
    fn stop(&self, context: &mut Context<'_, H>, ending: Ending);
}

impl<H: Host, A: Action<H>> Runnable<H> for (Arc<A>, A::Bound) {
    fn readiness(&self, context: &Context<'_, H>) -> Readiness {
        self.0.readiness(&self.1, context)
    }

    fn start(&self, context: &mut Context<'_, H>) {
        self.0.start(&self.1, context);
    }

    fn tick(&self, context: &mut Context<'_, H>) -> Status {
        self.0.tick(&self.1, context)
    }

    fn stop(&self, context: &mut Context<'_, H>, ending: Ending) {
        self.0.stop(&self.1, context, ending);
    }
}

/// A bound behaviour, as its parent runs it. The default one does nothing, for ever.
pub struct Node<H: Host>(Option<Box<dyn Runnable<H>>>);

impl<H: Host> Default for Node<H> {
    fn default() -> Self {
        Self(None)
    }
}

impl<H: Host> Node<H> {
    /// See [`Action::readiness`].
    pub fn readiness(&self, context: &Context<'_, H>) -> Readiness {
        self.0.as_ref().map_or(Readiness::Willing, |action| action.readiness(context))
    }

    /// Begins a run.
    pub fn start(&self, context: &mut Context<'_, H>) {
        if let Some(action) = &self.0 {
            action.start(context);
        }
    }

    /// Ticks a run, and stops it if that was its last tick.
    pub fn tick(&self, context: &mut Context<'_, H>) -> Status {
        let Some(action) = &self.0 else { return Status::Running };
        let status = action.tick(context);
        match status {
            Status::Running => {}
            Status::Success => action.stop(context, Ending::Succeeded),
            Status::Failure => action.stop(context, Ending::Failed),
        }
        status
    }

    /// Stops a run that has not ended.
    pub fn cancel(&self, context: &mut Context<'_, H>) {
        if let Some(action) = &self.0 {
            action.stop(context, Ending::Cancelled);
        }
    }

    /// For the `stop` of a parent that ends only when its child does: cancels the child if the parent was.
    pub fn pass_on(&self, context: &mut Context<'_, H>, ending: Ending) {
        if ending == Ending::Cancelled {
            self.cancel(context);
        }
    }
}

/// A child that shows as the agent's state while it runs.
pub(crate) struct NamedNode<H: Host> {
    id: StateId,
    node: Node<H>,
}

impl<H: Host> NamedNode<H> {
    pub fn bind(name: &Name, action: &Behaviour<H>, since: Slot<f64>, binder: &mut Binder<'_, H>) -> Self {
        let (id, node) = binder.state(name, since, |binder| action.bind_as("do", binder));
        Self { id, node }
    }

    pub fn readiness(&self, context: &Context<'_, H>) -> Readiness {
        self.node.readiness(context)
    }

    pub fn start(&self, context: &mut Context<'_, H>) {
        context.enter(self.id);
        self.node.start(context);
    }

    pub fn tick(&self, context: &mut Context<'_, H>) -> Status {
        let status = self.node.tick(context);
        if status != Status::Running {
            context.leave(self.id);
        }
        status
    }

    pub fn cancel(&self, context: &mut Context<'_, H>) {
        self.node.cancel(context);
        context.leave(self.id);
    }
}

/// The outermost behaviour of a kind of agent. When it ends, it starts again on the next tick.
pub struct Brain<H: Host>(Node<H>);

impl<H: Host> Brain<H> {
    /// Binds `behaviour` under the field `brain`.
    pub fn bind(behaviour: impl Action<H>, binder: &mut Binder<'_, H>) -> Self {
        Self(behaviour.boxed().bind_as("brain", binder))
    }

    /// Lets one agent think.
    pub fn tick(&self, context: &mut Context<'_, H>) -> Status {
        if !context.memory.is_running {
            self.0.start(context);
        }
        let status = self.0.tick(context);
        context.memory.is_running = status == Status::Running;
        if let Some(state) = context.memory.requested.take() {
            tracing::warn!(%state, "no running state machine has the state that was asked for");
        }
        status
    }

    /// Cancels whatever one agent is doing. Doing so twice is harmless.
    pub fn halt(&self, context: &mut Context<'_, H>) {
        if std::mem::take(&mut context.memory.is_running) {
            self.0.cancel(context);
        }
    }
}
