//! Roblox's datatypes. Each is a table of plain functions, which the VM looks up by name.

pub mod cframe;
pub mod colour;
pub mod enums;
pub mod operators;
pub mod params;
pub mod plain;
pub mod random;
pub mod signal;
pub mod vector;

use crate::data::Datum;
use crate::vm::Native;

/// The members of one datatype, and of the global that makes it.
pub struct Kind {
    /// What `typeof` returns.
    pub name: &'static str,
    /// The stored fields, if its values are records.
    pub fields: &'static [&'static str],
    /// Any other readable member.
    pub get: fn(&Datum, &str) -> Option<Datum>,
    /// Each takes the value as its first argument.
    pub methods: &'static [(&'static str, Native)],
    /// Methods that may suspend the caller.
    pub yielding: &'static [(&'static str, Native)],
    /// Members that Roblox has and we do not.
    pub missing: &'static [&'static str],
    pub constructors: &'static [(&'static str, Native)],
    pub constants: fn() -> Vec<(&'static str, Datum)>,
}

impl Kind {
    /// The base that each kind fills in.
    const EMPTY: Self = Self {
        name: "",
        fields: &[],
        get: |_, _| None,
        methods: &[],
        yielding: &[],
        missing: &[],
        constructors: &[],
        constants: Vec::new,
    };
}

/// The datatypes that scripts can construct.
pub static CONSTRUCTIBLE: &[&Kind] = &[
    &vector::VECTOR3,
    &cframe::CFRAME,
    &colour::COLOR3,
    &colour::BRICK_COLOR,
    &params::RAYCAST_PARAMS,
    &params::OVERLAP_PARAMS,
    &random::RANDOM,
    &plain::VECTOR2,
    &plain::UDIM,
    &plain::UDIM2,
    &plain::RECT,
    &plain::RAY,
    &plain::REGION3,
    &plain::NUMBER_RANGE,
    &plain::NUMBER_KEYPOINT,
    &plain::NUMBER_SEQUENCE,
    &plain::COLOR_KEYPOINT,
    &plain::COLOR_SEQUENCE,
    &plain::PHYSICAL_PROPERTIES,
    &plain::FONT,
    &plain::TWEEN_INFO,
    &plain::PATH_WAYPOINT,
    &plain::INSTANCE_HANDLE,
    &plain::DATE_TIME,
];
