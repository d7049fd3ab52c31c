//! Questions about the geometry of a world.
//!
//! All take `&World`, so any number of threads can ask at once. A query with an argument that is
//! not finite finds nothing.

mod column;
mod filter;
mod outline;
mod overlap;
mod rays;
mod sweep;

use glam::Vec3;

use crate::shape::Impact;
use crate::{Name, SolidId, World};
pub use column::{Column, Contact};
pub use filter::Filter;

/// Where a query met the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<'w> {
    /// The solid, or `None` for terrain.
    pub solid: Option<SolidId>,
    /// The point on its surface.
    pub position: Vec3,
    /// The direction that the surface faces there, of length 1.
    pub normal: Vec3,
    /// How far the ray or shape travelled, or how far away the closest point is.
    pub distance: f32,
    /// The material of the surface.
    pub material: &'w Name,
}

/// What was met. Of two things at one distance the lesser wins, so that the answer does not
/// depend on the shape of a tree.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Target<'w> {
    Solid(SolidId),
    Terrain(&'w Name),
}

/// The nearest thing met so far.
#[derive(Default)]
struct Nearest<'w>(Option<(Target<'w>, Impact, Vec3)>);

impl<'w> Nearest<'w> {
    /// Returns the distance of the nearest.
    #[inline]
    fn offer(&mut self, target: Target<'w>, impact: Impact, position: Vec3) -> f32 {
        match self.0 {
            Some((held, best, _)) if (best.distance, held) <= (impact.distance, target) => best.distance,
            _ => {
                self.0 = Some((target, impact, position));
                impact.distance
            }
        }
    }

    #[inline]
    fn hit(self, world: &'w World) -> Option<Hit<'w>> {
        let (target, impact, position) = self.0?;
        let (solid, material) = match target {
            Target::Solid(id) => (Some(id), &world.solid(id)?.material),
            Target::Terrain(material) => (None, material),
        };
        // Squaring a tiny normal would lose its precision, so it is scaled up first.
        let normal = Vec3::from(impact.normal / impact.normal.abs().max_element()).normalize_or(Vec3::Y);
        Some(Hit { solid, position, normal, distance: impact.distance, material })
    }
}
