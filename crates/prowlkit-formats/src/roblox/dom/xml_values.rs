//! The value of one XML property.
//!
//! The types that every part has are read here, which is many times quicker than `rbx_xml`.
//! That crate reads all the others, once for each distinct text.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::Event;
use rbx_dom_weak::types::{BinaryString, CFrame, Color3uint8, Enum, Matrix3, Variant, Vector3};
use rbx_xml::{DecodeOptions, DecodePropertyBehavior};
use rustc_hash::FxHashMap;

use crate::bytes::float;

const FRAME_FIELDS: [&str; 12] =
    ["X", "Y", "Z", "R00", "R01", "R02", "R10", "R11", "R12", "R20", "R21", "R22"];

#[derive(Default)]
pub(super) struct Values {
    known: FxHashMap<String, Option<Variant>>,
}

impl Values {
    /// The value of the element `<ty>content</ty>`, or `None` if it cannot be read.
    pub(super) fn read(&mut self, ty: &str, content: &str) -> Option<Variant> {
        let word = content.trim();
        Some(match ty {
            "string" | "ProtectedString" => text(content).into_owned().into(),
            "BinaryString" => BinaryString::from(binary(content)?).into(),
            "bool" => word.parse::<bool>().or_else(|_| word.to_ascii_lowercase().parse()).ok()?.into(),
            "float" => float(word)?.into(),
            "int" | "int64" => word.parse::<i64>().ok()?.into(),
            "token" => Enum::from_u32(word.parse().ok()?).into(),
            "Color3uint8" => {
                let [_, red, green, blue] = word.parse::<u32>().ok()?.to_be_bytes();
                Color3uint8::new(red, green, blue).into()
            }
            "Vector3" => fields(content, ["X", "Y", "Z"]).map(vector)?.into(),
            "CoordinateFrame" => {
                let numbers = fields(content, FRAME_FIELDS)?;
                let [position, x, y, z] = <[[f32; 3]; 4]>::try_from(numbers.as_chunks().0).ok()?.map(vector);
                CFrame::new(position, Matrix3::new(x, y, z)).into()
            }
            // `rbx_xml` takes quadratic time over deep elements, and no real value is so large.
            _ if content.len() > 8192 || content.matches('<').count() > 64 => return None,
            _ => self
                .known
                .entry(format!("<{ty} name='Value'>{content}</{ty}>"))
                .or_insert_with_key(|element| decode(element))
                .clone()?,
        })
    }
}

fn decode(element: &str) -> Option<Variant> {
    let file = format!(
        "<roblox version='4'><Item class='Folder'><Properties>{element}</Properties></Item></roblox>"
    );
    let options = DecodeOptions::new().property_behavior(DecodePropertyBehavior::NoReflection);
    let mut dom = rbx_xml::from_str(file, options).ok()?;
    let holder = *dom.root().children().first()?;
    dom.get_by_ref_mut(holder)?.properties.remove(&"Value".into())
}

fn vector([x, y, z]: [f32; 3]) -> Vector3 {
    Vector3::new(x, y, z)
}

/// The numbers in the child elements of these names.
fn fields<const N: usize>(content: &str, names: [&str; N]) -> Option<[f32; N]> {
    let mut numbers = [None; N];
    for (name, text) in
        content.split('<').filter(|tag| !tag.starts_with('/')).filter_map(|tag| tag.split_once('>'))
    {
        if let Some(index) = names.iter().position(|&known| known == name.trim_end()) {
            numbers[index] = float(text.trim());
        }
    }
    numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
}

/// Text with its entities and CDATA sections undone, and its line ends as `\n`.
pub(super) fn text(content: &str) -> Cow<'_, str> {
    if !content.contains(['<', '&', '\r']) {
        return content.into();
    }
    let mut reader = Reader::from_str(content);
    reader.config_mut().allow_dangling_amp = true;
    let mut text = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Text(piece)) => text += &piece.xml10_content(),
            Ok(Event::CData(piece)) => text += &piece.xml10_content(),
            Ok(Event::GeneralRef(name)) => {
                match (name.resolve_char_ref(), quick_xml::escape::resolve_xml_entity(&name)) {
                    (Ok(Some(character)), _) => text.push(character),
                    (_, Some(entity)) => text += entity,
                    _ if &*name == "#0" => text.push('\0'),
                    _ => text.extend(["&", &name, ";"]),
                }
            }
            Ok(Event::Eof) | Err(_) => return text.into(),
            Ok(_) => {}
        }
    }
}

pub(super) fn binary(content: &str) -> Option<Vec<u8>> {
    base64::decode(text(content).split_ascii_whitespace().collect::<String>()).ok()
}
