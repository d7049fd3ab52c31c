//! A small grid over boxes, for finding the few near a point.

use glam::{Vec2, Vec3Swizzles};
use prowlkit_world::Aabb;

const SIDE: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    origin: Vec2,
    per_unit: f32,
    bounds: Vec<Aabb>,
    first_item: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Sorts `bounds` into a square of the given side. Boxes outside it count as on its rim.
    pub fn new(origin: Vec2, side: f32, bounds: Vec<Aabb>) -> Self {
        let mut grid = Self { origin, per_unit: SIDE as f32 / side, ..Self::default() };
        let mut ends = vec![0u32; SIDE * SIDE + 1];
        for bounds in &bounds {
            grid.for_each_bucket(bounds, |x, z| ends[z * SIDE + x] += 1);
        }
        for bucket in 1..ends.len() {
            ends[bucket] += ends[bucket - 1];
        }
        let mut items = vec![0; ends[SIDE * SIDE] as usize];
        for (index, bounds) in bounds.iter().enumerate().rev() {
            grid.for_each_bucket(bounds, |x, z| {
                ends[z * SIDE + x] -= 1;
                items[ends[z * SIDE + x] as usize] = index as u32;
            });
        }
        (grid.bounds, grid.first_item, grid.items) = (bounds, ends, items);
        grid
    }

    #[inline]
    fn bucket(&self, point: Vec2) -> (usize, usize) {
        let scaled =
            ((point - self.origin) * self.per_unit).clamp(Vec2::ZERO, Vec2::splat((SIDE - 1) as f32));
        (scaled.x as u8 as usize, scaled.y as u8 as usize)
    }

    #[inline]
    fn for_each_bucket(&self, area: &Aabb, mut visit: impl FnMut(usize, usize)) {
        let (low, high) = (self.bucket(area.min.xz()), self.bucket(area.max.xz()));
        for z in low.1..high.1 + 1 {
            for x in low.0..high.0 + 1 {
                visit(x, z);
            }
        }
    }

    /// Visits, once each, the boxes that touch `area`.
    #[inline]
    pub fn for_each_in(&self, area: &Aabb, mut visit: impl FnMut(usize, &Aabb)) {
        self.for_each_bucket(area, |x, z| {
            let bucket = z * SIDE + x;
            for &item in &self.items[self.first_item[bucket] as usize..self.first_item[bucket + 1] as usize] {
                let bounds = &self.bounds[item as usize];
                let touches = (bounds.min.cmple(area.max) & area.min.cmple(bounds.max)).all();
                // A box in several buckets is reported from the first that it shares with the area.
                if touches && self.bucket(bounds.min.xz().max(area.min.xz())) == (x, z) {
                    visit(item as usize, bounds);
                }
            }
        });
    }
}
