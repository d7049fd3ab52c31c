//! The boundary with Luau: a sealed VM, and the only code that crosses into it or out of it.

mod access;
mod args;
mod convert;
mod memo;
mod runner;
mod watchdog;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, MultiValue, Table, Thread, Value};
use prowlkit_world::Name;
use rustc_hash::FxHashMap;

use crate::fault::{Fault, Result, message_of};
use crate::game::Game;
use crate::host::HostOptions;
use crate::library;
use crate::tree::Id;
pub use args::{Args, Outcome, Reply, done, reply};
pub use memo::Memo;
pub use watchdog::{Limits, Meter};

/// A function that scripts can call.
pub type Native = fn(&mut Game, Args) -> Outcome;

/// What tracebacks call the Luau half of the bindings.
pub const PRELUDE_NAME: &str = "<prowlkit>";

/// Globals that the compiler must look up on every use. It would otherwise read `workspace.Part.Position`
/// once, on loading, and call its own `typeof`.
const LIVE_GLOBALS: [&str; 9] =
    ["game", "Game", "workspace", "Workspace", "script", "shared", "_G", "require", "typeof"];

/// Goes before each script's first line. Luau calls its own `pcall` unless it sees the global assigned.
const OWN_PCALL: &str = "if false then pcall, xpcall = nil, nil end; ";

/// The owner of a cancelled thread. No script has this serial, so it counts as a stopped one.
const CANCELLED: u32 = u32::MAX;

type GameCell = RefCell<Game>;
type Body = Box<dyn Fn(&mut Game, Args) -> Outcome>;

/// A Luau state and the game that it is bound to.
pub struct Vm {
    pub lua: Lua,
    pub game: Rc<GameCell>,
}

/// The Luau values that a game keeps.
pub struct Cache {
    game: Weak<GameCell>,
    /// What `prelude.luau` exports.
    prelude: Table,
    /// The metatable of every script's globals.
    environment: Table,
    /// From each thread that has yielded to the serial of its script.
    owners: Table,
    /// From the handle of an instance to the table of its `Memo`.
    memos: Table,
    /// Threads that finished without yielding, so that nothing refers to them.
    idle_threads: Vec<Thread>,
    /// Enum items and datatype methods, by the address of what they stand for.
    constants: FxHashMap<usize, Value>,
    /// By source, as NPCs are mostly copies.
    bytecode: FxHashMap<Name, Vec<u8>>,
}

impl Vm {
    /// A VM with no globals of Roblox's yet.
    pub fn new(options: &HostOptions) -> mlua::Result<Self> {
        let lua = Lua::new();
        let (prelude, environment, owners) =
            (lua.create_table()?, lua.create_table()?, weak_table(&lua, "k")?);
        let memos = lua.create_table()?;
        let game = Rc::new_cyclic(|game| {
            let (game, idle_threads) = (game.clone(), Vec::new());
            let (constants, bytecode) = Default::default();
            let cache =
                Cache { game, prelude, environment, owners, memos, idle_threads, constants, bytecode };
            RefCell::new(Game::new(options, cache))
        });
        Ok(Self { lua, game })
    }

    /// Adds Roblox's globals, once the DataModel exists, and seals them.
    pub fn open(&self) -> Result<()> {
        let lua = &self.lua;
        let globals = lua.globals();
        let natives = library::natives_for_prelude(lua, &self.game.borrow())?;
        let prelude = lua.load(include_str!("../../luau/prelude.luau")).set_name(format!("={PRELUDE_NAME}"));
        let prelude: Table = prelude.call(natives)?;
        let game = &mut *self.game.borrow_mut();
        game.cache.prelude = prelude.clone();
        access::register(lua, &self.game, game)?;
        let vector = lua.create_table_from([("__index", prelude.raw_get::<Value>("indexVector")?)])?;
        vector.raw_set("__type", "Vector3")?;
        vector.raw_set("__metatable", "The metatable is locked")?;
        lua.set_type_metatable::<mlua::Vector>(Some(vector));
        prelude
            .raw_get::<Table>("globals")?
            .for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
        library::install(lua, game)?;
        lua.sandbox(true)?;
        for name in ["_G", "shared"] {
            globals.raw_get::<Table>(name)?.set_readonly(false);
        }
        game.cache.environment.raw_set("__index", globals)?;
        game.cache.environment.raw_set("__metatable", "The metatable is locked")?;
        watchdog::install(lua, &self.game, game)?;
        Ok(())
    }
}

impl Cache {
    pub fn prelude(&self, name: &str) -> Result<Function> {
        Ok(self.prelude.raw_get(name)?)
    }

