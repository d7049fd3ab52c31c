//! Starts and stops scripts as they move and are enabled.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Function, Lua};
use prowlkit_world::Name;
use rustc_hash::FxHashMap;

use super::modules::Modules;
use super::{Callee, Target, Task};
use crate::game::Game;
use crate::tree::Id;

/// The most scripts that run at once, which ends a script that copies itself without limit.
const MOST_RUNNING: usize = 20_000;

/// Where a Script whose RunContext is Legacy runs.
const LEGACY_HOMES: &[&str] = &["Workspace", "ServerScriptService", "Backpack", "PlayerGui"];

/// One life of a script or module. It owns threads and connections, and is charged for their work.
#[derive(Default)]
pub struct Run {
    /// Counts from 1. Zero is the engine.
    pub serial: u32,
    pub name: Name,
    stopped: Cell<bool>,
    /// Whether it went past a limit, and so may not even finish what it is doing.
    pub condemned: Cell<bool>,
    /// Bytes that it holds outside Luau's heap.
    pub held: Cell<usize>,
    /// The last frame in which it ran, and the steps that it took in it.
    pub steps: Cell<(u64, u64)>,
}

#[derive(Default)]
pub struct Scripts {
    running: FxHashMap<Id, Rc<Run>>,
    starting: Vec<Id>,
    runs: FxHashMap<u32, Rc<Run>>,
    last_serial: u32,
    pub(super) modules: Modules,
}

impl Run {
    pub fn is_alive(&self) -> bool {
        !self.stopped.get()
    }

    pub fn is_script(&self) -> bool {
        self.serial > 0
    }

    /// Ends its connections, and each thread when it next yields.
    pub fn stop(&self) {
        self.stopped.set(true);
    }
}

impl Scripts {
    pub fn begin_run(&mut self, name: Name) -> Rc<Run> {
        self.last_serial += 1;
        let run = Rc::new(Run { serial: self.last_serial, name, ..Run::default() });
        self.runs.insert(run.serial, Rc::clone(&run));
        run
    }

    /// The run with this serial. One that has been forgotten had stopped.
    pub fn run(&self, serial: u32) -> Rc<Run> {
        self.runs
            .get(&serial)
            .cloned()
            .unwrap_or_else(|| Rc::new(Run { stopped: true.into(), ..Run::default() }))
    }

    pub fn clear_accounts(&mut self) {
        self.runs.retain(|_, run| {
            run.held.set(0);
            run.is_alive()
        });
    }

    pub fn take_starting(&mut self) -> Vec<Id> {
        std::mem::take(&mut self.starting)
    }

    pub fn subjects(&self) -> impl Iterator<Item = Id> {
        self.starting.iter().copied().chain(self.modules.subjects())
    }
}

impl Game {
    fn should_run(&self, script: Id) -> bool {
        let is_at_home = || self.lineage(script).any(|id| LEGACY_HOMES.contains(&self[id].class.name));
        self[script].in_game
            && self[script].class.name == "Script"
            && (self.options.place_scripts || !self.get::<bool>(script, "IsFromPlace"))
            && !self.get::<bool>(script, "Disabled")
            && (self.holds(script, "RunContext", "Server")
                || self.holds(script, "RunContext", "Legacy") && is_at_home())
    }

    /// Stops a script that may no longer run, and has one that now may start at the end of the frame.
    pub fn refresh_script(&mut self, script: Id) {
        if !self.should_run(script) {
            self.scripts.running.remove(&script).inspect(|run| run.stop());
        } else if !self.scripts.running.contains_key(&script) {
            self.scripts.starting.push(script);
        }
    }

    /// Queues the first call of a script from `take_starting`, if it should still run.
    pub fn start_script(&mut self, lua: &Lua, script: Id) {
        if self.scripts.running.contains_key(&script) || !self.should_run(script) {
            return;
        }
        if self.scripts.running.len() >= MOST_RUNNING {
            let name = &self[script].name;
            return self.report(&format!("{name} did not start: {MOST_RUNNING} scripts are running already"));
        }
        let run = self.scripts.begin_run(self.chunk_name(script));
        self.scripts.running.insert(script, Rc::clone(&run));
        let Some(main) = self.compile(lua, script, &run) else { return };
        let callee = Callee { target: Target::Function(main), run };
        if self.harness.script == Some(script) {
            self.start_watched(lua, callee);
        } else {
            self.scheduler.spawn(Task::new(callee, []));
        }
    }

    /// The script's source as a function, or `None` after reporting why it is not one.
    pub(super) fn compile(&mut self, lua: &Lua, script: Id, run: &Run) -> Option<Function> {
        let source: Name = self.get(script, "Source");
        let compiled = self.load_chunk(lua, script, &run.name, &source);
        compiled.inspect_err(|fault| self.report(&fault.0)).ok()
    }
}
