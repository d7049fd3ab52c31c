//! Geometry written in TOML.

use prowlkit::prelude::*;
use prowlkit::scenario::locate;

fn world_of(part: &str) -> World {
    Scenario::from_toml(&format!("[[part]]\nname = 'Thing'\n{part}")).unwrap().level().world.clone()
}

fn height_at(world: &World, x: f32, z: f32) -> Option<f32> {
    world.floor_below(Vec3::new(x, 50.0, z), 100.0).map(|hit| (hit.position.y * 100.0).round() / 100.0)
}

#[test]
fn stairs_and_wedges_rise_the_way_they_say() {
    for (rises, x, z) in [("+x", 1.0, 0.0), ("-x", -1.0, 0.0), ("+z", 0.0, 1.0), ("-z", 0.0, -1.0)] {
        for (shape, low, high) in [("stairs", 1.0, 4.0), ("wedge", 0.4, 3.6)] {
            let world = world_of(&format!(
                "from = [-10, 0, -5]\nto = [10, 4, 5]\nshape = '{shape}'\nrises = '{rises}'"
            ));
            let heights = [-1.0, 1.0].map(|side| height_at(&world, side * x * 8.0, side * z * 4.0));
            assert_eq!(heights, [Some(low), Some(high)], "{shape} {rises}");
        }
    }
}

#[test]
fn a_block_with_holes_is_solid_everywhere_else() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 {
        let mut corner = || Vec3::from_array([(); 3].map(|()| rng.i32(0..5) as f32));
        let holes = [(); 3].map(|()| corner()).map(|low| Aabb::new(low, low + corner() + 1.0));
        let text = holes.map(|hole| format!("{{ from = {}, to = {} }}", hole.max, hole.min)).join(", ");
        let world = world_of(&format!("from = [0, 0, 0]\nto = [6, 6, 6]\nholes = [{text}]"));
        for cell in 0..216 {
            let point = Vec3::new((cell % 6) as f32, (cell / 6 % 6) as f32, (cell / 36) as f32) + 0.5;
            let layers = world.solids().filter(|(_, solid)| solid.contains(point)).count();
            assert_eq!(
                layers,
                usize::from(!holes.iter().any(|hole| hole.contains(point))),
                "{text} at {point}"
            );
        }
    }
}

#[test]
fn a_part_turns_about_its_middle_and_its_copies_with_it() {
    let world = world_of("from = [0, 0, -1]\nto = [20, 3, 1]\nturn = 90\ncopies = [[100, 1, 0]]");
    assert_eq!(
        [(10.0, 9.0), (1.0, 0.0), (110.0, -9.0)].map(|(x, z)| height_at(&world, x, z)),
        [Some(3.0), None, Some(4.0)]
    );
}

#[test]
fn a_name_is_the_top_of_a_part_the_base_of_a_region_or_a_point() {
    let scenario = Scenario::from_toml(
        "part = [{ name = 'Table', from = [0, 0, 0], to = [4, 3, 2] }, { name = 'Hut', from = [0, 0, 0], to = [1, 1, 1] }]
         region = [{ name = 'Room', from = [0, 1, 0], to = [8, 9, 8] }]
         points = { Hut = [7, 0, 7] }",
    );
    let scenario = scenario.unwrap();
    let places = ["Table", "Room", "Hut"].map(|name| locate(scenario.level(), name).unwrap().to_array());
    assert_eq!(places, [[2.0, 3.0, 1.0], [4.0, 1.0, 4.0], [7.0, 0.0, 7.0]]);
}
