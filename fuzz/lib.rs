//! What the fuzz targets share: whatever loads must also answer queries.

use prowlkit_formats::{Format, LoadOptions, from_bytes};
use prowlkit_world::{Aabb, Column, Filter, Vec3, World};

/// Loads a level, and uses it if it is accepted.
pub fn load(content: &[u8], format: Format) {
    if let Ok(level) = from_bytes(content, format, &LoadOptions::default()) {
        drop(level.graph("NavGraph"));
        query(&level.world);
    }
}

/// Asks each kind of question at the first solid, or at the first chunk of terrain.
pub fn query(world: &World) {
    let solids = world.solids().map(|(_, solid)| solid.bounds());
    let Some(bounds): Option<Aabb> = solids.chain(world.terrain_bounds()).next() else { return };
    let (centre, from) = (bounds.centre(), bounds.max + 2.0);
    let hits = [
        world.raycast(from, centre - from, Filter::ALL),
        world.sweep_box(from, Default::default(), Vec3::ONE, centre - from, Filter::ALL),
        world.closest_point(centre, 4.0, Filter::ALL),
    ];
    assert!(hits.iter().flatten().all(|hit| hit.position.is_finite() && hit.normal.is_normalized()));
    assert!(world.push_out(&Column { base: centre, height: 3.0, radius: 1.0 }).is_finite());
}
