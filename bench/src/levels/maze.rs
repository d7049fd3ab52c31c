//! A maze with a few loops: a random spanning tree, less a tenth of its walls.

use std::collections::BTreeSet;

use prowlkit_nav::Rng;
use prowlkit_world::{Solid, Vec3};

const CORRIDOR: f32 = 20.0;
const REMOVED_SHARE: f32 = 0.1;

/// The walls on a square of ground with its corner at the origin.
pub fn build(size: f32, rng: &mut Rng) -> Vec<Solid> {
    let count = (size / CORRIDOR) as usize;
    let openings = carve(count, rng);
    let mut walls = Vec::new();
    for cell in 0..count * count {
        let (column, row) = (cell % count + 1, cell / count + 1);
        let corner = Vec3::new(column as f32, 0.0, row as f32) * CORRIDOR;
        for (neighbour, is_inner, along) in
            [(cell + 1, column < count, Vec3::Z), (cell + count, row < count, Vec3::X)]
        {
            if is_inner && !openings.contains(&(cell, neighbour)) && rng.f32() >= REMOVED_SHARE {
                let min = corner - along * CORRIDOR - Vec3::new(0.5, 0.0, 0.5);
                walls.push(Solid::block("Hedge", min, corner + Vec3::new(0.5, 12.0, 0.5)));
            }
        }
    }
    walls
}

/// The pairs of cells, lower first, that a depth-first walk passes between.
fn carve(count: usize, rng: &mut Rng) -> BTreeSet<(usize, usize)> {
    let mut openings = BTreeSet::new();
    let mut seen = vec![false; count * count];
    let mut trail = vec![0];
    while let Some(&cell) = trail.last() {
        seen[cell] = true;
        let (column, row) = (cell % count, cell / count);
        let neighbours = [
            (column > 0).then(|| cell - 1),
            (column + 1 < count).then(|| cell + 1),
            (row > 0).then(|| cell - count),
            (row + 1 < count).then(|| cell + count),
        ];
        let fresh: Vec<_> = neighbours.into_iter().flatten().filter(|&next| !seen[next]).collect();
        if let Some(next) = rng.choice(fresh) {
            openings.insert((cell.min(next), cell.max(next)));
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    openings
}
