//! Collision data. The first byte is the version, and version 8 is compressed here.
#![no_main]

use prowlkit_formats::roblox::PartReader;
use prowlkit_world::{Units, World};
use rbx_dom_weak::types::SharedString;
use rbx_dom_weak::{InstanceBuilder, WeakDom};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&version, body)) = data.split_first() else { return };
    let body = match version {
        8 => [vec![0; 2], zstd::bulk::compress(body, 1).expect("it is in memory")].concat(),
        _ => body.to_vec(),
    };
    let blob = SharedString::new([&b"CSGPHS"[..], &[version, 0, 0, 0], &body].concat());
    let dom = WeakDom::new(InstanceBuilder::new("MeshPart").with_property("PhysicalConfigData", blob));

    let mut world = World::new(Units::Studs);
    let part = PartReader::default().solid(dom.root(), world.groups());
    if world.add_solid(part.solid).is_ok() {
        prowlkit_fuzz::query(&world);
    }
});
