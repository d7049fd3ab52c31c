//! polyanya, which runs as a program of its own: it and landmass need clashing versions of a crate.

use std::process::{Command, Stdio};

use prowlkit_world::Vec3;

use super::{TilePolygons, Turn};
use crate::Result;

/// Finds a path for each pair, on a navmesh of one tile. The program times itself.
pub fn turn(mesh: &TilePolygons, pairs: &[[Vec3; 2]]) -> Result<Turn> {
    let program = std::env::current_exe()?.with_file_name("polyanya-peer");
    let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let input = std::io::BufWriter::new(child.stdin.take().ok_or("polyanya-peer takes no input")?);
    serde_json::to_writer(input, &(&mesh.vertices, &mesh.polygons, pairs))?;
    Ok(serde_json::from_slice(&child.wait_with_output()?.stdout)?)
}
