//! Gives a saved property the name and type that the reflection database has for it.

use rbx_dom_weak::types::{BrickColor, Enum, Ref, Tags, Variant, VariantType};
use rbx_dom_weak::{Instance, Ustr};
use rbx_reflection::{PropertyKind, PropertySerialization};
use rustc_hash::FxHashMap;

use super::attributes;
use crate::LoadError;
use crate::bytes::quoted;
use crate::roblox::is_part;
use crate::roblox::properties::{blob, class, database};

/// Where a saved property goes.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub name: Ustr,
    ty: VariantType,
    pub default: Option<&'static Variant>,
    /// Whether the level would be wrong without it.
    vital: bool,
}

#[derive(Default)]
pub(super) struct Schema(FxHashMap<(Ustr, Ustr), Option<Slot>>);

impl Schema {
    /// `None` for a property that nothing here uses.
    pub(super) fn slot(&mut self, class: Ustr, saved_name: Ustr) -> Option<Slot> {
        *self.0.entry((class, saved_name)).or_insert_with(|| find_slot(&class, &saved_name))
    }
}

fn find_slot(class_name: &str, saved_name: &str) -> Option<Slot> {
    let class = class(class_name).or_else(|| class("Instance"))?;
    let find = |name: &str| database().superclasses_iter(class).find_map(|class| class.properties.get(name));
    let mut property = find(saved_name)?;
    if let PropertyKind::Alias { alias_for } = property.kind {
        property = find(alias_for)?;
    }
    let ty = property.data_type.ty();
    let unused =
        [VariantType::UniqueId, VariantType::SecurityCapabilities, VariantType::Content, VariantType::Font];
    let derived = matches!(
        property.kind,
        PropertyKind::Canonical { serialization: PropertySerialization::DoesNotSerialize }
    );
    // These are bulky: a cache of the terrain, and the eighteen settings of every part's surface motors.
    let bulk =
        ["PhysicsGrid", "ParamA", "ParamB", "SurfaceInput"].iter().any(|end| property.name.ends_with(end));
    if unused.contains(&ty) || derived || bulk {
        return None;
    }
    // Old files colour a part by its BrickColor.
    let name = if ty == VariantType::BrickColor && is_part(class_name) { "Color" } else { property.name };
    let vital = (is_part(class_name) && ["CFrame", "Size", "Shape", "CanCollide"].contains(&name))
        || name == "SmoothGrid";
    // Collision data that says "a box" is the default, and must not be taken for missing data.
    let default = database().find_default_property(class, name).filter(|_| ty != VariantType::SharedString);
    Some(Slot { name: name.into(), ty, default, vital })
}

impl Slot {
    /// Stores a saved value, which is `None` if it could not be read. `target` finds the instance
    /// that a number in an attribute refers to.
    pub(super) fn store(
        &self,
        instance: &mut Instance,
        value: Option<Variant>,
        target: &dyn Fn(i32) -> Ref,
    ) -> Result<(), LoadError> {
        match value.and_then(|value| self.convert(value, target)) {
            Some(value) if Some(&value) == self.default => {}
            Some(value) if self.ty == VariantType::BrickColor => {
                instance.properties.entry(self.name).or_insert(value);
            }
            Some(value) => {
                instance.properties.insert(self.name, value);
            }
            None => self.tolerate_loss(&instance.name)?,
        }
        Ok(())
    }

    /// Fails if the property cannot be done without.
    pub(super) fn tolerate_loss(&self, owner: &str) -> Result<(), LoadError> {
        if self.vital {
            return Err(LoadError::malformed(format!(
                "the {} of {} cannot be read",
                self.name,
                quoted(owner)
            )));
        }
        Ok(())
    }

    fn convert(&self, value: Variant, target: &dyn Fn(i32) -> Ref) -> Option<Variant> {
        let text = || blob(&value).map(|data| String::from_utf8_lossy(data).into_owned());
        Some(match self.ty {
            VariantType::BrickColor => {
                let color = BrickColor::from_number(number(&value)? as u16)?;
                if self.name == "Color" { color.to_color3uint8().into() } else { color.into() }
            }
            ty if ty == value.ty() => value,
            VariantType::Color3 if value.ty() == VariantType::Color3uint8 => value,
            VariantType::BinaryString | VariantType::SharedString | VariantType::NetAssetRef => {
                blob(&value)?;
                value
            }
            VariantType::String => text()?.into(),
            VariantType::ContentId => match &value {
                Variant::Content(content) => Variant::ContentId(content.as_uri()?.into()),
                _ => Variant::ContentId(text()?.into()),
            },
            VariantType::Tags => Tags::decode(text()?.as_bytes()).ok()?.into(),
            VariantType::Attributes => attributes::read(blob(&value)?, target).into(),
            VariantType::Float32 => (number(&value)? as f32).into(),
            VariantType::Float64 => number(&value)?.into(),
            VariantType::Int32 => (number(&value)? as i32).into(),
            VariantType::Int64 => (number(&value)? as i64).into(),
            VariantType::Enum => Enum::from_u32(number(&value)? as u32).into(),
            _ => return None,
        })
    }
}

fn number(value: &Variant) -> Option<f64> {
    Some(match *value {
        Variant::Float32(number) => number.into(),
        Variant::Float64(number) => number,
        Variant::Int32(number) => number.into(),
        Variant::Int64(number) => number as f64,
        Variant::Enum(item) => item.to_u32().into(),
        Variant::BrickColor(color) => (color as u16).into(),
        _ => return None,
    })
}
