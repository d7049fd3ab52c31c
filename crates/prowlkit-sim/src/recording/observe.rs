//! Reads a simulation into a recorder.

use std::sync::Arc;

use prowlkit_brain::Value;

use super::recorder::FRAME_RATE;
use super::{Actor, Mark, MarkKind, Recorder, SightCone, Track};
use crate::mind::Mind;
use crate::{Agent, AgentId, Event, EventKind, PLAYER_TAG, Simulation};

/// Blackboards change all the time, so no more than this many are read in a frame, in turns.
const BLACKBOARDS_A_FRAME: u64 = 40;

impl Recorder {
    /// Records the simulation as it is now. Call it before the first step, and after each.
    ///
    /// Reasons are recorded once [`Simulation::explain_decisions`] is on.
    pub fn record(&mut self, simulation: &Simulation) {
        for event in simulation.events() {
            self.record_event(simulation, event);
        }
        let time = simulation.time();
        if !self.is_due(time) {
            return;
        }
        self.record_world(time, simulation.world());
        for mesh in simulation.navmeshes() {
            self.record_navmesh(time, mesh);
        }
        let snapshot = simulation.state_snapshot();
        let turns = (snapshot.actors.len() as u64).div_ceil(BLACKBOARDS_A_FRAME).max(2);
        self.recording.fact_interval = self.recording.fact_interval.max(turns as f64 / FRAME_RATE);

        for (turn, (agent, state)) in (self.frames..).zip(simulation.agents().zip(&snapshot.actors)) {
            if !self.track(state.id).is_introduced {
                self.meet(agent);
            }
            let track = self.track(state.id);
            record_route(track, time, agent);
            if track.states.set(time, state.state.clone()) || turn % turns == 0 {
                record_thoughts(track, time, agent);
            }
        }
        self.record_snapshot(&snapshot);
    }

    fn meet(&mut self, agent: &Agent) {
        let actor = Actor {
            name: agent.name().clone(),
            is_player: agent.has_tag(PLAYER_TAG),
            radius: agent.radius(),
            height: agent.height(),
            sight: agent.mind().and_then(Mind::sight).map(|(range, degrees)| SightCone { range, degrees }),
        };
        self.introduce(agent.id().to_bits(), actor);

        let (kind, recording) = (agent.kind(), &mut self.recording);
        if let Some(graph) = kind.pathfinder().graph()
            && !recording.graphs.iter().any(|kept| Arc::ptr_eq(kept, graph))
        {
            recording.graphs.push(graph.clone());
        }
        if let Some(mesh) = recording.navmeshes.iter_mut().find(|mesh| mesh.profile == *kind.profile())
            && mesh.costs.is_empty()
        {
            mesh.costs = kind.path_options().costs.clone();
        }
    }

    fn record_event(&mut self, simulation: &Simulation, event: &Event) {
        let kind = match &event.kind {
            EventKind::Noise(noise) => return self.recording.noises.push((event.time, noise.clone())),
            EventKind::Respawned { previous } if let Some(id) = event.agent => {
                return self.rename(event.time, previous.to_bits(), id.to_bits());
            }
            EventKind::Stuck { .. }
            | EventKind::MoveFailed(_)
            | EventKind::Fell { .. }
            | EventKind::StepRefused { .. } => MarkKind::Stuck,
            EventKind::Died { .. } | EventKind::DoorChanged { .. } | EventKind::Custom { .. } => {
                MarkKind::Event
            }
            _ => return,
        };
        let agent = |id: Option<AgentId>| simulation.agent(id?).ok();
        let text = match &event.kind {
            EventKind::Died { by } if let Some(killer) = agent(*by) => {
                format!("is killed by {}", killer.name())
            }
            EventKind::DoorChanged { door, state } if let Some(solid) = simulation.world().solid(*door) => {
                let change = format!("{state:?}").to_lowercase();
                let text = format!("{} is {change}", solid.name);
                let position = simulation.doors().get(*door).map(|door| door.position);
                return self.mark(Mark { time: event.time, kind, actor: None, position, text });
            }
            other => other.to_string(),
        };
        let (actor, position) = (event.agent.map(AgentId::to_bits), agent(event.agent).map(Agent::position));
        self.mark(Mark { time: event.time, kind, actor, position, text });
    }
}

fn record_route(track: &mut Track, time: f64, agent: &Agent) {
    let navigator = agent.navigator();
    let count = navigator.route().map(|_| navigator.route_count());
    if std::mem::replace(&mut track.route_count, count) != count {
        let steps = navigator.route().into_iter().flat_map(|route| {
            let ahead = route.steps().iter().skip(navigator.next_step());
            std::iter::once(agent.position()).chain(ahead.map(|step| step.position))
        });
        track.set_path(time, steps);
    }
}

fn record_thoughts(track: &mut Track, time: f64, agent: &Agent) {
    track.set_fact(time, "(health)", agent.health().into());
    track.set_fact(time, "(navigator)", format!("{:?}", agent.navigator().status()).as_str().into());
    let Some(mind) = agent.mind() else { return };
    let blackboard = mind.blackboard();
    for (key, value) in blackboard.iter() {
        track.set_fact(time, key, value.clone());
    }
    for (key, changes) in track.facts.iter_mut().skip(2) {
        if *blackboard.value(key) == Value::None {
            changes.set(time, Value::None);
        }
    }
    if let Some(decision) = mind.why() {
        track.reasons.set(time, decision.to_string().into());
    }
}
