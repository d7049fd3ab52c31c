//! Keeps walking bodies out of walls.
//!
//! A body is an upright cylinder that only ever gives way sideways. So each solid is cut to the
//! body's heights and seen from above, where the question is one of a circle and a polygon.

use glam::{Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::outline::Outline;
use crate::shape::SKIN;
use crate::terrain::WATER;
use crate::{Aabb, Hull, MAX_COORDINATE, Shape, Solid, SolidId, World};

/// Enough to work out of a sharp corner.
const MAX_PUSHES: usize = 8;

/// An upright cylinder: the part of a body above what it steps over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    /// The centre of its lower end.
    pub base: Vec3,
    /// The distance to its upper end.
    pub height: f32,
    /// Its radius.
    pub radius: f32,
}

/// Something that cuts into a [`Column`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The solid, or `None` for terrain.
    pub solid: Option<SolidId>,
    /// The way out: horizontal, and of length 1.
    pub normal: Vec3,
    /// How far the column must go that way.
    pub depth: f32,
}

/// The horizontal way from an obstacle to a column's axis, and their distance, which is negative
/// if the axis is inside.
type Clearance = (Vec2, f32);

impl World {
    /// Visits each colliding solid, hull or triangle that cuts into the column.
    pub fn for_each_contact(&self, column: &Column, mut f: impl FnMut(Contact)) {
        let area = column.bounds();
        if !Aabb::around(Vec3::ZERO, Vec3::splat(2.0 * MAX_COORDINATE)).contains(area.min.abs() + area.size())
        {
            return;
        }
        let mut report = |solid, clearance: Option<Clearance>| {
            if let Some((away, distance)) = clearance.filter(|&(_, distance)| distance < column.radius) {
                f(Contact { solid, normal: Vec3::new(away.x, 0.0, away.y), depth: column.radius - distance });
            }
        };
        self.index.obstacles().for_each_in(&area, |slot| {
            let collider = self.index.in_slot(slot);
            let mut report = |clearance| report(Some(collider.id), clearance);
            if !collider.traits.loaded {
                return;
            }
            match upright_axis(collider.rotation).filter(|_| collider.traits.block) {
                Some(up) => report(Some(column.upright_block(
                    collider.position,
                    collider.rotation,
                    collider.half,
                    up,
                ))),
                None => column.solid(&self.solids[collider.id], &area, report),
            }
        });
        if let Some(terrain) = self.terrain() {
            terrain.for_each_triangle_in(&area, &self.streaming, |face, material| {
                if material != WATER {
                    report(None, column.triangle(face));
                }
            });
        }
    }

    /// The horizontal move that frees the column, or comes nearest to it in a gap too narrow.
    pub fn push_out(&self, column: &Column) -> Vec3 {
        let mut offset = Vec3::ZERO;
        for _ in 0..MAX_PUSHES {
            // The deepest goes first, so that the seams of a flat wall do not catch.
            let (mut push, mut deepest, mut contacts) = (Vec3::ZERO, SKIN, 0);
            self.for_each_contact(&Column { base: column.base + offset, ..*column }, |contact| {
                contacts += 1;
                if contact.depth > deepest {
                    (push, deepest) = (contact.normal * contact.depth, contact.depth);
                }
            });
            offset += push;
            if contacts == 0 || push == Vec3::ZERO {
                break;
            }
        }
        offset
    }
}

/// Which of a frame's own axes is vertical, if one is.
#[inline]
fn upright_axis(rotation: Quat) -> Option<usize> {
    let up = (rotation.conjugate() * Vec3A::Y).abs();
    (up.element_sum() - up.max_element() < 1e-5).then(|| up.max_position())
}

impl Column {
    /// A little short at each end, so that a floor or ceiling that only touches is no wall.
    #[inline]
    fn bounds(&self) -> Aabb {
        let side = Vec3::new(self.radius, -2.0 * SKIN, self.radius);
        Aabb::new(self.base - side, self.base + side + Vec3::Y * self.height)
    }

    #[inline]
    fn upright_block(&self, position: Vec3A, rotation: Quat, half: Vec3A, up: usize) -> Clearance {
        let local = rotation.conjugate() * (Vec3A::from(self.base) - position);
        let mut beyond = local.abs() - half;
        beyond[up] = f32::MIN;
        let outside = beyond.max(Vec3A::ZERO);
        let (away, distance) = match outside.length() {
            distance if distance > 0.0 => (outside / distance, distance),
            _ => (Vec3A::AXES[beyond.max_position()], beyond.max_element()),
        };
        ((rotation * away.copysign(local)).xz(), distance)
    }

    fn solid(&self, solid: &Solid, area: &Aabb, mut report: impl FnMut(Option<Clearance>)) {
        match solid.shape {
            Shape::Mesh(_) => solid.for_each_triangle_in(area, |face| report(self.triangle(face))),
            Shape::Cylinder { radius, .. } if upright_axis(solid.rotation) == Some(0) => {
                report(Some(self.circle(solid.position, radius)));
            }
            Shape::Ball { radius } => {
                let rise = (area.min.y - solid.position.y).max(solid.position.y - area.max.y).max(0.0);
                report(
                    (rise < radius)
                        .then(|| self.circle(solid.position, (radius * radius - rise * rise).sqrt())),
                );
            }
            _ => solid.shape.for_each_hull_in(
                &area.seen_from(solid.position, solid.rotation),
                |hull, scale| {
                    report(self.hull(solid, hull, scale));
                },
            ),
        }
    }

    fn circle(&self, centre: Vec3, radius: f32) -> Clearance {
        let offset = (self.base - centre).xz();
        (offset.normalize_or(Vec2::X), offset.length() - radius)
    }

    fn hull(&self, solid: &Solid, hull: &Hull, scale: Vec3) -> Option<Clearance> {
        let undo = solid.rotation.conjugate();
        let (up, half_height) = (undo * Vec3::Y, self.height * 0.5);
        let centre = undo * (self.base - solid.position) + up * half_height;
        // Most hulls near a body are the ramp that it stands on, and one face tells them apart.
        let parts_them = |plane: &glam::Vec4| {
            let normal = plane.truncate() / scale;
            let rise = normal.dot(up);
            let reach = self.radius * (normal - up * rise).length() + half_height * rise.abs();
            normal.dot(centre) - plane.w >= reach
        };
        if hull.planes().iter().any(parts_them) {
            return None;
        }
        let corner = |index: u16| {
            solid.position - self.base + solid.rotation * (hull.points()[usize::from(index)] * scale)
        };
        Outline::of(hull.edges().iter().map(|edge| edge.map(corner)), self.height).clearance()
    }

    fn triangle(&self, corners: [Vec3; 3]) -> Option<Clearance> {
        let [a, b, c] = corners.map(|corner| corner - self.base);
        let (away, distance) = Outline::of([[a, b], [b, c], [c, a]].into_iter(), self.height).clearance()?;
        if distance > 0.0 {
            return Some((away, distance));
        }
        // The nearest edge may lead into the next triangle, so leave by the front.
        let facing = (b - a).cross(c - a).try_normalize()?.xz();
        (facing.length() > 0.01).then(|| (facing.normalize(), 0.0))
    }
}
