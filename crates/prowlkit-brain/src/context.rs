//! What a behaviour is handed on each tick, and what it asks of the program that hosts it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::layout::StateId;
use crate::{Address, Blackboard, Decision, Memory, Name, Reason, Storable, Watch};

/// The program that brains run in. Implement it on a marker type.
pub trait Host: Sized + 'static {
    /// One agent's handle on its body and its world, which a [`Context`] dereferences to.
    type Actor<'a>;
    /// What is known when a kind of agent is built.
    type Setup;

    /// How the agent's last move stands, for the conditions `arrived`, `path_failed` and `path_done`.
    fn journey(_actor: &Self::Actor<'_>) -> Journey {
        Journey::Unfinished
    }

    /// Told of each `emit(Name)` effect.
    fn emit(_actor: &mut Self::Actor<'_>, _event: &Name) {}

    /// Told of each entry into a state, between the old state's exit and the new one's start, with the
    /// reason if reasons are kept.
    fn entered(_actor: &mut Self::Actor<'_>, _state: &Name, _why: Option<&Reason>) {}

    /// The names that stand for places without being keys, to be suggested for one that is neither.
    fn place_names(_setup: &Self::Setup) -> Vec<&str> {
        Vec::new()
    }

    /// The stock sense that writes `key`, to be suggested when nothing does.
    fn writer_of(_key: &str) -> Option<&'static str> {
        None
    }
}

/// How a move stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Journey {
    /// It is under way, or there is none.
    Unfinished,
    /// The agent got there.
    Arrived,
    /// The agent cannot get there.
    Failed,
}

/// One agent during one tick: its memory, and through `Deref` its host's actor.
pub struct Context<'a, H: Host> {
    /// The agent's body and world.
    pub actor: H::Actor<'a>,
    pub(crate) memory: &'a mut Memory,
    now: f64,
    elapsed: f32,
}

impl<'a, H: Host> Context<'a, H> {
    /// A context for the tick at time `now`, which is `elapsed` seconds after the last.
    pub fn new(memory: &'a mut Memory, actor: H::Actor<'a>, now: f64, elapsed: f32) -> Self {
        Self { actor, memory, now, elapsed }
    }

    /// The agent's clock, in seconds. Timers and time stamps follow it.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Seconds since the agent last thought.
    pub fn elapsed(&self) -> f32 {
        self.elapsed
    }

    /// Runs `work` as though `elapsed` seconds had passed since the last tick.
    pub fn with_elapsed(&mut self, elapsed: f32, work: impl FnOnce(&mut Self)) {
        let actual = std::mem::replace(&mut self.elapsed, elapsed);
        work(self);
        self.elapsed = actual;
    }

    /// The agent's blackboard.
    pub fn board(&self) -> &Blackboard {
        &self.memory.board
    }

    /// The agent's blackboard, to change.
    pub fn board_mut(&mut self) -> &mut Blackboard {
        &mut self.memory.board
    }

    /// See [`Blackboard::get`].
    pub fn get<T: Storable>(&self, key: impl Address<T>) -> Option<T> {
        self.memory.board.get(key)
    }

    /// See [`Blackboard::has`].
    pub fn has<T>(&self, key: impl Address<T>) -> bool {
        self.memory.board.has(key)
    }

    /// See [`Blackboard::set`].
    pub fn set<T: Storable>(&mut self, key: impl Address<T>, value: T) {
        self.memory.board.set(key, value);
    }

    /// See [`Blackboard::put`].
    pub fn put<T: Storable>(&mut self, key: impl Address<T>, value: Option<T>) {
        self.memory.board.put(key, value);
    }

    /// See [`Blackboard::clear`].
    pub fn clear<T>(&mut self, key: impl Address<T>) {
        self.memory.board.clear(key);
    }

    /// Starts a timer, which is a key that holds the time at which it runs out.
    pub fn start_timer(&mut self, timer: impl Address<f64>, seconds: f32) {
        self.set(timer, self.now + f64::from(seconds));
    }

    /// Seconds left on a timer. One that was never started has none.
    pub fn timer_left(&self, timer: impl Address<f64>) -> f32 {
        self.get(timer).filter(|&end| !self.has_reached(end)).map_or(0.0, |end| (end - self.now) as f32)
    }

    /// Whether a timer has run out, or was never started.
    pub fn timer_done(&self, timer: impl Address<f64>) -> bool {
        self.get(timer).is_none_or(|end| self.has_reached(end))
    }

    /// Whether the clock has reached `time`, allowing for the rounding of ticks.
    pub fn has_reached(&self, time: f64) -> bool {
        self.now + 1e-4 >= time
    }

    /// Whether the key is set and differs from the value last acknowledged.
    pub fn is_new(&self, watch: Watch) -> bool {
        let current = watch.current.find(self.board());
        current.is_present() && current != watch.acknowledged.find(self.board())
    }

    /// Marks the key's value as seen.
    pub fn acknowledge(&mut self, watch: Watch) {
        self.put(watch.acknowledged, self.get(watch.current));
    }

    /// See [`Memory::state`].
    pub fn state(&self) -> Option<&Name> {
        self.memory.state()
    }

    /// Seconds since the innermost state was entered.
    pub fn time_in_state(&self) -> f32 {
        (self.now - self.entered_at(self.memory.state)) as f32
    }

    /// Changes state as soon as the current callback returns, ahead of any change in progress.
    pub fn go_to_state(&mut self, name: &str) {
        self.memory.request_state(name);
    }

    /// Gives a reason for this tick's decision. `reason` is called only while reasons are kept.
    #[inline]
    pub(crate) fn explain(&mut self, reason: impl FnOnce(&Self) -> Reason) {
        if self.memory.is_explaining {
            let (reason, time) = (reason(self), self.now);
            match &mut self.memory.decision {
                Some(decision) if decision.time == time => decision.reasons.push(reason),
                stale => *stale = Some(Box::new(Decision { time, reasons: vec![reason] })),
            }
        }
    }

    /// Gives an action's own account of itself. When the action ends a machine's state, this is the
    /// reason for the transition. `note` is turned into text only while reasons are kept.
    pub fn note(&mut self, note: impl fmt::Display) {
        self.explain(|_| Reason::Note(note.to_string()));
    }

    pub(crate) fn last_reason(&self) -> Option<&Reason> {
        self.memory.last_reason_at(self.now)
    }

    /// Takes back the note that was this tick's last reason, if there is one.
    pub(crate) fn take_note(&mut self) -> Option<String> {
        let decision = self.memory.decision.as_mut().filter(|decision| decision.time == self.now)?;
        decision.reasons.pop_if(|reason| matches!(reason, Reason::Note(_))).map(|note| note.to_string())
    }

    pub(crate) fn entered_at(&self, state: Option<StateId>) -> f64 {
        state.and_then(|id| self.get(self.board().layout.state(id)?.since)).unwrap_or(0.0)
    }

    pub(crate) fn enter(&mut self, id: StateId) {
        self.memory.state = Some(id);
        let layout = &self.memory.board.layout;
        let Some(state) = layout.state(id) else { return };
        let since = state.since;
        H::entered(&mut self.actor, &state.name, self.memory.last_reason_at(self.now));
        self.set(since, self.now);
    }

    pub(crate) fn leave(&mut self, id: StateId) {
        self.memory.state = self.board().layout.state(id).and_then(|state| state.parent);
    }
}

impl<'a, H: Host> Deref for Context<'a, H> {
    type Target = H::Actor<'a>;

    fn deref(&self) -> &Self::Target {
        &self.actor
    }
}

impl<H: Host> DerefMut for Context<'_, H> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.actor
    }
}
