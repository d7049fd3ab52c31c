use fastrand::Rng;
use prowlkit_world::{Filter, Quat, Shape, Solid, TriMesh, Vec3};

use crate::scenes::*;

#[test]
fn a_sphere_stops_a_radius_short_of_a_wall() {
    let world = world_of([floor(), wall()]);
    let hit = world.sweep_sphere(v(0.0, 2.0, 0.0), 2.0, Vec3::X * 50.0, Filter::COLLIDING).unwrap();
    assert!((hit.distance - 8.0).abs() < 1e-3, "{hit:?}");
    assert_near(hit.position, v(10.0, 2.0, 0.0));
    assert_near(hit.normal, Vec3::NEG_X);
}

#[test]
fn a_turned_box_lands_on_its_edge_even_on_a_huge_baseplate() {
    let world = world_of([Solid::block("Baseplate", v(-1024.0, -16.0, -1024.0), v(1024.0, 0.0, 1024.0))]);
    let turn = Quat::from_rotation_z(45_f32.to_radians());
    let hit = world
        .sweep_box(v(900.0, 10.0, 700.0), turn, Vec3::splat(2.0), Vec3::NEG_Y * 20.0, Filter::COLLIDING)
        .unwrap();
    assert!((hit.distance - (10.0 - 2_f32.sqrt())).abs() < 1e-3, "{hit:?}");
    assert_near(hit.normal, Vec3::Y);
}

#[test]
fn a_sweep_skips_what_it_starts_in() {
    let world = world_of([wall()]);
    assert!(world.sweep_sphere(v(9.0, 5.0, 0.0), 2.0, Vec3::X * 9.0, Filter::COLLIDING).is_none());
}

#[test]
fn a_sweep_ends_where_overlapping_begins() {
    let mut rng = Rng::with_seed(6);
    let mut hits = 0;
    for case in 0..3000 {
        let (moving, mut target) = (random_solid(&mut rng, 1.0), random_solid(&mut rng, 3.0));
        if case % 5 == 0 {
            target.shape = mesh_of(&target.shape);
        }
        let world = world_of([target]);
        let from = random_point(&mut rng, 1.0).normalize() * 25.0;
        let way = (random_point(&mut rng, 6.0) - from).normalize();
        let overlaps =
            |at: Vec3| !world.overlap(&moving.shape, at, moving.rotation, Filter::COLLIDING).is_empty();
        match world.sweep(&moving.shape, from, moving.rotation, way * 50.0, Filter::COLLIDING) {
            Some(hit) => {
                let stop = from + way * hit.distance;
                let touching = [world.solids().next().unwrap().1, &moving.clone().at(stop)];
                let gaps = touching.map(|solid| solid.closest_point(hit.position).distance(hit.position));
                assert!(
                    !overlaps(stop + hit.normal * 0.02) && gaps[0] + gaps[1] < 0.05,
                    "case {case}: {gaps:?}"
                );
                hits += 1;
            }
            None => assert!(
                !(0..50_u8).any(|step| overlaps(from + way * f32::from(step))),
                "case {case} passed through"
            ),
        }
    }
    assert!(hits > 1000, "only {hits} hits");
}

#[test]
fn overlaps_use_true_shapes_and_bounds_use_boxes() {
    let world = world_of([Solid::new("Ball", Shape::Ball { radius: 5.0 })]);
    let (probe, corner) = (Shape::Ball { radius: 0.5 }, Vec3::splat(4.5));
    assert!(world.overlap_sphere(corner, 0.5, Filter::ALL).is_empty());
    assert_eq!(world.overlap_bounds(&probe, corner, Quat::IDENTITY, Filter::ALL).len(), 1);
    assert_eq!(world.overlap_box(Vec3::X * 5.5, Quat::IDENTITY, Vec3::splat(1.2), Filter::ALL).len(), 1);
    assert_eq!(world.overlap_sphere(corner, f32::INFINITY, Filter::ALL).len(), 1);
}

#[test]
fn a_probe_inside_a_closed_mesh_overlaps_it() {
    let world = world_of([Solid::new("Cube", mesh_of(&Shape::Block { size: Vec3::splat(10.0) }))]);
    assert_eq!(world.overlap_sphere(Vec3::ZERO, 1.0, Filter::ALL).len(), 1);
}

#[test]
fn the_closest_point_is_that_of_the_nearest_solid() {
    let world = world_of([floor(), wall()]);
    let closest = |point, reach| world.closest_point(point, reach, Filter::COLLIDING).map(|hit| hit.position);
    assert_eq!(closest(v(7.0, 5.0, 1.0), 9.0), Some(v(10.0, 5.0, 1.0)));
    assert_eq!(closest(v(7.0, 5.0, 1.0), 2.0), None);
    assert_eq!(closest(v(11.0, 5.0, 1.0), 2.0), Some(v(11.0, 5.0, 1.0)));
    assert_eq!(closest(v(11.0, 500.0, 1.0), f32::INFINITY), Some(v(11.0, 10.0, 1.0)));
}

#[test]
fn a_point_a_hair_from_a_surface_has_a_unit_normal() {
    let sheet = TriMesh::new(vec![Vec3::ZERO, Vec3::Z, Vec3::X], vec![[0, 1, 2]]).unwrap();
    let world = world_of([Solid::new("Sheet", sheet.into())]);
    assert_eq!(world.closest_point(Vec3::Y * 3e-22, 1.0, Filter::COLLIDING).unwrap().normal, Vec3::Y);
}
