//! Agents get past each other.

use std::f32::consts::TAU;

use proptest::prelude::*;
use prowlkit_nav::{Costs, Rng};
use prowlkit_sim::{CrowdRole, Movement, NavStatus, NavigatorConfig, Simulation};
use prowlkit_world::{Region, Units, Vec3, World};

use crate::stage::*;

/// Sends an agent of `radius` on each trip, and waits for all to arrive.
fn cross(world: World, movement: Movement, radius: f32, trips: &[(Vec3, Vec3)], seconds: f32) -> Run {
    let no_slipping = NavigatorConfig { slip_after: None, ..NavigatorConfig::new(Units::Studs) };
    let kind = npc().radius(radius).movement(movement).navigator(no_slipping).build().unwrap();
    let mut sim = Simulation::new(world);
    for &(from, to) in trips {
        let id = sim.spawn(&kind, from).unwrap();
        sim.move_to(id, to).unwrap();
    }
    let run = settle(&mut sim, seconds);
    assert!(sim.agents().all(|agent| agent.navigator().status() == NavStatus::Arrived), "{movement:?} {run}");
    assert_eq!(run.mishaps(), 0, "{movement:?} {run}");
    run
}

fn doorway(width: f32) -> World {
    let mut world = floor(70.0, 30.0);
    wall(&mut world, [-0.5, 0.5], [-30.0, -width / 2.0]);
    wall(&mut world, [-0.5, 0.5], [width / 2.0, 30.0]);
    world
}

/// Two blocks of agents, each of which wants the other's places.
fn both_ways(rows: u32) -> Vec<(Vec3, Vec3)> {
    let west = (0..rows * 5).map(|i| at(-20.0 - 7.0 * (i / 5) as f32, 7.0 * (i % 5) as f32 - 14.0));
    west.flat_map(|from| [(from, from.with_x(-from.x)), (from.with_x(-from.x), from)]).collect()
}

#[test]
fn case_13_two_agents_meeting_exactly_head_on_pass() {
    let trips = [(at(-20.0, 0.0), at(20.0, 0.0)), (at(20.0, 0.0), at(-20.0, 0.0))];
    for (world, room) in [(floor(40.0, 40.0), 40.0), (corridor(10.0), 3.3)] {
        for movement in [Movement::Walk, Movement::Navmesh, Movement::Logical] {
            let run = cross(world.clone(), movement, 2.0, &trips, 5.0);

            assert!(run.closest() >= 3.8, "{movement:?} came within {}", run.closest());
            assert!(run.frames.iter().flatten().all(|feet| feet.z.abs() < room));
            assert_eq!(run.frames, cross(world.clone(), movement, 2.0, &trips, 5.0).frames);
        }
    }
}

/// A corridor 13 wide with three agents abreast in it, and a way round that is 100 long.
fn blocked_corridor(role: CrowdRole) -> (Simulation, Run) {
    let mut world = floor(34.0, 50.0);
    wall(&mut world, [-34.0, 34.0], [-50.0, -6.5]);
    wall(&mut world, [-16.0, 16.0], [6.5, 32.0]);
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc(), at(-20.0, 0.0), at(20.0, 0.0));
    let idler = npc().crowd(role).build().unwrap();
    for z in [-4.25, 0.0, 4.25] {
        sim.spawn(&idler, at(0.0, z)).unwrap();
    }
    let run = run(&mut sim, 20.0, |sim| status(sim, id) == NavStatus::Arrived);
    (sim, run)
}

#[test]
fn case_14_idle_agents_make_way() {
    let (_, run) = blocked_corridor(CrowdRole::Yielding);

    assert!(run.seconds < 10.0 && run.closest() > 3.8 && run.mishaps() == 0, "{} {run}", run.closest());
    assert!(run.frames.iter().all(|frame| frame[0].z < 6.5), "{run}");
}

