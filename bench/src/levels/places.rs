//! Random places to start and end at, spread evenly over the floor.

use std::collections::BTreeMap;

use prowlkit_nav::{NavMesh, Rng};
use prowlkit_world::Vec3;

/// The triangles of some floors, each with the total area up to and including it.
pub struct Places(Vec<(f32, [Vec3; 3])>);

impl Places {
    /// The connected floor with the most polygons, which is where searches are hardest.
    pub fn main_floor(mesh: &NavMesh) -> Self {
        let main = busiest_island(mesh);
        Self::on(mesh, |island| Some(island) == main)
    }

    /// Every floor but the main one.
    pub fn other_floors(mesh: &NavMesh) -> Self {
        let main = busiest_island(mesh);
        Self::on(mesh, |island| Some(island) != main)
    }

    fn on(mesh: &NavMesh, is_wanted: impl Fn(u32) -> bool) -> Self {
        let (mut triangles, mut total) = (Vec::new(), 0.0);
        for polygon in mesh.polygons().filter(|polygon| is_wanted(polygon.island())) {
            let corners = polygon.corners();
            for pair in corners[1..].windows(2) {
                total += (pair[0] - corners[0]).cross(pair[1] - corners[0]).length();
                triangles.push((total, [corners[0], pair[0], pair[1]]));
            }
        }
        Self(triangles)
    }

    /// One place, unless there is no floor.
    pub fn pick(&self, rng: &mut Rng) -> Option<Vec3> {
        let at = self.0.last()?.0 * rng.f32();
        let (_, [a, b, c]) = *self.0.get(self.0.partition_point(|(total, _)| *total < at))?;
        Some(a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()))
    }
}

fn busiest_island(mesh: &NavMesh) -> Option<u32> {
    let mut counts = BTreeMap::new();
    mesh.polygons().for_each(|polygon| *counts.entry(polygon.island()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(island, _)| island)
}
