//! Runs queued calls, each in its own thread and on behalf of its own script.

use std::rc::Rc;

use mlua::{Lua, MultiValue, Thread};

use super::{GameCell, Vm, watchdog};
use crate::fault::{Result, fail, message_of};
use crate::game::Game;
use crate::schedule::{Cause, Job, Target, Task};

/// How often a handler may set itself off, as on Roblox.
const MOST_REENTRIES: usize = 10;

/// The longest chain of calls that set each other off within one frame.
const LONGEST_CHAIN: u32 = 80;

impl Vm {
    /// Does the engine's `work`, then runs every call that it or they queued: a resumption point.
    pub fn resume_after(&self, work: impl FnOnce(&mut Game)) {
        self.work(work);
        loop {
            let Some(job) = self.game.borrow_mut().scheduler.deferred.pop_front() else { return };
            self.perform(job);
        }
    }

    /// Does a job now. What it defers waits for the next resumption point.
    pub fn perform(&self, job: Job) {
        match job {
            Job::Task(task) => run(&self.lua, &self.game, task),
            Job::Chore(chore) => self.work(|game| (chore.work)(game, chore.subject)),
        }
    }

    fn work(&self, work: impl FnOnce(&mut Game)) {
        let mut game = self.game.borrow_mut();
        work(&mut game);
        game.settle();
        drop(game);
        run_immediate(&self.lua, &self.game);
    }
}

pub fn run_immediate(lua: &Lua, cell: &GameCell) {
    let tasks = std::mem::take(&mut cell.borrow_mut().scheduler.immediate);
    tasks.into_iter().for_each(|task| run(lua, cell, task));
}

fn run(lua: &Lua, cell: &GameCell, task: Task) {
    if !task.callee.run.is_alive() || task.listener.as_ref().is_some_and(|listener| listener.is_cancelled()) {
        return;
    }
    let (is_fresh, error) = (matches!(task.callee.target, Target::Function(_)), task.error);
    let mut game = cell.borrow_mut();
    let outer = (game.switch_to(Rc::clone(&task.callee.run)), game.scheduler.cause.take());
    match game.prepare(lua, task) {
        Ok(Some((thread, args))) => {
            drop(game);
            let result = match error {
                Some(message) => thread.resume_error::<()>(message),
                None => thread.resume::<()>(args),
            };
            game = cell.borrow_mut();
            game.conclude(lua, thread, is_fresh, result);
        }
        Ok(None) => {}
        Err(fault) => game.report(&fault.0),
    }
    game.switch_to(outer.0);
    game.scheduler.cause = outer.1;
}

impl Game {
    /// The thread to resume and its arguments; `None` if it has been cancelled or has ended.
    fn prepare(&mut self, lua: &Lua, task: Task) -> Result<Option<(Thread, MultiValue)>> {
        let Task { callee, args, listener, cause, .. } = task;
        let depth = cause.as_ref().map_or(0, |cause| cause.depth + 1);
        if let Some(own) = &listener {
            let chain = std::iter::successors(cause.as_deref(), |cause| cause.parent.as_deref());
            let reentries =
                chain.filter(|cause| cause.listener.as_ref().is_some_and(|it| Rc::ptr_eq(it, own)));
            if reentries.count() >= MOST_REENTRIES {
                fail!("Maximum event re-entrancy depth exceeded for {}", own.event.name);
            }
        }
        if depth > LONGEST_CHAIN {
            fail!("Maximum re-entrancy depth ({LONGEST_CHAIN}) exceeded");
        }
        self.scheduler.cause = Some(Rc::new(Cause { listener, parent: cause, depth }));
        let thread = match callee.target {
            Target::Function(function) => match self.cache.idle_threads.pop() {
                Some(idle) => idle.reset(function).map(|()| idle)?,
                None => lua.create_thread(function)?,
            },
            Target::Thread(thread) if thread.is_resumable() => thread,
            Target::Thread(_) => return Ok(None),
        };
        watchdog::charge_memory_to(&thread, &callee.run);
        let args = args.into_iter().map(|arg| self.export(lua, arg)).collect::<mlua::Result<_>>()?;
        Ok(Some((thread, args)))
    }

    fn conclude(&mut self, lua: &Lua, thread: Thread, is_fresh: bool, result: mlua::Result<()>) {
        match result {
            Err(error) => {
                self.thread_failed(&thread);
                match error {
                    _ if self.scheduler.run.condemned.get() => {}
                    mlua::Error::MemoryError(_) => self.condemn_for_memory(""),
                    mlua::Error::CallbackError { cause, traceback } => {
                        self.report(&format!("{}\n{traceback}", message_of(&cause)));
                    }
                    other => self.report(&message_of(&other)),
                }
            }
            Ok(()) if thread.is_resumable() => self.cache.claim(&thread, self.scheduler.run.serial),
            Ok(()) if is_fresh && self.cache.owner_of(&thread).is_none() => {
                self.cache.idle_threads.push(thread)
            }
            Ok(()) => {}
        }
        self.check_limits(lua, false);
    }
}
