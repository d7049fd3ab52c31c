//! What steers paths without being solid: regions and links.

use glam::{Quat, Vec3};

use crate::{Aabb, Name, Shape};

/// A volume that labels the floor within it, or lets paths through the solids within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// What messages call it.
    pub name: Name,
    /// Its shape, in its own frame.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// The key under which a path's costs price the floor in it.
    pub label: Option<Name>,
    /// Whether paths ignore obstacles in it. Bodies and rays still meet them.
    pub pass_through: bool,
    /// Its tags.
    pub tags: Vec<Name>,
}

impl Region {
    /// A region at the origin, with no effect yet.
    pub fn new(name: impl Into<Name>, shape: Shape) -> Self {
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self {
            name: name.into(),
            shape,
            position,
            rotation,
            label: None,
            pass_through: false,
            tags: Vec::new(),
        }
    }

    /// The axis-aligned region between two opposite corners.
    pub fn block(name: impl Into<Name>, min: Vec3, max: Vec3) -> Self {
        Self::new(name, Shape::Block { size: (max - min).abs() }).at((min + max) * 0.5)
    }

    /// Sets the position.
    pub fn at(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Sets the rotation.
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the label.
    pub fn label(self, label: impl Into<Name>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Lets paths through the obstacles in it.
    pub fn pass_through(self) -> Self {
        Self { pass_through: true, ..self }
    }

    /// Adds a tag.
    pub fn tag(mut self, tag: impl Into<Name>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Its bounding box in the world.
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds(self.position, self.rotation)
    }

    /// Whether the point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.shape.contains(self.rotation.conjugate() * (point - self.position))
    }
}

/// A way between two points that is not walked, such as a boat or a teleporter.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The key under which a path's costs price it, and by which its handler is found.
    pub label: Name,
    /// Where it is entered.
    pub start: Vec3,
    /// Where it leads.
    pub end: Vec3,
    /// Whether it also leads back.
    pub two_way: bool,
}

impl Link {
    /// A link that leads both ways.
    pub fn new(label: impl Into<Name>, start: Vec3, end: Vec3) -> Self {
        Self { label: label.into(), start, end, two_way: true }
    }

    /// Makes it lead only from the start to the end.
    pub fn one_way(self) -> Self {
        Self { two_way: false, ..self }
    }
}
