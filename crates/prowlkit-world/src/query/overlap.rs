//! What is in a volume, and what is nearest to a point.

use glam::{Quat, Vec3};

use super::{Filter, Hit, Nearest, Target};
use crate::error::check_placement;
use crate::shape::{Convex, Core, Impact};
use crate::{Aabb, MAX_COORDINATE, Name, Shape, Solid, SolidId, World, WorldError};

impl World {
    /// Visits the solids that pass the filter and whose bounding boxes touch `area`.
    pub fn for_each_match_in(&self, area: &Aabb, filter: Filter, mut f: impl FnMut(SolidId, &Solid)) {
        self.index.for_each_in(area, filter.wants_others(), |collider| {
            if filter.admits(self, collider) {
                f(collider.id, &self.solids[collider.id]);
            }
        });
    }

    /// The solids that reach into a sphere, in the order of their ids.
    pub fn overlap_sphere(&self, centre: Vec3, radius: f32, filter: Filter) -> Vec<SolidId> {
        let radius = radius.clamp(f32::MIN_POSITIVE, 4.0 * MAX_COORDINATE);
        self.overlap(&Shape::Ball { radius }, centre, Quat::IDENTITY, filter)
    }

    /// The solids that reach into a box, in the order of their ids.
    pub fn overlap_box(&self, centre: Vec3, rotation: Quat, size: Vec3, filter: Filter) -> Vec<SolidId> {
        let size = size.map(|side| side.clamp(f32::MIN_POSITIVE, 8.0 * MAX_COORDINATE));
        self.overlap(&Shape::Block { size }, centre, rotation, filter)
    }

    /// The solids whose true shapes reach into a shape, in the order of their ids.
    pub fn overlap(&self, shape: &Shape, position: Vec3, rotation: Quat, filter: Filter) -> Vec<SolidId> {
        self.collect_overlaps(shape, position, rotation, filter, |solid, probe, area| {
            let mut found = solid.is_closed_mesh() && solid.contains(probe.any_point());
            solid.for_each_piece_in(area, |piece| found = found || probe.overlaps(&piece.near(area)));
            found
        })
    }

    /// Like [`overlap`](Self::overlap), but takes each solid as the box that it fills in its own
    /// frame, as Roblox's `GetPartBoundsInBox` and `GetPartBoundsInRadius` do.
    pub fn overlap_bounds(
        &self,
        shape: &Shape,
        position: Vec3,
        rotation: Quat,
        filter: Filter,
    ) -> Vec<SolidId> {
        self.collect_overlaps(shape, position, rotation, filter, |solid, probe, area| {
            let bounds = solid.shape.local_bounds();
            let position = solid.position + solid.rotation * bounds.centre();
            let block = Convex { core: Core::Block(bounds.size() * 0.5), position, rotation: solid.rotation };
            probe.overlaps(&block.near(area))
        })
    }

    /// The nearest surface within `reach` of the point. Inside a solid, it is the point itself.
    pub fn closest_point(&self, point: Vec3, reach: f32, filter: Filter) -> Option<Hit<'_>> {
        if !point.is_finite() || reach.is_nan() {
            return None;
        }
        // Something is usually near, so a long reach is tried in growing steps.
        let reach = reach.min(4.0 * MAX_COORDINATE);
        let steps = std::iter::successors(Some(8.0 * self.units().stud()), |step| Some(step * 4.0));
        let mut reaches = steps.take_while(|&step| step < reach).chain([reach]);
        reaches.find_map(|reach| self.closest_within(point, reach, filter))
    }

    fn closest_within(&self, point: Vec3, reach: f32, filter: Filter) -> Option<Hit<'_>> {
        let area = Aabb::around(point, Vec3::splat(reach));
        let mut nearest = Nearest::default();
        let mut offer = |target, near: Vec3| {
            let impact = Impact { distance: near.distance(point), normal: (point - near).into() };
            if impact.distance <= reach {
                nearest.offer(target, impact, near);
            }
        };
        self.for_each_match_in(&area, filter, |id, solid| {
            if let Some(near) = solid.closest_point_in(&area, point) {
                offer(Target::Solid(id), near);
            }
        });
        if let Some(terrain) = filter.terrain_of(self) {
            terrain.for_each_triangle_in(&area, &self.streaming, |face, material| {
                if filter.admits_material(material) {
                    offer(
                        Target::Terrain(terrain.name(material)),
                        Convex::triangle(face).closest_point(point),
                    );
                }
            });
        }
        nearest.hit(self)
    }

    fn collect_overlaps(
        &self,
        shape: &Shape,
        position: Vec3,
        mut rotation: Quat,
        filter: Filter,
        meets: impl Fn(&Solid, &Convex, &Aabb) -> bool,
    ) -> Vec<SolidId> {
        let area = match check_placement(&Name::default(), shape, position, &mut rotation) {
            Ok(area) => area,
            // A probe may reach past the world's edge, though not so far that its sums overflow.
            Err(WorldError::OutOfRange { reach, .. }) if reach < 1e8 => shape.bounds(position, rotation),
            Err(_) => return Vec::new(),
        };
        let mut found = Vec::new();
        self.for_each_match_in(&area, filter, |id, solid| {
            let mut met = false;
            shape.for_each_piece_in(position, rotation, &area, |probe| {
                met = met || meets(solid, &probe.near(&solid.bounds()), &area)
            });
            found.extend(met.then_some(id));
        });
        found.sort_unstable();
        found
    }
}
