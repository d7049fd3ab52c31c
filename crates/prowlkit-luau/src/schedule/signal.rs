//! Connections to the events of instances. Handlers run in the order in which they were connected.

use std::cell::Cell;
use std::rc::Rc;

use prowlkit_world::Name;

use super::{Callee, Task};
use crate::data::Datum;
use crate::game::Game;
use crate::tree::Id;

/// What a connection or a timer is taken to cost, in bytes.
pub const WAITING_WEIGHT: usize = 1024;

/// The steps that queueing one call counts as.
const CALL_STEPS: usize = 100;

/// The events that `Enum.SignalBehavior.AncestryDeferred` defers.
const ANCESTRY: &[&str] =
    &["AncestryChanged", "ChildAdded", "ChildRemoved", "DescendantAdded", "DescendantRemoving", "Destroying"];

#[derive(Clone, PartialEq)]
pub struct Event {
    /// The event's name, or that of the method which returns its signal.
    pub name: &'static str,
    /// The property, attribute or tag that it is about.
    pub topic: Name,
}

#[derive(Clone, PartialEq)]
pub struct Signal {
    pub source: Id,
    pub event: Event,
}

pub struct Listener {
    pub event: Event,
    pub callee: Callee,
    once: bool,
    state: Cell<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Connected,
    /// It gets no more calls, but those already queued will run.
    Ended,
    Disconnected,
}

impl Event {
    pub fn named(name: &'static str) -> Self {
        Self { name, topic: Name::new_static("") }
    }

    pub fn about(name: &'static str, topic: &str) -> Self {
        Self { name, topic: topic.into() }
    }

    /// This event of `source`, as a value for a script.
    pub fn of(self, source: Id) -> Datum {
        Datum::Signal(Signal { source, event: self })
    }
}

impl Listener {
    pub fn is_connected(&self) -> bool {
        self.state.get() == State::Connected && self.callee.run.is_alive()
    }

    /// Whether the calls already queued for it are to be dropped.
    pub fn is_cancelled(&self) -> bool {
        self.state.get() == State::Disconnected
    }

    pub fn disconnect(&self) {
        self.state.set(State::Disconnected);
    }

    fn end(&self) {
        if self.state.get() == State::Connected {
            self.state.set(State::Ended);
        }
    }
}

impl Game {
    pub fn listen(&mut self, source: Id, event: Event, callee: Callee, once: bool) -> Rc<Listener> {
        let listener = Rc::new(Listener { event, callee, once, state: Cell::new(State::Connected) });
        if let Some(instance) = self.tree.instances.get_mut(source) {
            // Clearing out only when the list is full keeps disconnecting cheap.
            if instance.listeners.len() == instance.listeners.capacity() {
                instance.listeners.retain(|listener| listener.is_connected());
                instance.listeners.reserve(instance.listeners.len());
            }
            instance.listeners.push(Rc::clone(&listener));
            self.hold(WAITING_WEIGHT);
            if matches!(listener.event.name, "Touched" | "TouchEnded") {
                self.watch_touches(source);
            }
        }
        listener
    }

    /// Whether anything is connected to an event.
    pub fn is_heard(&self, id: Id, name: &str) -> bool {
        self[id].listeners.iter().any(|listener| listener.event.name == name && listener.is_connected())
    }

    pub fn fire(&mut self, id: Id, name: &'static str, args: &[Datum]) {
        if !self[id].listeners.is_empty() {
            self.fire_event(id, &Event::named(name), args);
        }
    }

    pub fn fire_event(&mut self, id: Id, event: &Event, args: &[Datum]) {
        let scheduler = &mut self.scheduler;
        let defers = scheduler.defers_signals || scheduler.defers_ancestry && ANCESTRY.contains(&event.name);
        self.tree.instances[id].listeners.retain(|listener| {
            self.meter.spend(1);
            if listener.is_connected() && listener.event == *event {
                self.meter.spend(CALL_STEPS + args.len());
                let task = Task::new(listener.callee.clone(), args.iter().cloned());
                let task = Task { listener: Some(Rc::clone(listener)), ..task };
                if defers {
                    scheduler.defer(task)
                } else {
                    scheduler.spawn(task)
                }
                if listener.once {
                    listener.end();
                }
            }
            listener.is_connected()
        });
    }

    pub fn drop_listeners(&mut self, id: Id) {
        self[id].listeners.drain(..).for_each(|listener| listener.end());
    }
}
