//! The layout of a binary file's columns, each of which holds one property of a whole class.
//!
//! Numbers are interleaved: the first bytes of all the values, then all the second bytes.

use rbx_dom_weak::types::{BrickColor, Variant};

use crate::bytes::Bytes;

pub(super) const STRING: u8 = 0x01;
const BOOL: u8 = 0x02;
const INT32: u8 = 0x03;
const FLOAT32: u8 = 0x04;
const BRICK_COLOR: u8 = 0x0b;
const VECTOR3: u8 = 0x0e;
const CFRAME: u8 = 0x10;
const ENUM: u8 = 0x12;
const NUMBER_SEQUENCE: u8 = 0x15;
const COLOR_SEQUENCE: u8 = 0x16;
const PHYSICAL_PROPERTIES: u8 = 0x19;
pub(super) const COLOR3_UINT8: u8 = 0x1a;
const INT64: u8 = 0x1b;
const OPTIONAL_CFRAME: u8 = 0x1e;

/// The types whose values all have one size, with that size.
const SIZES: [(u8, usize); 19] = [
    (BOOL, 1),
    (INT32, 4),
    (FLOAT32, 4),
    (0x05, 8),  // Float64
    (0x06, 8),  // UDim
    (0x07, 16), // UDim2
    (0x08, 24), // Ray
    (0x0c, 12), // Color3
    (0x0d, 8),  // Vector2
    (VECTOR3, 12),
    (ENUM, 4),
    (0x13, 4),  // Ref
    (0x14, 6),  // Vector3int16
    (0x17, 8),  // NumberRange
    (0x18, 16), // Rect
    (COLOR3_UINT8, 3),
    (INT64, 8),
    (0x1c, 4), // SharedString
    (PHYSICAL_PROPERTIES, 1),
];

/// Whether a column is of a type that is used, and holds `count` readable values.
pub(super) fn is_sound(ty: u8, mut data: Bytes, count: usize) -> bool {
    let mut lists = |size| (0..count).all(|_| data.records(size).is_some());
    match ty {
        STRING => lists(1),
        NUMBER_SEQUENCE => lists(12),
        COLOR_SEQUENCE => lists(20),
        CFRAME | OPTIONAL_CFRAME => data.0.len() >= count * 13,
        BRICK_COLOR => words(&mut data, count).is_some_and(|mut colors| {
            colors.all(|color| color.try_into().ok().and_then(BrickColor::from_number).is_some())
        }),
        _ => SIZES.iter().any(|&(known, size)| known == ty && data.0.len() >= count * size),
    }
}

/// Whether every value of a sound column is `value`. Most columns hold only the default, and
/// leaving those out saves most of the time and memory that a place takes to load.
pub(super) fn holds_only(ty: u8, data: &[u8], count: usize, value: &Variant) -> bool {
    let float = |number: f32| number.to_bits().rotate_left(1).to_be_bytes();
    let repeats = |bytes: &[u8]| {
        data.chunks(count.max(1)).zip(bytes).all(|(stripe, &byte)| stripe.iter().all(|&held| held == byte))
    };
    let strings = |text: &[u8]| {
        let mut data = Bytes(data);
        (0..count).all(|_| data.records(1) == Some(text))
    };
    match (ty, value) {
        (BOOL, &Variant::Bool(flag)) => repeats(&[flag.into()]),
        (INT32, &Variant::Int32(number)) => repeats(&(number << 1 ^ number >> 31).to_be_bytes()),
        (INT64, &Variant::Int64(number)) => repeats(&(number << 1 ^ number >> 63).to_be_bytes()),
        (FLOAT32, &Variant::Float32(number)) => repeats(&float(number)),
        (VECTOR3, Variant::Vector3(vector)) => {
            repeats([vector.x, vector.y, vector.z].map(float).as_flattened())
        }
        (ENUM, Variant::Enum(item)) => repeats(&item.to_u32().to_be_bytes()),
        // A part's default is one byte, whose lowest bit would announce custom values.
        (PHYSICAL_PROPERTIES, _) => data.iter().all(|flags| flags & 1 == 0),
        (STRING, Variant::String(text)) => strings(text.as_bytes()),
        (STRING, Variant::Tags(_) | Variant::Attributes(_)) => strings(&[]),
        _ => false,
    }
}

/// The numbers of instances. Each is saved as its zigzag difference from the one before.
pub(super) fn referents(data: &mut Bytes, count: usize) -> Option<Vec<i32>> {
    let mut last = 0_i32;
    let next = |word: u32| {
        last = last.checked_add((word >> 1) as i32 ^ -((word & 1) as i32))?;
        Some(last)
    };
    words(data, count)?.map(next).collect()
}

fn words<'a>(data: &mut Bytes<'a>, count: usize) -> Option<impl Iterator<Item = u32> + use<'a>> {
    let bytes = data.take(count.checked_mul(4)?)?;
    Some(
        (0..count)
            .map(move |index| u32::from_be_bytes([0, 1, 2, 3].map(|stripe| bytes[stripe * count + index]))),
    )
}
