use fastrand::Rng;
use prowlkit_world::{CollisionGroup, Filter, Quat, Shape, Solid, Vec3};

use crate::scenes::*;

#[test]
fn a_ray_reports_the_nearest_surface() {
    let world = world_of([floor(), wall().material("Brick"), wall().at(v(30.0, 5.0, 0.0))]);
    let hit = world.raycast(v(0.0, 5.0, 0.0), Vec3::X * 50.0, Filter::COLLIDING).unwrap();
    assert_eq!((hit.position, hit.normal, hit.distance), (v(10.0, 5.0, 0.0), Vec3::NEG_X, 10.0));
    assert_eq!(hit.material, "Brick");
    assert!(world.raycast(v(0.0, 5.0, 0.0), Vec3::X * 9.9, Filter::COLLIDING).is_none());
}

#[test]
fn a_ray_misses_the_solid_that_it_starts_in_but_not_one_that_it_starts_on() {
    let world = world_of([wall()]);
    assert!(world.raycast(v(11.0, 5.0, 0.0), Vec3::X * 50.0, Filter::COLLIDING).is_none());
    assert!(world.raycast(v(10.0, 5.0, 0.0), Vec3::NEG_X, Filter::COLLIDING).is_none());
    assert_eq!(world.raycast(v(10.0, 5.0, 0.0), Vec3::X, Filter::COLLIDING).unwrap().distance, 0.0);
}

#[test]
fn points_on_a_floor_are_in_sight() {
    let world = world_of([floor(), wall()]);
    assert!(world.line_of_sight(v(0.0, 5.0, 0.0), v(5.0, 0.0, 5.0), Filter::COLLIDING));
    assert!(world.line_of_sight(Vec3::ZERO, v(5.0, 0.0, 5.0), Filter::COLLIDING));
    assert!(world.line_of_sight(Vec3::Y, Vec3::Y, Filter::COLLIDING));
    assert!(!world.line_of_sight(Vec3::Y, v(20.0, 1.0, 0.0), Filter::COLLIDING));
}

#[test]
fn filters_choose_what_is_met() {
    let at = |name: &str, x: f32| Solid::block(name, v(x, -1.0, -1.0), v(x + 0.5, 1.0, 1.0));
    let mut world = world_of([
        Solid { queryable: false, ..at("Hidden", 1.0).collides(false) },
        at("Curtain", 2.0).collides(false),
    ]);
    let glass = world.groups_mut().register("Glass").unwrap();
    world.groups_mut().set_collidable(glass, CollisionGroup::DEFAULT, false);
    world.add_solid(at("Torso", 3.0).character()).unwrap();
    let pane = [world.add_solid(at("Pane", 4.0).group(glass)).unwrap()];
    world.add_solid(at("Wall", 5.0).tag("Stone")).unwrap();

    let first = |filter| {
        world
            .solid(world.raycast(Vec3::ZERO, Vec3::X * 9.0, filter).unwrap().solid.unwrap())
            .unwrap()
            .name
            .clone()
    };
    assert_eq!(first(Filter::ALL), "Hidden");
    assert_eq!(first(Filter::QUERYABLE), "Curtain");
    assert_eq!(first(Filter::COLLIDING.characters(true)), "Torso");
    assert_eq!(first(Filter::COLLIDING), "Pane");
    assert_eq!(first(Filter::COLLIDING.excluding(&pane)), "Wall");
    assert_eq!(first(Filter::COLLIDING.group(CollisionGroup::DEFAULT)), "Wall");
    assert_eq!(first(Filter::ALL.matching(&|_, solid| solid.has_tag("Stone"))), "Wall");
}

#[test]
fn no_probe_falls_through_the_seams_of_a_turned_floor() {
    let mut rng = Rng::with_seed(2);
    for shape in [Shape::Block { size: v(4.0, 1.0, 4.0) }, mesh_of(&Shape::Block { size: v(4.0, 1.0, 4.0) })]
    {
        let (origin, turn) = (v(700.0, 30.0, -900.0), Quat::from_rotation_y(0.3));
        let place = |x: f32, y: f32, z: f32| origin + turn * v(x, y, z);
        let slab = |index: u8| {
            Solid::new("Slab", shape.clone()).at(place(
                f32::from(index % 10) * 4.0,
                -0.5,
                f32::from(index / 10) * 4.0,
            ))
        };
        let world = world_of((0..100).map(|index| slab(index).rotated(turn)));
        for _ in 0..2000 {
            let seam = place(f32::from(rng.u8(..9)) * 4.0 + 2.0, 2.0, rng.f32() * 36.0);
            assert_near(world.floor_below(seam, 2.5).expect("a floor").position, seam.with_y(30.0));
        }
    }
}

