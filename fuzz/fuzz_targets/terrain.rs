//! A `SmoothGrid`, and the surface that is meshed from it.
#![no_main]

use prowlkit_formats::roblox::read_terrain;
use prowlkit_world::{Units, World};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok((terrain, _)) = read_terrain(data) {
        let mut world = World::new(Units::Studs);
        world.set_terrain(terrain);
        prowlkit_fuzz::query(&world);
    }
});
