//! The globals that Roblox adds to Luau's.

pub mod profile;
pub mod prowl;
mod task;

use mlua::{Lua, Table, Value};
use prowlkit_world::Name;

use crate::data::Datum;
use crate::datatypes::CONSTRUCTIBLE;
use crate::fault::{Fault, Result, fail, message_of};
use crate::game::Game;
use crate::tree::Id;
use crate::vm::{Args, Native, Outcome, done, reply};

/// Functions by name.
pub type Natives = &'static [(&'static str, Native)];

/// The functions of one global table, or with no name, of the globals themselves.
pub struct Library {
    pub name: &'static str,
    pub functions: Natives,
    pub yielding: Natives,
}

pub static LIBRARIES: &[&Library] = &[
    &task::TASK,
    &task::LEGACY,
    &profile::DEBUG,
    &Library {
        name: "",
        functions: &[
            ("UserSettings", |game, _| reply(game.create("UserSettings"))),
            ("elapsedTime", |game, _| reply(game.clock.creeping_uptime())),
            ("loadstring", |_, _| Err("loadstring() is not available".into())),
            ("settings", |_, _| Err("settings() is for plugins, not server scripts".into())),
            ("tick", |game, _| reply(game.clock.creeping_unix())),
            ("time", |game, _| reply(game.clock.now())),
        ],
        yielding: &[],
    },
    &Library { name: "Instance", functions: &[("new", new_instance)], yielding: &[] },
    &Library {
        name: "os",
        functions: &[("clock", |game, _| reply(game.clock.creeping_uptime()))],
        yielding: &[],
    },
];

/// The datatypes that Roblox has and we do not.
const MISSING_GLOBALS: &str = "Axes CatalogSearchParams Content Faces FloatCurveKey Path2DControlPoint Region3int16 \
    RotationCurveKey SharedTable Vector2int16 Vector3int16";

/// What `prelude.luau` builds on. Its yielding ones are wrapped there.
static FOR_PRELUDE: Library = Library {
    name: "",
    functions: &[
        ("dismantle", |game, args| {
            game.dismantle(args.get(0)?);
            done()
        }),
        ("errorText", |_, args| match args.value(0) {
            Value::Error(error) => reply(message_of(&error)),
            other => reply(other),
        }),
        ("index", |game, args| reply(game.index(args.lua, &args.datum(0), &args.value(1))?)),
        ("moduleReturned", Game::module_returned),
        ("print", |game, args| {
            game.print(args.get::<Name>(0)?.into());
            done()
        }),
        ("typeName", |_, args| reply(args.datum(0).type_name())),
        ("unixTime", |game, _| reply(game.clock.unix().floor())),
        ("warn", |game, args| {
            game.warn(args.get::<Name>(0)?.into());
            done()
        }),
    ],
    yielding: &[("awaitModule", Game::await_module), ("require", Game::require)],
};

pub fn natives_for_prelude(lua: &Lua, game: &Game) -> Result<Table> {
    let table = lua.create_table()?;
    for (natives, yields) in [(FOR_PRELUDE.functions, false), (FOR_PRELUDE.yielding, true)] {
        for &(name, body) in natives {
            table.raw_set(name, game.cache.bare_function(lua, Box::new(body), yields)?)?;
        }
    }
    Ok(table)
}

pub fn install(lua: &Lua, game: &mut Game) -> Result<()> {
    let globals = lua.globals();
    for library in LIBRARIES {
        let table = if library.name.is_empty() { globals.clone() } else { global_table(lua, library.name)? };
        library.fill(lua, game, &table)?;
    }
    for kind in CONSTRUCTIBLE {
        let table = global_table(lua, kind.name)?;
        Library { name: kind.name, functions: kind.constructors, yielding: &[] }.fill(lua, game, &table)?;
        for (name, value) in (kind.constants)() {
            table.raw_set(name, game.export(lua, value)?)?;
        }
    }
    for name in MISSING_GLOBALS.split(' ') {
        let refuse = move |_: &mut Game, args: Args| Err(Fault::not_simulated(name, &args.get::<Name>(1)?));
        let metatable =
            lua.create_table_from([("__index", game.cache.bare_function(lua, Box::new(refuse), false)?)])?;
        global_table(lua, name)?.set_metatable(Some(metatable))?;
    }
    let (root, workspace) = (Datum::from(game.tree.root), Datum::from(game.tree.workspace));
    let fresh = || Datum::Map(Vec::new());
    let values =
        [("game", root.clone()), ("Game", root), ("workspace", workspace.clone()), ("Workspace", workspace)];
    // Each script has a `require` of its own; Luau's reads files.
    let others = [
        ("Enum", Datum::Enums),
        ("_G", fresh()),
        ("shared", fresh()),
        ("require", Datum::Nil),
        ("_VERSION", "Luau".into()),
    ];
    for (name, value) in values.into_iter().chain(others) {
        globals.raw_set(name, game.export(lua, value)?)?;
    }
    global_table(lua, "math")?.raw_get::<mlua::Function>("randomseed")?.call::<()>(game.rng.i32(..))?;
    Ok(())
}

impl Library {
    pub fn fill(&self, lua: &Lua, game: &Game, table: &Table) -> Result<()> {
        for (natives, yields) in [(self.functions, false), (self.yielding, true)] {
            for &(name, body) in natives {
                table.raw_set(name, game.cache.function(lua, body, yields)?)?;
            }
        }
        Ok(())
    }
}

/// The global table of that name, which is made if there is none.
fn global_table(lua: &Lua, name: &str) -> Result<Table> {
    let table = lua.globals().raw_get::<Option<Table>>(name)?.map_or_else(|| lua.create_table(), Ok)?;
    lua.globals().raw_set(name, &table)?;
    Ok(table)
}

fn new_instance(game: &mut Game, args: Args) -> Outcome {
    let (name, parent): (Name, Option<Id>) = (args.get(0)?, args.get(1)?);
    if !game.class(&name).is_some_and(|class| class.is_creatable && !class.is_service) {
        fail!("Unable to create an Instance of type \"{name}\"");
    }
    let id = game.create(&name);
    game.reparent(id, parent);
    reply(id)
}
