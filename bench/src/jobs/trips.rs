//! The errands of a crowd, and how well its members keep apart.

use std::collections::HashMap;
use std::ops::Range;

use prowlkit_nav::{NavMesh, Rng};
use prowlkit_world::Vec3;

use crate::levels::Places;
use crate::peers::{Crowd, Query};

/// Straight distances from start to goal, in studs.
const DISTANCES: Range<f32> = 200.0..400.0;

/// Starts and goals that both navmeshes join. No two starts overlap, and no two goals.
pub fn choose(mesh: &NavMesh, mut peer: Option<Query>, count: usize, rng: &mut Rng) -> Vec<[Vec3; 2]> {
    let places = Places::main_floor(mesh);
    let width = 2.0 * mesh.profile().radius;
    let mut taken = [Discs::new(width), Discs::new(width)];
    let mut attempt = || {
        let (mut from, mut to) = (places.pick(rng)?, places.pick(rng)?);
        DISTANCES.contains(&from.distance(to)).then_some(())?;
        if let Some(peer) = &mut peer {
            (from, to) = (peer.nearest(from)?, peer.nearest(to)?);
            peer.find_corridor(from, to).filter(|corridor| corridor.len() <= Crowd::LONGEST_CORRIDOR)?;
        }
        let is_free = taken.iter().zip([from, to]).all(|(discs, end)| discs.overlaps(end).next().is_none());
        (is_free && mesh.is_reachable(from, to)).then_some(())?;
        taken.iter_mut().zip([from, to]).for_each(|(discs, end)| discs.add(end));
        Some([from, to])
    };
    (0..1000 * count).filter_map(|_| attempt()).take(count).collect()
}

/// Overlap between agents, summed over the moments observed.
#[derive(Default)]
pub struct Separation {
    agents: usize,
    overlapping: usize,
    depth: f64,
}

impl Separation {
    /// Overlaps shallower than this share of the radius are only a touch.
    const TOUCH: f32 = 0.1;

    /// Counts one moment.
    pub fn observe(&mut self, positions: &[Vec3], radius: f32) {
        let mut discs = Discs::new(2.0 * radius);
        for &position in positions {
            for depth in discs.overlaps(position).filter(|&depth| depth > Self::TOUCH * radius) {
                self.overlapping += 1;
                self.depth += f64::from(depth);
            }
            discs.add(position);
        }
        self.agents += positions.len();
    }

    /// Overlapping pairs per hundred agents.
    pub fn overlapping_percent(&self) -> f64 {
        100.0 * self.overlapping as f64 / self.agents as f64
    }

    /// How deep those overlaps are.
    pub fn mean_overlap(&self) -> f64 {
        self.depth / self.overlapping.max(1) as f64
    }
}

/// Bodies of one width, in a grid.
struct Discs {
    width: f32,
    cells: HashMap<[i32; 2], Vec<Vec3>>,
}

impl Discs {
    fn new(width: f32) -> Self {
        Self { width, cells: HashMap::new() }
    }

    fn cell(&self, point: Vec3) -> [i32; 2] {
        [point.x, point.z].map(|coordinate| (coordinate / self.width).floor() as i32)
    }

    fn add(&mut self, point: Vec3) {
        self.cells.entry(self.cell(point)).or_default().push(point);
    }

    /// How deeply a body at `point` overlaps each one that it touches.
    fn overlaps(&self, point: Vec3) -> impl Iterator<Item = f32> {
        let [x, z] = self.cell(point);
        let near =
            (x - 1..=x + 1).flat_map(move |x| (z - 1..=z + 1).filter_map(move |z| self.cells.get(&[x, z])));
        near.flatten().map(move |other| self.width - other.distance(point)).filter(|&depth| depth > 0.0)
    }
}
