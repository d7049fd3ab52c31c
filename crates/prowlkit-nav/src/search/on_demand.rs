//! Finds a path while baking no more of the world than that path needs.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::World;
use rustc_hash::FxHashSet;

use crate::bake::TileKey;
use crate::flat::is_sane;
use crate::{NavMesh, Path, PathError, PathOptions};

/// A level with no more tiles than this left to bake is baked whole.
const FEW_TILES: usize = 128;
/// A route is good enough when nothing unbaked could beat it by this share.
const GOOD_ENOUGH: f32 = 0.01;

impl NavMesh {
    /// As [`find_path`](Self::find_path), on a navmesh made [on demand](Self::on_demand): it bakes around
    /// the straight line and the world's links, and then wider, until the answer cannot change.
    pub fn find_path_on_demand(
        &mut self,
        world: &World,
        from: Vec3,
        to: Vec3,
        options: &PathOptions,
    ) -> Result<Path, PathError> {
        if !is_sane(from)
            || !is_sane(to)
            || options.max_distance.is_some_and(|limit| from.distance(to) > limit)
        {
            return self.find_path(from, to, options);
        }
        let (grid, ends) = (self.grid, [from.xz(), to.xz()]);
        let link_ends: FxHashSet<TileKey> = world
            .links()
            .flat_map(|(_, link)| [link.start, link.end])
            .map(|end| grid.tile_at(end.xz()))
            .collect();
        // The shortest that a route through a tile could be.
        let least_through = |key: TileKey| {
            let (low, high) = (grid.tile_corner(key), grid.tile_corner(key.offset(1, 1)));
            ends.iter().map(|end: &Vec2| end.distance(end.max(low).min(high))).sum::<f32>()
        };
        let cheapest = options.costs.iter().fold(1.0f32, |least, (_, cost)| least.min(cost));
        let straight = ends[0].distance(ends[1]);
        let mut longest = straight + grid.tile_size() / 4.0;
        loop {
            let all = self.unbaked_tiles().len() <= FEW_TILES;
            let wanted = self
                .unbaked_tiles()
                .iter()
                .copied()
                .filter(|&key| all || least_through(key) <= longest || link_ends.contains(&key));
            self.bake_tiles(world, wanted.collect::<Vec<_>>());
            let answer = self.find_path(from, to, options);
            let wider = straight + (longest - straight) * 4.0;
            let next = match &answer {
                _ if self.unbaked_tiles().is_empty() || !wider.is_finite() => return answer,
                Ok(Path { partial: None, cost, .. }) => (cost / cheapest * (1.0 - GOOD_ENOUGH)).min(wider),
                Ok(Path { partial: Some(error), .. }) | Err(error)
                    if self.could_change(error, from, to, options) =>
                {
                    wider
                }
                _ => return answer,
            };
            if next <= longest {
                return answer;
            }
            longest = next;
        }
    }

    /// Whether baking more could turn this failure into a path.
    fn could_change(&self, error: &PathError, from: Vec3, to: Vec3, options: &PathOptions) -> bool {
        match (error, self.snap(from, options), self.snap(to, options)) {
            (PathError::Forbidden, _, Some(goal)) => {
                super::Prices::new(self, options).of_polygon(&self.network, goal.polygon).is_finite()
            }
            (PathError::Disconnected, Some(start), Some(goal)) => {
                let onward = self.reachable_from(start.polygon);
                self.borders_unbaked(onward)
                    && self.borders_unbaked(|polygon| self.connects(polygon, goal.polygon))
            }
            _ => false,
        }
    }

    /// Whether a floor that `accept` takes lies in a tile next to one that is not baked.
    fn borders_unbaked(&self, accept: impl Fn(u32) -> bool) -> bool {
        let on_rim = |key: &TileKey| key.with_neighbours().any(|near| self.unbaked_tiles().contains(&near));
        let mut patches =
            self.tiles.iter().filter(|(key, _)| on_rim(key)).flat_map(|(_, tile)| &tile.patches);
        patches.any(|&patch| {
            self.network.patches[patch].polygons.first().is_some_and(|&(polygon, _)| accept(polygon))
        })
    }
}
