//! Arithmetic on datatypes. Luau does Vector3's itself.

use super::plain::{UDIM, UDIM2, VECTOR2};
use crate::data::{Datum, Record, frame};

/// A metamethod's name without its underscores, and what it does to two numbers.
pub type Operator = (&'static str, fn(f64, f64) -> f64);

pub const OPERATORS: [Operator; 6] = [
    ("add", |a, b| a + b),
    ("sub", |a, b| a - b),
    ("mul", |a, b| a * b),
    ("div", |a, b| a / b),
    ("idiv", |a, b| (a / b).floor()),
    ("unm", |a, _| -a),
];

/// The result, if Roblox defines the operator for these types.
pub fn apply((name, combine): Operator, left: &Datum, right: &Datum) -> Option<Datum> {
    let additive = matches!(name, "add" | "sub" | "unm");
    let spread = |number: f64| Record::of_numbers(&VECTOR2, [number as f32; 2]);
    Some(match (left, right) {
        (Datum::Frame(a), Datum::Frame(b)) if name == "mul" => (*a * *b).into(),
        (Datum::Frame(a), Datum::Vector(b)) => match name {
            "mul" => a.transform_point3(*b).into(),
            "add" => frame::new(a.translation + *b, a.matrix3).into(),
            "sub" => frame::new(a.translation - *b, a.matrix3).into(),
            _ => return None,
        },
        (Datum::Record(a), Datum::Record(b))
            if a.is(&VECTOR2) || additive && (a.is(&UDIM) || a.is(&UDIM2)) =>
        {
            a.zip(b, &combine)?.into()
        }
        (Datum::Record(a), Datum::Number(b)) if !additive => a.zip(&spread(*b), &combine)?.into(),
        (Datum::Number(a), Datum::Record(b)) if !additive => spread(*a).zip(b, &combine)?.into(),
        _ => return None,
    })
}
