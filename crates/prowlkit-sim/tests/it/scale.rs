//! Many agents: budgets, turns and threads.

use proptest::prelude::*;
use prowlkit_nav::{PathError, Rng};
use prowlkit_sim::{
    Context, Controller, CrowdRole, FarThinking, Movement, NavFailure, NavStatus, NoRoute, PLAYER_TAG,
    SimConfig, Simulation,
};
use prowlkit_world::{Vec3, World};

use crate::stage::*;

/// A square floor with a pillar in each of `side` by `side` plots, 22 studs across.
pub fn pillars(side: u32) -> World {
    let half = side as f32 * 11.0;
    let (mut world, mut rng) = (floor(half, half), Rng::with_seed(1));
    for plot in 0..side * side {
        let [x, z] = [plot % side, plot / side].map(|line| line as f32 * 22.0 - half + 6.0 + rng.f32() * 8.0);
        wall(&mut world, [x, x + 3.0], [z, z + 3.0]);
    }
    world
}

/// Walks from one random point to the next, and counts its thoughts.
#[derive(Default)]
pub struct Rambler(u32);

impl Controller for Rambler {
    fn think(&mut self, cx: &mut Context) {
        self.0 += 1;
        if matches!(cx.status(), NavStatus::Idle | NavStatus::Arrived | NavStatus::Failed)
            && let Some(point) = cx.navmesh().random_reachable(cx.position(), cx.rng())
        {
            cx.move_to(point);
        }
    }
}

#[test]
fn case_07_many_askers_for_a_sealed_goal_keep_to_the_budget() {
    let mut world = pillars(45);
    for (x, z) in [([-10.0, 10.0], [-10.0, -9.0]), ([-10.0, 10.0], [9.0, 10.0])] {
        wall(&mut world, x, z);
        wall(&mut world, z, x);
    }
    let mut sim =
        Simulation::with_config(world, SimConfig { plan_budget: Some(500), ..SimConfig::default() }).unwrap();
    let kind = npc().movement(Movement::Navmesh).build().unwrap();
    let mut askers: Vec<_> =
        (0..201).map(|i| sim.spawn(&kind, at(i as f32 * 4.5 - 450.0, -493.0)).unwrap()).collect();
    let walker = askers.pop().unwrap();

    for round in 0..6 {
        for &id in &askers {
            sim.stop(id).unwrap();
            sim.move_to(id, at(-6.0, -6.0)).unwrap();
        }
        if round == 2 {
            sim.move_to(walker, at(-484.0, 493.0)).unwrap();
        }
        sim.run_for(0.5);
        let disconnected = NavFailure::NoPath(NoRoute::Navmesh(PathError::Disconnected));
        assert!(askers.iter().all(|&id| sim.agent(id).unwrap().navigator().failure() == Some(&disconnected)));
        assert!(round < 3 || status(&sim, walker) == NavStatus::Moving, "round {round}");
    }
    assert!(sim.profile().most_nodes() <= 500);
}

#[test]
fn one_seed_gives_one_digest_on_any_number_of_threads() {
    let digest = |seed: u64, threads: usize| {
        let mut sim =
            Simulation::with_config(pillars(10), SimConfig { seed, ..SimConfig::default() }).unwrap();
        let kinds = [Movement::Walk, Movement::Navmesh]
            .map(|m| npc().movement(m).controller(Rambler::default).build().unwrap());
        for i in 0..600 {
            sim.spawn(&kinds[i % 2], at((i % 60) as f32 * 3.5 - 105.0, (i / 60) as f32 * 22.0 - 108.0))
                .unwrap();
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| sim.run_for(1.0));
        sim.digest()
    };

    assert_eq!([digest(1, 2), digest(1, 5)], [digest(1, 1); 2]);
    assert_ne!(digest(1, 1), digest(2, 1));
}

#[test]
fn agents_think_in_turns_and_less_when_far_from_any_player() {
    let far = Some(FarThinking { tag: PLAYER_TAG.into(), distance: 50.0, interval: 1.0 });
    let mut sim =
        Simulation::with_config(floor(200.0, 20.0), SimConfig { far, ..SimConfig::default() }).unwrap();
    let kind = npc().speed(0.0).controller(Rambler::default).build().unwrap();
    let ids: Vec<_> =
        (0..120).map(|i| sim.spawn(&kind, at(if i < 60 { -100.0 } else { 100.0 }, 0.0)).unwrap()).collect();
    sim.spawn(&npc().tag(PLAYER_TAG).build().unwrap(), at(-90.0, 0.0)).unwrap();
    let thoughts =
        |sim: &Simulation, index: usize| sim.agent(ids[index]).unwrap().controller::<Rambler>().unwrap().0;

    let mut before = 0;
    run(&mut sim, 2.99, |sim| {
        let total: u32 = (0..60).map(|index| thoughts(sim, index)).sum();
        assert!((8..=12).contains(&(total - std::mem::replace(&mut before, total))));
        false
    });

    assert_eq!((thoughts(&sim, 7), thoughts(&sim, 77)), (30, 3));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn snapshot_finds_exactly_those_in_range(seed: u64, count in 1..150_usize, spread in 1.0..3000.0_f32, reach in 0.0..1.5_f32) {
        let (mut sim, mut rng) = (Simulation::new(floor(9.0, 9.0)), Rng::with_seed(seed));
        let kind = npc().movement(Movement::External).crowd(CrowdRole::Ghost).without_navmesh().tag("All").build().unwrap();
        let mut point = || (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * spread;
        (0..count).for_each(|_| assert!(sim.spawn(&kind, point()).is_ok()));
        sim.step();
        let (centre, range, mut near, mut tagged) = (point(), reach * spread, Vec::new(), Vec::new());

        sim.snapshot().for_each_near(centre, range, |found| near.push(found.id));
        sim.snapshot().for_each_tagged("All", centre, range, |found| tagged.push(found.id));

        near.sort();
        tagged.sort();
        let within: Vec<_> = sim.agents().filter(|a| a.position().distance_squared(centre) <= range * range).map(|a| a.id()).collect();
        prop_assert_eq!((&near, &tagged), (&within, &within));
    }
}
