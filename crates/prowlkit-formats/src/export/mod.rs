//! Writes a navmesh for 3D tools, or a waypoint graph for Roblox. Coordinates stay the level's own.

mod gltf;
mod obj;
mod roblox;

use std::collections::BTreeMap;

use prowlkit_nav::NavMesh;
use prowlkit_world::{Name, Vec3};

pub use self::gltf::{navmesh_glb, navmesh_gltf};
pub use obj::navmesh_obj;
pub use roblox::{graph_rbxm, graph_rbxmx};

/// Why something could not be put into a file's format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The navmesh has no polygons, which glTF cannot express.
    #[error("the navmesh is empty: this agent fits on no floor of the level")]
    Empty,
    /// The format's own writer refused.
    #[error(transparent)]
    Format(Box<dyn std::error::Error + Send + Sync>),
}

impl ExportError {
    fn format(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Format(Box::new(error))
    }
}

/// A navmesh as shapes to draw, by label.
struct Drawing {
    /// Three corners a triangle, anticlockwise from above.
    floors: BTreeMap<Name, Vec<Vec3>>,
    /// Two ends a jump, drop, climb or link.
    crossings: BTreeMap<Name, Vec<Vec3>>,
}

impl Drawing {
    fn of(mesh: &NavMesh) -> Result<Self, ExportError> {
        let mut drawing = Self { floors: BTreeMap::new(), crossings: BTreeMap::new() };
        for polygon in mesh.polygons() {
            let (corners, triangles) = (
                polygon.corners(),
                drawing.floors.entry(polygon.label().unwrap_or(polygon.material()).clone()).or_default(),
            );
            for pair in corners[1..].windows(2) {
                let [a, b, c] = [corners[0], pair[0], pair[1]];
                triangles.extend(if (b - a).cross(c - a).y >= 0.0 { [a, b, c] } else { [a, c, b] });
            }
        }
        for crossing in mesh.crossings() {
            drawing.crossings.entry(crossing.label.clone()).or_default().extend([crossing.from, crossing.to]);
        }
        if drawing.floors.is_empty() { Err(ExportError::Empty) } else { Ok(drawing) }
    }
}
