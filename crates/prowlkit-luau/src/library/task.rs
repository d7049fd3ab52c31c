//! The task library, and the `wait`, `spawn` and `delay` that came before it.

use mlua::Thread;

use super::Library;
use crate::data::Datum;
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::schedule::{Callee, FRAME_SECONDS, Job, Stage, Target, Task, frames_in};
use crate::vm::{Args, Native, Outcome, Reply, done, reply};

/// The shortest legacy wait, in seconds.
const LEGACY_MINIMUM: f64 = 0.029;

pub static TASK: Library = Library {
    name: "task",
    functions: &[
        ("cancel", cancel),
        ("defer", |game, args| start(game, args, |game, task| game.scheduler.defer(task))),
        ("delay", |game, args| {
            let frames = frames_in(args.or(0, 0.0)?);
            start(game, args.skip(1), |game, task| game.schedule(frames, Stage::Heartbeat, Job::Task(task)))
        }),
        // All scripts share one thread, so there is no parallel phase to enter or leave.
        ("desynchronize", |_, _| done()),
        ("spawn", |game, args| start(game, args, |game, task| game.scheduler.spawn(task))),
        ("synchronize", |_, _| done()),
    ],
    yielding: &[("wait", |game, args| {
        let frames = frames_in(args.or(0, 0.0)?);
        let task = Task::new(game.waiter(args.lua), [(frames as f64 * FRAME_SECONDS).into()]);
        game.schedule(frames, Stage::Heartbeat, Job::Task(task));
        Ok(Reply::Later)
    })],
};

const DELAY: Native =
    |game, args| legacy(game, args.or(0, 0.0)?, game.callee(Target::Function(args.get(1)?))).and(done());
const SPAWN: Native = |game, args| legacy(game, 0.0, game.callee(Target::Function(args.get(0)?))).and(done());
const WAIT: Native = |game, args| legacy(game, args.datum(0).read().unwrap_or(0.0), game.waiter(args.lua));

pub static LEGACY: Library = Library {
    name: "",
    functions: &[("Delay", DELAY), ("Spawn", SPAWN), ("delay", DELAY), ("spawn", SPAWN)],
    yielding: &[("Wait", WAIT), ("wait", WAIT)],
};

/// Queues the function or thread that `args` begin with, and returns its thread.
fn start(game: &mut Game, args: Args, queue: impl FnOnce(&mut Game, Task)) -> Outcome {
    let thread = thread_of(args)?;
    let task = Task::new(game.callee(Target::Thread(thread.clone())), args.rest(1));
    game.meter.spend(100 + args.len());
    queue(game, task);
    reply(mlua::Value::Thread(thread))
}

fn thread_of(args: Args) -> Result<Thread> {
    match args.value(0) {
        mlua::Value::Function(function) => Ok(args.lua.create_thread(function)?),
        mlua::Value::Thread(thread) if thread.is_finished() || thread.is_error() => {
            fail!("cannot resume dead coroutine")
        }
        mlua::Value::Thread(thread) => Ok(thread),
        _ => fail!("invalid argument #1 (function or thread expected, got {})", args.datum(0).type_name()),
    }
}

fn cancel(game: &mut Game, args: Args) -> Outcome {
    let thread: Thread = args.get(0)?;
    if thread.is_running() || thread.is_normal() {
        game.cache.cancel_running(&thread)?;
    } else {
        game.cache.prelude("close")?.call::<()>(thread)?;
    }
    done()
}

/// Resumes `callee` with the time that it waited, and the time since the start.
fn legacy(game: &mut Game, seconds: f64, callee: Callee) -> Outcome {
    let frames = frames_in(seconds).max(frames_in(LEGACY_MINIMUM));
    let waited = frames as f64 * FRAME_SECONDS;
    let task = Task::new(callee, [waited, game.clock.now() + waited].map(Datum::from));
    game.schedule(frames, Stage::Legacy, Job::Task(task));
    Ok(Reply::Later)
}
