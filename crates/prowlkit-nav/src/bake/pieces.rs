//! Turns the solids, regions and terrain near a tile into convex pieces, in that tile's cells.
//!
//! A piece is a footprint with planes above and below it. Later stages know no other shape.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::{Aabb, Hull, Name, Shape, World};
use rustc_hash::FxBuildHasher;

use super::grid::{Frame, Grid};
use crate::flat::{edges, push_convex_hull};

/// Differences smaller than this many cells are rounding, or the tilt of a brick that has settled.
pub(crate) const NEGLIGIBLE: f32 = 0.02;
/// The name index of what has no label.
pub(crate) const NO_LABEL: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Solid,
    Truss,
    /// An upward face of terrain or of a closed mesh: the space just beneath it is inside.
    Lid,
    /// A region that labels the floors in it.
    Label,
    /// A region that lets paths through the solids in it.
    Opening,
}

impl Role {
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Solid | Self::Truss | Self::Lid)
    }
}

/// A plane that is not vertical, as a height over the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub gradient: Vec2,
    /// A point of the plane, near the piece, which keeps steep planes precise.
    pub anchor: Vec3,
    pub walkable: bool,
}

impl Face {
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        self.anchor.y + self.gradient.dot(at - self.anchor.xz())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub bounds: Aabb,
    pub role: Role,
    pub material: u16,
    pub label: u16,
    /// Whether its top can be stood on, if it is a prism.
    pub walkable: bool,
    footprint: Range<u32>,
    tops: Range<u32>,
    bottoms: Range<u32>,
    wires: Range<u32>,
}

impl Piece {
    /// Whether it is its footprint drawn straight up from the bottom of its bounds to the top.
    pub fn is_prism(&self) -> bool {
        self.wires.is_empty()
    }
}

#[derive(Clone, Copy)]
struct Surface {
    role: Role,
    material: u16,
    label: u16,
}

#[derive(Default)]
pub(crate) struct Pieces {
    /// Lowest first, in an order that does not depend on how the world was edited.
    pub list: Vec<Piece>,
    pub names: Vec<Name>,
    footprints: Vec<Vec2>,
    faces: Vec<Face>,
    wires: Vec<[Vec3; 2]>,
    gradient: f32,
    points: Vec<Vec3>,
    flat_points: Vec<Vec2>,
    planes: Vec<(Vec3, Vec3, bool)>,
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

impl Pieces {
    pub fn footprint(&self, piece: &Piece) -> &[Vec2] {
        slice(&self.footprints, &piece.footprint)
    }

    pub fn tops(&self, piece: &Piece) -> &[Face] {
        slice(&self.faces, &piece.tops)
    }

    pub fn bottoms(&self, piece: &Piece) -> &[Face] {
        slice(&self.faces, &piece.bottoms)
    }

    /// The edges of a piece that is not a prism.
    pub fn wires(&self, piece: &Piece) -> &[[Vec3; 2]] {
        slice(&self.wires, &piece.wires)
    }

    pub fn name(&self, index: u16) -> Option<&Name> {
        self.names.get(usize::from(index))
    }

    /// Replaces the pieces with those that touch `area`.
    pub fn gather(&mut self, world: &World, area: &Aabb, grid: &Grid, frame: Frame) {
        self.list.clear();
        self.names.clear();
        self.footprints.clear();
        self.faces.clear();
        self.wires.clear();
        self.gradient = grid.gradient;

        world.for_each_solid_in(area, |_, solid| {
            if solid.collides {
                let surface = Surface {
                    role: if solid.climbable { Role::Truss } else { Role::Solid },
                    material: self.intern(&solid.material),
                    label: solid.label.as_ref().map_or(NO_LABEL, |label| self.intern(label)),
                };
                self.add_hulls(&solid.shape, solid.position, solid.rotation, frame, surface);
                let closed = solid.is_closed_mesh();
                solid
                    .for_each_triangle_in(area, |corners| self.add_triangle(corners, frame, surface, closed));
            }
        });
        world.for_each_terrain_triangle_in(area, |corners, material| {
            let surface = Surface { role: Role::Solid, material: self.intern(material), label: NO_LABEL };
            self.add_triangle(corners, frame, surface, true);
        });
        world.for_each_region_in(area, |_, region| {
            let label = region.label.as_ref().map_or(NO_LABEL, |label| self.intern(label));
            for (role, wanted) in [(Role::Label, label != NO_LABEL), (Role::Opening, region.pass_through)] {
                if wanted {
                    let surface = Surface { role, material: NO_LABEL, label };
                    self.add_hulls(&region.shape, region.position, region.rotation, frame, surface);
                }
            }
        });

        let names: Vec<u64> = self.names.iter().map(|name| FxBuildHasher.hash_one(name)).collect();
        self.list.sort_by_cached_key(|piece| {
            let Aabb { min, max } = piece.bounds;
            let labels = [names.get(usize::from(piece.material)), names.get(usize::from(piece.label))];
            let rest = [max.x, max.y, max.z, min.x, min.z].map(f32::to_bits);
            ((min.y / NEGLIGIBLE) as i32, FxBuildHasher.hash_one((rest, labels)) as u32)
        });
    }

