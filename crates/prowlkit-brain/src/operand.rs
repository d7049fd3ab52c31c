//! The parts that conditions and effects are made of: keys, constants and comparisons.

use std::cmp::Ordering;
use std::fmt;

use crate::{Binder, Host, Kinds, Name, Slot, Value};

/// A key's name, and after binding its slot.
#[derive(Clone)]
pub(crate) struct KeyName {
    pub name: Name,
    pub slot: Slot<Value>,
}

impl KeyName {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), slot: Slot::new(u32::MAX) }
    }

    pub fn read<H: Host>(&self, kinds: Kinds, binder: &mut Binder<'_, H>) -> Self {
        Self { name: self.name.clone(), slot: binder.read_any(&self.name, kinds) }
    }

    pub fn write<H: Host>(&self, kinds: Kinds, binder: &mut Binder<'_, H>) -> Self {
        Self { name: self.name.clone(), slot: binder.write_any(&self.name, kinds) }
    }
}

#[derive(Clone)]
pub(crate) enum Operand {
    Constant(Value),
    Key(KeyName),
}

impl Operand {
    pub fn bind<H: Host>(&self, kinds: Kinds, binder: &mut Binder<'_, H>) -> Self {
        match self {
            Self::Key(key) => return Self::Key(key.read(kinds, binder)),
            Self::Constant(value) if value.kind().meets(kinds) => {}
            Self::Constant(_) => binder.fault(format!("`{self}` is not {kinds}")),
        }
        self.clone()
    }

    pub fn kinds(&self) -> Kinds {
        if let Self::Constant(value) = self { value.kind() } else { Kinds::ANY }
    }

    pub fn key(&self) -> Option<&KeyName> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    pub fn value<'s, 'v: 's>(&'s self, facts: &impl Fn(Slot<Value>) -> &'v Value) -> &'s Value {
        match self {
            Self::Constant(value) => value,
            Self::Key(key) => facts(key.slot),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(Value::Text(text)) => write!(f, "'{text}'"),
            Self::Constant(Value::Number(number)) => number.fmt(f),
            Self::Constant(value) => value.fmt(f),
            Self::Key(key) => key.name.fmt(f),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    Below,
    Above,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
}

impl Comparison {
    pub const ALL: [Self; 6] =
        [Self::Below, Self::Above, Self::AtMost, Self::AtLeast, Self::Equal, Self::Unequal];

    pub fn sign(self) -> &'static str {
        ["<", ">", "<=", ">=", "==", "!="][self as usize]
    }

    pub fn holds(self, left: &Value, right: &Value) -> bool {
        let order = match (left, right) {
            // Senses write single precision, in which their 0.1 is not the text's 0.1.
            (Value::Number(left), Value::Number(right)) if *left == f64::from(*right as f32) => {
                Some(Ordering::Equal)
            }
            (Value::Number(left), Value::Number(right)) => left.partial_cmp(right),
            _ => None,
        };
        let is_equal = || match (left, right) {
            (Value::None, Value::Bool(flag)) => !flag,
            _ => order.map_or_else(|| left == right, Ordering::is_eq),
        };
        match self {
            Self::Below => order.is_some_and(Ordering::is_lt),
            Self::Above => order.is_some_and(Ordering::is_gt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
            Self::Equal => is_equal(),
            Self::Unequal => !is_equal(),
        }
    }
}
