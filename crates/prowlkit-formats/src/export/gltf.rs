//! A navmesh as glTF 2.0, in one file.

use gltf::binary::{Glb, Header};
use prowlkit_nav::NavMesh;
use prowlkit_world::{Aabb, Vec3};
use serde_json::{Value, json};

use super::{Drawing, ExportError};

// Numbers that the specification gives these.
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

/// A node of triangles for each material or region label, and one of lines for each kind of crossing.
pub fn navmesh_gltf(mesh: &NavMesh) -> Result<Vec<u8>, ExportError> {
    let (mut document, buffer) = assemble(&Drawing::of(mesh)?);
    document["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", base64::encode(buffer)).into();
    Ok(document.to_string().into_bytes())
}

/// The same as [`navmesh_gltf`], in the binary container.
pub fn navmesh_glb(mesh: &NavMesh) -> Result<Vec<u8>, ExportError> {
    let (document, buffer) = assemble(&Drawing::of(mesh)?);
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: document.to_string().into_bytes().into(), bin: Some(buffer.into()) };
    glb.to_vec().map_err(ExportError::format)
}

fn assemble(drawing: &Drawing) -> (Value, Vec<u8>) {
    let (mut nodes, mut meshes, mut accessors, mut buffer) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (material, (objects, mode)) in
        [(&drawing.floors, TRIANGLES), (&drawing.crossings, LINES)].into_iter().enumerate()
    {
        for (label, points) in objects {
            let (index, bounds) = (nodes.len(), Aabb::from_points(points.iter().copied()));
            nodes.push(json!({ "name": label, "mesh": index }));
            meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": index }, "mode": mode, "material": material }] }));
            accessors.push(json!({
                "bufferView": 0, "byteOffset": buffer.len(), "componentType": FLOAT, "type": "VEC3",
                "count": points.len(), "min": bounds.min, "max": bounds.max,
            }));
            buffer.extend(points.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        }
    }
    let paint = |name, colour: [f32; 4]| json!({ "name": name, "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 } });
    let document = json!({
        "asset": { "version": "2.0", "generator": "Prowlkit" },
        "scene": 0,
        "scenes": [{ "name": "Navmesh", "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [paint("Floor", [0.1, 0.55, 0.8, 1.0]), paint("Crossing", [1.0, 0.6, 0.1, 1.0])],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": buffer.len(), "byteStride": size_of::<Vec3>(), "target": ARRAY_BUFFER }],
        "buffers": [{ "byteLength": buffer.len() }],
    });
    (document, buffer)
}
