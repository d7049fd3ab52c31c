//! Gathers frames, from a simulation or from a host with actors of its own, into a recording.

use std::collections::HashMap;
use std::sync::Arc;

use prowlkit_brain::Value;
use prowlkit_nav::{Graph, NavMesh, Waypoint};
use prowlkit_world::{Region, Solid, SolidId, Units, Vec3, World};
use rustc_hash::FxHashMap;

use super::scenery::{NavmeshHistory, WorldHistory};
use super::snapshot::is_later_beat;
use super::{Actor, During, StateSnapshot, Track};
use crate::Noise;

/// Frames a second.
pub(super) const FRAME_RATE: f64 = 20.0;

/// Something worth finding on a replay's timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// In seconds.
    pub time: f64,
    /// How much it matters.
    pub kind: MarkKind,
    /// The id of the actor that it concerns.
    pub actor: Option<u64>,
    /// Where it happened.
    pub position: Option<Vec3>,
    /// What happened. Unless it is a failure, it reads on from its actor's name: "is stuck".
    pub text: String,
}

/// What sort of thing a [`Mark`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// An NPC stuck, fell or found no way.
    Stuck,
    /// An expectation or a script failed.
    Failure,
    /// Anything else.
    Event,
}

/// A whole run, from a [`Recorder`].
#[derive(Debug, Default)]
pub struct Recording {
    /// The time of the last frame or mark, in seconds.
    pub duration: f64,
    /// Each actor, in order of appearance.
    pub tracks: Vec<Track>,
    /// The longest wait between two readings of a blackboard, in seconds. It grows with the crowd.
    pub fact_interval: f64,
    /// Every version of each solid.
    pub solids: Vec<During<(SolidId, Solid)>>,
    /// Every version of each region.
    pub regions: Vec<During<Region>>,
    /// One for each size of agent.
    pub navmeshes: Vec<NavmeshHistory>,
    /// The waypoint graphs that agents planned on.
    pub graphs: Vec<Arc<Graph>>,
    /// Each noise, with its time.
    pub noises: Vec<(f64, Noise)>,
    /// In order of time.
    pub marks: Vec<Mark>,
}

impl Recording {
    /// The index in `tracks` of each id.
    pub fn track_indices(&self) -> HashMap<u64, usize> {
        let tracks = self.tracks.iter().enumerate();
        tracks.flat_map(|(index, track)| track.ids.iter().map(move |(_, &id)| (id, index))).collect()
    }
}

/// Makes a [`Recording`], at 20 frames a second, of only what changes.
///
/// For a [`Simulation`](crate::Simulation), call [`record`](Self::record) before the first step and after
/// each. The other methods are for a host that moves actors of its own.
#[derive(Debug, Default)]
pub struct Recorder {
    pub(super) recording: Recording,
    pub(super) frames: u64,
    last_frame: Option<f64>,
    units: Option<Units>,
    world: WorldHistory,
    track_indices: FxHashMap<u64, usize>,
}

impl Recorder {
    /// One that has seen nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether `time` needs a frame. It stays true for that time, so that several hosts can share a frame.
    pub fn is_due(&self, time: f64) -> bool {
        self.last_frame.is_none_or(|last| time == last || is_later_beat(time, last, FRAME_RATE))
    }

    /// Says who an actor is. Only the first call for an id counts.
    pub fn introduce(&mut self, id: u64, actor: Actor) {
        let track = self.track(id);
        if !track.is_introduced {
            (track.actor, track.is_introduced) = (actor, true);
        }
    }

    /// Adds actors to the frame at the snapshot's time. An actor has left after the last frame that it is in.
    pub fn record_snapshot(&mut self, snapshot: &StateSnapshot) {
        if self.last_frame.replace(snapshot.time) != Some(snapshot.time) {
            self.frames += 1;
        }
        for state in &snapshot.actors {
            self.track(state.id).add_frame(snapshot.time, state);
        }
    }

    /// Notes how the level's solids and regions differ from last time.
    pub fn record_world(&mut self, time: f64, world: &World) {
        self.units = Some(world.units());
        self.world.update(time, world);
    }

    /// Notes how a navmesh differs from the last one with its profile.
    pub fn record_navmesh(&mut self, time: f64, mesh: &NavMesh) {
        let meshes = &mut self.recording.navmeshes;
        let index = meshes.iter().position(|kept| kept.profile == *mesh.profile()).unwrap_or_else(|| {
            meshes.push(NavmeshHistory::new(mesh.profile().clone()));
            meshes.len() - 1
        });
        meshes[index].update(time, mesh);
    }

    /// Notes the path that an actor follows from now on; an empty one means none.
    pub fn record_path(&mut self, time: f64, id: u64, waypoints: &[Waypoint]) {
        self.track(id).set_path(time, waypoints.iter().map(|waypoint| waypoint.position));
    }

    /// Notes a row of an actor's blackboard.
    pub fn record_fact(&mut self, time: f64, id: u64, key: &str, value: impl Into<Value>) {
        self.track(id).set_fact(time, key, value.into());
    }

    /// Puts a mark on the timeline.
    pub fn mark(&mut self, mark: Mark) {
        self.recording.marks.push(mark);
    }

    /// Ends the recording.
    pub fn finish(self) -> Recording {
        let Self { mut recording, world, last_frame, .. } = self;
        let end = last_frame.unwrap_or_default();
        recording.tracks.retain(|track| !track.poses().is_empty());
        for track in &mut recording.tracks {
            let last_seen = track.poses().last().map(|pose| pose.time);
            track.until = last_seen.filter(|&time| time < end).map(|time| end.min(time + 1.0 / FRAME_RATE));
        }
        recording.marks.sort_by(|a, b| a.time.total_cmp(&b.time));
        let duration = recording.marks.last().map_or(end, |mark| mark.time.max(end));
        Recording { duration, solids: world.solids.versions, regions: world.regions.versions, ..recording }
    }

    /// Carries an actor's track on under a new id.
    pub(super) fn rename(&mut self, time: f64, previous: u64, id: u64) {
        if let Some(&index) = self.track_indices.get(&previous) {
            self.track_indices.insert(id, index);
            self.recording.tracks[index].ids.set(time, id);
        }
    }

    pub(super) fn track(&mut self, id: u64) -> &mut Track {
        let tracks = &mut self.recording.tracks;
        let index = *self.track_indices.entry(id).or_insert_with(|| {
            tracks.push(Track::new(
                self.last_frame.unwrap_or_default(),
                id,
                self.units.unwrap_or(Units::Studs),
            ));
            tracks.len() - 1
        });
        &mut tracks[index]
    }
}
