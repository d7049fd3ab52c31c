//! Bindables, remotes and actors. There are no clients, so what is sent to one goes nowhere.

use mlua::{Function, Lua, Table, Value};
use prowlkit_world::Name;

use super::Binding::{Event, Kept, Method, Yielding};
use super::Members;
use crate::data::{Datum, Shared};
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::schedule::{self, Target};
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, done, reply};

/// The deepest that tables may nest in a message.
const DEEPEST: usize = 100;

pub static API: &[Members] = &[
    ("ValueBase", &[("Changed", Event)]),
    (
        "BindableEvent",
        &[
            ("Event", Event),
            (
                "Fire",
                Method(|game, id, args| {
                    game.fire(id, "Event", &game.message(args)?);
                    done()
                }),
            ),
        ],
    ),
    (
        "BindableFunction",
        &[("Invoke", Yielding(|game, id, args| game.invoke(id, "OnInvoke", args))), ("OnInvoke", Kept)],
    ),
    ("RemoteEvent", REMOTE_EVENT),
    ("UnreliableRemoteEvent", REMOTE_EVENT),
    (
        "RemoteFunction",
        &[
            ("InvokeServer", Method(|_, _, _| Err("InvokeServer can only be called from the client".into()))),
            ("OnServerInvoke", Kept),
        ],
    ),
    (
        "Actor",
        &[
            ("BindToMessage", Method(bind_to_message)),
            ("BindToMessageParallel", Method(bind_to_message)),
            (
                "SendMessage",
                Method(|game, id, args| {
                    let (event, message) = (
                        schedule::Event::about("BindToMessage", &args.get::<Name>(0)?),
                        game.message(args.skip(1))?,
                    );
                    game.after(0.0, id, move |game, id| game.fire_event(id, &event, &message));
                    done()
                }),
            ),
        ],
    ),
];

const REMOTE_EVENT: &[(&str, super::Binding)] = &[
    ("FireAllClients", super::IGNORED),
    (
        "FireClient",
        Method(|game, _, args| match game.argument(args, 0, "Player") {
            Ok(_) => done(),
            Err(_) => fail!("FireClient: player argument must be a Player object"),
        }),
    ),
    ("FireServer", Method(|_, _, _| Err("FireServer can only be called from the client".into()))),
    ("OnServerEvent", Event),
];

impl Game {
    /// The arguments as the other side gets them: tables are copied, and lose their metatables.
    pub fn message(&self, args: Args) -> Result<Vec<Datum>> {
        (0..args.len()).map(|index| self.copy_value(args.lua, args.value(index), 0).map(Datum::Lua)).collect()
    }

    fn copy_value(&self, lua: &Lua, value: Value, depth: usize) -> Result<Value> {
        let Value::Table(table) = value else { return Ok(value) };
        if depth > DEEPEST {
            fail!("tables cannot be cyclic");
        }
        self.spend_or_stop(10)?;
        let copy: Table = lua.create_table()?;
        for pair in table.pairs::<Value, Value>() {
            let (key, value) = pair?;
            self.meter.spend(1);
            copy.raw_set(key, self.copy_value(lua, value, depth + 1)?)?;
        }
        Ok(Value::Table(copy))
    }

    pub fn set_callback(&mut self, id: Id, name: &'static str, callback: Datum) -> Result<()> {
        if callback.read::<Option<Function>>().is_none() {
            fail!("Attempt to set {name} to a {}, which is not a function", callback.type_name());
        }
        self[id].put(name, callback);
        self.fire(id, name, &[]);
        Ok(())
    }

    /// Calls a callback in the caller's thread, waiting for one to be set if need be.
    pub fn invoke(&mut self, id: Id, name: &'static str, args: Args) -> Outcome {
        let message = self.message(args)?;
        if let Some(callback) = self.get::<Option<Function>>(id, name) {
            return Ok(Reply::Then(callback, message));
        }
        let again =
            if name == "OnInvoke" { "invokeWhenSet" } else { fail!("{} has no {name}", self[id].name) };
        let start = [schedule::Event::named(name).of(id), id.into()];
        Ok(Reply::Then(self.cache.prelude(again)?, start.into_iter().chain(message).collect()))
    }
}

fn bind_to_message(game: &mut Game, actor: Id, args: Args) -> Outcome {
    let event = schedule::Event::about("BindToMessage", &args.get::<Name>(0)?);
    let callee = game.callee(Target::Function(args.get(1)?));
    reply(Datum::Connection(Shared(game.listen(actor, event, callee, false))))
}
