use fastrand::Rng;
use prowlkit_formats::Format;
use prowlkit_formats::roblox::read_terrain;
use prowlkit_world::{Filter, Vec3};

use crate::blobs::*;
use crate::files::*;

#[test]
fn every_version_of_hulls_leaves_the_way_under_an_arch_open() {
    for version in [3, 5, 6, 7, 8] {
        let level = open_parts([union("Arch", arch(version))]);
        let open = |x, y| level.world.line_of_sight(v(x, y, -9.0), v(x, y, 9.0), Filter::COLLIDING);
        assert!(open(0.0, 5.9) && open(3.9, 1.0) && open(0.0, 8.1), "version {version}");
        assert!(!open(0.0, 6.1) && !open(4.1, 1.0) && !open(-5.9, 1.0), "version {version}");
        assert!(level.approximated.is_empty() && level.warnings.is_empty());
    }
}

#[test]
fn a_part_whose_shape_cannot_be_read_is_its_box_and_is_named() {
    let cut = arch(7)[..200].to_vec();
    let level = open_parts([
        union("Box", arch(0)),
        union("Online", b"CSGK0123".into()),
        union("Cut", cut),
        union("New", arch(9)),
    ]);
    assert_eq!(level.approximated, ["Online", "Cut", "New"]);
    assert!(warnings(&level).contains(r#""Online", "Cut", "New""#));
    assert!(level.world.solids().all(|(_, solid)| solid.contains(Vec3::Y)));
}

#[test]
fn terrain_has_its_heights_materials_and_water() {
    let level = open_parts([terrain(shore())]);
    let under = |x, filter| {
        let hit = level.world.raycast(v(x, 99.0, 50.0), Vec3::NEG_Y * 200.0, filter).unwrap();
        (hit.material.as_str(), hit.position.y.round())
    };
    assert_eq!(under(-50.0, Filter::QUERYABLE), ("Grass", 10.0));
    assert_eq!(under(50.0, Filter::QUERYABLE), ("Water", 8.0));
    assert_eq!(under(50.0, Filter::COLLIDING), ("Rock", 4.0));
    assert_eq!(level.world.terrain().unwrap().voxel_at(Vec3::ONE).water, 200);
}

#[test]
fn terrain_that_is_cut_off_is_refused() {
    let place = game([workspace([terrain(shore()[..400].into())])]);
    assert!(refusal(xml(&place), Format::Roblox).contains("terrain is damaged or cut off in its chunk 2"));
}

#[test]
fn random_voxels_are_read_as_they_were_written() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20 {
        let chunk = [(); 3].map(|()| rng.i32(-300..300));
        let mut grid = vec![1, 5];
        grid.extend((0..12).map(|byte| chunk[byte % 3].to_be_bytes()[byte / 3]));
        let mut voxels = Vec::new();
        while voxels.len() < 32_768 {
            let (material, fill, length) =
                (rng.u8(2..23), rng.u8(..), rng.usize(1..=256).min(32_768 - voxels.len()));
            grid.extend([material | if length == 1 { 0x40 } else { 0xc0 }, fill]);
            grid.extend((length > 1).then(|| (length - 1) as u8));
            voxels.extend(vec![(material - 1, fill); length]);
        }
        let (terrain, _) = read_terrain(&grid).unwrap();
        for _ in 0..200 {
            let [x, y, z] = [(); 3].map(|()| rng.usize(..32));
            let corner = Vec3::from(chunk.map(|chunk| chunk as f32)) * 128.0;
            let voxel = terrain.voxel_at(corner + v(x as f32, y as f32, z as f32) * 4.0 + 2.0);
            assert_eq!((voxel.material, voxel.fill), voxels[x + z * 32 + y * 1024]);
        }
    }
}
