//! Makes the collision data and terrain that places hold.

use prowlkit_world::Vec3;
use rbx_dom_weak::InstanceBuilder;
use rbx_dom_weak::types::{BinaryString, SharedString};

use crate::files::*;

fn corners(min: Vec3, max: Vec3) -> Vec<Vec3> {
    (0..8)
        .map(|corner| {
            Vec3::select(glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0), max, min)
        })
        .collect()
}

/// Two posts and a lintel, within a box 6 by 4 by 2.
pub fn arch(version: u32) -> Vec<u8> {
    let post = |x: f32| corners(v(x, -2.0, -1.0), v(x + 1.0, 1.0, 1.0));
    let hulls = [post(-3.0), post(2.0), corners(v(-3.0, 1.0, -1.0), v(3.0, 2.0, 1.0))];
    let hull = |points: &Vec<Vec3>| {
        [words([16, 0, 0, 0, 0, 16, 0, 0, 0, 1_f32.to_bits(), 24, 4]), floats(points), words([3, 0, 1, 2])]
            .concat()
    };
    let body = match version {
        0 => b"BLOCK".to_vec(),
        8 => [vec![3, 0], zstd::encode_all(&packed(&hulls)[..], 0).unwrap()].concat(),
        _ => [
            vec![0; [0, 0, 0, 0, 0, 0, 40, 41, 0, 0][version as usize]],
            hulls.iter().flat_map(hull).collect(),
        ]
        .concat(),
    };
    [b"CSGPHS".to_vec(), words([version]), body].concat()
}

/// The first hull raw and the others as Edgebreaker codes, which run over a word's end.
fn packed(hulls: &[Vec<Vec3>; 3]) -> Vec<u8> {
    let raw = [words([2, 0, 3, 0, 1, 2]), words([2, 0, 24]), floats(&hulls[0])].concat();
    let code = |symbol| {
        [('C', "0"), ('S', "100"), ('L', "101"), ('R', "110"), ('E', "111")]
            .into_iter()
            .find(|code| code.0 == symbol)
    };
    let bits: String =
        "CCCRCCRSRRE".chars().chain("ECCRCCRCRRRE".chars()).map(|symbol| code(symbol).unwrap().1).collect();
    let codes = words(
        bits.as_bytes().chunks(32).map(|word| u32::from_str_radix(str::from_utf8(word).unwrap(), 2).unwrap()),
    );
    let header = words([
        2,
        16,
        25,
        8,
        13,
        raw.len() as u32,
        bits.len() as u32,
        codes.len() as u32,
        192,
        0,
        0,
        0,
        0,
        0,
        0,
    ]);
    [header, raw, codes, floats(&hulls[1]), floats(&hulls[2])].concat()
}

/// The arch at twice its first size, standing on y = 0.
pub fn union(name: &str, data: Vec<u8>) -> InstanceBuilder {
    part("UnionOperation", name, [0.0, 4.0, 0.0], [12.0, 8.0, 4.0])
        .with_property("InitialSize", vector([6.0, 4.0, 2.0]))
        .with_property("PhysicalConfigData", SharedString::new(data))
}

/// Whole layers of one material, in runs of 256.
fn layers(material: u8, count: usize) -> Vec<u8> {
    [0x80 | material, 255].repeat(count * 4)
}

/// Chunk (-1, 0, 0): grass up to y = 8. Chunk (0, 0, 0): half-full rock, under water up to y = 8.
pub fn shore() -> Vec<u8> {
    let (back_one, on_one) = ([255, 0, 0].repeat(4), [&[0; 9][..], &[1, 0, 0]].concat());
    let rock = [&[0xc8, 127, 0, 200][..], &[0xc8, 127, 254], &[0xc8, 127, 255].repeat(3)].concat();
    [vec![1, 5], back_one, layers(2, 2), layers(0, 30), on_one, rock, layers(1, 1), layers(0, 30)].concat()
}

pub fn terrain(grid: Vec<u8>) -> InstanceBuilder {
    InstanceBuilder::new("Terrain").with_property("SmoothGrid", BinaryString::from(grid))
}
