//! The places on the edges of a tile's floors from which jumps and drops are looked for.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Aabb;

use crate::bake::Edge;
use crate::flat::{edges, lift};
use crate::mesh::Tile;
use crate::{NavMesh, Spot};

/// The distance between take-offs along an edge, in cells.
const PITCH: f32 = 16.0;
/// An obstacle whose edges are shorter than this, in cells, is walked round and not jumped.
const SMALL_OBSTACLE: f32 = 8.0;

pub(super) struct TakeOff {
    /// Its place among the tile's take-offs, which depends on that tile alone.
    pub number: u32,
    pub from: Spot,
    pub outlook: Outlook,
    /// The space in which floors may be landed on.
    pub area: Aabb,
}

#[derive(Clone, Copy)]
pub(super) enum Outlook {
    /// Straight out from an edge.
    Along { heading: Vec2, is_long_edge: bool },
    /// From a corner that juts out, between the headings of its two edges.
    Between { right: Vec2, left: Vec2 },
}

impl Outlook {
    /// The least and greatest parts of all its headings.
    fn bounds(self) -> [Vec2; 2] {
        let widen = |[least, most]: [Vec2; 2], heading| [least.min(heading), most.max(heading)];
        match self {
            Self::Along { heading, .. } => widen([Vec2::ZERO; 2], heading),
            Self::Between { right, left } => [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .into_iter()
                .filter(|&axis| right.perp_dot(axis) > 0.0 && axis.perp_dot(left) > 0.0)
                .chain([right, left])
                .fold([Vec2::ZERO; 2], widen),
        }
    }
}

/// A tile's take-offs, for jumps that go up to `reach` sideways.
pub(super) fn of(mesh: &NavMesh, tile: &Tile, reach: f32) -> Vec<TakeOff> {
    // Each wall edge by where it starts, to find the corners that jut out.
    let mut walls: Vec<(u32, Vec3, Vec3)> = Vec::new();
    for (baked, &polygon) in tile.baked.polygons.iter().zip(&tile.polygons) {
        let edges = edges(tile.baked.corners_of(baked)).filter(|(a, _)| a.edge == Edge::Wall);
        walls.extend(edges.map(|(a, b)| (polygon, a.position, b.position)));
    }
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    walls.sort_unstable_by_key(|&(_, start, end)| (key(start), key(end)));

    let (profile, cell, mut take_offs) = (&mesh.profile, mesh.grid.cell, Vec::new());
    let (down, up) = (profile.drop.max(profile.jump_height), profile.step.max(profile.jump_height));
    for &(polygon, a, b) in &walls {
        let mut add = |at: Vec2, outlook: Outlook| {
            let from = mesh.spot(polygon, mesh.network.shapes[polygon].on_floor(at));
            let [least, most] = outlook.bounds().map(|heading| heading * reach);
            let area = Aabb { min: from.position + lift(least, -down), max: from.position + lift(most, up) };
            take_offs.push(TakeOff { number: take_offs.len() as u32, from, outlook, area });
        };
        let (length, heading) = (a.xz().distance(b.xz()), -(b - a).xz().perp().normalize_or_zero());
        // Most short edges only round a wall's corner.
        let count = if length < cell { 0 } else { (length / (PITCH * cell)).ceil() as usize };
        for index in 0..count {
            let outlook = Outlook::Along { heading, is_long_edge: length >= SMALL_OBSTACLE * cell };
            add(a.xz().lerp(b.xz(), (index as f32 + 0.5) / count as f32), outlook);
        }
        let next =
            walls.get(walls.partition_point(|&(_, start, _)| key(start) < key(b))).filter(|wall| wall.1 == b);
        if let Some(&(_, _, c)) = next {
            let onward = -(c - b).xz().perp().normalize_or_zero();
            if heading.perp_dot(onward) > 0.0 && heading.dot(onward) < 0.9 {
                add(b.xz(), Outlook::Between { right: heading, left: onward });
            }
        }
    }
    take_offs
}