#[test]
fn case_14_fixed_agents_are_gone_round() {
    let (mut sim, run) = blocked_corridor(CrowdRole::Fixed);

    assert!(run.seconds < 15.0 && run.closest() > 3.8, "{run}");
    assert!(run.frames.iter().any(|frame| frame[0].z > 32.0), "{run}");
    assert_eq!(run.frames[0][1..], run.frames.last().unwrap()[1..]);

    let ids: Vec<_> = sim.agents().map(|agent| agent.id()).collect();
    ids[1..].iter().for_each(|&id| sim.remove(id).unwrap());
    sim.run_for(0.5);
    sim.move_to(ids[0], at(-20.0, 0.0)).unwrap();
    assert!(settle(&mut sim, 10.0).seconds < 3.0);
    assert_eq!(sim.world().regions().count(), 0);
}

#[test]
fn sixty_agents_swap_sides_of_a_circle() {
    let ring = (0..60).map(|i| i as f32 * TAU / 60.0).map(|angle| at(angle.cos(), angle.sin()) * 60.0);
    let trips: Vec<_> = ring.map(|from| (from, -from)).collect();

    let run = cross(floor(80.0, 80.0), Movement::Navmesh, 1.0, &trips, 20.0);

    assert!(run.closest() > 1.8, "{}", run.closest());
}

#[test]
fn two_crowds_pass_through_one_doorway() {
    for (width, radius, rows, seconds) in [(8.0, 1.0, 5, 25.0), (5.0, 2.0, 2, 40.0)] {
        for movement in [Movement::Walk, Movement::Navmesh] {
            let run = cross(doorway(width), movement, radius, &both_ways(rows), seconds);

            assert!(run.closest() > radius * 1.7, "{}", run.closest());
        }
    }
}

#[test]
fn one_backs_out_of_a_passage_too_narrow_for_two() {
    let mut world = floor(50.0, 20.0);
    wall(&mut world, [-20.0, 20.0], [2.5, 20.0]);
    wall(&mut world, [-20.0, 20.0], [-20.0, -2.5]);
    let trips = [-40.0, -34.0, 34.0, 40.0].map(|x| (at(x, 0.0), at(-x, 8.0)));

    assert!(cross(world, Movement::Walk, 2.0, &trips, 20.0).closest() > 3.7);
}

#[test]
fn nobody_is_jostled_off_a_bridge() {
    let mut world = banks(30.0);
    block(&mut world, [-15.0, 15.0], [-1.0, 0.0], [-2.0, 2.0]);

    let run = cross(world, Movement::Walk, 2.0, &both_ways(1), 40.0);

    assert!(run.frames.iter().flatten().all(|feet| feet.y > -0.01));
}

#[test]
fn nobody_is_jostled_onto_forbidden_floor() {
    let (mut world, mut costs) = (floor(50.0, 30.0), Costs::default());
    for z in [[-30.0, -4.0], [4.0, 30.0]] {
        let pool = Region::block("Pool", Vec3::new(-10.0, -1.0, z[0]), Vec3::new(10.0, 5.0, z[1]));
        world.add_region(pool.label("Lava")).unwrap();
    }
    costs.set("Lava", f32::INFINITY).unwrap();
    let mut sim = Simulation::new(world);
    for (from, to) in both_ways(1) {
        send(&mut sim, npc().movement(Movement::Navmesh).costs(costs.clone()), from, to);
    }

    let run = settle(&mut sim, 40.0);

    assert_eq!(run.arrivals(), 10, "{run}");
    assert!(run.frames.iter().flatten().all(|feet| feet.x.abs() > 9.0 || feet.z.abs() < 5.0));
}

#[test]
fn agent_slips_through_a_jam_that_cannot_clear_unless_told_not_to() {
    for slip_after in [Some(10.0), None] {
        let mut sim = Simulation::new(corridor(5.0));
        let config = NavigatorConfig { slip_after, ..NavigatorConfig::new(Units::Studs) };
        let id = send(&mut sim, npc().navigator(config), at(-10.0, 0.0), at(20.0, 0.0));
        let statue = sim.spawn(&npc().build().unwrap(), at(0.0, 0.0)).unwrap();
        sim.agent_mut(statue).unwrap().pause();

        let run = settle(&mut sim, 30.0);

        assert_eq!(status(&sim, id) == NavStatus::Arrived, slip_after.is_some(), "{run}");
        assert!(run.seconds > 10.0, "{run}");
    }
}

