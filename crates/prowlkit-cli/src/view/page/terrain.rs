//! Terrain for the page, as triangles by material. Of a huge terrain, only what is near the answer.

use std::collections::BTreeMap;

use prowlkit::world::{Aabb, Name, World};
use serde::Serialize;

use crate::view::legend::{Color, opaque};

const MOST_TRIANGLES: usize = 400_000;

#[derive(Serialize)]
pub struct Patch {
    color: Color,
    corners: Vec<f32>,
}

pub fn patches(world: &World, focus: &Aabb) -> Vec<Patch> {
    let mut chunks: Vec<Aabb> = world.terrain_bounds().collect();
    let remoteness = |chunk: &Aabb| (chunk.centre() - focus.centre()).with_y(0.0).length();
    chunks.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));

    let mut by_material: BTreeMap<Name, Vec<f32>> = BTreeMap::new();
    let mut triangles = 0;
    for chunk in &chunks {
        world.for_each_terrain_triangle_in(chunk, |corners, material| {
            // A triangle that spans two chunks is taken once.
            let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
            if middle.cmpge(chunk.min).all() && middle.cmplt(chunk.max).all() {
                let numbers = corners.iter().flat_map(|corner| ((*corner * 20.0).round() / 20.0).to_array());
                by_material.entry(material.clone()).or_default().extend(numbers);
                triangles += 1;
            }
        });
        if triangles > MOST_TRIANGLES {
            break;
        }
    }
    by_material.into_iter().map(|(material, corners)| Patch { color: color_of(&material), corners }).collect()
}

fn color_of(material: &str) -> Color {
    opaque(match material {
        "Water" => return [0x3b, 0x86, 0xb8, 150],
        "Grass" | "LeafyGrass" => 0x6b8f4a,
        "Sand" | "Sandstone" | "Limestone" => 0xcdb98a,
        "Ground" | "Mud" | "WoodPlanks" => 0x7d6548,
        "Snow" | "Ice" | "Glacier" | "Salt" => 0xdde7ee,
        "CrackedLava" | "Brick" => 0xb8583a,
        "Asphalt" | "Basalt" => 0x4b4e54,
        _ => 0x86888b,
    })
}
