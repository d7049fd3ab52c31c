//! Small levels, and a way to watch agents in them.

use std::fmt;

use prowlkit_sim::{AgentId, AgentKind, Event, EventKind, KindBuilder, NavStatus, Simulation};
use prowlkit_world::{Solid, SolidId, Units, Vec3, World};

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn flat(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

pub fn block(world: &mut World, x: [f32; 2], y: [f32; 2], z: [f32; 2]) -> SolidId {
    let corner = |end: usize| Vec3::new(x[end], y[end], z[end]);
    world.add_solid(Solid::block("Block", corner(0), corner(1))).unwrap()
}

pub fn wall(world: &mut World, x: [f32; 2], z: [f32; 2]) -> SolidId {
    block(world, x, [0.0, 30.0], z)
}

/// A floor at height 0 that reaches so far each way.
pub fn floor(x: f32, z: f32) -> World {
    let mut world = World::new(Units::Studs);
    block(&mut world, [-x, x], [-1.0, 0.0], [-z, z]);
    world
}

/// A corridor along X, 100 long.
pub fn corridor(width: f32) -> World {
    let (mut world, side) = (floor(50.0, width / 2.0 + 1.0), width / 2.0);
    wall(&mut world, [-50.0, 50.0], [side, side + 1.0]);
    wall(&mut world, [-50.0, 50.0], [-side - 1.0, -side]);
    world
}

/// Two banks with a gap between them along Z.
pub fn banks(gap: f32) -> World {
    let mut world = World::new(Units::Studs);
    block(&mut world, [-50.0, -gap / 2.0], [-1.0, 0.0], [-20.0, 20.0]);
    block(&mut world, [gap / 2.0, 50.0], [-1.0, 0.0], [-20.0, 20.0]);
    world
}

pub fn npc() -> KindBuilder {
    AgentKind::builder("Npc", Units::Studs)
}

/// Spawns an agent of a new kind, and sends it somewhere.
pub fn send(sim: &mut Simulation, kind: KindBuilder, from: Vec3, to: Vec3) -> AgentId {
    let id = sim.spawn(&kind.build().unwrap(), from).unwrap();
    sim.move_to(id, to).unwrap();
    id
}

pub fn position(sim: &Simulation, id: AgentId) -> Vec3 {
    sim.agent(id).unwrap().position()
}

pub fn status(sim: &Simulation, id: AgentId) -> NavStatus {
    sim.agent(id).unwrap().navigator().status()
}

/// What was seen over some ticks. It prints as a timeline, so that a failure explains itself.
#[derive(Default)]
pub struct Run {
    pub events: Vec<Event>,
    /// Everyone's position after each tick.
    pub frames: Vec<Vec<Vec3>>,
    pub seconds: f32,
    end: String,
}

/// Runs for up to `seconds`, calling `until` after each tick, and stops when it says so.
pub fn run(sim: &mut Simulation, seconds: f32, mut until: impl FnMut(&mut Simulation) -> bool) -> Run {
    let (mut run, start) = (Run::default(), sim.time());
    while run.seconds < seconds {
        sim.step();
        run.seconds = (sim.time() - start) as f32;
        run.events.extend_from_slice(sim.events());
        run.frames.push(sim.agents().map(|agent| agent.position()).collect());
        if until(sim) {
            break;
        }
    }
    let astray = sim.agents().filter(|agent| agent.navigator().status() != NavStatus::Arrived);
    run.end = astray.take(12).map(|agent| format!("{agent:?}\n")).collect();
    run
}

/// Runs until nobody is on the way anywhere.
pub fn settle(sim: &mut Simulation, seconds: f32) -> Run {
    let is_done = |status| matches!(status, NavStatus::Idle | NavStatus::Arrived | NavStatus::Failed);
    run(sim, seconds, |sim| sim.agents().all(|agent| is_done(agent.navigator().status())))
}

impl Run {
    pub fn count(&self, wanted: impl Fn(&EventKind) -> bool) -> usize {
        self.events.iter().filter(|event| wanted(&event.kind)).count()
    }

    pub fn arrivals(&self) -> usize {
        self.count(|kind| *kind == EventKind::Arrived)
    }

    pub fn plans(&self) -> usize {
        self.count(|kind| *kind == EventKind::PathChanged)
    }

    /// Times that anyone was stuck, gave up or fell.
    pub fn mishaps(&self) -> usize {
        self.count(|kind| {
            matches!(kind, EventKind::Stuck { .. } | EventKind::MoveFailed(_) | EventKind::Fell { .. })
        })
    }

    pub fn trail(&self, id: AgentId) -> Vec<Vec3> {
        self.frames.iter().map(|frame| frame[id.index() as usize]).collect()
    }

    /// The least distance between any two agents.
    pub fn closest(&self) -> f32 {
        let closest_in = |frame: &Vec<Vec3>| {
            let pairs = (0..frame.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            pairs.map(|(a, b)| frame[a].distance(frame[b])).fold(f32::INFINITY, f32::min)
        };
        self.frames.iter().map(closest_in).fold(f32::INFINITY, f32::min)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "after {:.2} s:", self.seconds)?;
        let told = self.events.iter().filter(|e| {
            !matches!(e.kind, EventKind::StepReached { .. } | EventKind::Spawned | EventKind::PathChanged)
        });
        told.take(30).try_for_each(|event| writeln!(f, "{event}"))?;
        f.write_str(&self.end)
    }
}
