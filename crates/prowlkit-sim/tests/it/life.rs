//! Kinds, health, death, respawning and removal.

use prowlkit_sim::{
    AgentId, Context, Controller, EventKind, Movement, NavStatus, NavigatorConfig, Noise, Resource,
    SimConfig, Simulation, StaleAgent,
};
use prowlkit_world::{Units, Vec3};

use crate::stage::*;

#[test]
fn bad_settings_are_named() {
    let navigator = NavigatorConfig { repath_interval: 0.0, ..NavigatorConfig::new(Units::Studs) };
    let kinds = [
        (npc().radius(f32::NAN), "radius"),
        (npc().radius(0.0), "radius"),
        (npc().speed(-1.0), "speed"),
        (npc().health(0.0), "health"),
        (npc().navigator(navigator), "navigator.repath_interval"),
        (npc().movement(Movement::Navmesh).without_navmesh(), "movement"),
    ];
    for (kind, field) in kinds {
        assert_eq!(kind.build().unwrap_err().field, field);
    }
    let refusal =
        Simulation::with_config(floor(9.0, 9.0), SimConfig { tick_rate: 0.0, ..SimConfig::default() });
    assert_eq!(refusal.err().unwrap().to_string(), "tick_rate is 0, but must be from 1 to 10,000");
}

#[test]
fn stale_id_is_an_error_and_never_another_agent() {
    let mut sim = Simulation::new(floor(40.0, 40.0));
    let old = send(&mut sim, npc().tag("Old"), at(0.0, 0.0), at(30.0, 0.0));
    sim.step();

    sim.remove(old).unwrap();
    let new = sim.spawn(&npc().build().unwrap(), at(0.0, 0.0)).unwrap();
    sim.run_for(0.5);

    assert_eq!((new.index(), status(&sim, new)), (old.index(), NavStatus::Idle));
    assert_eq!(
        [sim.move_to(old, Vec3::X), sim.damage(old, 1.0, None), sim.remove(old)],
        [Err(StaleAgent(old)); 3]
    );
    assert!(sim.snapshot().get(old).is_none());
    sim.snapshot().for_each_tagged("Old", Vec3::ZERO, 99.0, |found| panic!("found {found:?}"));
}

#[derive(Default)]
struct Ledger {
    stopped: Vec<AgentId>,
    released: Vec<AgentId>,
}

impl Resource for Ledger {
    fn release(&mut self, agent: AgentId) {
        self.released.push(agent);
    }
}

/// Strikes every enemy nearby.
struct Brawler;

impl Controller for Brawler {
    fn think(&mut self, cx: &mut Context) {
        let team = cx.agent.team().cloned();
        cx.snapshot().for_each_enemy(team.as_ref(), cx.position(), 10.0, |enemy| cx.damage(enemy.id, 60.0));
    }

    fn stop(&mut self, cx: &mut Context) {
        let id = cx.agent.id();
        cx.defer(move |sim| sim.resource_mut::<Ledger>().stopped.push(id));
    }
}

#[test]
fn the_dead_let_go_of_everything_and_come_back_under_a_new_id() {
    let mut sim = Simulation::new(floor(40.0, 40.0));
    let kind = |team| npc().team(team).controller(|| Brawler);
    let winner = sim.spawn(&kind("Red").health(500.0).build().unwrap(), at(0.0, 0.0)).unwrap();
    let loser = send(&mut sim, kind("Blue").respawn_after(2.0), at(20.0, 0.0), at(5.0, 0.0));
    sim.agent_mut(loser).unwrap().set_name("Bo");

    let fight = run(&mut sim, 2.0, |_| false);

    assert_eq!(fight.count(|kind| *kind == EventKind::Died { by: Some(winner) }), 1, "{fight}");
    assert_eq!(
        fight.count(|kind| matches!(kind, EventKind::Damaged { by, .. } if *by == Some(winner))),
        2,
        "{fight}"
    );
    assert_eq!((sim.agent(loser).unwrap().health(), status(&sim, loser)), (0.0, NavStatus::Idle));
    let ledger = sim.resource::<Ledger>().unwrap();
    assert_eq!((&ledger.stopped, &ledger.released), (&vec![loser], &vec![loser]));

    let later = run(&mut sim, 2.0, |_| false);

    assert_eq!(later.count(|kind| *kind == EventKind::Respawned { previous: loser }), 1, "{later}");
    let bo = sim.agents().find(|agent| agent.name() == "Bo").unwrap();
    assert_eq!((bo.position(), bo.health(), bo.team().unwrap().as_str()), (at(20.0, 0.0), 100.0, "Blue"));
    assert!(sim.agent(loser).is_err());
}

#[test]
fn agent_whose_floor_is_taken_away_falls_out_of_the_world_and_dies() {
    let mut sim = Simulation::new(floor(10.0, 10.0));
    let id = sim.spawn(&npc().build().unwrap(), at(0.0, 0.0)).unwrap();
    sim.run_for(0.2);

    let ground = sim.world().solids().next().unwrap().0;
    sim.world_mut().remove_solid(ground);
    let run = run(&mut sim, 3.0, |_| false);

    assert_eq!(run.count(|kind| matches!(kind, EventKind::Fell { .. })), 1, "{run}");
    assert!(!sim.agent(id).unwrap().is_alive());
}

#[test]
fn agent_waits_while_its_ground_is_streamed_out() {
    let mut world = floor(20.0, 20.0);
    block(&mut world, [900.0, 960.0], [-1.0, 0.0], [-20.0, 20.0]);
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc(), at(910.0, 0.0), at(950.0, 0.0));

    sim.world_mut().stream(&[Vec3::ZERO], 100.0).unwrap();
    sim.run_for(3.0);
    assert_eq!(position(&sim, id), at(910.0, 0.0));
    sim.world_mut().stop_streaming();

    let run = settle(&mut sim, 5.0);
    assert_eq!((run.arrivals(), run.mishaps()), (1, 0), "{run}");
}

#[derive(Default)]
struct Listener {
    heard: usize,
    awake: f32,
}

impl Controller for Listener {
    fn think(&mut self, cx: &mut Context) {
        self.heard += cx.noises().count();
        self.awake += cx.dt;
    }
}

#[test]
fn each_noise_is_heard_once_and_a_pause_freezes_the_agent() {
    let mut sim = Simulation::new(floor(90.0, 10.0));
    let id = send(
        &mut sim,
        npc().think_interval(0.25).controller(Listener::default),
        at(-80.0, 0.0),
        at(80.0, 0.0),
    );
    for _ in 0..100 {
        sim.make_noise(Noise::new(Vec3::ZERO, 1.0));
        sim.step();
    }
    sim.run_for(1.0 / 3.0);

    sim.agent_mut(id).unwrap().pause();
    let paused = run(&mut sim, 5.0, |_| false);
    sim.agent_mut(id).unwrap().resume();
    sim.run_for(1.0);

    let listener = sim.agent(id).unwrap().controller::<Listener>().unwrap();
    assert!(
        listener.heard == 100 && (listener.awake - 3.0).abs() < 0.3,
        "{} {}",
        listener.heard,
        listener.awake
    );
    assert_eq!((paused.frames.first(), status(&sim, id)), (paused.frames.last(), NavStatus::Moving));
}
