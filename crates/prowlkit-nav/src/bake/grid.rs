//! How space is cut into cells and tiles, and the agent's measures in cells.
//!
//! A cell is a square around a sample point. Neighbouring tiles share their outermost samples, so the
//! outlines that they trace meet on the border.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Aabb;
use serde::{Deserialize, Serialize};

use crate::AgentProfile;

/// Cells along a tile's side.
pub(crate) const TILE_CELLS: usize = 128;
/// Cells grow for a wider agent than this, which bounds the margin around a tile.
const MOST_RADIUS_CELLS: f32 = 24.0;
/// How far a slope may rise from cell to cell, as a multiple of its rise from a cell's centre to a corner.
/// A plane needs 2. Along a ridge each side is drawn a little way over the other, which doubles that.
pub(super) const CREASE: f32 = 4.0;
/// Absorbs rounding, so that a step or a ceiling exactly at the limit passes. In cells.
const LIMIT_SLACK: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TileKey {
    pub z: i32,
    pub x: i32,
}

impl TileKey {
    pub fn offset(self, x: i32, z: i32) -> Self {
        Self { x: self.x.wrapping_add(x), z: self.z.wrapping_add(z) }
    }

    /// This tile and the eight around it.
    pub fn with_neighbours(self) -> impl Iterator<Item = TileKey> {
        TileRange { min: self.offset(-1, -1), max: self.offset(1, 1) }.keys()
    }
}

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRange {
    pub min: TileKey,
    pub max: TileKey,
}

impl TileRange {
    pub fn count(self) -> u64 {
        let side = |low: i32, high: i32| (i64::from(high) - i64::from(low) + 1).max(0) as u64;
        side(self.min.x, self.max.x).saturating_mul(side(self.min.z, self.max.z))
    }

    pub fn contains(self, key: TileKey) -> bool {
        (self.min.x..=self.max.x).contains(&key.x) && (self.min.z..=self.max.z).contains(&key.z)
    }

    pub fn keys(self) -> impl Iterator<Item = TileKey> {
        (self.min.z..=self.max.z).flat_map(move |z| (self.min.x..=self.max.x).map(move |x| TileKey { x, z }))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// A cell's side, in world units. Every other length here is in cells.
    pub cell: f32,
    /// Cells baked around a tile, so that it sees the walls just outside it.
    pub margin: usize,
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    /// The steepest rise over run that is walked.
    pub gradient: f32,
}

impl Grid {
    pub fn new(profile: &AgentProfile) -> Self {
        let cell = (profile.radius / 2.0)
            .clamp(profile.precision / 2.0, profile.precision)
            .max(profile.radius / MOST_RADIUS_CELLS);
        let radius = profile.radius / cell;
        let height = (profile.height / cell - LIMIT_SLACK).max(LIMIT_SLACK);
        Self {
            cell,
            margin: radius.max(2.0).ceil() as usize + 3,
            radius,
            height,
            // Nothing taller than the agent is a step.
            step: (profile.step / cell + LIMIT_SLACK).min(height * 0.9),
            gradient: profile.slope.to_radians().tan() + 1e-3,
        }
    }

    /// The most that a slope rises from one cell to the next.
    #[inline(always)]
    pub fn rise(&self) -> f32 {
        self.step.max(self.gradient * FRAC_1_SQRT_2 * CREASE + LIMIT_SLACK)
    }

    /// Samples along the side of a tile with its margins.
    pub fn window(&self) -> usize {
        TILE_CELLS + 1 + 2 * self.margin
    }

    /// The samples of the window that belong to the tile itself, on either axis.
    pub fn core(&self) -> std::ops::Range<usize> {
        self.margin..self.margin + TILE_CELLS + 1
    }

    pub fn tile_size(&self) -> f32 {
        TILE_CELLS as f32 * self.cell
    }

    pub fn tile_corner(&self, key: TileKey) -> Vec2 {
        Vec2::new(key.x as f32, key.z as f32) * self.tile_size()
    }

    /// A tile's footprint, grown by `by` world units, at every height.
    pub fn tile_bounds(&self, key: TileKey, by: f32) -> Aabb {
        let (low, high) = (self.tile_corner(key) - by, self.tile_corner(key.offset(1, 1)) + by);
        Aabb::new(Vec3::new(low.x, f32::MIN, low.y), Vec3::new(high.x, f32::MAX, high.y))
    }

    /// How far outside a tile geometry can change it, in world units.
    pub fn influence(&self) -> f32 {
        (self.margin as f32 + 0.5) * self.cell
    }

    pub fn tile_at(&self, point: Vec2) -> TileKey {
        let scaled = point / self.tile_size();
        // Cheaper than `floor`, which is a library call on baseline x86-64.
        let floor = |value: f32| (value as i32).saturating_sub(i32::from((value as i32) as f32 > value));
        TileKey { x: floor(scaled.x), z: floor(scaled.y) }
    }

    pub fn tiles_over(&self, area: &Aabb, by: f32) -> TileRange {
        TileRange { min: self.tile_at(area.min.xz() - by), max: self.tile_at(area.max.xz() + by) }
    }

    /// The frame whose origin is the first sample of a tile's window.
    pub fn frame(&self, key: TileKey) -> Frame {
        let corner = self.tile_corner(key);
        Frame { corner: Vec3::new(corner.x, 0.0, corner.y), margin: self.margin as f32, cell: self.cell }
    }
}

/// Converts between world space and a tile's cells, where numbers are small and so precise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    corner: Vec3,
    margin: f32,
    pub cell: f32,
}

impl Frame {
    pub fn to_cells(self, point: Vec3) -> Vec3 {
        (point - self.corner) / self.cell + Vec3::new(self.margin, 0.0, self.margin)
    }

    pub fn to_world(self, point: Vec3) -> Vec3 {
        (point - Vec3::new(self.margin, 0.0, self.margin)) * self.cell + self.corner
    }
}
