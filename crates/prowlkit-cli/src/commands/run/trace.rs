//! `--trace`: a line of JSON per tick, with every NPC's feet and state.

use std::io::{self, Write};
use std::path::Path;

use prowlkit::luau::Character;
use prowlkit::scenario::Run;
use prowlkit::world::Vec3;
use serde::Serialize;

use crate::files::OutputFile;

/// A trace that is being written.
pub struct Trace(OutputFile);

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    npcs: Vec<Npc<'a>>,
}

#[derive(Serialize)]
struct Npc<'a> {
    id: usize,
    position: Vec3,
    state: &'a str,
}

impl Trace {
    /// Starts the file.
    pub fn create(path: &Path) -> miette::Result<Self> {
        OutputFile::create(path).map(Self)
    }

    /// Adds the tick that has just been simulated. The `scripted` NPCs count from `first_id`.
    pub fn record(&mut self, run: &Run, scripted: &[Character], first_id: usize) -> miette::Result<()> {
        let own = run.npcs().map(|(id, npc)| Npc { id, position: npc.position(), state: npc.state() });
        let scripted = scripted.iter().map(|npc| Npc {
            id: first_id + npc.id,
            position: npc.position,
            state: &npc.state,
        });
        let npcs = own.chain(scripted).collect();
        let line = Line { time: (run.simulation().time() * 1e6).round() / 1e6, npcs };
        let written = serde_json::to_writer(&mut self.0, &line).map_err(io::Error::from);
        written.and_then(|()| self.0.write_all(b"\n")).map_err(|error| self.0.failure(&error))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> miette::Result<()> {
        self.0.finish()
    }
}
