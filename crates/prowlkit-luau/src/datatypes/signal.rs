//! The members of signals and connections.

use super::Kind;
use crate::data::{Datum, Shared};
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::schedule::{Signal, Target};
use crate::vm::{Args, Outcome, Reply, done, reply};

const CLIENT_EVENTS: [&str; 3] = ["OnClientEvent", "PreRender", "RenderStepped"];

pub static SIGNAL: Kind = Kind {
    name: "RBXScriptSignal",
    methods: &[
        ("Connect", |game, args| connect(game, args, false)),
        ("ConnectParallel", |game, args| connect(game, args, false)),
        ("Once", |game, args| connect(game, args, true)),
    ],
    yielding: &[("Wait", |game, args| {
        let (signal, waiter) = (this(args)?, game.waiter(args.lua));
        game.listen(signal.source, signal.event, waiter, true);
        Ok(Reply::Later)
    })],
    ..Kind::EMPTY
};

pub static CONNECTION: Kind = Kind {
    name: "RBXScriptConnection",
    get: |value, key| match value {
        Datum::Connection(listener) if key == "Connected" => Some(listener.0.is_connected().into()),
        _ => None,
    },
    methods: &[("Disconnect", |_, args| {
        let Datum::Connection(listener) = args.datum(0) else {
            return Err(args.mismatch(0, CONNECTION.name));
        };
        listener.0.disconnect();
        done()
    })],
    ..Kind::EMPTY
};

fn this(args: Args) -> Result<Signal> {
    match args.datum(0) {
        Datum::Signal(signal) if CLIENT_EVENTS.contains(&signal.event.name) => {
            fail!("{} can only be used on the client", signal.event.name)
        }
        Datum::Signal(signal) => Ok(signal),
        _ => Err(args.mismatch(0, SIGNAL.name)),
    }
}

fn connect(game: &mut Game, args: Args, once: bool) -> Outcome {
    let signal = this(args)?;
    let Some(function) = args.datum(1).read() else {
        fail!("Attempt to connect failed: Passed value is not a function")
    };
    let callee = game.callee(Target::Function(function));
    reply(Datum::Connection(Shared(game.listen(signal.source, signal.event, callee, once))))
}
