//! Moves a shape in a straight line until it touches something.

use glam::{Quat, Vec3};

use super::{Filter, Hit, Nearest, Target};
use crate::error::check_placement;
use crate::shape::{Convex, Ray};
use crate::{Aabb, MAX_COORDINATE, Name, Shape, World};

impl World {
    /// The first thing that a moving sphere touches. See [`sweep`](Self::sweep).
    pub fn sweep_sphere(&self, centre: Vec3, radius: f32, travel: Vec3, filter: Filter) -> Option<Hit<'_>> {
        self.sweep(&Shape::Ball { radius }, centre, Quat::IDENTITY, travel, filter)
    }

    /// The first thing that a moving box touches. See [`sweep`](Self::sweep).
    pub fn sweep_box(
        &self,
        centre: Vec3,
        rotation: Quat,
        size: Vec3,
        travel: Vec3,
        filter: Filter,
    ) -> Option<Hit<'_>> {
        self.sweep(&Shape::Block { size }, centre, rotation, travel, filter)
    }

    /// The first thing that a shape touches as it moves by `travel`. The hit's distance is how far
    /// the shape went, and its position is the point of contact.
    ///
    /// A convex solid, or a triangle, that the shape overlaps at the start is not hit. A shape of
    /// no size hits nothing.
    pub fn sweep(
        &self,
        shape: &Shape,
        position: Vec3,
        mut rotation: Quat,
        travel: Vec3,
        filter: Filter,
    ) -> Option<Hit<'_>> {
        let bounds = check_placement(&Name::default(), shape, position, &mut rotation).ok()?;
        let ray = Ray::new(bounds.centre(), travel)?;
        let mut ray = ray.within(ray.reach.min(4.0 * MAX_COORDINATE));
        let half = bounds.size() * 0.5;
        let swept = |ray: &Ray| Aabb::from_points([ray.at(0.0), ray.at(ray.reach)]).grown(half);

        let mut nearest = Nearest::default();
        let mut meet = |target, other: &Convex, mut ray: Ray| {
            shape.for_each_piece_in(position, rotation, &bounds, |piece| {
                if let Some((impact, point)) = piece.sweep(&ray, other) {
                    ray.reach = nearest.offer(target, impact, point);
                }
            });
            ray.reach
        };
        for tree in self.index.trees(filter.wants_others()) {
            ray.reach = tree.along(&ray, half, |slot, mut reach| {
                let collider = self.index.in_slot(slot);
                if filter.admits(self, collider) {
                    let area = swept(&ray.within(reach));
                    self.solids[collider.id].for_each_piece_in(&area, |piece| {
                        reach = meet(Target::Solid(collider.id), &piece.near(&area), ray.within(reach));
                    });
                }
                reach
            });
        }
        if let Some(terrain) = filter.terrain_of(self) {
            terrain.along(&ray, half, &self.streaming, |face, material, reach| {
                if !filter.admits_material(material) {
                    return reach;
                }
                meet(Target::Terrain(terrain.name(material)), &Convex::triangle(face), ray.within(reach))
            });
        }
        nearest.hit(self)
    }
}
