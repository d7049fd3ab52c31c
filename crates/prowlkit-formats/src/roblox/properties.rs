//! Typed access to an instance's properties, wherever the instance is kept.

use std::borrow::Cow;

use glam::{Mat3, Quat, Vec3};
use prowlkit_world::Name;
use rbx_dom_weak::types::{CFrame, Ref, Variant, Vector3};
use rbx_dom_weak::{Instance, Ustr};
use rbx_reflection::{ClassDescriptor, ReflectionDatabase};

/// An instance, as far as reading a level needs it.
pub trait Properties {
    /// Its `ClassName`.
    fn class(&self) -> &str;
    /// Its `Name`.
    fn name(&self) -> &str;
    /// A property by its name in scripts, or `None` to take the class's default.
    fn property(&self, name: &str) -> Option<Cow<'_, Variant>>;
}

impl Properties for Instance {
    fn class(&self) -> &str {
        &self.class
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn property(&self, name: &str) -> Option<Cow<'_, Variant>> {
        self.properties.get(&Ustr::from_existing(name)?).map(Cow::Borrowed)
    }
}

/// Getters that are `None` for a property that is missing or of another type.
impl dyn Properties + '_ {
    pub(super) fn value(&self, name: &str) -> Option<Cow<'_, Variant>> {
        self.property(name)
            .or_else(|| database().find_default_property(class(self.class())?, name).map(Cow::Borrowed))
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        if let Variant::Bool(flag) = *self.value(name)? { Some(flag) } else { None }
    }

    pub(super) fn number(&self, name: &str) -> Option<f32> {
        if let Variant::Float32(number) = *self.value(name)? { Some(number) } else { None }
    }

    pub(super) fn choice(&self, name: &str) -> Option<u32> {
        match &*self.value(name)? {
            Variant::Enum(item) => Some(item.to_u32()),
            Variant::EnumItem(item) => Some(item.value),
            _ => None,
        }
    }

    pub(super) fn text(&self, name: &str) -> Option<Name> {
        if let Variant::String(text) = &*self.value(name)? { Some(text.into()) } else { None }
    }

    pub(super) fn vector(&self, name: &str) -> Option<Vec3> {
        if let Variant::Vector3(value) = *self.value(name)? { Some(vector(value)) } else { None }
    }

    pub(super) fn reference(&self, name: &str) -> Option<Ref> {
        if let Variant::Ref(target) = *self.property(name)? { Some(target) } else { None }
    }

    pub(super) fn pose(&self) -> (Vec3, Quat) {
        if let Some(Variant::CFrame(frame)) = self.property("CFrame").as_deref() {
            pose(frame)
        } else {
            Default::default()
        }
    }

    pub(super) fn tags(&self) -> Vec<Name> {
        match self.property("Tags").as_deref() {
            Some(Variant::Tags(tags)) => tags.iter().map(Name::from).collect(),
            _ => Vec::new(),
        }
    }
}

/// The position and rotation of a `CFrame`.
pub fn pose(frame: &CFrame) -> (Vec3, Quat) {
    let rows = frame.orientation;
    let matrix = Mat3::from_cols(vector(rows.x), vector(rows.y), vector(rows.z)).transpose();
    // A mirrored frame has no rotation. With one axis turned back, it holds the same box.
    let x = matrix.x_axis * 1.0_f32.copysign(matrix.determinant());
    (vector(frame.position), Quat::from_rotation_axes(x, matrix.y_axis, matrix.z_axis).normalize())
}

pub(super) fn vector(value: Vector3) -> Vec3 {
    Vec3::new(value.x, value.y, value.z)
}

pub(super) fn blob(value: &Variant) -> Option<&[u8]> {
    match value {
        Variant::BinaryString(data) => Some(data.as_ref()),
        Variant::SharedString(data) => Some(data.data()),
        Variant::NetAssetRef(data) => Some(data.data()),
        Variant::String(text) => Some(text.as_bytes()),
        _ => None,
    }
}

pub(super) fn database() -> &'static ReflectionDatabase<'static> {
    rbx_reflection_database::get_bundled()
}

pub(super) fn class(name: &str) -> Option<&'static ClassDescriptor<'static>> {
    database().classes.get(name)
}

pub(super) fn is_a(name: &str, ancestor: &str) -> bool {
    class(name).is_some_and(|class| database().superclasses_iter(class).any(|class| class.name == ancestor))
}
