//! Tree nodes with many children.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Action, Behaviour, Binder, Context, Ending, Host, Node, Readiness, Slot, Status, Vocabulary};

/// Seconds before a selector's child that failed may interrupt a lesser one again.
const RETRY_AFTER: f32 = 1.0;

macro_rules! composite {
    ($(#[$doc:meta])* $type:ident, $(#[$add_doc:meta])* $add:ident) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(transparent, bound = "H: Vocabulary")]
        #[schemars(bound = "H: Vocabulary")]
        pub struct $type<H: Host>(Vec<Behaviour<H>>);

        impl<H: Host> $type<H> {
            /// Begins with the child `first`.
            pub fn new(first: impl Action<H>) -> Self {
                Self(vec![first.boxed()])
            }

            $(#[$add_doc])*
            pub fn $add(mut self, next: impl Action<H>) -> Self {
                self.0.push(next.boxed());
                self
            }
        }
    };
}

composite! {
    /// Runs its children one after another, and fails as soon as one does.
    Sequence,
    /// Adds a child to run after the others.
    then
}

composite! {
    /// Runs the first child that has something to do and does not fail. When the condition of an earlier
    /// branch comes to hold, the running child is cancelled and that branch starts.
    Selector,
    /// Adds a child to fall back on.
    or
}

composite! {
    /// Runs its children together, and ends when the first in the list does, or when any fails.
    Parallel,
    /// Adds a child to run beside the first.
    with
}

pub struct Children<H: Host> {
    /// Each child, with a slot for its parent's notes on it.
    nodes: Vec<(Node<H>, Slot<f64>)>,
    /// The child that is running, if one is.
    current: Slot<usize>,
}

impl<H: Host> Children<H> {
    fn bind(children: &[Behaviour<H>], binder: &mut Binder<'_, H>) -> Self {
        if children.is_empty() {
            binder.fault("the list needs at least one action");
        }
        let nodes = binder.items(children, |child, binder| (child.bind(binder), binder.local("note")));
        Self { nodes, current: binder.local("current") }
    }

    fn cancel(&self, context: &mut Context<'_, H>) {
        if let Some((node, _)) = context.get(self.current).and_then(|index| self.nodes.get(index)) {
            context.clear(self.current);
            node.cancel(context);
        }
    }

    /// Ticks the child at `index`, starting it if it is not the one that is running.
    fn run(&self, index: usize, node: &Node<H>, context: &mut Context<'_, H>) -> Status {
        if context.get(self.current) != Some(index) {
            self.cancel(context);
            node.start(context);
        }
        let status = node.tick(context);
        context.put(self.current, (status == Status::Running).then_some(index));
        status
    }
}

impl<H: Host> Action<H> for Sequence<H> {
    const NAME: &'static str = "sequence";
    type Bound = Children<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> Children<H> {
        Children::bind(&self.0, binder)
    }

    fn readiness(&self, children: &Children<H>, context: &Context<'_, H>) -> Readiness {
        let mut each = children.nodes.iter().map(|(node, _)| node.readiness(context));
        each.find(|readiness| *readiness != Readiness::Needless).unwrap_or(Readiness::Needless)
    }

    fn tick(&self, children: &Children<H>, context: &mut Context<'_, H>) -> Status {
        let remaining = children.nodes.iter().enumerate().skip(context.get(children.current).unwrap_or(0));
        let mut statuses = remaining.map(|(index, (node, _))| children.run(index, node, context));
        statuses.find(|status| *status != Status::Success).unwrap_or(Status::Success)
    }

    fn stop(&self, children: &Children<H>, context: &mut Context<'_, H>, _: Ending) {
        children.cancel(context);
    }
}

impl<H: Host> Action<H> for Selector<H> {
    const NAME: &'static str = "selector";
    type Bound = Children<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> Children<H> {
        Children::bind(&self.0, binder)
    }

    fn readiness(&self, children: &Children<H>, context: &Context<'_, H>) -> Readiness {
        let mut verdict = Readiness::Unable;
        for (node, retry) in &children.nodes {
            match node.readiness(context) {
                Readiness::Urgent if context.timer_done(*retry) => return Readiness::Urgent,
                Readiness::Needless | Readiness::Unable => {}
                _ => verdict = Readiness::Willing,
            }
        }
        verdict
    }

    fn tick(&self, children: &Children<H>, context: &mut Context<'_, H>) -> Status {
        for (index, (node, retry)) in children.nodes.iter().enumerate() {
            let takes_turn = match context.get(children.current) {
                Some(running) if index == running => true,
                Some(_) => context.timer_done(*retry) && node.readiness(context) == Readiness::Urgent,
                None => node.readiness(context).has_work(),
            };
            if takes_turn {
                match children.run(index, node, context) {
                    // A branch that only lapsed is as urgent as ever when its condition holds again.
                    Status::Failure if !node.readiness(context).has_work() => {}
                    Status::Failure => context.start_timer(*retry, RETRY_AFTER),
                    status => return status,
                }
            }
        }
        Status::Failure
    }

    fn stop(&self, children: &Children<H>, context: &mut Context<'_, H>, _: Ending) {
        children.cancel(context);
    }
}

impl<H: Host> Action<H> for Parallel<H> {
    const NAME: &'static str = "parallel";
    type Bound = Children<H>;

    fn bind(&self, binder: &mut Binder<'_, H>) -> Children<H> {
        Children::bind(&self.0, binder)
    }

    fn readiness(&self, children: &Children<H>, context: &Context<'_, H>) -> Readiness {
        children.nodes.first().map_or(Readiness::Needless, |(node, _)| node.readiness(context))
    }

    fn start(&self, children: &Children<H>, context: &mut Context<'_, H>) {
        for (node, started) in &children.nodes {
            context.set(*started, context.now());
            node.start(context);
        }
    }

    fn tick(&self, children: &Children<H>, context: &mut Context<'_, H>) -> Status {
        for (index, (node, started)) in children.nodes.iter().enumerate() {
            let status = if context.has(*started) { node.tick(context) } else { continue };
            if status != Status::Running {
                context.clear(*started);
                if index == 0 || status == Status::Failure {
                    return status;
                }
            }
        }
        Status::Running
    }

    fn stop(&self, children: &Children<H>, context: &mut Context<'_, H>, _: Ending) {
        for (node, started) in children.nodes.iter().rev() {
            if context.has(*started) {
                context.clear(*started);
                node.cancel(context);
            }
        }
    }
}
