//! A glTF file's JSON and buffers, and the triangles in them.
//!
//! The `gltf` crate's own readers trust the file, and panic on a wrong index or type. So only
//! its JSON types are used, and each look-up is checked here.

use std::borrow::Cow;
use std::path::Path;

use glam::Vec3;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh, Node, Root};

use crate::bytes::{self, Bytes};
use crate::{LoadError, limits, load};

/// Extensions without which the triangles would be wrong or missing.
const UNREADABLE: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
];

pub(super) struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub(super) fn open(content: &'a [u8], folder: Option<&Path>) -> Result<Self, LoadError> {
        let (json, mut binary) = match content.strip_prefix(b"glTF") {
            Some(rest) => split_glb(rest)
                .ok_or_else(|| LoadError::malformed("the GLB file is cut off, or not version 2"))?,
            None => (content, None),
        };
        let root: Root = serde_json::from_str(bytes::text(json).trim_end_matches('\0'))
            .map_err(|error| LoadError::malformed(format!("not valid glTF 2: {error}")))?;
        let instancing = root.extensions_used.iter().filter(|used| used.ends_with("instancing"));
        if let Some(name) =
            root.extensions_required.iter().chain(instancing).find(|name| UNREADABLE.contains(&name.as_str()))
        {
            return Err(LoadError::malformed(format!(
                "uses {name}; export it without compression or GPU instances"
            )));
        }
        let mut buffers = Vec::new();
        let mut size = 0;
        for buffer in &root.buffers {
            let data = match &buffer.uri {
                Some(uri) => Cow::Owned(read_uri(uri, folder)?),
                None => Cow::Borrowed(binary.take().unwrap_or_default()),
            };
            size += data.len();
            load::check_size(size)?;
            buffers.push(data);
        }
        Ok(Self { root, buffers })
    }

    pub(super) fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T, LoadError>
    where
        Root: Get<T>,
    {
        self.root
            .get(index)
            .ok_or_else(|| LoadError::malformed(format!("refers to {kind} {index}, which it lacks")))
    }

    /// The nodes of the default scene, or of the first. With no scene, those without a parent.
    pub(super) fn top_nodes(&self) -> Result<Vec<Index<Node>>, LoadError> {
        let chosen = self.root.scene.map(|scene| self.get(scene, "scene")).transpose()?;
        if let Some(scene) = chosen.or(self.root.scenes.first()) {
            return Ok(scene.nodes.clone());
        }
        let children = self.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let children: rustc_hash::FxHashSet<usize> = children.map(Index::value).collect();
        Ok((0..self.root.nodes.len())
            .filter(|node| !children.contains(node))
            .map(|node| Index::new(node as u32))
            .collect())
    }

    /// Refuses too much geometry before any of it is read.
    pub(super) fn check_size<'m>(&self, placed: impl Iterator<Item = &'m Mesh>) -> Result<(), LoadError> {
        let count =
            |accessor| self.get::<Accessor>(accessor, "accessor").map(|accessor| accessor.count.0 as usize);
        let (mut vertices, mut triangles) = (0_usize, 0_usize);
        for (primitive, solids) in placed.flat_map(|mesh| &mesh.primitives).zip(1..) {
            let own = positions(primitive).map_or(Ok(0), count)?;
            let corners = primitive.indices.map_or(Ok(own), count)?;
            vertices = vertices.saturating_add(own);
            triangles = triangles.saturating_add(if primitive.mode == Valid(Mode::Triangles) {
                corners / 3
            } else {
                corners
            });
            limits::check(triangles, limits::TRIANGLES, "triangles")?;
            limits::check(vertices, limits::TRIANGLES, "vertices")?;
            limits::check_instances(solids)?;
        }
        Ok(())
    }

    /// The vertices of a primitive and its triangles, of which points and lines have none.
    pub(super) fn triangles(&self, primitive: &Primitive) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), LoadError> {
        let Some(accessor) = positions(primitive) else { return Ok(Default::default()) };
        let vertices = self
            .read(accessor, Type::Vec3, |element| Vec3::from([0, 1, 2].map(|axis| element.number(axis))))?;
        let corners = match primitive.indices {
            Some(indices) => self.read(indices, Type::Scalar, |element| element.index())?,
            None => (0..vertices.len() as u32).collect(),
        };
        if corners.iter().any(|&corner| corner as usize >= vertices.len()) {
            return Err(LoadError::malformed(format!(
                "a triangle uses a vertex past the end of accessor {accessor}"
            )));
        }
        let runs = corners.array_windows().copied();
        let triangles = match primitive.mode {
            Valid(Mode::Triangles) => corners.as_chunks().0.to_vec(),
            Valid(Mode::TriangleFan) => runs.map(|[_, b, c]| [corners[0], b, c]).collect(),
            Valid(Mode::TriangleStrip) => runs
                .enumerate()
                .map(|(index, [a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            _ => Vec::new(),
        };
        Ok((vertices, triangles))
    }

    fn read<T: Clone + Default>(
        &self,
        index: Index<Accessor>,
        shape: Type,
        decode: impl Fn(Element) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let accessor = self.get(index, "accessor")?;
        let read = || {
            let (Valid(component), true) = (accessor.component_type, accessor.type_ == Valid(shape)) else {
                return None;
            };
            let layout = Layout {
                component: component.0,
                components: shape.multiplicity(),
                normalized: accessor.normalized,
            };
            let mut values = match accessor.buffer_view {
                Some(view) => {
                    let offset = accessor.byte_offset.unwrap_or_default().0;
                    self.elements(view, offset, accessor.count.0, layout)?.map(&decode).collect()
                }
                None => vec![T::default(); accessor.count.0 as usize],
            };
            if let Some(sparse) = &accessor.sparse {
                let (Valid(component), count) = (sparse.indices.component_type, sparse.count.0) else {
                    return None;
                };
                let indices = Layout { component: component.0, components: 1, normalized: false };
                let places =
                    self.elements(sparse.indices.buffer_view, sparse.indices.byte_offset.0, count, indices)?;
                let changes =
                    self.elements(sparse.values.buffer_view, sparse.values.byte_offset.0, count, layout)?;
                for (place, change) in places.zip(changes).take(values.len()) {
                    *values.get_mut(place.index() as usize)? = decode(change);
                }
            }
            Some(values)
        };
        read().ok_or_else(|| {
            LoadError::malformed(format!(
                "accessor {index} is of the wrong type or runs past its buffer; is a file cut off?"
            ))
        })
    }

    fn elements(
        &self,
        view: Index<View>,
        offset: u64,
        count: u64,
        layout: Layout,
    ) -> Option<impl Iterator<Item = Element<'_>>> {
        let view = self.root.get(view)?;
        let buffer = self.buffers.get(view.buffer.value())?;
        let data = buffer
            .get(view.byte_offset.unwrap_or_default().0 as usize..)?
            .get(..view.byte_length.0 as usize)?;
        let data = data.get(offset as usize..)?;
        let size = layout.component.size() * layout.components;
        let stride = view.byte_stride.map_or(size, |stride| stride.0.max(size));
        let room = data.len().checked_sub(size).map_or(0, |spare| spare / stride + 1);
        (count as usize <= room)
            .then(|| data.chunks(stride).take(count as usize).map(move |bytes| Element { bytes, layout }))
    }
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    components: usize,
    normalized: bool,
}

/// One item of an accessor. There are bytes for all its components.
struct Element<'a> {
    bytes: &'a [u8],
    layout: Layout,
}

