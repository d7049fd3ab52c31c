//! Reads `[vertices, polygons, pairs]` as JSON, and prints polyanya's time and path lengths.

use std::error::Error;

use cpu_time::ProcessTime;
use glam::{Vec3, Vec3Swizzles};
use polyanya::{Layer, Mesh, Polygon, Vertex};

type Input = (Vec<Vec3>, Vec<Vec<u32>>, Vec<[Vec3; 2]>);

fn main() -> Result<(), Box<dyn Error>> {
    let (vertices, polygons, pairs): Input = serde_json::from_reader(std::io::stdin().lock())?;
    let mesh = build(&vertices, polygons)?;
    let length = |pair: &[Vec3; 2]| {
        let [from, to] = pair.map(|end| mesh.get_closest_point_at_height(end.xz(), end.y));
        Some(mesh.path(from?, to?)?.length)
    };
    let start = ProcessTime::now();
    let lengths: Vec<_> = pairs.iter().map(length).collect();
    let ms = start.elapsed().as_secs_f64() * 1e3;
    println!("{}", serde_json::json!({ "ms": ms, "lengths": lengths }));
    Ok(())
}

fn build(corners: &[Vec3], polygons: Vec<Vec<u32>>) -> Result<Mesh, Box<dyn Error>> {
    let mut vertices: Vec<_> = corners.iter().map(|corner| Vertex::new(corner.xz(), Vec::new())).collect();
    for (index, polygon) in (0..).zip(&polygons) {
        polygon.iter().for_each(|&corner| vertices[corner as usize].polygons.push(index));
    }
    // Recast winds its polygons the other way.
    let polygons =
        polygons.into_iter().map(|corners| Polygon::new(corners.into_iter().rev().collect(), false));
    let mut layer = Layer::new(vertices, polygons.collect())?;
    layer.set_heights(corners.iter().map(|corner| corner.y).collect())?;
    let mut mesh = Mesh { layers: vec![layer], ..Mesh::default() };
    mesh.reorder_neighbors_ccw_and_fix_corners();
    mesh.update_is_one_way();
    mesh.bake();
    Ok(mesh)
}
