//! Finds the floor that a point in space means.

use glam::{Vec3, Vec3Swizzles};
use prowlkit_world::{Aabb, Name};

use super::{NavMesh, Tile};
use crate::PathOptions;
use crate::flat::{contains, is_sane, nearest_in};

/// A body's root is at most this share of its height above its feet.
const ROOT_SHARE: f32 = 0.7;
/// How little it counts against a floor that the point is up to a root's height above it.
const ROOT_WEIGHT: f32 = 0.15;
/// How far below and above a point its floor may be, in agent heights.
const DEPTH: f32 = 4.0;
const RISE: f32 = 0.5;

/// A point on the navmesh that remembers its polygon, so that going on from it is cheap.
///
/// It stays safe to use after the navmesh changes: it is then looked up again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Where it is, on the floor.
    pub position: Vec3,
    pub(crate) polygon: u32,
    serial: u32,
}

impl NavMesh {
    /// The walkable point nearest to `point`, within half a tile (32 studs, 9 m) sideways.
    ///
    /// `point` may be a body's root: a floor beneath it is preferred to one as near above.
    pub fn nearest(&self, point: Vec3) -> Option<Spot> {
        self.nearest_within(point, self.snap_distance(&PathOptions::default()))
            .filter(|spot| self.remoteness(point, spot.position) <= self.profile.radius.powi(2))
            .or_else(|| self.nearest_within(point, self.grid.tile_size() / 2.0))
    }

    /// As [`nearest`](Self::nearest), within `reach` sideways.
    pub fn nearest_within(&self, point: Vec3, reach: f32) -> Option<Spot> {
        self.directly_under(point).or_else(|| self.nearest_where(point, reach, self.profile.height, |_| true))
    }

    /// Where a search with these options would put `point` on the floor.
    pub fn snap(&self, point: Vec3, options: &PathOptions) -> Option<Spot> {
        self.nearest_within(point, self.snap_distance(options))
    }

    /// The region's label, or else the material, at a spot. Empty if its floor is gone.
    pub fn label_at(&self, spot: Spot) -> &Name {
        static NONE: Name = Name::new_static("");
        self.refresh(spot).map_or(&NONE, |spot| self.network.area_of(spot.polygon).label())
    }

    pub(crate) fn snap_distance(&self, options: &PathOptions) -> f32 {
        options.snap_distance.unwrap_or((1.75 * self.profile.radius).max(2.0 * self.profile.units.stud()))
    }

    #[inline]
    pub(crate) fn spot(&self, polygon: u32, position: Vec3) -> Spot {
        Spot { position, polygon, serial: self.network.shapes[polygon].serial }
    }

    /// The spot itself while its polygon exists, and otherwise the nearest floor.
    #[inline]
    pub(crate) fn refresh(&self, spot: Spot) -> Option<Spot> {
        match self.network.shapes.get(spot.polygon) {
            Some(shape) if shape.serial == spot.serial => Some(spot),
            _ => self.nearest(spot.position),
        }
    }

    /// The usual case: the point is on a floor, or is the root of a body that stands on one.
    #[inline]
    fn directly_under(&self, point: Vec3) -> Option<Spot> {
        let (below, above) = (self.profile.height * ROOT_SHARE, self.profile.height * 0.1);
        let column = Aabb { min: point - Vec3::Y * below, max: point + Vec3::Y * above };
        let tile = self.tiles.get(&self.grid.tile_at(point.xz()))?;
        let mut found = None;
        tile.buckets.for_each_in(&column, |index, _| {
            let shape = &self.network.shapes[tile.polygons[index]];
            if found.is_none() && contains(&shape.corners, point.xz()) {
                let position = shape.on_floor(point.xz());
                found = column.contains(position).then(|| self.spot(tile.polygons[index], position));
            }
        });
        found
    }

    /// The nearest point of the polygons that `accept` takes. Heights are searched in proportion to `height`.
    pub(crate) fn nearest_where(
        &self,
        point: Vec3,
        reach: f32,
        height: f32,
        accept: impl Fn(u32) -> bool,
    ) -> Option<Spot> {
        if !is_sane(point) {
            return None;
        }
        let area = Aabb {
            min: point - Vec3::new(reach, height * DEPTH, reach),
            max: point + Vec3::new(reach, height * RISE, reach),
        };
        let mut best: Option<(f32, Spot)> = None;
        self.for_each_polygon_in(&area, |polygon, bounds| {
            let beaten = |remoteness: f32| best.is_some_and(|(least, _)| remoteness > least);
            if beaten(self.remoteness(point, point.max(bounds.min).min(bounds.max))) || !accept(polygon) {
                return;
            }
            let shape = &self.network.shapes[polygon];
            let position = shape.on_floor(nearest_in(&shape.corners, point.xz()));
            let remoteness = self.remoteness(point, position);
            let in_reach = position.xz().distance(point.xz()) <= reach
                && (area.min.y..=area.max.y).contains(&position.y);
            if in_reach && best.is_none_or(|(least, _)| remoteness < least) {
                best = Some((remoteness, self.spot(polygon, position)));
            }
        });
        best.map(|(_, spot)| spot)
    }

    /// How unlikely it is that `point` means `floor`, as a squared distance.
    #[inline]
    fn remoteness(&self, point: Vec3, floor: Vec3) -> f32 {
        let above = point.y - floor.y;
        let forgiven = above.max(0.0).min(self.profile.height * ROOT_SHARE) * (1.0 - ROOT_WEIGHT);
        point.xz().distance_squared(floor.xz()) + (above - forgiven).powi(2)
    }

    /// Visits each polygon whose bounds touch `area`.
    #[inline]
    pub(crate) fn for_each_polygon_in(&self, area: &Aabb, mut visit: impl FnMut(u32, &Aabb)) {
        if area.min.is_nan() || area.max.is_nan() {
            return;
        }
        let range = self.grid.tiles_over(area, 0.0);
        let search =
            |tile: &Tile| tile.buckets.for_each_in(area, |index, bounds| visit(tile.polygons[index], bounds));
        if range.count() <= self.tiles.len().max(9) as u64 {
            range.keys().filter_map(|key| self.tiles.get(&key)).for_each(search);
        } else {
            self.sorted_tiles()
                .into_iter()
                .filter(|&(key, _)| range.contains(key))
                .map(|(_, tile)| tile)
                .for_each(search);
        }
    }
}
