//! What a blackboard holds, and the Rust types that convert to it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

use crate::Name;

/// One fact. It takes 16 bytes, so a whole blackboard fits in a few cache lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// The key is not set.
    #[default]
    None,
    /// True or false.
    Bool(bool),
    /// A number, or a time in seconds.
    Number(f64),
    /// A position or a direction.
    Point(Vec3),
    /// A character, by the host's id.
    Entity(u64),
    /// A word, such as a noise's kind.
    Text(Arc<Name>),
    /// Several values, in order.
    List(Arc<Vec<Value>>),
}

impl Value {
    /// Whether a bare key counts as true in a condition: it is set, and is not `false` or an empty list.
    #[inline]
    pub fn is_present(&self) -> bool {
        match self {
            Self::None | Self::Bool(false) => false,
            Self::List(items) => !items.is_empty(),
            _ => true,
        }
    }

    pub(crate) fn kind(&self) -> Kinds {
        match self {
            Self::None => Kinds::ANY,
            Self::Bool(_) => Kinds::BOOL,
            Self::Number(_) => Kinds::NUMBER,
            Self::Point(_) => Kinds::POINT,
            Self::Entity(_) => Kinds::ENTITY,
            Self::Text(_) => Kinds::TEXT,
            Self::List(_) => Kinds::LIST,
        }
    }
}

impl Hash for Value {
    fn hash<S: Hasher>(&self, state: &mut S) {
        state.write_u8(self.kind().0);
        // Adding zero turns -0 into 0, which it equals.
        match self {
            Self::None => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::Point(point) => (*point + 0.0).to_array().map(f32::to_bits).hash(state),
            Self::Entity(id) => id.hash(state),
            Self::Text(text) => text.hash(state),
            Self::List(items) => items.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("unset"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{}", (number * 100.0).round() / 100.0 + 0.0),
            Self::Point(point) => {
                let [x, y, z] = ((*point * 10.0).round() / 10.0 + 0.0).to_array();
                write!(f, "({x}, {y}, {z})")
            }
            // A generational id keeps its index in the low half.
            Self::Entity(id) => write!(f, "#{}", *id as u32),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", joined(items.iter(), ", ")),
        }
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A set of the kinds of [`Value`]: what a key may hold, or what a reader accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    /// [`Value::Bool`].
    pub const BOOL: Self = Self(1);
    /// [`Value::Number`].
    pub const NUMBER: Self = Self(2);
    /// [`Value::Point`].
    pub const POINT: Self = Self(4);
    /// [`Value::Entity`].
    pub const ENTITY: Self = Self(8);
    /// [`Value::Text`].
    pub const TEXT: Self = Self(16);
    /// [`Value::List`].
    pub const LIST: Self = Self(32);
    /// A point, or a character that stands for where it is.
    pub const PLACE: Self = Self::POINT.or(Self::ENTITY);
    /// Every kind.
    pub const ANY: Self = Self(63);

    /// The kinds in either set.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["true or false", "a number", "a point", "a character", "text", "a list"];
        let held = names.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1);
        f.write_str(&joined(held.map(|(_, name)| name), " or "))
    }
}

/// A Rust type that a typed key can hold.
pub trait Storable: Into<Value> {
    /// The kinds of value that it converts from.
    const KINDS: Kinds;

    /// The value as this type, unless it is unset or of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! storable {
    ($type:ty, $kind:ident, $variant:ident, |$new:ident| $store:expr, |$held:ident| $load:expr) => {
        impl From<$type> for Value {
            #[inline]
            fn from($new: $type) -> Self {
                Self::$variant($store)
            }
        }

        impl Storable for $type {
            const KINDS: Kinds = Kinds::$kind;

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant($held) = value { Some($load) } else { None }
            }
        }
    };
}

storable!(bool, BOOL, Bool, |flag| flag, |flag| *flag);
storable!(f64, NUMBER, Number, |number| number, |number| *number);
storable!(f32, NUMBER, Number, |number| number.into(), |number| *number as f32);
storable!(i32, NUMBER, Number, |number| number.into(), |number| *number as i32);
storable!(usize, NUMBER, Number, |number| number as f64, |number| *number as usize);
storable!(Vec3, POINT, Point, |point| point, |point| *point);
storable!(Name, TEXT, Text, |text| Arc::new(text), |text| Name::clone(text));

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Name::new(text).into()
    }
}

impl<T: Storable> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(Arc::new(items.into_iter().map(Into::into).collect()))
    }
}

impl<T: Storable> Storable for Vec<T> {
    const KINDS: Kinds = Kinds::LIST;

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value { items.iter().map(T::from_value).collect() } else { None }
    }
}

impl Storable for Value {
    const KINDS: Kinds = Kinds::ANY;

    fn from_value(value: &Value) -> Option<Self> {
        (*value != Value::None).then(|| value.clone())
    }
}
