//! Values as the engine holds them. Bindings work on these and never on Luau's stack.

pub mod enums;
pub mod frame;
mod read;
mod record;
mod variant;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use glam::Vec3;
use prowlkit_world::Name;
use rbx_dom_weak::types::Variant;

use crate::datatypes::{self, Kind, params::Params};
use crate::schedule::{Listener, Signal};
use crate::tree::Id;
use enums::{EnumType, Item};
pub use frame::Frame;
pub use read::FromDatum;
pub use record::Record;

/// Any value that a property holds or a script passes.
#[derive(Clone, Default, PartialEq)]
pub enum Datum {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Name),
    Vector(Vec3),
    Frame(Frame),
    Item(&'static Item),
    Instance(Id),
    Record(Record),
    Signal(Signal),
    Connection(Shared<Listener>),
    Params(Shared<RefCell<Params>>),
    Random(Shared<RefCell<fastrand::Rng>>),
    Enum(&'static EnumType),
    /// The `Enum` global.
    Enums,
    /// Reaches a script as a new array.
    List(Vec<Datum>),
    /// Reaches a script as a new dictionary.
    Map(Vec<(Name, Datum)>),
    /// A table, function or thread, or any value that must keep its identity.
    Lua(mlua::Value),
    /// Saved data that scripts cannot read, such as collision hulls.
    Opaque(Rc<Variant>),
}

/// An object that is equal only to itself.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Datum {
    /// An array of the given values.
    pub fn list<T: Into<Self>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }

    /// The members of this value, if it is one of Roblox's datatypes.
    pub fn kind(&self) -> Option<&'static Kind> {
        Some(match self {
            Self::Vector(_) => &datatypes::vector::VECTOR3,
            Self::Frame(_) => &datatypes::cframe::CFRAME,
            Self::Item(_) => &datatypes::enums::ENUM_ITEM,
            Self::Enum(_) => &datatypes::enums::ENUM,
            Self::Enums => &datatypes::enums::ENUMS,
            Self::Record(record) => record.kind,
            Self::Signal(_) => &datatypes::signal::SIGNAL,
            Self::Connection(_) => &datatypes::signal::CONNECTION,
            Self::Params(params) => params.0.borrow().kind,
            Self::Random(_) => &datatypes::random::RANDOM,
            _ => return None,
        })
    }

    /// What `typeof` says of it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::Instance(_) => "Instance",
            Self::List(_) | Self::Map(_) => "table",
            Self::Lua(value) => value.type_name(),
            other => other.kind().map_or("userdata", |kind| kind.name),
        }
    }

    /// Bytes that it holds outside Luau's heap, roughly.
    pub fn weight(&self) -> usize {
        let contents = match self {
            Self::Text(text) => text.len(),
            Self::Record(record) => record.values().iter().map(Self::weight).sum(),
            Self::List(values) => values.iter().map(Self::weight).sum(),
            _ => 0,
        };
        size_of::<Self>() + contents
    }

    /// The value `share` of the way to `goal`, for the types that can be tweened.
    pub fn lerp(&self, goal: &Self, share: f64) -> Option<Self> {
        Some(match (self, goal) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a + (b - a) * share),
            (Self::Vector(a), Self::Vector(b)) => Self::Vector(a.lerp(*b, share as f32)),
            (Self::Frame(a), Self::Frame(b)) => Self::Frame(frame::lerp(a, b, share as f32)),
            (Self::Record(a), Self::Record(b)) => Self::Record(a.zip(b, &|a, b| a + (b - a) * share)?),
            (Self::Bool(_), Self::Bool(_)) | (Self::Item(_), Self::Item(_)) => {
                if share < 0.5 { self } else { goal }.clone()
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            // Adding zero turns -0 into 0.
            Self::Number(value) if f64::from(*value as f32) == *value => write!(f, "{}", *value as f32 + 0.0),
            Self::Number(value) => write!(f, "{value}"),
            Self::Text(text) => f.write_str(text),
            Self::Vector(vector) => join(f, vector.to_array().map(Self::from)),
            Self::Frame(frame) => join(f, frame::components(frame).map(Self::from)),
            Self::Item(item) => write!(f, "Enum.{}.{}", item.enum_name, item.name),
            Self::Enum(enumeration) => f.write_str(enumeration.name),
            Self::Record(record) => record.fmt(f),
            Self::Signal(signal) => write!(f, "Signal {}", signal.event.name),
            Self::Connection(_) => f.write_str("Connection"),
            Self::List(values) => join(f, values),
            other => f.write_str(other.type_name()),
        }
    }
}

fn join(f: &mut fmt::Formatter<'_>, values: impl IntoIterator<Item: fmt::Display>) -> fmt::Result {
    values
        .into_iter()
        .enumerate()
        .try_for_each(|(i, value)| write!(f, "{}{value}", if i > 0 { ", " } else { "" }))
}

macro_rules! datum_from {
    ($($source:ty => |$value:pat_param| $datum:expr,)*) => {$(
        impl From<$source> for Datum {
            fn from($value: $source) -> Self {
                $datum
            }
        }
    )*};
}

datum_from! {
    bool => |value| Self::Bool(value),
    f64 => |value| Self::Number(value),
    f32 => |value| Self::Number(value.into()),
    usize => |value| Self::Number(value as f64),
    &str => |value| Self::Text(value.into()),
    String => |value| Self::Text(value.into()),
    Name => |value| Self::Text(value),
    Vec3 => |value| Self::Vector(value),
    Frame => |value| Self::Frame(value),
    &'static Item => |value| Self::Item(value),
    Id => |value| Self::Instance(value),
    Record => |value| Self::Record(value),
    mlua::Value => |value| Self::Lua(value),
}

impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
