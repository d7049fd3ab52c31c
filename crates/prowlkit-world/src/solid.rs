//! A placed shape, with all that a level says about it.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::shape::Convex;
use crate::{Aabb, CollisionGroup, Facet, Name, Shape};

/// A value that a designer attached to something in the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Attribute {
    /// Yes or no.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(Name),
    /// A vector or position.
    Vector(Vec3),
    /// Another thing in the level, by name.
    Instance(Name),
}

/// One part of a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// What messages call it. Need not be unique.
    pub name: Name,
    /// Its shape, in its own frame.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: Vec3,
    /// How the shape is turned.
    pub rotation: Quat,
    /// The key under which a path's costs price its surface. Default `Plastic`.
    pub material: Name,
    /// Whether it carries and blocks bodies. Default true.
    pub collides: bool,
    /// Whether [`Filter::QUERYABLE`](crate::Filter::QUERYABLE) finds it even if it does not collide.
    /// Default true.
    pub queryable: bool,
    /// Whether it can be climbed, as a truss or ladder can.
    pub climbable: bool,
    /// Whether it is part of a character. Queries can ask for those; bakes, walking bodies and the
    /// change log ignore them.
    pub character: bool,
    /// Whether it stays loaded however far away the streaming focus is.
    pub persistent: bool,
    /// The label of its top, which paths use in place of the material.
    pub label: Option<Name>,
    /// Its collision group.
    pub group: CollisionGroup,
    /// The name of the model that it belongs to.
    pub model: Option<Name>,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Its attributes, by name.
    pub attributes: Vec<(Name, Attribute)>,
    /// Its colour in pictures, as sRGB.
    pub color: [u8; 3],
    /// From 0, opaque, to 1, invisible. Only pictures heed it.
    pub transparency: f32,
    /// For the host's own use, such as the id of its entity.
    pub key: u64,
}

impl Solid {
    /// A colliding, plastic solid at the origin.
    pub fn new(name: impl Into<Name>, shape: Shape) -> Self {
        Self {
            name: name.into(),
            shape,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            material: Name::new_static("Plastic"),
            collides: true,
            queryable: true,
            climbable: false,
            character: false,
            persistent: false,
            label: None,
            group: CollisionGroup::DEFAULT,
            model: None,
            tags: Vec::new(),
            attributes: Vec::new(),
            color: [163, 162, 165],
            transparency: 0.0,
            key: 0,
        }
    }

    /// The axis-aligned block between two opposite corners.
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

    /// Sets the material.
    pub fn material(self, material: impl Into<Name>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Labels its top.
    pub fn label(self, label: impl Into<Name>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Sets whether it collides.
    pub fn collides(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// Sets the collision group.
    pub fn group(self, group: CollisionGroup) -> Self {
        Self { group, ..self }
    }

    /// Makes it climbable.
    pub fn climbable(self) -> Self {
        Self { climbable: true, ..self }
    }

    /// Makes it part of a character.
    pub fn character(self) -> Self {
        Self { character: true, ..self }
    }

    /// Makes it part of a model that streaming never unloads.
    pub fn persistent(self, model: impl Into<Name>) -> Self {
        Self { persistent: true, model: Some(model.into()), ..self }
    }

    /// Adds a tag.
    pub fn tag(mut self, tag: impl Into<Name>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Sets an attribute.
    pub fn attribute(mut self, name: impl Into<Name>, value: Attribute) -> Self {
        let name = name.into();
        self.attributes.retain(|(known, _)| *known != name);
        self.attributes.push((name, value));
        self
    }

    /// Whether it has the tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|known| known == tag)
    }

    /// The attribute of that name.
    pub fn get_attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Its bounding box in the world.
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds(self.position, self.rotation)
    }

    /// Whether the point is inside. Nothing is inside an open mesh.
    pub fn contains(&self, point: Vec3) -> bool {
        self.shape.contains(self.rotation.conjugate() * (point - self.position))
    }

    /// Its nearest point to `point`, which is `point` itself if that is inside.
    pub fn closest_point(&self, point: Vec3) -> Vec3 {
        self.closest_point_in(&self.bounds(), point).unwrap_or(self.position)
    }

    /// Whether it is a watertight mesh that faces outward, and so has an inside.
    pub fn is_closed_mesh(&self) -> bool {
        matches!(&self.shape, Shape::Mesh(mesh) if mesh.is_closed())
    }

    /// Visits a mesh's triangles that may touch `area`: in world space, anticlockwise from
    /// outside. Other shapes have none; see [`Shape::hulls`].
    pub fn for_each_triangle_in(&self, area: &Aabb, f: impl FnMut([Vec3; 3])) {
        if let Shape::Mesh(mesh) = &self.shape {
            mesh.for_each_placed_in(self.position, self.rotation, area, f);
        }
    }

    /// As [`for_each_triangle_in`](Self::for_each_triangle_in), but the halves of a flat quadrilateral come as one.
    pub fn for_each_facet_in(&self, area: &Aabb, f: impl FnMut(Facet)) {
        if let Shape::Mesh(mesh) = &self.shape {
            mesh.for_each_placed_facet_in(self.position, self.rotation, area, f);
        }
    }

    /// Visits its whole surface as triangles: in world space, anticlockwise from outside.
    pub fn for_each_face(&self, mut f: impl FnMut([Vec3; 3])) {
        self.shape.for_each_face(|face| f(face.map(|corner| self.position + self.rotation * corner)));
    }

    /// Whether bakes and walking bodies meet it.
    pub(crate) fn is_obstacle(&self) -> bool {
        self.collides && !self.character
    }

    /// Visits its convex pieces that may touch `area`.
    pub(crate) fn for_each_piece_in(&self, area: &Aabb, f: impl FnMut(&Convex)) {
        self.shape.for_each_piece_in(self.position, self.rotation, area, f);
    }

    /// The nearest point on the pieces that may touch `area`.
    pub(crate) fn closest_point_in(&self, area: &Aabb, point: Vec3) -> Option<Vec3> {
        if self.contains(point) {
            return Some(point);
        }
        let mut best: Option<Vec3> = None;
        self.for_each_piece_in(area, |piece| {
            let near = piece.closest_point(point);
            if best.is_none_or(|best| near.distance_squared(point) < best.distance_squared(point)) {
                best = Some(near);
            }
        });
        best
    }
}
