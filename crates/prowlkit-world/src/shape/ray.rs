//! Where a ray meets each kind of shape.
//!
//! A ray that starts inside a convex shape misses it. One that starts on its surface, heading
//! in, hits at once.

use glam::{Quat, Vec3, Vec3A};

use super::{Hull, Shape};
use crate::Aabb;

/// Shapes count as this much wider when deciding whether a ray meets them, so that rounding never
/// lets one through the seam between two that touch. Distances are to the true surface.
pub(crate) const SKIN: f32 = 5e-4;

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec3A,
    /// Of length 1.
    pub direction: Vec3A,
    pub reach: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub distance: f32,
    /// Of any length: most impacts are never reported, so it is normalised later.
    pub normal: Vec3A,
}

impl Ray {
    /// `None` if there is no travel, or either argument is not finite.
    #[inline]
    pub(crate) fn new(origin: Vec3, travel: Vec3) -> Option<Self> {
        let (origin, travel) = (Vec3A::from(origin), Vec3A::from(travel));
        let mut reach = travel.length();
        if reach == f32::INFINITY {
            reach = (travel.as_dvec3().length() as f32).min(f32::MAX);
        }
        let direction = travel / reach;
        (origin + direction).is_finite().then_some(Self { origin, direction, reach })
    }

    #[inline]
    pub(crate) fn at(&self, distance: f32) -> Vec3 {
        (self.origin + self.direction * distance).into()
    }

    #[inline]
    pub(crate) fn within(&self, reach: f32) -> Self {
        Self { reach, ..*self }
    }

    /// The ray in the frame of something at that position and rotation.
    #[inline]
    pub(crate) fn seen_from(&self, position: Vec3A, rotation: Quat) -> Self {
        let undo = rotation.conjugate();
        Self { origin: undo * (self.origin - position), direction: undo * self.direction, reach: self.reach }
    }

    /// Always finite, so that no product with it is NaN.
    #[inline]
    pub(crate) fn inverse_direction(&self) -> Vec3A {
        self.direction.abs().max(Vec3A::splat(1e-20)).recip().copysign(self.direction)
    }

    /// How much wider a bounding box must count so that it misses nothing in it.
    #[inline]
    pub(crate) fn slack(&self) -> f32 {
        2.0 * SKIN + self.origin.abs().max_element() * 2e-7
    }

    pub(crate) fn shape(&self, shape: &Shape) -> Option<Impact> {
        match *shape {
            Shape::Block { size } => self.block((size * 0.5).into()),
            Shape::Ball { radius } => self.ball(radius),
            Shape::Cylinder { radius, length } => self.cylinder(radius, length * 0.5),
            Shape::Mesh(ref mesh) => mesh.cast(self).map(|(impact, _)| impact),
            _ => {
                let (hulls, scale) = shape.hulls();
                let shrink = Vec3A::from(scale).recip();
                let inverse = self.inverse_direction();
                let in_the_way = |hull: &&Hull| {
                    let bounds = Aabb::new(hull.bounds().min * scale, hull.bounds().max * scale)
                        .grown(Vec3::splat(2.0 * SKIN));
                    let [low, high] =
                        [bounds.min, bounds.max].map(|corner| (Vec3A::from(corner) - self.origin) * inverse);
                    low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(self.reach)
                };
                hulls.iter().filter(in_the_way).fold(None, |best: Option<Impact>, hull| {
                    self.within(best.map_or(self.reach, |best| best.distance)).hull(hull, shrink).or(best)
                })
            }
        }
    }

    #[inline]
    pub(crate) fn block(&self, half: Vec3A) -> Option<Impact> {
        let inverse = self.inverse_direction();
        let (middle, pace) = (-self.origin * inverse, inverse.abs());
        let (enters, leaves) = (middle - (half + SKIN) * pace, middle + (half + SKIN) * pace);
        let enter = enters.max_element();
        if enter > leaves.min_element().min(self.reach) {
            return None;
        }
        let axis = (enters.cmpeq(Vec3A::splat(enter)).bitmask().trailing_zeros() as usize).min(2);
        let side = -inverse[axis].signum();
        let height = self.origin[axis] * side - half[axis];
        let impact = Impact { distance: height * pace[axis], normal: Vec3A::AXES[axis] * side };
        self.accept(impact, height >= -SKIN, leaves.min_element())
    }

