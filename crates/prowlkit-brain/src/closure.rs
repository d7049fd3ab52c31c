//! A plain closure as an action.

use crate::{Action, Binder, Context, Ending, Host, Key, Kinds, Status, Storable};

type Tick<H> = dyn Fn(&mut Context<'_, H>) -> Status + Send + Sync;
type Start<H> = dyn Fn(&mut Context<'_, H>) + Send + Sync;
type Stop<H> = dyn Fn(&mut Context<'_, H>, Ending) + Send + Sync;

/// An action made of closures. See [`act`].
pub struct Act<H: Host> {
    tick: Box<Tick<H>>,
    start: Option<Box<Start<H>>>,
    stop: Option<Box<Stop<H>>>,
    reads: Vec<(&'static str, Kinds)>,
    writes: Vec<(&'static str, Kinds)>,
}

/// An action that calls `tick` until it gives something other than [`Status::Running`].
pub fn act<H: Host>(tick: impl Fn(&mut Context<'_, H>) -> Status + Send + Sync + 'static) -> Act<H> {
    Act { tick: Box::new(tick), start: None, stop: None, reads: Vec::new(), writes: Vec::new() }
}

impl<H: Host> Act<H> {
    /// Calls `start` at the beginning of each run.
    pub fn on_start(self, start: impl Fn(&mut Context<'_, H>) + Send + Sync + 'static) -> Self {
        Self { start: Some(Box::new(start)), ..self }
    }

    /// Calls `stop` at the end of each run, however it ended.
    pub fn on_stop(self, stop: impl Fn(&mut Context<'_, H>, Ending) + Send + Sync + 'static) -> Self {
        Self { stop: Some(Box::new(stop)), ..self }
    }

    /// Declares a key that the closures read, so that building fails if nothing writes it.
    pub fn reads<T: Storable>(mut self, key: Key<T>) -> Self {
        self.reads.push((key.name(), T::KINDS));
        self
    }

    /// Declares a key that the closures write, so that conditions may read it.
    pub fn writes<T: Storable>(mut self, key: Key<T>) -> Self {
        self.writes.push((key.name(), T::KINDS));
        self
    }
}

impl<H: Host> Action<H> for Act<H> {
    const NAME: &'static str = "closure";
    type Bound = ();

    fn bind(&self, binder: &mut Binder<'_, H>) {
        binder.each("reads", &self.reads, |&(name, kinds), binder| binder.read_any(name, kinds));
        binder.each("writes", &self.writes, |&(name, kinds), binder| binder.write_any(name, kinds));
    }

    fn start(&self, (): &(), context: &mut Context<'_, H>) {
        if let Some(start) = &self.start {
            start(context);
        }
    }

    fn tick(&self, (): &(), context: &mut Context<'_, H>) -> Status {
        (self.tick)(context)
    }

    fn stop(&self, (): &(), context: &mut Context<'_, H>, ending: Ending) {
        if let Some(stop) = &self.stop {
            stop(context, ending);
        }
    }
}