    fn intern(&mut self, name: &Name) -> u16 {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.clone());
            self.names.len() - 1
        });
        index.min(usize::from(NO_LABEL - 1)) as u16
    }

    fn add_hulls(&mut self, shape: &Shape, position: Vec3, rotation: Quat, frame: Frame, surface: Surface) {
        let (hulls, scale) = shape.hulls();
        // A part with no thickness still has faces.
        let scale = (scale / frame.cell).abs().max(Vec3::splat(1e-4)).copysign(scale);
        for hull in hulls {
            self.add_hull(hull, scale, frame.to_cells(position), glam::Mat3::from_quat(rotation), surface);
        }
    }

    fn add_hull(&mut self, hull: &Hull, scale: Vec3, centre: Vec3, rotation: glam::Mat3, surface: Surface) {
        let place = |point: Vec3| rotation * (point * scale) + centre;
        self.points.clear();
        self.points.extend(hull.points().iter().map(|&point| place(point)));
        self.planes.clear();
        self.planes.extend(hull.planes().iter().map(|plane| {
            let normal = plane.truncate();
            let on_plane = normal * (plane.w / normal.length_squared());
            ((rotation * (normal / scale)).normalize_or_zero(), place(on_plane), true)
        }));
        self.add(surface, hull.edges());
    }

    fn add_triangle(&mut self, corners: [Vec3; 3], frame: Frame, mut surface: Surface, closed: bool) {
        let corners = [frame.to_cells(corners[0]), frame.to_cells(corners[1]), frame.to_cells(corners[2])];
        let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else {
            return;
        };
        self.points.clear();
        self.points.extend(corners);
        self.planes.clear();
        self.planes.extend([(normal, corners[0], true), (-normal, corners[0], false)]);
        if normal.xz().length() > normal.y.abs() * 2.0 {
            // Seen from above a steep triangle is nearly a line, so its edges must bound its height.
            let outward = |(a, b): (Vec3, Vec3)| ((b - a).cross(normal).normalize_or_zero(), a, false);
            self.planes.extend(edges(&corners).map(outward));
        } else if closed && normal.y > 0.0 {
            surface.role = Role::Lid;
        }
        self.add(surface, &[[0, 1], [1, 2], [2, 0]]);
    }

    /// Adds the piece whose corners are in `points`, and whose outward planes are in `planes`.
    fn add(&mut self, surface: Surface, wires: &[[u16; 2]]) {
        let bounds = Aabb::from_points(self.points.iter().copied());
        let size = bounds.size();
        if !size.is_finite() {
            return;
        }
        let first_corner = self.footprints.len() as u32;
        self.flat_points.clear();
        self.flat_points.extend(self.points.iter().map(|point| point.xz()));
        push_convex_hull(&mut self.flat_points, NEGLIGIBLE / 4.0, &mut self.footprints);

        let (across, thin) = (size.xz().length(), size.y < NEGLIGIBLE);
        let vertical = |normal: Vec3| normal.y.abs() * size.y < NEGLIGIBLE && normal.y.abs() < 0.01;
        let level = |normal: Vec3| normal.xz().length() * across < 2.0 * NEGLIGIBLE && normal.y.abs() > 0.99;
        let narrow = across < 1.0
            && !self.planes.iter().any(|&(normal, _, firm)| firm && normal.y > 0.0 && !vertical(normal));
        let prism =
            thin || narrow || self.planes.iter().all(|&(normal, ..)| vertical(normal) || level(normal));
        let mut faces = |upward: f32| {
            let start = self.faces.len() as u32;
            for &(normal, anchor, firm) in &self.planes {
                if !prism && normal.y * upward > 0.0 && !vertical(normal) {
                    let gradient = -normal.xz() / normal.y;
                    self.faces.push(Face {
                        gradient,
                        anchor,
                        walkable: firm && gradient.length() <= self.gradient,
                    });
                }
            }
            start..self.faces.len() as u32
        };
        let (tops, bottoms) = (faces(1.0), faces(-1.0));
        let first_wire = self.wires.len() as u32;
        if !prism {
            self.wires.extend(
                wires
                    .iter()
                    .map(|ends| [self.points[usize::from(ends[0])], self.points[usize::from(ends[1])]]),
            );
        }
        self.list.push(Piece {
            bounds,
            role: surface.role,
            material: surface.material,
            label: surface.label,
            walkable: self.planes.iter().any(|&(normal, _, firm)| firm && normal.y > 0.9),
            footprint: first_corner..self.footprints.len() as u32,
            tops,
            bottoms,
            wires: first_wire..self.wires.len() as u32,
        });
    }
}