    /// A hit on either side, and whether it is on the back.
    #[inline]
    pub(crate) fn triangle(&self, corners: [Vec3; 3]) -> Option<(Impact, bool)> {
        let from_origin = |corner: usize| Vec3A::from(corners[corner]) - self.origin;
        let (a, b, c) = (from_origin(0), from_origin(1), from_origin(2));
        let normal = (b - a).cross(c - a);
        let facing = normal.dot(self.direction);
        let turn = a.cross(self.direction);
        let (u, v) = ((c - a).dot(turn) / facing, -(b - a).dot(turn) / facing);
        // The margin closes the cracks between neighbours.
        let margin = 1e-4;
        if !(u >= -margin && v >= -margin && u + v <= 1.0 + margin) {
            return None;
        }
        let impact = Impact { distance: normal.dot(a) / facing, normal: normal * -facing.signum() };
        self.accept(impact, impact.distance >= -SKIN, f32::MAX).map(|impact| (impact, facing > 0.0))
    }

    fn hull(&self, hull: &Hull, shrink: Vec3A) -> Option<Impact> {
        let (origin, direction) = (self.origin * shrink, self.direction * shrink);
        let (mut enter, mut leave) = (f32::MIN, self.reach);
        let mut entry = None;
        for plane in hull.planes() {
            let normal = Vec3A::from_vec4(*plane);
            let (height, climb) = (normal.dot(origin) - plane.w, normal.dot(direction));
            let skin = SKIN * normal.abs().dot(shrink);
            let crossing = (skin - height) / climb;
            if climb > 0.0 {
                leave = leave.min(crossing);
            } else if climb < 0.0 && crossing > enter {
                enter = crossing;
                entry =
                    Some((Impact { distance: -height / climb, normal: normal * shrink }, height >= -skin));
            }
            if enter > leave || (climb >= 0.0 && height > skin) {
                return None;
            }
        }
        entry.and_then(|(impact, outside)| self.accept(impact, outside, leave + SKIN))
    }

    fn ball(&self, radius: f32) -> Option<Impact> {
        let (enter, leave) = round_span(self.origin, self.direction, radius)?;
        let impact = Impact { distance: enter, normal: self.at(enter).into() };
        self.accept(impact, enter >= -SKIN, leave)
    }

    fn cylinder(&self, radius: f32, half_length: f32) -> Option<Impact> {
        let (enter, leave) = round_span(self.origin.with_x(0.0), self.direction.with_x(0.0), radius)?;
        let inverse = self.inverse_direction().x;
        let (middle, half) = (-self.origin.x * inverse, half_length * inverse.abs());
        let impact = if middle - half > enter {
            Impact { distance: middle - half, normal: Vec3A::X * -inverse.signum() }
        } else {
            Impact { distance: enter, normal: self.at(enter).with_x(0.0).into() }
        };
        let leave = leave.min(middle + half);
        self.accept(impact, (-SKIN..=leave).contains(&impact.distance), leave)
    }

    /// The impact, if the ray started `outside` and the shape is neither behind it nor too far.
    #[inline]
    fn accept(&self, impact: Impact, outside: bool, leave: f32) -> Option<Impact> {
        let distance = impact.distance.max(0.0);
        (outside && leave >= 0.0 && distance <= self.reach).then_some(Impact { distance, ..impact })
    }
}

/// The stretch of a line that is within `radius` of the origin.
fn round_span(origin: Vec3A, direction: Vec3A, radius: f32) -> Option<(f32, f32)> {
    let pace = direction.length_squared();
    if pace < 1e-12 {
        return (origin.length() <= radius).then_some((f32::MIN, f32::MAX));
    }
    let middle = -origin.dot(direction) / pace;
    let spare = radius * radius - (origin + direction * middle).length_squared();
    (spare >= 0.0).then(|| (spare / pace).sqrt()).map(|half| (middle - half, middle + half))
}