impl Element<'_> {
    fn bits(&self, component: usize) -> u32 {
        let size = self.layout.component.size();
        self.bytes[component * size..][..size].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
    }

    fn index(&self) -> u32 {
        self.bits(0)
    }

    fn number(&self, component: usize) -> f32 {
        let bits = self.bits(component);
        let (value, full) = match self.layout.component {
            ComponentType::F32 => return f32::from_bits(bits),
            ComponentType::I8 => (f32::from(bits as i8), 127.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::I16 => (f32::from(bits as i16), 32_767.0),
            ComponentType::U16 | ComponentType::U32 => (bits as f32, 65_535.0),
        };
        if self.layout.normalized { (value / full).max(-1.0) } else { value }
    }
}

fn positions(primitive: &Primitive) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(Semantic::Positions)).copied()
}

/// The JSON chunk of a GLB file, and the binary one if it has that.
fn split_glb(after_magic: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    let mut header = Bytes(after_magic);
    let (_version @ 2, length) = (header.u32()?, header.count()?) else { return None };
    let mut body = Bytes(header.take(length.checked_sub(12)?)?);
    let mut chunk = || {
        let (length, _kind) = (body.count()?, body.u32()?);
        body.take(length)
    };
    Some((chunk()?, chunk()))
}

fn read_uri(uri: &str, folder: Option<&Path>) -> Result<Vec<u8>, LoadError> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => base64::decode(data)
            .map_err(|error| LoadError::malformed(format!("an embedded buffer is damaged: {error}"))),
        None => load::read_companion(folder, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}
