//! The other libraries, each driven the way its own samples do, in its fastest sound setting.

mod grid;
mod landmass;
mod parry;
pub mod polyanya;
mod recast;
pub mod rerecast;
mod settings;

use prowlkit_world::Vec3;
use serde::Deserialize;

pub use landmass::Landmass;
pub use parry::RayScene;
pub use recast::{Crowd, Query, TilePolygons, TiledMesh};
pub use settings::{Partition, Settings};

/// A peer's timed pass over some queries.
#[derive(Deserialize)]
pub struct Turn {
    /// CPU time for all of them.
    pub ms: f64,
    /// Each path's length over the ground, where one was found.
    pub lengths: Vec<Option<f32>>,
}

/// The length over the ground of a path through `corners`.
fn flat_length(corners: &[Vec3]) -> f32 {
    corners.windows(2).map(|leg| (leg[1] - leg[0]).with_y(0.0).length()).sum()
}
