//! `require`: finds modules by instance or by string, and runs each once, in a thread of its own.

use std::path::{Path, PathBuf};

use mlua::{Lua, Thread, Value};
use prowlkit_world::Name;
use rustc_hash::FxHashMap;

use super::{Callee, Target, Task};
use crate::data::Datum;
use crate::fault::{Result, fail};
use crate::file::ScriptFile;
use crate::game::Game;
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, done, reply};

const FAILED: &str = "Requested module experienced an error while loading";
const NO_VALUE: &str = "Module code did not return exactly one value";

/// How long a module may take to load before it is suspected of requiring itself, in seconds.
const PATIENCE: f64 = 5.0;

enum Module {
    Loading { thread: Thread, waiters: Vec<Callee> },
    Loaded(Value),
    Failed(&'static str),
}

#[derive(Default)]
pub(super) struct Modules {
    states: FxHashMap<Id, Module>,
    /// The scripts that came from files.
    files: FxHashMap<Id, ScriptFile>,
    by_path: FxHashMap<PathBuf, Id>,
}

impl Modules {
    pub(super) fn subjects(&self) -> impl Iterator<Item = Id> {
        self.states.keys().chain(self.files.keys()).copied()
    }
}

impl Game {
    /// An instance of `class` that holds a file's source, and can require the modules beside it.
    pub fn create_from_file(&mut self, class: &str, file: &ScriptFile) -> Id {
        let id = self.create(class);
        self[id].name = file.stem().into();
        self[id].put("Source", file.source().clone().into());
        self.scripts.modules.files.insert(id, file.clone());
        id
    }

    /// What error messages call a script.
    pub(super) fn chunk_name(&self, script: Id) -> Name {
        let file = self.scripts.modules.files.get(&script);
        file.map_or_else(|| self.full_name(script).into(), |file| file.name().into())
    }

    /// Starts the module that `script` asks for, and has the caller wait for it.
    pub fn require(&mut self, args: Args) -> Outcome {
        let module = match args.datum(1) {
            Datum::Text(path) if path == "@prowl" => return self.prowl_library(args.lua).map(Reply::One),
            Datum::Text(path) => self.resolve(args.get(0)?, &path)?,
            Datum::Instance(module) => module,
            Datum::Number(id) => fail!("require({id}) needs Roblox's servers; put the module in the place"),
            _ => fail!("Attempted to call require with invalid argument(s)."),
        };
        if !self[module].is_a("ModuleScript") {
            fail!(
                "Attempted to call require with invalid argument(s): {} is no ModuleScript",
                self[module].name
            );
        }
        if !self.scripts.modules.states.contains_key(&module) {
            self.start_module(args.lua, module)?;
        }
        Ok(Reply::Then(self.cache.prelude("awaitModule")?, vec![module.into()]))
    }

    fn start_module(&mut self, lua: &Lua, module: Id) -> Result<()> {
        let run = self.scripts.begin_run(self.chunk_name(module));
        let Some(main) = self.compile(lua, module, &run) else {
            self.scripts.modules.states.insert(module, Module::Failed(FAILED));
            return Ok(());
        };
        let thread = lua.create_thread(self.cache.prelude("runModule")?)?;
        let callee = Callee { target: Target::Thread(thread.clone()), run };
        self.scripts.modules.states.insert(module, Module::Loading { thread, waiters: Vec::new() });
        self.scheduler.spawn(Task::new(callee, [module.into(), Value::Function(main).into()]));
        Ok(())
    }

    pub fn await_module(&mut self, args: Args) -> Outcome {
        let (module, waiter) = (args.get(0)?, self.waiter(args.lua));
        match self.scripts.modules.states.get_mut(&module) {
            Some(Module::Loaded(value)) => return reply(value.clone()),
            Some(Module::Failed(why)) => return Err((*why).into()),
            Some(Module::Loading { waiters, .. }) => waiters.push(waiter),
            None => return Err(FAILED.into()),
        }
        self.after(PATIENCE, module, |game, module| {
            if let Some(Module::Loading { .. }) = game.scripts.modules.states.get(&module) {
                let name = game.chunk_name(module);
                game.warn(format!(
                    "{name} is still loading after {PATIENCE} s; do modules require each other?"
                ));
            }
        });
        Ok(Reply::Later)
    }

    /// Takes what a module returned.
    pub fn module_returned(&mut self, args: Args) -> Outcome {
        let outcome = if args.len() == 2 { Module::Loaded(args.value(1)) } else { Module::Failed(NO_VALUE) };
        self.finish_module(args.get(0)?, outcome);
        done()
    }

    /// Fails the module that this thread was loading, if any.
    pub fn thread_failed(&mut self, failed: &Thread) {
        let is_its = |state: &Module| matches!(state, Module::Loading { thread, .. } if thread == failed);
        if let Some((&module, _)) = self.scripts.modules.states.iter().find(|(_, state)| is_its(state)) {
            self.finish_module(module, Module::Failed(FAILED));
        }
    }

    fn finish_module(&mut self, module: Id, outcome: Module) {
        let (value, error) = match &outcome {
            Module::Loaded(value) => (value.clone(), None),
            Module::Failed(why) => (Value::Nil, Some(*why)),
            Module::Loading { .. } => return,
        };
        if let Some(Module::Loading { waiters, .. }) = self.scripts.modules.states.insert(module, outcome) {
            for waiter in waiters {
                self.scheduler.defer(Task { error, ..Task::new(waiter, [value.clone().into()]) });
            }
        }
    }

    /// The module that a string names: a file if the script is one and has it beside it, else an instance.
    fn resolve(&mut self, script: Id, path: &str) -> Result<Id> {
        let from_file = self.scripts.modules.files.get(&script).filter(|_| path.starts_with('.'));
        let Some(found) = from_file.map(|file| file.find_module(Path::new(path))) else {
            return self.resolve_instance(script, path);
        };
        match found {
            Ok(file) => {
                let known = self.scripts.modules.by_path.get(file.path()).copied();
                let module = known.unwrap_or_else(|| self.create_from_file("ModuleScript", &file));
                self.scripts.modules.by_path.insert(file.path().to_owned(), module);
                Ok(module)
            }
            Err(fault) => self.resolve_instance(script, path).or(Err(fault)),
        }
    }

    fn resolve_instance(&self, script: Id, path: &str) -> Result<Id> {
        let mut names = path.split('/');
        let mut place = match names.next() {
            Some("@self") => Some(script),
            Some("@game") => Some(self.tree.root),
            Some(".") => self[script].parent,
            Some("..") => self[script].parent.and_then(|parent| self[parent].parent),
            _ => fail!("cannot require \"{path}\": it must start with ./, ../, @self/ or @game/"),
        };
        for name in names.filter(|name| !matches!(*name, "" | ".")) {
            place = place.and_then(|id| if name == ".." { self[id].parent } else { self.child(id, name) });
        }
        let as_module = |id| if self[id].is_a("ModuleScript") { Some(id) } else { self.child(id, "init") };
        match place.and_then(as_module) {
            Some(module) => Ok(module),
            None => fail!("cannot require \"{path}\": there is no such module"),
        }
    }
}
