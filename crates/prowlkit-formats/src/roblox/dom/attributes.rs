//! Attributes, including those that hold an instance, which `rbx_types` does not know.
//!
//! That crate decodes the others, one at a time, once their lengths are known to be sound.

use std::io::Read;

use rbx_dom_weak::types::{Attributes, Ref, Variant};

use crate::bytes::Bytes;

const STRING: u8 = 0x02;
const ENUM_ITEM: u8 = 0x15;
const NUMBER_SEQUENCE: u8 = 0x17;
const COLOR_SEQUENCE: u8 = 0x19;
const FONT: u8 = 0x21;
const INSTANCE: u8 = 0x25;

/// All the attributes up to the first that cannot be read.
pub(super) fn read(data: &[u8], target: &dyn Fn(i32) -> Ref) -> Attributes {
    let mut bytes = Bytes(data);
    let count = bytes.count().unwrap_or(0);
    (0..count).map_while(|_| entry(&mut bytes, target)).collect()
}

fn entry(bytes: &mut Bytes, target: &dyn Fn(i32) -> Ref) -> Option<(String, Variant)> {
    let mut ahead = *bytes;
    let name = ahead.records(1)?;
    match ahead.u8()? {
        INSTANCE => {
            let instance = target(ahead.u32()? as i32);
            *bytes = ahead;
            return Some((String::from_utf8_lossy(name).into(), instance.into()));
        }
        STRING | ENUM_ITEM => ahead.records(1),
        NUMBER_SEQUENCE => ahead.records(12),
        COLOR_SEQUENCE => ahead.records(20),
        FONT => ahead.take(3).and_then(|_| ahead.records(1)).and_then(|_| ahead.records(1)),
        _ => ahead.take(0),
    }?;
    Attributes::from_reader(1_u32.to_le_bytes().chain(&mut bytes.0)).ok()?.into_iter().next()
}
