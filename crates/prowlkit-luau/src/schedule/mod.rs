//! Decides what runs when: the clock, timers, signals, and the lives of scripts and modules.

mod clock;
mod modules;
mod scripts;
mod signal;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use mlua::{Function, Lua, Thread};
use smallvec::SmallVec;

use crate::data::Datum;
use crate::data::enums::Item;
use crate::game::Game;
use crate::tree::Id;
pub use clock::{Clock, FRAME_SECONDS, frames_in};
pub use scripts::{Run, Scripts};
pub use signal::{Event, Listener, Signal, WAITING_WEIGHT};

#[derive(Clone)]
pub enum Target {
    /// Called in a thread of its own.
    Function(Function),
    Thread(Thread),
}

/// Something to run, and the script on whose behalf it runs.
#[derive(Clone)]
pub struct Callee {
    pub target: Target,
    pub run: Rc<Run>,
}

/// A call that is waiting for its turn.
pub struct Task {
    pub callee: Callee,
    pub args: SmallVec<[Datum; 1]>,
    /// If set, the thread resumes by throwing this.
    pub error: Option<&'static str>,
    /// The connection that it answers.
    pub listener: Option<Rc<Listener>>,
    /// The call that set it off within this frame.
    pub cause: Option<Rc<Cause>>,
}

/// A link in a chain of calls that set each other off.
pub struct Cause {
    pub listener: Option<Rc<Listener>>,
    pub parent: Option<Rc<Cause>>,
    pub depth: u32,
}

/// The engine's own delayed work. It keeps its subject from being collected.
pub struct Chore {
    pub subject: Id,
    pub work: Work,
}

type Work = Box<dyn FnOnce(&mut Game, Id)>;

pub enum Job {
    Task(Task),
    Chore(Chore),
}

/// The points in a frame at which timers come due.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// `wait`, `spawn` and `delay`, before physics.
    Legacy,
    /// The task library and the engine's chores, after physics.
    Heartbeat,
}

#[derive(Default)]
pub struct Scheduler {
    /// The script that is running, or the engine.
    pub run: Rc<Run>,
    pub cause: Option<Rc<Cause>>,
    /// To run as soon as the binding that queued them returns.
    pub immediate: Vec<Task>,
    /// To run at the end of this resumption point.
    pub deferred: VecDeque<Job>,
    timers: BTreeMap<(u64, Stage), Vec<Job>>,
    defers_signals: bool,
    defers_ancestry: bool,
}

impl Job {
    fn run(&self) -> Option<&Rc<Run>> {
        match self {
            Self::Task(task) => Some(&task.callee.run),
            Self::Chore(_) => None,
        }
    }
}

impl Task {
    pub fn new(callee: Callee, args: impl IntoIterator<Item = Datum>) -> Self {
        Self { callee, args: args.into_iter().collect(), error: None, listener: None, cause: None }
    }
}

impl Scheduler {
    /// Follows an `Enum.SignalBehavior`.
    pub fn set_behaviour(&mut self, behaviour: &Item) {
        self.defers_signals = behaviour.name == "Deferred";
        self.defers_ancestry = behaviour.name == "AncestryDeferred";
    }

    pub fn spawn(&mut self, task: Task) {
        self.immediate.push(Task { cause: self.cause.clone(), ..task });
    }

    pub fn defer(&mut self, task: Task) {
        self.deferred.push_back(Job::Task(Task { cause: self.cause.clone(), ..task }));
    }

    /// The script of each call that is waiting for a timer.
    pub fn sleepers(&self) -> impl Iterator<Item = &Rc<Run>> {
        self.timers.values().flatten().filter_map(Job::run)
    }

    /// Lets go of what stopped scripts were waiting for, and of cancelled threads.
    pub fn forget_stopped(&mut self) {
        self.timers.retain(|_, timers| {
            timers.retain(|timer| match timer {
                Job::Task(Task { callee: Callee { run, target }, .. }) => {
                    run.is_alive() && !matches!(target, Target::Thread(thread) if thread.is_finished())
                }
                Job::Chore(_) => true,
            });
            !timers.is_empty()
        });
    }

    pub fn subjects(&self) -> impl Iterator<Item = Id> {
        self.timers.values().flatten().filter_map(|timer| match timer {
            Job::Chore(chore) => Some(chore.subject),
            Job::Task(_) => None,
        })
    }
}

impl Game {
    /// `target` on behalf of the script that it belongs to: for a function, the running one.
    pub fn callee(&self, target: Target) -> Callee {
        let owner = match &target {
            Target::Thread(thread) => self.cache.owner_of(thread).map(|serial| self.scripts.run(serial)),
            Target::Function(_) => None,
        };
        Callee { target, run: owner.unwrap_or_else(|| Rc::clone(&self.scheduler.run)) }
    }

    /// The running thread, which is about to be suspended.
    pub fn waiter(&self, lua: &Lua) -> Callee {
        self.callee(Target::Thread(lua.current_thread()))
    }

    pub fn take_due(&mut self, stage: Stage) -> Vec<Job> {
        let due = self.scheduler.timers.remove(&(self.clock.frame, stage)).unwrap_or_default();
        for run in due.iter().filter_map(Job::run) {
            self.release(run, WAITING_WEIGHT);
        }
        due
    }

    pub fn schedule(&mut self, frames: u64, stage: Stage, job: Job) {
        self.hold(if job.run().is_some() { WAITING_WEIGHT } else { size_of::<Job>() });
        let due = self.clock.frame.saturating_add(frames.max(1));
        self.scheduler.timers.entry((due, stage)).or_default().push(job);
    }

    /// Does `work` to `subject` once the handlers of what has been fired so far have run.
    pub fn after_handlers(&mut self, subject: Id, work: impl FnOnce(&mut Self, Id) + 'static) {
        self.scheduler.deferred.push_back(Job::Chore(Chore { subject, work: Box::new(work) }));
    }

    /// Does `work` to `subject` after the given seconds: at least one frame from now, and never for infinity.
    pub fn after(&mut self, seconds: f64, subject: Id, work: impl FnOnce(&mut Self, Id) + 'static) {
        if seconds != f64::INFINITY {
            let chore = Chore { subject, work: Box::new(work) };
            self.schedule(frames_in(seconds), Stage::Heartbeat, Job::Chore(chore));
        }
    }
}
