//! What a host shows of its characters: for traces, digests and replays.

use std::hash::{Hash, Hasher};

use glam::Vec3;
use prowlkit_sim::recording::{Actor, ActorState, Mark, MarkKind, Recorder, StateSnapshot};
use prowlkit_world::{Name, World};
use rustc_hash::FxHasher;

use crate::data::{Datum, frame};
use crate::game::Game;
use crate::host::Host;
use crate::tree::Id;

/// Sets a host's ids apart from a simulation's in a recording.
const OWN_ID: u64 = 1 << 63;

/// A path is taken to be the character's that is nearest to its start, within this many studs.
const PATH_REACH: f32 = 6.0;

/// A rig in Workspace that scripts move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// Counts from 0, in the order in which rigs first entered Workspace.
    pub id: usize,
    /// Its model's name.
    pub name: Name,
    /// The point between its feet.
    pub position: Vec3,
    /// Where it looks.
    pub facing: Vec3,
    /// The `State` attribute of its model or Humanoid; failing that, the Humanoid's own state.
    pub state: Name,
    /// Its health.
    pub health: f32,
    /// Whether it is a Player's character.
    pub is_player: bool,
}

impl Host {
    /// The rigs in Workspace, apart from those that stand for a simulation's agents.
    pub fn characters(&self) -> Vec<Character> {
        self.vm.game.borrow().cast().into_iter().map(|(_, character)| character).collect()
    }

    /// A hash of the characters, the errors and the random generator. Equal runs give equal digests.
    pub fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for Character { id, position, state, health, .. } in self.characters() {
            (id as u64, position.extend(health).to_array().map(f32::to_bits), state).hash(&mut hasher);
        }
        let game = self.vm.game.borrow();
        game.log.errors().iter().for_each(|error| (&error.message, error.count).hash(&mut hasher));
        game.rng.get_seed().hash(&mut hasher);
        hasher.finish()
    }

    /// Records the frame that has just run, as happening at `time`. Call it after each step.
    pub fn record(&mut self, time: f64, world: &World, recorder: &mut Recorder) {
        let game = self.vm.game.borrow();
        for error in game.log.errors().iter().skip(self.recorded_errors) {
            let text = error.to_string().lines().next().unwrap_or_default().to_owned();
            recorder.mark(Mark { time, kind: MarkKind::Failure, actor: None, position: None, text });
        }
        self.recorded_errors = game.log.errors().len();
        if !recorder.is_due(time) && game.navigation.fresh.is_empty() {
            return;
        }
        let cast = game.cast();
        game.record_paths(time, &cast, recorder);
        if recorder.is_due(time) {
            recorder.record_world(time, world);
            game.navigation.meshes().iter().for_each(|mesh| recorder.record_navmesh(time, mesh));
            let actors =
                cast.into_iter().map(|(humanoid, it)| game.record_character(time, humanoid, it, recorder));
            let snapshot = StateSnapshot { time, actors: actors.collect() };
            recorder.record_snapshot(&snapshot);
        }
    }
}

impl Game {
    /// Each character with its Humanoid, in order of id.
    fn cast(&self) -> Vec<(Id, Character)> {
        let describe = |&humanoid: &Id| {
            let (held, model) = (&self.characters.humanoids[humanoid], self[humanoid].parent?);
            let root = self.root_part(humanoid).filter(|_| !held.is_puppet)?;
            let named = [model, humanoid].into_iter().find_map(|id| self.attribute(id, "State")?.read());
            let character = Character {
                id: held.number?,
                name: self[model].name.clone(),
                position: self.feet(humanoid)?,
                facing: frame::look(&self.part(root).frame),
                state: named.unwrap_or_else(|| Name::new_static(held.state.item().name)),
                health: self.get(humanoid, "Health"),
                is_player: self.player_of(model).is_some(),
            };
            Some((humanoid, character))
        };
        // Looking on must not count as a script's work.
        let mut cast =
            self.meter.unmetered(|| Vec::from_iter(self.characters.active.iter().filter_map(describe)));
        cast.sort_unstable_by_key(|(_, character)| character.id);
        cast
    }

    fn record_paths(&self, time: f64, cast: &[(Id, Character)], recorder: &mut Recorder) {
        for &path in &self.navigation.fresh {
            let waypoints = self.waypoints(path);
            let Some(start) = waypoints.first() else { continue };
            let distances =
                cast.iter().map(|(_, character)| (character.position.distance(start.position), character.id));
            if let Some((..PATH_REACH, id)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                recorder.record_path(time, OWN_ID | id as u64, waypoints);
            }
        }
    }

    fn record_character(
        &self,
        time: f64,
        humanoid: Id,
        character: Character,
        recorder: &mut Recorder,
    ) -> ActorState {
        let Character { name, position, facing, state, health, is_player, .. } = character;
        let (id, size) = (OWN_ID | character.id as u64, self.characters.humanoids[humanoid].size());
        recorder.introduce(
            id,
            Actor { name, is_player, radius: 2.0 * size.radius, height: size.height, sight: None },
        );
        recorder.record_fact(time, id, "Health", f64::from(health));
        for (key, value) in self[humanoid].parent.iter().flat_map(|&model| &self[model].attributes) {
            match *value {
                Datum::Bool(flag) => recorder.record_fact(time, id, key, flag),
                Datum::Number(number) => recorder.record_fact(time, id, key, number),
                Datum::Vector(point) => recorder.record_fact(time, id, key, point),
                ref other => recorder.record_fact(time, id, key, other.to_string().as_str()),
            }
        }
        ActorState { id, position, facing, state }
    }
}
