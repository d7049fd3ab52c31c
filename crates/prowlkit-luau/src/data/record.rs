//! Immutable datatypes that are no more than named fields: Color3, UDim2, Ray, TweenInfo and the like.

use std::fmt;
use std::rc::Rc;

use super::{Datum, FromDatum};
use crate::datatypes::Kind;

/// One value for each of its kind's fields.
#[derive(Clone)]
pub struct Record {
    pub kind: &'static Kind,
    values: Rc<[Datum]>,
}

impl Record {
    pub fn new(kind: &'static Kind, values: impl Into<Rc<[Datum]>>) -> Self {
        Self { kind, values: values.into() }
    }

    /// A record whose fields are all single-precision numbers.
    pub fn of_numbers<const N: usize>(kind: &'static Kind, numbers: [f32; N]) -> Self {
        Self::new(kind, numbers.map(Datum::from))
    }

    pub fn is(&self, kind: &'static Kind) -> bool {
        std::ptr::eq(self.kind, kind)
    }

    pub fn values(&self) -> &[Datum] {
        &self.values
    }

    pub fn field(&self, name: &str) -> Option<&Datum> {
        self.values.get(self.kind.fields.iter().position(|field| *field == name)?)
    }

    /// A field as a `T`, or `T`'s default.
    pub fn get<T: FromDatum + Default>(&self, name: &str) -> T {
        self.field(name).and_then(Datum::read).unwrap_or_default()
    }

    /// Combines two records number by number. `None` unless they are of one kind and hold only numbers.
    pub fn zip(&self, other: &Self, combine: &dyn Fn(f64, f64) -> f64) -> Option<Self> {
        let pair = |(a, b): (&Datum, &Datum)| match (a, b) {
            (Datum::Number(a), Datum::Number(b)) => Some(Datum::from(combine(*a, *b) as f32)),
            (Datum::Record(a), Datum::Record(b)) => a.zip(b, combine).map(Datum::Record),
            _ => None,
        };
        let values = self.values.iter().zip(other.values()).map(pair).collect::<Option<_>>()?;
        other.is(self.kind).then_some(Self { kind: self.kind, values })
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.is(other.kind) && self.values == other.values
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A BrickColor prints as its name.
        if let Some(name) = self.field("Name") {
            return name.fmt(f);
        }
        let braced = |value: &Datum| match value {
            Datum::Record(_) | Datum::Vector(_) => format!("{{{value}}}"),
            _ => value.to_string(),
        };
        super::join(f, self.values.iter().map(braced))
    }
}
