//! Makes Roblox files, and opens levels.

use prowlkit_formats::{Format, Level, LoadError, LoadOptions, from_bytes};
use prowlkit_world::{Solid, Vec3};
use rbx_binary::{CompressionType, Serializer};
use rbx_dom_weak::types::{CFrame, Matrix3, Vector3};
use rbx_dom_weak::{InstanceBuilder, WeakDom};

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn vector([x, y, z]: [f32; 3]) -> Vector3 {
    Vector3::new(x, y, z)
}

pub fn placed(class: &str, name: &str, position: [f32; 3]) -> InstanceBuilder {
    InstanceBuilder::new(class)
        .with_name(name)
        .with_property("CFrame", CFrame::new(vector(position), Matrix3::identity()))
}

pub fn part(class: &str, name: &str, position: [f32; 3], size: [f32; 3]) -> InstanceBuilder {
    placed(class, name, position).with_property("Size", vector(size))
}

pub fn ground() -> InstanceBuilder {
    part("Part", "Ground", [0.0, -0.5, 0.0], [100.0, 1.0, 100.0])
}

pub fn game(services: impl IntoIterator<Item = InstanceBuilder>) -> WeakDom {
    WeakDom::new(InstanceBuilder::new("DataModel").with_children(services))
}

pub fn workspace(children: impl IntoIterator<Item = InstanceBuilder>) -> InstanceBuilder {
    InstanceBuilder::new("Workspace").with_children(children)
}

pub fn binary(dom: &WeakDom, compression: CompressionType) -> Vec<u8> {
    let mut file = Vec::new();
    Serializer::new().compression_type(compression).serialize(&mut file, dom, dom.root().children()).unwrap();
    file
}

pub fn xml(dom: &WeakDom) -> String {
    let mut file = Vec::new();
    rbx_xml::to_writer_default(&mut file, dom, dom.root().children()).unwrap();
    String::from_utf8(file).unwrap()
}

pub fn open(content: impl AsRef<[u8]>, format: Format) -> Result<Level, LoadError> {
    from_bytes(content.as_ref(), format, &LoadOptions::default())
}

/// The level, once it is seen to be the same however the place is saved.
pub fn open_place(dom: &WeakDom) -> Level {
    let level = open(xml(dom), Format::Roblox).unwrap();
    for compression in [CompressionType::None, CompressionType::Lz4, CompressionType::Zstd] {
        let other = open(binary(dom, compression), Format::Roblox).unwrap();
        assert_eq!(other.world.fingerprint(), level.world.fingerprint());
        assert_eq!(
            (other.settings, other.markers, other.sounds),
            (level.settings, level.markers.clone(), level.sounds.clone())
        );
        assert_eq!(other.warnings, level.warnings);
    }
    level
}

pub fn open_parts(children: impl IntoIterator<Item = InstanceBuilder>) -> Level {
    open_place(&game([workspace(children)]))
}

pub fn refusal(content: impl AsRef<[u8]>, format: Format) -> String {
    open(content, format).map(drop).unwrap_err().to_string()
}

pub fn warnings(level: &Level) -> String {
    level.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

pub fn solid<'l>(level: &'l Level, name: &str) -> &'l Solid {
    level.world.solids().map(|(_, solid)| solid).find(|solid| solid.name == name).unwrap()
}

/// The height of the highest floor at a place, to a hundredth.
pub fn height_at(level: &Level, x: f32, z: f32) -> Option<f32> {
    level.world.floor_below(v(x, 200.0, z), 400.0).map(|hit| (hit.position.y * 100.0).round() / 100.0)
}

pub fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn floats(points: &[Vec3]) -> Vec<u8> {
    words(points.iter().flat_map(Vec3::to_array).map(f32::to_bits))
}

pub fn counted(data: &[u8]) -> Vec<u8> {
    [&words([data.len() as u32]), data].concat()
}

/// A binary file with one more column for the instances of its class number `class`.
pub fn with_column(file: &[u8], class: u32, name: &str, ty: u8, values: &[u8]) -> Vec<u8> {
    let column = [&words([class]), &counted(name.as_bytes()), &[ty][..], values].concat();
    let at = file.windows(4).rposition(|name| name == b"PRNT").unwrap();
    [&file[..at], b"PROP", &words([0, column.len() as u32, 0]), &column, &file[at..]].concat()
}
