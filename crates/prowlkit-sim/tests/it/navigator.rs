//! The navigator's rules, as a player would see them.

use prowlkit_nav::{PathError, PathOptions};
use prowlkit_sim::{
    EventKind, Movement, NavFailure, NavStatus, NavigatorConfig, NavmeshPathfinder, NoRoute, SimConfig,
    Simulation, StraightPathfinder,
};
use prowlkit_world::{Region, Shape, Solid, Units, Vec3, World};

use crate::stage::*;

fn config() -> NavigatorConfig {
    NavigatorConfig::new(Units::Studs)
}

#[test]
fn case_10_fast_agent_on_slow_ticks_keeps_to_a_winding_corridor() {
    let bends = [at(0.0, 0.0), at(20.0, 0.0), at(20.0, 20.0), at(40.0, 20.0), at(40.0, 40.0), at(60.0, 40.0)];
    let mut world = floor(70.0, 70.0);
    for (x, z) in [([-9.0, 16.0], [4.0, 70.0]), ([16.0, 36.0], [24.0, 70.0]), ([36.0, 70.0], [44.0, 70.0])] {
        wall(&mut world, x, z);
    }
    for (x, z) in [([-9.0, 24.0], [-9.0, -4.0]), ([24.0, 44.0], [-9.0, 16.0]), ([44.0, 70.0], [-9.0, 36.0])] {
        wall(&mut world, x, z);
    }
    for movement in [Movement::Walk, Movement::Navmesh, Movement::Logical] {
        for (speed, tick_rate) in
            [16.0, 100.0].into_iter().flat_map(|s| [10.0, 30.0, 60.0].map(|rate| (s, rate)))
        {
            let mut sim =
                Simulation::with_config(world.clone(), SimConfig { tick_rate, ..SimConfig::default() })
                    .unwrap();
            let kind = npc()
                .movement(movement)
                .speed(speed)
                .navigator(NavigatorConfig { arrive_distance: 0.5, ..config() });
            let id = send(&mut sim, kind, bends[0], bends[5]);

            let run = run(&mut sim, 100.0 / speed + 2.0, |_| false);

            let case = format!("{movement:?} at {speed} and {tick_rate} Hz {run}");
            assert_eq!((run.arrivals(), run.plans(), run.mishaps()), (1, 1, 0), "{case}");
            assert!(flat(position(&sim, id), bends[5]) <= 0.5, "{case}");
            for pair in run.trail(id).windows(2) {
                assert!(
                    pair[1].x + pair[1].z >= pair[0].x + pair[0].z - 0.01,
                    "turned back at {pair:?}: {case}"
                );
                assert!(
                    world.line_of_sight(pair[0] + Vec3::Y, pair[1] + Vec3::Y, Default::default()),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn case_11_repeating_an_order_every_tick_changes_nothing() {
    let descend = |repeats: bool| {
        let mut world = floor(30.0, 60.0);
        let ramp = Solid::new("Ramp", Shape::Wedge { size: Vec3::new(10.0, 15.0, 40.0) });
        world.add_solid(ramp.at(Vec3::new(0.0, 7.5, 0.0))).unwrap();
        block(&mut world, [-5.0, 5.0], [0.0, 15.0], [20.0, 30.0]);
        let mut sim = Simulation::new(world);
        let id = send(&mut sim, npc(), Vec3::new(0.0, 15.0, 22.0), at(0.0, -40.0));
        let run = run(&mut sim, 10.0, |sim| {
            if repeats {
                sim.move_to(id, at(0.0, -40.0)).unwrap();
            }
            status(sim, id) == NavStatus::Arrived
        });
        assert_eq!((run.arrivals(), run.plans(), run.mishaps()), (1, 1, 0), "{run}");
        run.trail(id)
    };

    let trail = descend(true);

    assert_eq!(trail, descend(false));
    assert!(trail.windows(2).all(|pair| pair[1].z <= pair[0].z && pair[1].y <= pair[0].y + 1e-3));
}

#[test]
fn case_12_waypoints_cost_no_speed() {
    let mut sim = Simulation::new(floor(60.0, 10.0));
    let spaced = NavmeshPathfinder { spacing: Some(4.0), ..Default::default() };
    let id = send(&mut sim, npc().pathfinder(spaced), at(-50.0, 0.0), at(50.0, 0.0));

    let run = settle(&mut sim, 7.0);

    assert_eq!(status(&sim, id), NavStatus::Arrived, "{run}");
    assert!(run.count(|kind| matches!(kind, EventKind::StepReached { .. })) >= 23, "{run}");
    let trail = run.trail(id);
    assert!(trail[..trail.len() - 1].windows(2).all(|pair| flat(pair[0], pair[1]) * 60.0 > 16.0 * 0.99));
}

#[test]
fn case_15_agent_goes_round_a_crate_that_appears_ahead() {
    let mut sim = Simulation::new(floor(100.0, 100.0));
    let id = send(&mut sim, npc(), at(-41.0, 1.0), at(60.0, 1.0));
    sim.run_for(1.0);
    let crate_id = block(sim.world_mut(), [-5.0, 5.0], [0.0, 10.0], [-5.0, 5.0]);
    let solid = sim.world().solid(crate_id).unwrap().clone();

    let run = run(&mut sim, 5.0, |_| false);
    sim.world_mut().remove_solid(crate_id);
    let rest = settle(&mut sim, 3.0);

    let clearance =
        run.trail(id).into_iter().map(|feet| flat(solid.closest_point(feet), feet)).fold(9.0, f32::min);
    assert!(clearance > 1.7, "came within {clearance} {run}");
    assert_eq!((run.arrivals() + rest.arrivals(), run.mishaps()), (1, 0), "{run}");
    sim.run_for(0.5);
    let path =
        sim.navmeshes().next().unwrap().find_path(at(-30.0, 1.0), at(30.0, 1.0), &PathOptions::default());
    assert!((path.unwrap().length() - 60.0).abs() < 0.01);
}

#[test]
fn case_16_agent_reports_an_unmapped_barrier_and_gives_up() {
    let mut world = corridor(8.0);
    block(&mut world, [0.0, 1.0], [0.0, 10.0], [-4.0, 4.0]);
    let hidden = Region::block("Hidden", Vec3::new(-1.0, -0.5, -4.0), Vec3::new(2.0, 11.0, 4.0));
    world.add_region(hidden.pass_through()).unwrap();
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc(), at(-17.0, 0.0), at(30.0, 0.0));

    let run = run(&mut sim, 30.0, |sim| sim.move_to(id, at(30.0, 0.0)).is_err());

    let stuck: Vec<_> =
        run.events.iter().filter(|event| matches!(event.kind, EventKind::Stuck { .. })).collect();
    assert_eq!(stuck.len(), 4, "{run}");
    assert!(stuck[0].time < 1.0 + 3.0, "{run}");
    assert_eq!(run.count(|kind| matches!(kind, EventKind::MoveFailed(_))), 1, "{run}");
    let failure = sim.agent(id).unwrap().navigator().failure();
    assert!(
        matches!(failure, Some(NavFailure::Stuck { position }) if flat(*position, at(-1.0, 0.0)) < 0.1),
        "{run}"
    );
}

#[test]
fn arrival_never_counts_through_a_wall_or_from_another_floor() {
    let mut world = floor(40.0, 40.0);
    wall(&mut world, [0.0, 0.2], [-10.0, 10.0]);
    block(&mut world, [-40.0, -25.0], [5.5, 6.0], [-10.0, 10.0]);
    let mut sim = Simulation::new(world);
    let wide = || npc().navigator(NavigatorConfig { arrive_distance: 5.0, ..config() });
    let beside_wall = send(&mut sim, wide(), at(-2.2, 0.0), at(2.4, 0.0));
    let under_loft = send(&mut sim, wide(), at(-30.0, 0.0), Vec3::new(-30.0, 6.0, 0.0));

    let run = settle(&mut sim, 10.0);

    assert_eq!(run.arrivals(), 2, "{run}");
    assert!(position(&sim, beside_wall).x > 0.2, "{run}");
    assert!(position(&sim, under_loft).y > 5.9, "{run}");
}

#[test]
fn target_may_be_a_root_or_the_middle_of_a_part() {
    let mut world = floor(40.0, 40.0);
    block(&mut world, [19.8, 20.2], [0.0, 8.0], [-0.2, 0.2]);
    for target in [Vec3::new(0.0, 3.0, 20.0), Vec3::new(20.0, 3.0, 0.0)] {
        let mut sim = Simulation::new(world.clone());
        send(
            &mut sim,
            npc().navigator(NavigatorConfig { arrive_distance: 3.0, ..config() }),
            at(0.0, 0.0),
            target,
        );

        let run = settle(&mut sim, 5.0);

        assert_eq!((run.arrivals(), run.mishaps()), (1, 0), "{target} {run}");
    }
}

#[test]
fn chase_keeps_walking_while_it_plans_again() {
    for gap in [6.0, 30.0] {
        let mut sim = Simulation::new(floor(200.0, 200.0));
        let id = sim.spawn(&npc().build().unwrap(), at(-gap, 0.0)).unwrap();
        let quarry = |time: f64| at(time as f32 * 15.5, (time as f32).sin() * 4.0);

        let run = run(&mut sim, 6.0, |sim| {
            let (now, next) = (quarry(sim.time()), quarry(sim.time() + 1.0 / 60.0));
            sim.agent_mut(id).unwrap().navigator_mut().chase(now, (next - now) * 60.0);
            false
        });

        let slow = run.trail(id)[1..].windows(2).filter(|pair| flat(pair[0], pair[1]) * 60.0 < 15.0).count();
        assert_eq!(slow, 0, "from {gap} behind {run}");
        assert!(sim.profile().plans() <= 13, "{run}");
    }
}

#[test]
fn lead_aims_ahead_of_a_far_target_and_never_mistakes_a_new_destination_for_speed() {
    let mut sim = Simulation::new(floor(100.0, 100.0));
    let id = sim.spawn(&npc().build().unwrap(), at(0.0, 0.0)).unwrap();
    let end = |sim: &mut Simulation| {
        sim.run_for(0.6);
        sim.agent(id).unwrap().navigator().route().unwrap().steps().last().unwrap().position
    };

    sim.agent_mut(id).unwrap().navigator_mut().chase(at(80.0, 0.0), Vec3::Z * 10.0);
    assert!(flat(end(&mut sim), at(80.0, 5.0)) < 0.01);
    sim.agent_mut(id).unwrap().navigator_mut().chase(at(80.0, 10.0), Vec3::Z * 100.0);
    assert!(flat(end(&mut sim), at(80.0, 18.0)) < 0.01);
    sim.move_to(id, at(80.0, 40.0)).unwrap();
    assert!(flat(end(&mut sim), at(80.0, 40.0)) < 0.01);
}

#[test]
fn unreachable_target_fails_once_and_is_retried_ever_less_often() {
    let mut sim = Simulation::new(banks(30.0));
    let id = send(&mut sim, npc(), at(-30.0, 0.0), at(30.0, 0.0));

    let run = run(&mut sim, 20.0, |sim| sim.move_to(id, at(30.0, 0.0)).is_err());

    let failure = NavFailure::NoPath(NoRoute::Navmesh(PathError::Disconnected));
    assert_eq!(sim.agent(id).unwrap().navigator().failure(), Some(&failure));
    assert_eq!(run.mishaps(), 1, "{run}");
    assert_eq!(sim.profile().plans(), 8, "at 0, 0.5, 1.5, 3.5 and then every 4 s");

    block(sim.world_mut(), [-15.0, 15.0], [-1.0, 0.0], [-5.0, 5.0]);
    assert_eq!(crate::stage::run(&mut sim, 9.0, |_| false).arrivals(), 1);
}

#[test]
fn order_given_as_a_wall_falls_waits_for_the_navmesh() {
    let mut world = floor(40.0, 200.0);
    let barricade = wall(&mut world, [-1.0, 1.0], [-200.0, 200.0]);
    let mut sim = Simulation::new(world);
    send(&mut sim, npc(), at(-20.0, 0.0), at(20.0, 0.0));

    sim.world_mut().remove_solid(barricade);
    let run = settle(&mut sim, 4.0);

    assert_eq!((run.arrivals(), run.mishaps()), (1, 0), "{run}");
}

#[test]
fn partial_route_is_walked_and_then_fails_short() {
    let mut sim = Simulation::new(banks(30.0));
    let partial = NavmeshPathfinder { partial: true, ..Default::default() };
    let id = send(&mut sim, npc().pathfinder(partial), at(-40.0, 0.0), at(30.0, 0.0));

    let run = run(&mut sim, 20.0, |_| false);

    assert!(position(&sim, id).x > -17.5, "{run}");
    assert_eq!(run.count(|kind| *kind == EventKind::MoveFailed(NavFailure::Short)), 1, "{run}");
    assert!(sim.profile().plans() < 10, "{run}");
}

#[test]
fn old_route_is_planned_again_at_its_age() {
    let mut sim = Simulation::new(floor(100.0, 10.0));
    let kind = npc().navigator(NavigatorConfig { max_path_age: Some(2.0), ..config() });
    send(&mut sim, kind, at(-80.0, 0.0), at(80.0, 0.0));

    assert_eq!(settle(&mut sim, 12.0).plans(), 5);
}

#[test]
fn remaining_distance_goes_round_corners_and_stop_forgets_it() {
    let mut world = floor(40.0, 40.0);
    wall(&mut world, [-1.0, 1.0], [-40.0, 20.0]);
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc(), at(-10.0, 0.0), at(10.0, 0.0));
    let remaining = |sim: &Simulation| sim.agent(id).unwrap().navigator().remaining_distance();
    assert_eq!((status(&sim, id), remaining(&sim)), (NavStatus::Planning, f32::INFINITY));

    sim.step();
    assert!((48.0..53.0).contains(&remaining(&sim)), "{}", remaining(&sim));
    sim.stop(id).unwrap();
    let (stood, run) = (position(&sim, id), run(&mut sim, 1.0, |_| false));

    assert_eq!(
        (status(&sim, id), remaining(&sim), position(&sim, id)),
        (NavStatus::Idle, f32::INFINITY, stood)
    );
    assert_eq!(run.count(|kind| *kind == EventKind::Stopped), 1, "{run}");
}

#[test]
fn direct_mode_walks_a_clear_line_and_plans_round_a_wall() {
    let mut world = floor(60.0, 60.0);
    wall(&mut world, [-1.0, 1.0], [-20.0, 20.0]);
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc().direct(StraightPathfinder::default()), at(-40.0, 0.0), at(-10.0, 0.0));
    let is_direct = |sim: &Simulation| sim.agent(id).unwrap().navigator().is_direct();

    sim.run_for(0.5);
    assert_eq!((is_direct(&sim), sim.profile().plans()), (true, 0));
    sim.move_to(id, at(30.0, 0.0)).unwrap();
    sim.run_for(0.3);
    assert_eq!((is_direct(&sim), sim.profile().plans()), (false, 1));

    let run = run(&mut sim, 8.0, |sim| is_direct(sim));
    assert!(position(&sim, id).x > -3.0 && is_direct(&sim), "{run}");
    assert_eq!(settle(&mut sim, 5.0).arrivals(), 1);
}

#[test]
fn nonsense_orders_fail_or_are_ignored() {
    let mut sim = Simulation::new(floor(20.0, 20.0));
    let id = send(&mut sim, npc().direct(StraightPathfinder::default()), at(0.0, 0.0), Vec3::NAN);
    for point in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1e30)] {
        let run = run(&mut sim, 1.0, |sim| sim.move_to(id, point).is_err());
        assert_eq!((status(&sim, id), position(&sim, id)), (NavStatus::Failed, at(0.0, 0.0)), "{run}");
    }
    sim.teleport(id, Vec3::NAN).unwrap();
    sim.agent_mut(id).unwrap().set_speed(f32::NAN);
    sim.step_by(f32::NAN);
    sim.run_for(0.1);
    assert_eq!(position(&sim, id), at(0.0, 0.0));
    assert!(Simulation::new(World::new(Units::Metres)).spawn(&npc().build().unwrap(), Vec3::ZERO).is_err());
}
