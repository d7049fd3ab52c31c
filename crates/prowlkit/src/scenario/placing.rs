//! Chooses where actors first stand: on floor that they fit on, and clear of each other.

use rustc_hash::FxHashMap;

use super::actor::Start;
use crate::nav::{NavMesh, Rng};
use crate::world::{Vec3, World};

/// Draws before a crowded place is accepted. The crowd then pushes itself apart.
const ATTEMPTS: usize = 30;
/// How far from a named place its floor may be, in the agent's heights: a model's middle is not on the floor.
const REACH: f32 = 3.0;

/// Hands out standing room.
pub struct Placer {
    rng: Rng,
    cell: f32,
    taken: FxHashMap<[i32; 2], Vec<(Vec3, f32)>>,
}

impl Placer {
    /// A placer for actors none of whom is wider than `largest_radius`.
    pub fn new(seed: u64, largest_radius: f32) -> Self {
        Self { rng: Rng::with_seed(seed), cell: 2.0 * largest_radius, taken: FxHashMap::default() }
    }

    /// Feet for an agent of `mesh`, or `None` if there is no floor for it there.
    pub fn place(&mut self, start: Start, world: &World, mesh: &NavMesh) -> Option<Vec3> {
        let (radius, reach) = (mesh.profile().radius, REACH * mesh.profile().height);
        let floor_at = |point| {
            mesh.nearest(point).or_else(|| mesh.nearest_within(point, reach)).map(|spot| spot.position)
        };
        let feet = match start {
            Start::Exactly(point) => point,
            Start::Near(point, 0.0) => floor_at(point)?,
            Start::Near(point, spread) => {
                let centre = floor_at(point)?;
                self.draw(radius, |rng| mesh.random_near(centre, spread, rng)).unwrap_or(centre)
            }
            Start::Anywhere => {
                let spawns = world.spawns();
                let from_spawn = |rng: &mut Rng| mesh.random_reachable(floor_at(*rng.choice(spawns)?)?, rng);
                self.draw(radius, from_spawn).or_else(|| {
                    let floor = mesh.largest_floor()?;
                    self.draw(radius, |rng| mesh.random_reachable(floor, rng))
                })?
            }
        };
        self.taken.entry(self.cell_of(feet)).or_default().push((feet, radius));
        Some(feet)
    }

    fn draw(&mut self, radius: f32, point: impl Fn(&mut Rng) -> Option<Vec3>) -> Option<Vec3> {
        let mut chosen = None;
        for _ in 0..ATTEMPTS {
            chosen = point(&mut self.rng).or(chosen);
            if chosen.is_some_and(|feet| self.is_free(feet, radius)) {
                break;
            }
        }
        chosen
    }

    fn is_free(&self, feet: Vec3, radius: f32) -> bool {
        let [x, z] = self.cell_of(feet);
        let around = (0..9).map(|index| [x.saturating_add(index % 3 - 1), z.saturating_add(index / 3 - 1)]);
        around
            .filter_map(|cell| self.taken.get(&cell))
            .flatten()
            .all(|&(other, other_radius)| feet.distance(other) >= radius + other_radius)
    }

    fn cell_of(&self, point: Vec3) -> [i32; 2] {
        [point.x, point.z].map(|value| (value / self.cell).floor() as i32)
    }
}
