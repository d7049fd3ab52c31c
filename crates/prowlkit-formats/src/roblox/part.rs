//! What one part, modifier or link means to the world.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use prowlkit_world::{Aabb, CollisionGroups, Hull, Link, Name, Region, Shape, Solid};
use rbx_dom_weak::types::{Color3uint8, SharedString, Variant};
use rustc_hash::FxHashMap;

use super::hulls::{self, Collision};
use super::properties::{Properties, blob, database, is_a};
use crate::limits;

/// Roblox's physics makes no part thinner than this.
const THINNEST: f32 = 0.05;

/// A part as a solid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The solid, with what the part itself says. Its attributes, and what follows from the models
    /// that it is in, are left for the caller to set.
    pub solid: Solid,
    /// Whether its true shape could not be read, so that it is its box.
    pub approximated: bool,
}

/// Turns parts into solids. Parts with the same collision data share their hulls.
#[derive(Debug, Default)]
pub struct PartReader {
    collisions: HashMap<SharedString, Option<Collision>>,
    unpacked_bytes: usize,
}

impl PartReader {
    /// The solid of an instance for which [`is_part`] holds.
    pub fn solid(&mut self, part: &dyn Properties, groups: &CollisionGroups) -> Part {
        // A NaN is kept, so that the world refuses the part.
        let size = part.vector("Size").unwrap_or(Vec3::ONE).map(|side| side.clamp(THINNEST, f32::INFINITY));
        let shape = self.shape(part, size);
        let approximated = shape.is_none();
        let (position, rotation) = part.pose();
        let plain = Solid::new(part.name(), shape.unwrap_or(Shape::Block { size }));
        let solid = Solid {
            position,
            rotation,
            material: part.choice("Material").map_or(plain.material.clone(), material_name),
            collides: part.flag("CanCollide").unwrap_or(true),
            queryable: part.flag("CanQuery").unwrap_or(true),
            climbable: part.class() == "TrussPart",
            group: part.text("CollisionGroup").and_then(|name| groups.find(&name)).unwrap_or_default(),
            tags: part.tags(),
            color: color(part).unwrap_or(plain.color),
            transparency: part.number("Transparency").unwrap_or(0.0),
            ..plain
        };
        Part { solid, approximated }
    }

    /// Whether the collision shapes read so far unpacked to more than the limit.
    pub(super) fn check_size(&self) -> Result<(), crate::LoadError> {
        limits::check(self.unpacked_bytes, limits::UNPACKED_BYTES, "bytes of collision shapes")
    }

    fn shape(&mut self, part: &dyn Properties, size: Vec3) -> Option<Shape> {
        Some(match (part.class(), part.choice("Shape")) {
            (_, _) if !size.is_finite() => Shape::Block { size },
            ("WedgePart", _) | (_, Some(3)) => Shape::Wedge { size },
            ("CornerWedgePart", _) | (_, Some(4)) => Shape::CornerWedge { size },
            (_, Some(0)) => Shape::Ball { radius: size.min_element() / 2.0 },
            (_, Some(2)) => Shape::Cylinder { radius: size.y.min(size.z) / 2.0, length: size.x },
            (class, None) if is_a(class, "TriangleMeshPart") => match self.collision(part)? {
                Collision::Block => Shape::Block { size },
                Collision::Hulls(hulls) => {
                    stretched(hulls, part.vector("InitialSize").unwrap_or_default(), size)
                }
            },
            _ => Shape::Block { size },
        })
    }

    fn collision(&mut self, part: &dyn Properties) -> Option<Collision> {
        ["PhysicalConfigData", "PhysicsData"].into_iter().find_map(|name| {
            let data = match &*part.property(name)? {
                Variant::SharedString(shared) => shared.clone(),
                other => SharedString::new(blob(other)?.to_vec()),
            };
            let read = |data: &SharedString| hulls::read(data.data(), &mut self.unpacked_bytes);
            self.collisions.entry(data).or_insert_with_key(read).clone()
        })
    }
}

/// Hulls span the size that the part first had. Where that is not saved, their own box serves.
fn stretched(hulls: Arc<[Hull]>, initial: Vec3, size: Vec3) -> Shape {
    let own = hulls.iter().fold(Aabb::EMPTY, |bounds, hull| bounds.union(hull.bounds())).size();
    let scale = size / Vec3::select(initial.cmpgt(Vec3::splat(1e-6)), initial, own);
    Shape::Hulls { hulls, scale }
}

fn color(part: &dyn Properties) -> Option<[u8; 3]> {
    let Color3uint8 { r, g, b } = match *part.property("Color")? {
        Variant::Color3uint8(color) => color,
        Variant::Color3(color) => color.into(),
        _ => return None,
    };
    Some([r, g, b])
}

/// Whether instances of the class are solids: every `BasePart` but `Terrain`.
pub fn is_part(class: &str) -> bool {
    class != "Terrain" && is_a(class, "BasePart")
}

/// Applies a `PathfindingModifier` to the solid of its parent part.
///
/// It labels the top of a part that collides. For any other part, or if it is `PassThrough`, the
/// result is the region that the part fills.
pub fn apply_modifier(modifier: &dyn Properties, parent: &mut Solid) -> Option<Region> {
    let label = modifier.text("Label").filter(|label| !label.is_empty());
    let pass_through = modifier.flag("PassThrough").unwrap_or(false);
    if parent.collides && !pass_through {
        parent.label = label.or(parent.label.take());
        return None;
    }
    let region =
        Region::new(parent.name.clone(), parent.shape.clone()).at(parent.position).rotated(parent.rotation);
    (pass_through || label.is_some()).then(|| Region {
        label,
        pass_through,
        tags: parent.tags.clone(),
        ..region
    })
}

/// The link of a `PathfindingLink` whose attachments are at `start` and `end`.
pub fn link(link: &dyn Properties, start: Vec3, end: Vec3) -> Link {
    Link {
        label: link.text("Label").unwrap_or_default(),
        start,
        end,
        two_way: link.flag("IsBidirectional").unwrap_or(true),
    }
}

/// The name of an `Enum.Material` value. An unknown one is `Plastic`.
pub fn material_name(value: u32) -> Name {
    static NAMES: LazyLock<FxHashMap<u32, &str>> = LazyLock::new(|| {
        let items = database().enums.get("Material").into_iter().flat_map(|materials| &materials.items);
        items.map(|(&name, &value)| (value, name)).collect()
    });
    Name::new_static(NAMES.get(&value).copied().unwrap_or("Plastic"))
}