    pub fn owner_of(&self, thread: &Thread) -> Option<u32> {
        self.owners.raw_get(thread).ok().flatten()
    }

    /// Notes which script a thread belongs to, unless that is known.
    fn claim(&self, thread: &Thread, serial: u32) {
        if self.owner_of(thread).is_none() {
            // This fails only when memory has run out, which the watchdog deals with.
            _ = self.owners.raw_set(thread, serial);
        }
    }

    /// Keeps a thread that is still running from being resumed once it has yielded.
    pub fn cancel_running(&self, thread: &Thread) -> Result<()> {
        Ok(self.owners.raw_set(thread, CANCELLED)?)
    }

    /// `body` as a Luau function.
    pub fn function(&self, lua: &Lua, body: Native, yields: bool) -> Result<Function> {
        self.wrap(lua, Box::new(body), yields)
    }

    /// If `yields`, the function may answer with `Reply::Later` or `Reply::Then`.
    fn wrap(&self, lua: &Lua, body: Body, yields: bool) -> Result<Function> {
        let function = self.bare_function(lua, body, yields)?;
        Ok(if yields { self.prelude("yielding")?.call(function)? } else { function })
    }

    /// `body` as a Luau function, without the prelude's wrapper that does the yielding.
    pub fn bare_function(&self, lua: &Lua, body: Body, yields: bool) -> Result<Function> {
        let cell = self.game.upgrade().ok_or("the host has ended")?;
        let function = lua.create_function(move |lua, values: MultiValue| {
            let mut values = values.into_vec();
            enter(lua, &cell, &mut |game| {
                let answer = body(game, Args::new(lua, &values))?;
                values.clear();
                game.push_reply(lua, answer, yields, &mut values)
            })?;
            Ok(MultiValue::from_vec(values))
        })?;
        Ok(function)
    }
}

impl Game {
    /// `source` as a function with globals of its own.
    pub fn load_chunk(&mut self, lua: &Lua, script: Id, name: &str, source: &Name) -> Result<Function> {
        if !self.cache.bytecode.contains_key(source) {
            let compiler = Compiler::new().set_mutable_globals(LIVE_GLOBALS).set_vector_ctor("Vector3.new");
            let bytecode = compiler.compile(OWN_PCALL.to_owned() + source.trim_start_matches('\u{feff}'));
            let bytecode = bytecode.map_err(|error| Fault(format!("{name}:{}", message_of(&error))))?;
            self.cache.bytecode.insert(source.clone(), bytecode);
        }
        let script = self.export(lua, script.into())?;
        let globals = lua.create_table_from([("script", &script)])?;
        globals.raw_set("require", self.cache.prelude("requireFrom")?.call::<Value>(script)?)?;
        globals.set_metatable(Some(self.cache.environment.clone()))?;
        globals.set_safeenv(true);
        let chunk = lua.load(&self.cache.bytecode[source]).set_mode(ChunkMode::Binary);
        Ok(chunk.set_name(format!("={name}")).set_environment(globals).into_function()?)
    }
}

/// A table that does not keep its keys (`"k"`) or values (`"v"`) alive.
pub fn weak_table(lua: &Lua, mode: &str) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", mode)])?))?;
    Ok(table)
}

/// Does a script's bidding, then runs whatever that set off.
fn enter(lua: &Lua, cell: &GameCell, work: &mut dyn FnMut(&mut Game) -> Result<()>) -> mlua::Result<()> {
    /// The steps that a call into the engine counts as.
    const STEPS: usize = 10;
    let mut game = cell.try_borrow_mut().map_err(|_| mlua::Error::RecursiveMutCallback)?;
    game.meter.spend(STEPS);
    let result = work(&mut game);
    game.settle();
    if result.is_err() {
        game.check_limits(lua, true);
    }
    let has_calls = !game.scheduler.immediate.is_empty();
    drop(game);
    if has_calls {
        runner::run_immediate(lua, cell);
    }
    result.map_err(|Fault(message)| mlua::Error::RuntimeError(caller(lua).unwrap_or_default() + &message))
}

/// `script:line: ` of the innermost script on the stack.
fn caller(lua: &Lua) -> Option<String> {
    let describe = |frame: &mlua::debug::Debug| {
        let script = frame.source().short_src.filter(|script| script != PRELUDE_NAME)?;
        Some(format!("{script}:{}: ", frame.current_line()?))
    };
    (0..).map_while(|level| lua.inspect_stack(level, describe)).flatten().next()
}