#[test]
fn rays_agree_with_stepping_along_them() {
    let mut rng = Rng::with_seed(3);
    let world = world_of((0..60).map(|_| random_solid(&mut rng, 25.0)));
    let mut hits = 0;
    for case in 0..400 {
        let from = random_point(&mut rng, 30.0);
        let travel = if case % 4 == 0 { Vec3::NEG_Y * 40.0 } else { random_point(&mut rng, 30.0) - from };
        let ahead: Vec<_> =
            world.solids().map(|(_, solid)| solid).filter(|solid| !solid.contains(from)).collect();
        let hit = world.raycast(from, travel, Filter::COLLIDING);
        let clear = hit.map_or(travel.length(), |hit| hit.distance) - 0.01;
        let mut steps = (0..150_u8).map(|step| from + travel.normalize() * clear * f32::from(step) / 149.0);
        assert!(
            !steps.any(|point| ahead.iter().any(|solid| solid.contains(point))),
            "case {case} passed through a solid"
        );
        assert_eq!(world.line_of_sight(from, from + travel, Filter::COLLIDING), hit.is_none(), "case {case}");
        if case % 4 == 0 {
            assert_eq!(world.floor_below(from, 40.0), hit, "case {case}");
        }
        if let Some(hit) = hit {
            let solid = world.solid(hit.solid.unwrap()).unwrap();
            assert_near(solid.closest_point(hit.position + hit.normal * 0.2), hit.position);
            hits += 1;
        }
    }
    assert!(hits > 80, "only {hits} hits");
}

#[test]
fn a_mesh_is_hit_where_its_shape_is() {
    let mut rng = Rng::with_seed(4);
    let wedge = Solid::new("Wedge", Shape::Wedge { size: v(8.0, 5.0, 9.0) })
        .at(Vec3::ONE)
        .rotated(random_rotation(&mut rng));
    let (meshed, solid) =
        (world_of([Solid { shape: mesh_of(&wedge.shape), ..wedge.clone() }]), world_of([wedge]));
    for _ in 0..300 {
        let from = random_point(&mut rng, 1.0).normalize() * 20.0;
        let travel = (random_point(&mut rng, 4.0) - from) * 2.0;
        let [a, b] = [&meshed, &solid]
            .map(|world| world.raycast(from, travel, Filter::COLLIDING).map(|hit| hit.position + hit.normal));
        assert_near(a.unwrap_or_default(), b.unwrap_or_default());
    }
}

#[test]
fn queries_with_absurd_arguments_answer_without_panicking() {
    let mut rng = Rng::with_seed(5);
    let world = world_of((0..20).map(|_| random_solid(&mut rng, 5.0)).chain([floor()]));
    let numbers = [0.0, -1.0, 1e-30, 3.0, 1e30, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let mut number = || numbers[rng.usize(..numbers.len())];
    for _ in 0..3000 {
        let (a, b, size) = (v(number(), 3.0, number()), v(number(), number(), 1.0), number());
        let hits = [
            world.raycast(a, b, Filter::ALL),
            world.sweep_sphere(a, size, b, Filter::ALL),
            world.sweep_box(a, Quat::from_xyzw(size, 0.0, 0.0, 1.0), Vec3::splat(size), b, Filter::ALL),
            world.floor_below(a, size),
            world.closest_point(a, size, Filter::ALL),
        ];
        assert!(
            hits.iter().flatten().all(|hit| hit.position.is_finite() && hit.normal.is_normalized()),
            "{a} {b} {size}"
        );
        assert!(a.is_finite() || world.overlap_sphere(a, size, Filter::ALL).is_empty());
        assert!(a.is_finite() || world.overlap_box(a, Quat::IDENTITY, b, Filter::ALL).is_empty());
        assert!(world.overlap_box(Vec3::ZERO, Quat::IDENTITY, b, Filter::ALL).len() <= 21);
        assert!(
            world.push_out(&prowlkit_world::Column { base: a, height: size, radius: number() }).is_finite(),
            "{a} {size}"
        );
    }
}
