//! What a binding is given, and what it answers.

use mlua::{Function, Lua, Value};

use crate::data::enums::{self, Item};
use crate::data::{Datum, FromDatum, Record};
use crate::datatypes::Kind;
use crate::fault::{Fault, Result};

/// The arguments of a call, counted from zero. Those of an instance's method leave out the instance.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub lua: &'a Lua,
    values: &'a [Value],
}

pub enum Reply {
    Nothing,
    One(Datum),
    Many(Vec<Datum>),
    /// Suspends the caller, which the binding has arranged to resume.
    Later,
    /// Goes on with this call, in the caller's thread, once the calls that were set off have run.
    Then(Function, Vec<Datum>),
}

pub type Outcome = Result<Reply>;

pub fn reply(value: impl Into<Datum>) -> Outcome {
    Ok(Reply::One(value.into()))
}

pub fn done() -> Outcome {
    Ok(Reply::Nothing)
}

impl Reply {
    pub fn many<T: Into<Datum>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::Many(values.into_iter().map(Into::into).collect())
    }
}

impl<'a> Args<'a> {
    pub(super) fn new(lua: &'a Lua, values: &'a [Value]) -> Self {
        Self { lua, values }
    }

    pub fn len(self) -> usize {
        self.values.len()
    }

    /// The arguments from `index` on.
    pub fn skip(self, index: usize) -> Self {
        Self { values: self.values.get(index..).unwrap_or_default(), ..self }
    }

    pub fn value(self, index: usize) -> Value {
        self.values.get(index).cloned().unwrap_or_default()
    }

    /// The arguments from `index` on, untouched, to pass along.
    pub fn rest(self, index: usize) -> impl Iterator<Item = Datum> {
        self.skip(index).values.iter().cloned().map(Datum::Lua)
    }

    pub fn datum(self, index: usize) -> Datum {
        self.values.get(index).map_or(Datum::Nil, Datum::import)
    }

    pub fn get<T: FromDatum>(self, index: usize) -> Result<T> {
        self.datum(index).read().ok_or_else(|| self.mismatch(index, T::EXPECTED))
    }

    /// The argument, or `default` if it is nil.
    pub fn or<T: FromDatum>(self, index: usize, default: T) -> Result<T> {
        Ok(self.get::<Option<T>>(index)?.unwrap_or(default))
    }

    /// Numbers from `index` on. As in Roblox's constructors, anything else counts as zero.
    pub fn numbers<const N: usize>(self, index: usize) -> [f32; N] {
        std::array::from_fn(|offset| self.datum(index + offset).read().unwrap_or_default())
    }

    pub fn record(self, index: usize, kind: &'static Kind) -> Result<Record> {
        let record = self.datum(index).read().filter(|record: &Record| record.is(kind));
        record.ok_or_else(|| self.mismatch(index, kind.name))
    }

    /// An item of the named enum, given as itself, by name or by number.
    pub fn item(self, index: usize, enum_name: &str) -> Result<&'static Item> {
        let item = enums::find(enum_name).and_then(|enumeration| enumeration.coerce(&self.datum(index)));
        item.ok_or_else(|| self.mismatch(index, &format!("Enum.{enum_name}")))
    }

    pub fn item_or(self, index: usize, enum_name: &str, default: &str) -> Result<&'static Item> {
        if self.value(index).is_nil() {
            Ok(enums::item(enum_name, default))
        } else {
            self.item(index, enum_name)
        }
    }

    pub fn mismatch(self, index: usize, expected: &str) -> Fault {
        Fault(match self.datum(index) {
            Datum::Nil => format!("Argument {} missing or nil", index + 1),
            given => format!("Unable to cast {} to {expected}", given.type_name()),
        })
    }
}
