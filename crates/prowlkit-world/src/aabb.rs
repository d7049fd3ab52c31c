//! Axis-aligned boxes.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// An axis-aligned box. Its faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing. A union with it changes nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box from `min` to `max`.
    #[inline]
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half` from `centre` on each side.
    #[inline]
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self::new(centre - half, centre + half)
    }

    /// The smallest box that holds all the points.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The space that both share, which may be empty.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// This box with `margin` added on each side.
    #[inline]
    pub fn grown(self, margin: Vec3) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// Whether the box holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether the point is in the box.
    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// How far the point is from the box; 0 inside it.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO).length()
    }

    /// The middle of the box.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of the sides.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The bounds of this box once it is turned about the origin and then moved.
    pub(crate) fn placed(&self, position: Vec3, rotation: Quat) -> Self {
        let turn = Mat3::from_quat(rotation);
        Self::around(position + turn * self.centre(), turn.abs() * (self.size() * 0.5))
    }

    /// The bounds of this box in the frame of something at that position and rotation.
    pub(crate) fn seen_from(&self, position: Vec3, rotation: Quat) -> Self {
        Self::new(self.min - position, self.max - position).placed(Vec3::ZERO, rotation.conjugate())
    }

    /// Half the surface area, to which the chance of being hit by a ray is proportional.
    #[inline]
    pub(crate) fn half_area(&self) -> f32 {
        let size = self.size();
        size.x * (size.y + size.z) + size.y * size.z
    }
}
