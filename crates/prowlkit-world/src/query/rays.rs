//! Rays: the nearest hit, line of sight, and the vertical probes of walking bodies.

use glam::{Vec3, Vec3A};

use super::{Filter, Hit, Nearest, Target};
use crate::bvh::STOP;
use crate::shape::{Impact, Ray, SKIN, Shape};
use crate::world::Collider;
use crate::{Aabb, World};

/// Which of its hits a mesh must find.
#[derive(Clone, Copy)]
enum Wanted {
    Nearest,
    Any,
}

impl World {
    /// The first thing on the way from `origin` to `origin + travel`.
    ///
    /// A convex solid that the ray starts in is not hit. Meshes and terrain are hit on both sides.
    pub fn raycast(&self, origin: Vec3, travel: Vec3, filter: Filter) -> Option<Hit<'_>> {
        let ray = Ray::new(origin, travel)?;
        let mut nearest = Nearest::default();
        self.trace(&ray, &filter, Wanted::Nearest, |target, impact| {
            nearest.offer(target, impact, ray.at(impact.distance))
        });
        nearest.hit(self)
    }

    /// Whether nothing lies between the points. Quicker than a ray, as any hit settles it.
    ///
    /// A surface that `to` lies on does not hide it.
    pub fn line_of_sight(&self, from: Vec3, to: Vec3, filter: Filter) -> bool {
        match Ray::new(from, to - from) {
            Some(ray) if ray.reach > ray.slack() => {
                self.trace(&ray.within(ray.reach - ray.slack()), &filter, Wanted::Any, |_, _| STOP) >= 0.0
            }
            _ => from.is_finite() && to.is_finite(),
        }
    }

    /// The first colliding surface at most `depth` straight below the point.
    pub fn floor_below(&self, point: Vec3, depth: f32) -> Option<Hit<'_>> {
        self.probe(&Ray { origin: point.into(), direction: Vec3A::NEG_Y, reach: depth.min(f32::MAX) })
    }

    /// The first colliding surface at most `height` straight above the point.
    pub fn ceiling_above(&self, point: Vec3, height: f32) -> Option<Hit<'_>> {
        self.probe(&Ray { origin: point.into(), direction: Vec3A::Y, reach: height.min(f32::MAX) })
    }

    /// A vertical ray is its own bounding box, so the cheaper search by box serves it.
    #[inline]
    fn probe(&self, ray: &Ray) -> Option<Hit<'_>> {
        if !ray.origin.is_finite() {
            return None;
        }
        let area = Aabb::from_points([ray.at(0.0), ray.at(ray.reach)]).grown(Vec3::splat(2.0 * SKIN));
        let mut nearest = Nearest::default();
        let mut ray = *ray;
        self.index.obstacles().for_each_in(&area, |slot| {
            let collider = self.index.in_slot(slot);
            if collider.traits.loaded
                && let Some(impact) = self.strike(&ray, collider, Wanted::Nearest)
            {
                ray.reach = nearest.offer(Target::Solid(collider.id), impact, ray.at(impact.distance));
            }
        });
        self.trace_terrain(&ray, &Filter::COLLIDING, |target, impact| {
            nearest.offer(target, impact, ray.at(impact.distance))
        });
        nearest.hit(self)
    }

    /// Reports hits to `meet`, which returns the reach that is left. Returns the last reach.
    #[inline]
    fn trace<'w>(
        &'w self,
        ray: &Ray,
        filter: &Filter,
        wanted: Wanted,
        mut meet: impl FnMut(Target<'w>, Impact) -> f32,
    ) -> f32 {
        let mut ray = *ray;
        for tree in self.index.trees(filter.wants_others()) {
            ray.reach = tree.along(&ray, Vec3::ZERO, |slot, reach| {
                let collider = self.index.in_slot(slot);
                match self.strike(&ray.within(reach), collider, wanted) {
                    Some(impact) if filter.admits(self, collider) => meet(Target::Solid(collider.id), impact),
                    _ => reach,
                }
            });
        }
        self.trace_terrain(&ray, filter, meet)
    }

    #[inline]
    fn trace_terrain<'w>(
        &'w self,
        ray: &Ray,
        filter: &Filter,
        mut meet: impl FnMut(Target<'w>, Impact) -> f32,
    ) -> f32 {
        let Some(terrain) = filter.terrain_of(self) else { return ray.reach };
        terrain.along(ray, Vec3::ZERO, &self.streaming, |face, material, reach| {
            match ray.within(reach).triangle(face) {
                Some((impact, _)) if filter.admits_material(material) => {
                    meet(Target::Terrain(terrain.name(material)), impact)
                }
                _ => reach,
            }
        })
    }

    #[inline]
    fn strike(&self, ray: &Ray, collider: &Collider, wanted: Wanted) -> Option<Impact> {
        let local = ray.seen_from(collider.position, collider.rotation);
        let impact = if collider.traits.block {
            local.block(collider.half)
        } else {
            match (&self.solids[collider.id].shape, wanted) {
                (Shape::Mesh(mesh), Wanted::Any) => mesh.cast_any(&local),
                (shape, _) => local.shape(shape),
            }
        }?;
        Some(Impact { normal: collider.rotation * impact.normal, ..impact })
    }
}
