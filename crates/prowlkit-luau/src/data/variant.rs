//! Converts between data and the values that place files hold.

use std::borrow::Cow;
use std::rc::Rc;

use glam::{Mat3, Vec3};
use rbx_dom_weak::types::{self as saved, Variant, VariantType};

use super::{Datum, Record, enums, frame};
use crate::datatypes::{colour, plain};

impl Datum {
    /// A saved value as scripts see it. References are left to the loader, and bare enum numbers to
    /// the property that knows their enum.
    pub fn from_variant(variant: &Variant) -> Self {
        let pair = |kind, a: Record, b: Record| Record::new(kind, [a.into(), b.into()]).into();
        let udim = |udim: saved::UDim| Record::of_numbers(&plain::UDIM, [udim.scale, udim.offset as f32]);
        let vector2 = |vector: saved::Vector2| Record::of_numbers(&plain::VECTOR2, [vector.x, vector.y]);
        let color3 = |colour: saved::Color3| colour::color3([colour.r, colour.g, colour.b]);
        match variant {
            Variant::Bool(value) => (*value).into(),
            Variant::Float32(value) => (*value).into(),
            Variant::Float64(value) => (*value).into(),
            Variant::Int32(value) => f64::from(*value).into(),
            Variant::Int64(value) => (*value as f64).into(),
            Variant::Enum(value) => f64::from(value.to_u32()).into(),
            Variant::EnumItem(item) => enums::find(&item.ty).and_then(|ty| ty.numbered(item.value)).into(),
            Variant::String(text) => text.as_str().into(),
            Variant::ContentId(text) => text.as_str().into(),
            Variant::Content(content) => content.as_uri().unwrap_or_default().into(),
            Variant::Vector3(value) => vector(*value).into(),
            Variant::CFrame(value) | Variant::OptionalCFrame(Some(value)) => {
                let rows = value.orientation;
                let rotation = Mat3::from_cols(vector(rows.x), vector(rows.y), vector(rows.z)).transpose();
                frame::new(vector(value.position), rotation).into()
            }
            Variant::Color3(value) => color3(*value).into(),
            Variant::Color3uint8(value) => color3((*value).into()).into(),
            Variant::BrickColor(value) => colour::brick(*value).into(),
            Variant::Vector2(value) => vector2(*value).into(),
            Variant::UDim(value) => udim(*value).into(),
            Variant::UDim2(value) => pair(&plain::UDIM2, udim(value.x), udim(value.y)),
            Variant::Rect(value) => pair(&plain::RECT, vector2(value.min), vector2(value.max)),
            Variant::NumberRange(range) => {
                Record::of_numbers(&plain::NUMBER_RANGE, [range.min, range.max]).into()
            }
            Variant::Ray(ray) => {
                Record::new(&plain::RAY, [vector(ray.origin).into(), vector(ray.direction).into()]).into()
            }
            Variant::NumberSequence(sequence) => {
                let keypoints = sequence.keypoints.iter().map(|point| {
                    Record::of_numbers(&plain::NUMBER_KEYPOINT, [point.time, point.value, point.envelope])
                });
                Record::new(&plain::NUMBER_SEQUENCE, [Self::list(keypoints)]).into()
            }
            Variant::ColorSequence(sequence) => {
                let keypoints = sequence.keypoints.iter().map(|point| {
                    Record::new(&plain::COLOR_KEYPOINT, [point.time.into(), color3(point.color).into()])
                });
                Record::new(&plain::COLOR_SEQUENCE, [Self::list(keypoints)]).into()
            }
            Variant::Font(font) => {
                let weight =
                    enums::find("FontWeight").and_then(|ty| ty.numbered(font.weight.as_u16().into()));
                let style = enums::find("FontStyle").and_then(|ty| ty.numbered(font.style.as_u8().into()));
                Record::new(&plain::FONT, [font.family.as_str().into(), weight.into(), style.into()]).into()
            }
            Variant::PhysicalProperties(saved::PhysicalProperties::Custom(custom)) => {
                let weights = (custom.friction_weight(), custom.elasticity_weight());
                let numbers =
                    [custom.density(), custom.friction(), custom.elasticity(), weights.0, weights.1];
                Record::of_numbers(&plain::PHYSICAL_PROPERTIES, numbers).into()
            }
            Variant::Ref(_) | Variant::OptionalCFrame(None) | Variant::PhysicalProperties(_) => Self::Nil,
            other => Self::Opaque(Rc::new(other.clone())),
        }
    }

    /// The value of a property that has no default on record.
    pub fn zero(ty: VariantType) -> Self {
        match ty {
            VariantType::Bool => false.into(),
            VariantType::Float32 | VariantType::Float64 | VariantType::Int32 | VariantType::Int64 => {
                0.0.into()
            }
            VariantType::String | VariantType::ContentId | VariantType::Content => "".into(),
            VariantType::Vector3 => Vec3::ZERO.into(),
            VariantType::CFrame => frame::Frame::IDENTITY.into(),
            VariantType::Vector2 => Record::of_numbers(&plain::VECTOR2, [0.0; 2]).into(),
            VariantType::Color3 => colour::color3([0.0; 3]).into(),
            VariantType::BrickColor => colour::brick(saved::BrickColor::White).into(),
            _ => Self::Nil,
        }
    }

    /// The saved form of the types that describe a solid.
    pub fn to_variant(&self) -> Option<Cow<'_, Variant>> {
        let vector = |vector: Vec3| saved::Vector3::new(vector.x, vector.y, vector.z);
        Some(Cow::Owned(match self {
            Self::Opaque(variant) => return Some(Cow::Borrowed(variant)),
            Self::Bool(value) => Variant::Bool(*value),
            Self::Number(value) => Variant::Float32(*value as f32),
            Self::Text(text) => Variant::String(text.to_string()),
            Self::Vector(value) => Variant::Vector3(vector(*value)),
            Self::Item(item) => Variant::Enum(saved::Enum::from_u32(item.value)),
            Self::Frame(frame) => {
                let [x, y, z] = [0, 1, 2].map(|row| vector(frame.matrix3.row(row)));
                Variant::CFrame(saved::CFrame::new(vector(frame.translation), saved::Matrix3::new(x, y, z)))
            }
            Self::Record(record) if record.is(&colour::COLOR3) => {
                let [r, g, b] = colour::channels(record).to_array();
                Variant::Color3uint8(saved::Color3::new(r, g, b).into())
            }
            _ => return None,
        }))
    }
}

fn vector(vector: saved::Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}
