use fastrand::Rng;
use prowlkit_world::{Column, Filter, Quat, Shape, Solid, Vec3};

use crate::scenes::*;

fn body(x: f32, z: f32) -> Column {
    Column { base: v(x, 2.0, z), height: 3.0, radius: 1.0 }
}

#[test]
fn a_body_is_pushed_straight_out_of_a_wall_of_any_make() {
    let as_mesh = Solid { shape: mesh_of(&wall().shape), ..wall() };
    let bricks =
        (-5..5_i8).map(|z| Solid::block("Brick", v(10.0, 0.0, z.into()), v(12.0, 9.0, f32::from(z) + 1.0)));
    for world in [world_of([floor(), wall()]), world_of([as_mesh]), world_of(bricks)] {
        assert_near(world.push_out(&body(9.5, 0.2)), v(-0.5, 0.0, 0.0));
        assert_eq!(world.push_out(&body(8.9, 0.2)), Vec3::ZERO);
    }
}

#[test]
fn a_body_is_pushed_out_of_a_corner() {
    let world = world_of([wall(), Solid::block("Side", v(-20.0, 0.0, 5.0), v(20.0, 9.0, 7.0))]);
    assert_near(world.push_out(&body(9.5, 4.3)), v(-0.5, 0.0, -0.3));
}

#[test]
fn steps_ramps_lintels_and_characters_do_not_push() {
    let step = Solid::block("Step", v(-5.0, 0.0, -5.0), v(5.0, 2.0, 5.0));
    let lintel = Solid::block("Lintel", v(-5.0, 5.0, -5.0), v(5.0, 6.0, 5.0));
    let ramp = Solid::new("Ramp", Shape::Wedge { size: v(10.0, 20.0, 20.0) });
    let torso = Solid::block("Torso", v(0.0, 0.0, 0.0), v(2.0, 5.0, 1.0)).character();
    let curtain = Solid::block("Curtain", v(0.0, 0.0, 0.0), v(2.0, 5.0, 1.0)).collides(false);
    assert_eq!(world_of([step, lintel, ramp, torso, curtain]).push_out(&body(0.0, 0.0)), Vec3::ZERO);
}

#[test]
fn probes_find_the_floor_and_the_ceiling() {
    let world =
        world_of([floor().material("Grass"), Solid::block("Roof", v(-5.0, 8.0, -5.0), v(5.0, 9.0, 5.0))]);
    assert_eq!(world.floor_below(Vec3::Y * 2.0, 4.0).unwrap().material, "Grass");
    assert_eq!(world.ceiling_above(Vec3::Y * 2.0, 7.0).unwrap().position, Vec3::Y * 8.0);
    assert!(world.floor_below(Vec3::Y * 5.0, 4.0).is_none());
}

#[test]
fn a_push_frees_a_body_from_any_convex_solid_and_goes_no_farther() {
    let mut rng = Rng::with_seed(7);
    let mut pushed = 0;
    for case in 0..3000 {
        let solid = random_solid(&mut rng, 4.0);
        // A tilted cylinder counts as its facets.
        let slack = if matches!(solid.shape, Shape::Cylinder { .. }) { 0.2 } else { 0.02 };
        let world = world_of([solid]);
        let push = world.push_out(&Column { base: Vec3::NEG_Y * 1.5, height: 3.0, radius: 1.0 });
        let overlaps = |spare: f32| {
            let shape = Shape::Cylinder { radius: 1.0 + spare, length: 3.0 + 2.0 * spare };
            !world
                .overlap(&shape, push, Quat::from_rotation_z(90_f32.to_radians()), Filter::COLLIDING)
                .is_empty()
        };
        assert!(!overlaps(-0.02), "case {case} is still stuck");
        assert!(push == Vec3::ZERO || overlaps(slack), "case {case} went too far");
        pushed += u32::from(push != Vec3::ZERO);
    }
    assert!(pushed > 500, "only {pushed} pushes");
}
