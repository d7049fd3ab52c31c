//! How Recast is set up: its samples' values in metres, and cells half a stud wide in studs.

use prowlkit_nav::AgentProfile;
use prowlkit_world::{Units, Vec3};

/// How Recast divides a tile into regions.
#[derive(Clone, Copy)]
pub enum Partition {
    /// The quicker to bake.
    Monotone,
    /// The quicker to search, with shorter paths.
    Watershed,
}

/// Recast's settings. Whole numbers count cells; the rest are in world units.
#[derive(Clone, Copy)]
pub struct Settings {
    pub partition: Partition,
    pub cell: f32,
    pub cell_height: f32,
    pub tile: i32,
    pub longest_edge: i32,
    pub radius: i32,
    pub height: i32,
    pub step: i32,
    pub slope: f32,
}

impl Settings {
    pub const SMALLEST_REGION: i32 = 64;
    pub const MERGED_REGION: i32 = 400;
    pub const CONTOUR_ERROR: f32 = 1.3;
    pub const CORNERS: i32 = 6;
    pub const DETAIL_SPACING: f32 = 6.0;

    /// The settings for this agent.
    pub fn new(agent: &AgentProfile, partition: Partition) -> Self {
        let cell = Self::cell_in(agent.units);
        let (cell_height, tile, longest_edge) =
            if agent.units == Units::Studs { (0.25, 128, 0) } else { (0.2, 64, 40) };
        Self {
            partition,
            cell,
            cell_height,
            tile,
            longest_edge,
            radius: (agent.radius / cell).ceil() as i32,
            height: (agent.height / cell_height).ceil() as i32,
            step: (agent.step / cell_height).floor() as i32,
            slope: agent.slope,
        }
    }

    /// The width of a cell.
    pub fn cell_in(units: Units) -> f32 {
        if units == Units::Studs { 0.5 } else { 0.3 }
    }

    /// The same, with one tile that holds a level of this size.
    pub fn untiled(self, size: Vec3) -> Self {
        Self { tile: (size.x.max(size.z) / self.cell) as i32 + 1, ..self }
    }

    /// Cells that a tile reads beyond its own.
    pub fn border(&self) -> i32 {
        self.radius + 3
    }

    /// A tile's width in world units.
    pub fn tile_width(&self) -> f32 {
        self.tile as f32 * self.cell
    }
}
