//! What a controller or a step handler is given: its own agent to change, and the rest to read.
//!
//! Whatever would change anything else is kept as a command. Commands are applied at the end of the
//! tick, in id order, so the outcome never depends on the number of threads.

use std::any::Any;

use glam::Vec3;
use prowlkit_nav::{NavMesh, PathOptions, Rng};
use prowlkit_world::{Name, SolidId, World};

use crate::agent::Agent;
use crate::doors::Doors;
use crate::event::{Event, EventKind, Noise};
use crate::id::AgentId;
use crate::navigator::NavStatus;
use crate::scene::{Resource, Scene};
use crate::simulation::Simulation;
use crate::snapshot::Snapshot;

/// Decides for one agent. It is called once in each think interval, alongside other agents' controllers.
pub trait Controller: Any + Send + Sync {
    /// Looks at the world, just before `think`.
    fn sense(&mut self, _cx: &mut Context) {}

    /// Gives orders.
    fn think(&mut self, cx: &mut Context);

    /// Runs once, when the agent dies or is removed.
    fn stop(&mut self, _cx: &mut Context) {}

    /// A hash of its state, for [`Simulation::digest`].
    fn digest(&self) -> u64 {
        0
    }
}

pub(crate) enum Command {
    Damage { target: AgentId, amount: f32, by: AgentId },
    Noise(Noise),
    Other(Box<dyn FnOnce(&mut Simulation) + Send + Sync>),
}

/// What a run of agents has asked for.
#[derive(Default)]
pub(crate) struct Outbox {
    pub events: Vec<Event>,
    pub commands: Vec<(AgentId, Command)>,
    /// Requests for the planner, each with its serial number.
    pub plans: Vec<(AgentId, u32)>,
}

/// One agent's turn.
pub struct Context<'a> {
    /// The agent.
    pub agent: &'a mut Agent,
    /// Everything else.
    pub scene: &'a Scene,
    /// Seconds since the controller last thought; for a step handler, the length of the tick.
    pub dt: f32,
    pub(crate) outbox: &'a mut Outbox,
}

impl<'a> Context<'a> {
    pub(crate) fn new(agent: &'a mut Agent, scene: &'a Scene, outbox: &'a mut Outbox) -> Self {
        Self { agent, scene, dt: scene.dt, outbox }
    }

    /// The same context, for a shorter time.
    pub fn reborrow(&mut self) -> Context<'_> {
        Context { agent: self.agent, scene: self.scene, dt: self.dt, outbox: self.outbox }
    }

    /// The agent's own generator, seeded from the simulation's seed.
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.agent.record.rng
    }

    /// Seconds of simulated time.
    pub fn time(&self) -> f64 {
        self.scene.time
    }

    /// The level.
    pub fn world(&self) -> &'a World {
        &self.scene.world
    }

    /// The agent's navmesh.
    pub fn navmesh(&self) -> &'a NavMesh {
        self.agent.navmesh(self.scene)
    }

    /// The costs with which the agent plans.
    pub fn path_options(&self) -> &PathOptions {
        self.agent.kind.path_options()
    }

    /// The living agents, as they were when the tick began.
    pub fn snapshot(&self) -> &'a Snapshot {
        &self.scene.snapshot
    }

    /// The doors.
    pub fn doors(&self) -> &'a Doors {
        &self.scene.doors
    }

    /// The shared state of type `T`.
    pub fn resource<T: Resource>(&self) -> Option<&'a T> {
        self.scene.resource()
    }

    /// The noises made anywhere since the controller last thought, oldest first.
    pub fn noises(&self) -> impl Iterator<Item = &'a Noise> + use<'a> {
        let known = self.agent.record.heard.saturating_sub(self.scene.dropped_noises) as usize;
        self.scene.noises.range(known.min(self.scene.noises.len())..).map(|(_, noise)| noise)
    }

    /// The point between the agent's feet.
    pub fn position(&self) -> Vec3 {
        self.agent.position
    }

    /// Sends the agent to `target`; see [`Navigator::move_to`](crate::Navigator::move_to).
    pub fn move_to(&mut self, target: Vec3) {
        self.agent.navigator.move_to(target);
    }

    /// Halts the agent.
    pub fn stop(&mut self) {
        self.agent.navigator.stop();
    }

    /// What the agent's navigator is doing.
    pub fn status(&self) -> NavStatus {
        self.agent.navigator.status()
    }

    /// Drops the agent's target, and puts it at `feet`.
    pub fn teleport(&mut self, feet: Vec3) {
        self.agent.teleport(feet);
    }

    /// Sets [`Agent::state`], and reports the change.
    pub fn enter_state(&mut self, state: impl Into<Name>, why: Option<Name>) {
        let to = state.into();
        let from = std::mem::replace(&mut self.agent.record.state, to.clone());
        self.emit(EventKind::StateChanged { from, to, why });
    }

    /// Reports an event about the agent.
    pub fn emit(&mut self, kind: EventKind) {
        self.outbox.events.push(Event { time: self.scene.time, agent: Some(self.agent.id), kind });
    }

    /// Hurts `target` at the end of the tick.
    pub fn damage(&mut self, target: AgentId, amount: f32) {
        self.command(Command::Damage { target, amount, by: self.agent.id });
    }

    /// Makes a noise at the end of the tick.
    pub fn make_noise(&mut self, noise: Noise) {
        self.command(Command::Noise(noise));
    }

    /// Opens a door at the end of the tick, unless it is locked.
    pub fn open_door(&mut self, door: SolidId) {
        let opener = self.agent.id;
        self.defer(move |simulation| simulation.open_door_for(door, opener));
    }

    /// Runs `change` on the whole simulation at the end of the tick.
    pub fn defer(&mut self, change: impl FnOnce(&mut Simulation) + Send + Sync + 'static) {
        self.command(Command::Other(Box::new(change)));
    }

    fn command(&mut self, command: Command) {
        self.outbox.commands.push((self.agent.id, command));
    }
}
