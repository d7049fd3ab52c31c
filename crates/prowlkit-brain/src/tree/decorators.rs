//! Tree nodes that change how one child ends, or how often it runs.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Action, Behaviour, Binder, Context, Ending, Host, Node, Readiness, Slot, Status, Vocabulary};

pub struct Child<H: Host> {
    node: Node<H>,
    is_running: Slot<bool>,
    /// A count of runs, or a timer.
    number: Slot<f64>,
}

impl<H: Host> Child<H> {
    fn bind(action: &Behaviour<H>, binder: &mut Binder<'_, H>) -> Self {
        let node = action.bind_as("do", binder);
        Self { node, is_running: binder.local("running"), number: binder.local("number") }
    }

    /// Ticks the child, starting it first if need be.
    fn run(&self, context: &mut Context<'_, H>) -> Status {
        if !context.has(self.is_running) {
            self.node.start(context);
        }
        let status = self.node.tick(context);
        context.set(self.is_running, status == Status::Running);
        status
    }

    /// Runs the child again each time it ends in `again`, up to `times` runs in all.
    fn run_while(&self, again: Status, times: Option<u32>, context: &mut Context<'_, H>) -> Status {
        let status = self.run(context);
        if status != again {
            return status;
        }
        let runs = context.get(self.number).unwrap_or(0.0) + 1.0;
        context.set(self.number, runs);
        if times.is_some_and(|times| runs >= times.into()) { status } else { Status::Running }
    }

    fn cancel(&self, context: &mut Context<'_, H>) {
        if context.has(self.is_running) {
            context.clear(self.is_running);
            self.node.cancel(context);
        }
    }
}

/// Declares a decorator: its settings beside `do`, its constructor, and the parts of `Action` that all share.
macro_rules! decorator {
    (
        $(#[$doc:meta])* $type:ident, $name:literal
        { $($(#[$field_doc:meta])* $field:ident: $field_type:ty => $check:expr)? }
        $($methods:item)*
    ) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, bound = "H: Vocabulary")]
        #[schemars(bound = "H: Vocabulary")]
        pub struct $type<H: Host> {
            $($(#[$field_doc])* $field: $field_type,)?
            /// What the agent does.
            #[serde(rename = "do")]
            action: Behaviour<H>,
        }

        impl<H: Host> $type<H> {
            /// Wraps `action`.
            pub fn new($($field: $field_type,)? action: impl Action<H>) -> Self {
                Self { $($field,)? action: action.boxed() }
            }
        }

        impl<H: Host> Action<H> for $type<H> {
            const NAME: &'static str = $name;
            type Bound = Child<H>;

            fn bind(&self, binder: &mut Binder<'_, H>) -> Child<H> {
                $($check(binder, stringify!($field), self.$field);)?
                Child::bind(&self.action, binder)
            }

            fn stop(&self, child: &Child<H>, context: &mut Context<'_, H>, _: Ending) {
                child.cancel(context);
            }

            $($methods)*
        }
    };
}

fn at_least_once<H: Host>(binder: &mut Binder<'_, H>, field: &str, times: Option<u32>) {
    binder.require(field, times != Some(0), "must be at least 1");
}

decorator! {
    /// Turns its action's success into failure, and failure into success.
    Invert, "invert" {}

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        match child.run(context) {
            Status::Running => Status::Running,
            ended => Status::from(ended == Status::Failure),
        }
    }
}

decorator! {
    /// Succeeds when its action ends, even in failure.
    Optional, "optional" {}

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        if child.run(context) == Status::Running { Status::Running } else { Status::Success }
    }
}

decorator! {
    /// Runs its action again after each success, and fails if it does.
    Repeat, "repeat" {
        /// How many runs to make. Default: no end.
        times: Option<u32> => at_least_once
    }

    fn readiness(&self, child: &Child<H>, context: &Context<'_, H>) -> Readiness {
        child.node.readiness(context)
    }

    fn start(&self, child: &Child<H>, context: &mut Context<'_, H>) {
        context.clear(child.number);
    }

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        child.run_while(Status::Success, self.times, context)
    }
}

decorator! {
    /// Runs its action again after each failure, and succeeds if it does.
    Retry, "retry" {
        /// How many tries to make. Default: no end.
        times: Option<u32> => at_least_once
    }

    fn start(&self, child: &Child<H>, context: &mut Context<'_, H>) {
        context.clear(child.number);
    }

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        child.run_while(Status::Failure, self.times, context)
    }
}

decorator! {
    /// Cancels its action and fails if it takes too long.
    Timeout, "timeout" {
        /// The longest that the action may run.
        seconds: f32 => Binder::positive
    }

    fn readiness(&self, child: &Child<H>, context: &Context<'_, H>) -> Readiness {
        child.node.readiness(context)
    }

    fn start(&self, child: &Child<H>, context: &mut Context<'_, H>) {
        context.start_timer(child.number, self.seconds);
    }

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        if context.timer_done(child.number) { Status::Failure } else { child.run(context) }
    }
}

decorator! {
    /// Fails at once until some time has passed since its action last ran.
    Cooldown, "cooldown" {
        /// The shortest rest between two runs.
        seconds: f32 => Binder::not_negative
    }

    fn readiness(&self, child: &Child<H>, context: &Context<'_, H>) -> Readiness {
        Readiness::behind(context.timer_done(child.number), || child.node.readiness(context))
    }

    fn tick(&self, child: &Child<H>, context: &mut Context<'_, H>) -> Status {
        if !context.has(child.is_running) && self.readiness(child, context) == Readiness::Unable {
            return Status::Failure;
        }
        context.start_timer(child.number, self.seconds);
        child.run(context)
    }
}
