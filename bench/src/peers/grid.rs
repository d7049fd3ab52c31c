//! Sorts a level's triangles into the tiles that Recast and its port bake one at a time.

use std::collections::BTreeMap;

use prowlkit_world::{Aabb, Vec3};

use super::Settings;

/// Each tile's triangles, by the tile's column and row.
pub type Sorted = BTreeMap<[i32; 2], Vec<[Vec3; 3]>>;

/// Where the tiles lie.
#[derive(Clone, Copy)]
pub struct Grid {
    settings: Settings,
    /// Around every triangle.
    pub bounds: Aabb,
}

impl Grid {
    /// The grid over these triangles, and those that reach into each tile or its border.
    pub fn sort(triangles: &[[Vec3; 3]], settings: Settings) -> (Self, Sorted) {
        let mut bounds = Aabb::from_points(triangles.as_flattened().iter().copied());
        // Room for a crate on the highest floor.
        bounds.max.y += 2.0 * settings.height as f32 * settings.cell_height;
        let (grid, mut sorted) = (Self { settings, bounds }, Sorted::new());
        for &face in triangles {
            grid.tiles_under(Aabb::from_points(face))
                .for_each(|place| sorted.entry(place).or_default().push(face));
        }
        (grid, sorted)
    }

    /// The tiles that read anything within `area`.
    pub fn tiles_under(self, area: Aabb) -> impl Iterator<Item = [i32; 2]> {
        let Aabb { min, max } = self.with_border(area);
        let [low, high] = [min, max].map(|corner| {
            ((corner.clamp(self.bounds.min, self.bounds.max) - self.bounds.min) / self.settings.tile_width())
                .as_ivec3()
        });
        (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| [x, z]))
    }

    /// What a tile reads: its own box and its border.
    pub fn area_of(&self, [x, z]: [i32; 2]) -> Aabb {
        let width = self.settings.tile_width();
        let min = self.bounds.min + Vec3::new(x as f32, 0.0, z as f32) * width;
        self.with_border(Aabb { min, max: (min + width).with_y(self.bounds.max.y) })
    }

    fn with_border(&self, area: Aabb) -> Aabb {
        area.grown(Vec3::splat(self.settings.border() as f32 * self.settings.cell).with_y(0.0))
    }
}
