//! The walking body, alone in a world.

use prowlkit_sim::{Body, BodyConfig, BodyState, Controls, Simulation};
use prowlkit_world::{IVec3, Quat, Shape, Solid, TerrainBuilder, TerrainMaterial, Units, Vec3, Voxel, World};

use crate::stage::*;

fn body(feet: Vec3) -> Body {
    Body::new(BodyConfig::new(Units::Studs), feet)
}

/// Holds `controls` for `seconds`, and returns each position and state.
fn hold(body: &mut Body, world: &World, velocity: Vec3, seconds: f32) -> Vec<(Vec3, BodyState)> {
    let step = |_| {
        body.step(world, Controls { velocity, ..Controls::default() }, 1.0 / 60.0);
        (body.position(), body.state())
    };
    (0..(seconds * 60.0) as u32).map(step).collect()
}

#[test]
fn step_of_2_is_walked_and_one_of_2_5_blocks() {
    for (rise, end) in [(2.0, Vec3::new(16.0, 2.0, 0.0)), (2.5, at(4.0, 0.0))] {
        let (mut world, mut body) = (floor(30.0, 30.0), body(Vec3::ZERO));
        let step = block(&mut world, [5.0, 30.0], [0.0, rise], [-30.0, 30.0]);

        hold(&mut body, &world, Vec3::X * 16.0, 1.0);

        assert!(body.position().distance(end) < 0.02, "{}", body.position());
        assert_eq!(if rise > 2.0 { body.wall() } else { body.floor() }, Some(step));
    }
}

#[test]
fn jump_is_as_high_at_any_tick_rate() {
    let world = floor(10.0, 10.0);
    for rate in [20.0, 60.0, 240.0] {
        let (mut body, mut states, mut apex) = (body(Vec3::ZERO), Vec::new(), 0.0_f32);
        for tick in 0..rate as u32 {
            body.step(&world, Controls { jump: tick == 0, ..Controls::default() }, 1.0 / rate);
            states.push(body.state());
            apex = apex.max(body.position().y);
        }

        states.dedup();
        assert_eq!(states, [BodyState::Jumping, BodyState::Falling, BodyState::Landed, BodyState::Running]);
        assert!((apex - 7.2).abs() < 0.07, "{apex} at {rate} Hz");
    }
}

#[test]
fn no_speed_gets_through_a_thin_wall_or_floor() {
    let mut world = World::new(Units::Studs);
    block(&mut world, [-50.0, 50.0], [-0.05, 0.0], [-50.0, 50.0]);
    block(&mut world, [20.0, 20.05], [0.0, 900.0], [-50.0, 50.0]);
    for speed in [16.0, 500.0, 1e9] {
        let mut body = body(Vec3::Y * 800.0);

        hold(&mut body, &world, Vec3::X * speed, 4.0);

        assert!(body.position().distance(at(19.0, 0.0)) < 0.02, "{} at {speed}", body.position());
    }
}

#[test]
fn cracks_are_crossed_and_edges_are_fallen_from() {
    let mut body = body(at(-10.0, 0.0));

    let trail = hold(&mut body, &banks(0.8), Vec3::X * 16.0, 4.5);

    assert!(
        trail.iter().all(|&(feet, state)| feet.x > 50.0 || (feet.y == 0.0 && state == BodyState::Running))
    );
    assert!(body.position().y < -20.0 && body.floor_material().is_none());
}

#[test]
fn slope_past_the_limit_is_slid_down() {
    let mut world = floor(30.0, 60.0);
    let ramp = Solid::new("Ramp", Shape::Wedge { size: Vec3::splat(30.0) });
    world.add_solid(ramp.at(Vec3::new(0.0, 15.0, 15.0))).unwrap();
    for (slope, climbs) in [(89.0, true), (30.0, false)] {
        let mut body = body(at(0.0, -4.0));
        body.config.slope = slope;

        hold(&mut body, &world, Vec3::Z * 16.0, 1.5);

        assert_eq!(body.position().y > 1.0, climbs, "{}", body.position());
    }
}

#[test]
fn body_rides_a_platform_that_moves_and_turns() {
    let mut world = World::new(Units::Studs);
    let platform = block(&mut world, [-10.0, 10.0], [-1.0, 1.0], [-10.0, 10.0]);
    let mut body = body(Vec3::new(5.0, 1.0, 0.0));
    hold(&mut body, &world, Vec3::ZERO, 0.1);

    for tick in 1..=60 {
        let share = tick as f32 / 60.0;
        let turn = Quat::from_rotation_y(share * std::f32::consts::PI);
        world.move_solid(platform, Vec3::new(40.0, -30.0, 0.0) * share, turn).unwrap();
        body.step(&world, Controls::default(), 1.0 / 60.0);
    }

    assert!(body.position().distance(Vec3::new(35.0, -29.0, 0.0)) < 0.01, "{}", body.position());
}

/// Land with a deep channel of water across it, from X = 40 to 80.
fn lake() -> World {
    let mut terrain = TerrainBuilder::new(4.0, [TerrainMaterial { name: "Grass".into(), cubic: false }]);
    let voxel = |cell: IVec3| match cell.to_array() {
        [10..20, -4..0, 0..10] => Voxel { material: 0, fill: 0, water: if cell.y == -1 { 127 } else { 255 } },
        [0..30, -6..0, 0..10] => Voxel { material: 1, fill: if cell.y == -1 { 127 } else { 255 }, water: 0 },
        _ => Voxel::default(),
    };
    terrain.fill_chunk(IVec3::NEG_Y, voxel).unwrap();
    let mut world = World::new(Units::Studs);
    world.set_terrain(terrain.build());
    world
}

#[test]
fn body_rises_to_the_surface_and_an_agent_swims_across() {
    let (world, mut body) = (lake(), body(Vec3::new(60.0, -12.0, 20.0)));
    hold(&mut body, &world, Vec3::ZERO, 2.0);
    assert_eq!(body.state(), BodyState::Swimming);
    assert!(body.position().y.abs() < 2.5, "{}", body.position());

    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc(), Vec3::new(15.0, 2.0, 20.0), Vec3::new(105.0, 2.0, 20.0));
    let run = settle(&mut sim, 9.0);

    assert_eq!((run.arrivals(), run.mishaps()), (1, 0), "{run}");
    assert!(run.trail(id).iter().all(|feet| feet.y > -2.5));
}