#[test]
fn agents_with_one_goal_gather_round_it_and_come_to_rest() {
    let mut sim = Simulation::new(floor(70.0, 30.0));
    for (from, _) in both_ways(3) {
        send(&mut sim, npc(), from, at(0.0, 0.0));
    }

    let run = run(&mut sim, 10.0, |_| false);

    assert_eq!((run.arrivals(), run.mishaps()), (30, 0), "{run}");
    assert!(
        sim.agents().all(|agent| agent.velocity() == Vec3::ZERO && agent.position().length() < 22.0),
        "{run}"
    );
}

#[test]
fn horde_from_one_side_gathers_closely_and_moves_on_together() {
    let mut sim = Simulation::new(floor(130.0, 60.0));
    let kind = npc().radius(1.2).speed(8.0).movement(Movement::Navmesh).build().unwrap();
    let place = |i: u32| at(-20.0 - (i / 8) as f32 * 4.0, (i % 8) as f32 * 4.0 - 14.0);
    let ids: Vec<_> = (0..200).map(|i| sim.spawn(&kind, place(i)).unwrap()).collect();
    for goal in [at(20.0, 0.0), at(80.0, 0.0)] {
        ids.iter().for_each(|&id| sim.move_to(id, goal).unwrap());

        let run = settle(&mut sim, 30.0);

        let furthest = sim.agents().map(|agent| flat(agent.position(), goal)).fold(0.0, f32::max);
        assert!(furthest < 50.0 && run.arrivals() == 200, "{furthest} {run}");
    }
}

#[test]
fn agents_spawned_on_one_spot_spread_out_and_ghosts_do_not() {
    for (role, apart) in [(CrowdRole::Yielding, true), (CrowdRole::Ghost, false)] {
        let (mut sim, kind) = (Simulation::new(floor(40.0, 40.0)), npc().crowd(role).build().unwrap());
        (0..20).for_each(|_| assert!(sim.spawn(&kind, at(0.0, 0.0)).is_ok()));

        sim.run_for(4.0);

        let closest = run(&mut sim, 0.1, |_| false).closest();
        assert_eq!(closest > 3.7, apart, "{closest}");
    }
}

#[test]
fn agents_on_different_floors_ignore_each_other() {
    let mut world = floor(40.0, 10.0);
    block(&mut world, [-40.0, 40.0], [7.0, 8.0], [-10.0, 10.0]);
    let trips = [(at(-20.0, 0.0), at(20.0, 0.0)), (Vec3::new(20.0, 8.0, 0.0), Vec3::new(-20.0, 8.0, 0.0))];

    let run = cross(world, Movement::Walk, 2.0, &trips, 3.0);

    assert!(run.frames.iter().flatten().all(|feet| feet.z == 0.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, max_shrink_iters: 0, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_crowd_among_pillars_arrives_without_overlap(seed: u64) {
        let (mut rng, mut world) = (Rng::with_seed(seed), floor(50.0, 50.0));
        for _ in 0..12 {
            let (x, z) = (rng.f32() * 44.0 - 25.0, rng.f32() * 80.0 - 40.0);
            wall(&mut world, [x, x + 1.0 + rng.f32() * 5.0], [z, z + 1.0 + rng.f32() * 9.0]);
        }
        let mut places: Vec<_> = (0..32).map(|i| at([-44.0, -35.0, 35.0, 44.0][i % 4], (i / 4) as f32 * 10.0 - 35.0)).collect();
        let starts = places.clone();
        rng.shuffle(&mut places);
        let trips: Vec<_> = starts.into_iter().zip(places).collect();

        let run = cross(world, Movement::Walk, 2.0, &trips, 40.0);

        prop_assert!(run.closest() > 3.7);
    }
}
