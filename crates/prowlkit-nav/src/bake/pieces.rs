//! Turns the solids, regions and terrain near a tile into convex pieces, in that tile's cells.
//!
//! A piece is a footprint with planes above and below it. Later stages know no other shape.

use std::hash::BuildHasher;
use std::ops::Range;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::{Aabb, Facet, Hull, Name, Shape, World};
use rustc_hash::FxBuildHasher;

use super::grid::{Frame, Grid};
use crate::flat::{edges, push_convex_hull, side};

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

/// A material and a label, as indices of the pieces' names, packed to fit a vector lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ground(pub u32);

impl Ground {
    pub const MATERIAL_BITS: u32 = 0xffff;

    pub fn new(material: u16, label: u16) -> Self {
        Self(u32::from(material) | u32::from(label) << 16)
    }

    pub fn material(self) -> u16 {
        self.0 as u16
    }

    pub fn label(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

/// A plane that is not vertical, as a height over the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub gradient: Vec2,
    /// A point of the plane, near the piece, which keeps steep planes precise.
    pub anchor: Vec3,
    /// How far it rises from a cell's centre to its highest corner.
    pub spread: f32,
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
    /// Whether its top can be stood on anywhere.
    pub walkable: bool,
    /// Whether no face of its top is too steep.
    pub is_all_walkable: bool,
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

    pub(super) fn ground(&self) -> Ground {
        Ground::new(self.material, self.label)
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
    hull: PlacedHull,
}

/// An outward normal, a point of the plane, and whether it is a true face, which could be stood on.
type Plane = (Vec3, Vec3, bool);

/// The lists of the hull in hand, kept for their memory.
#[derive(Default)]
struct PlacedHull {
    points: Vec<Vec3>,
    flat: Vec<Vec2>,
    planes: Vec<Plane>,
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

    /// The volume of a piece's footprint, drawn up through its bounds.
    pub fn volume(&self, piece: &Piece) -> f32 {
        let footprint = self.footprint(piece);
        edges(footprint).map(|(a, b)| side(footprint[0], a, b)).sum::<f32>() / 2.0 * piece.bounds.size().y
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
                solid.for_each_facet_in(area, |facet| match facet {
                    Facet::Triangle(corners) => self.add_facet(corners, frame, surface, closed),
                    Facet::Quadrilateral(corners) => self.add_facet(corners, frame, surface, closed),
                });
            }
        });
        world.for_each_terrain_triangle_in(area, |corners, material| {
            let surface = Surface { role: Role::Solid, material: self.intern(material), label: NO_LABEL };
            self.add_facet(corners, frame, surface, true);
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
            let labels = (names.get(usize::from(piece.material)), names.get(usize::from(piece.label)));
            let rest = (max.x.to_bits(), max.y.to_bits(), max.z.to_bits(), min.x.to_bits(), min.z.to_bits());
            let tie = FxBuildHasher.hash_one((rest, labels)) as u32;
            i64::from((min.y / NEGLIGIBLE) as i32) << 32 | i64::from(tie)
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
        let PlacedHull { mut points, mut flat, mut planes } = std::mem::take(&mut self.hull);
        points.clear();
        points.extend(hull.points().iter().map(|&point| place(point)));
        flat.clear();
        flat.extend(points.iter().map(|point| point.xz()));
        planes.clear();
        planes.extend(hull.planes().iter().map(|plane| {
            let normal = plane.truncate();
            let on_plane = normal * (plane.w / normal.length_squared());
            ((rotation * (normal / scale)).normalize_or_zero(), place(on_plane), true)
        }));
        self.add(surface, &points, &mut flat, &planes, hull.edges());
        self.hull = PlacedHull { points, flat, planes };
    }

    /// Adds a flat, convex face of a mesh, with three or four corners.
    fn add_facet<const N: usize>(
        &mut self,
        corners: [Vec3; N],
        frame: Frame,
        mut surface: Surface,
        closed: bool,
    ) {
        let mut points = corners;
        points.iter_mut().for_each(|point| *point = frame.to_cells(*point));
        let Some(normal) = (points[2] - points[0]).cross(points[N - 1] - points[1]).try_normalize() else {
            return;
        };
        let wires: [[u16; 2]; N] = std::array::from_fn(|index| [index as u16, ((index + 1) % N) as u16]);
        let flat: &mut [Vec2; N] = &mut std::array::from_fn(|index| points[index].xz());
        let (front, back) = ((normal, points[0], true), (-normal, points[0], false));
        if normal.xz().length_squared() > 4.0 * normal.y * normal.y {
            // Seen from above a steep face is nearly a line, so its edges must bound its height.
            let mut planes = [front, back, back, back, back, back];
            for (plane, (from, to)) in planes[2..].iter_mut().zip(edges(&points)) {
                *plane = ((to - from).cross(normal).normalize_or_zero(), from, false);
            }
            return self.add(surface, &points, flat, &planes[..2 + N], &wires);
        }
        if closed && normal.y > 0.0 {
            surface.role = Role::Lid;
        }
        self.add(surface, &points, flat, &[front, back], &wires);
    }

    /// Adds a convex piece, given its corners, the same seen from above, and its outward planes.
    /// It is inlined so that its loops unroll for a facet.
    #[inline(always)]
    fn add(
        &mut self,
        surface: Surface,
        points: &[Vec3],
        flat: &mut [Vec2],
        planes: &[Plane],
        wires: &[[u16; 2]],
    ) {
        let bounds = Aabb::from_points(points.iter().copied());
        let size = bounds.size();
        if !size.is_finite() {
            return;
        }
        let first_corner = self.footprints.len() as u32;
        push_convex_hull(flat, NEGLIGIBLE / 4.0, &mut self.footprints);

        let (across, thin) = (size.xz().length(), size.y < NEGLIGIBLE);
        let vertical = |normal: Vec3| (normal.y.abs() * size.y < NEGLIGIBLE) & (normal.y.abs() < 0.01);
        let level = |normal: Vec3| normal.y.abs() > 0.99 && normal.xz().length() * across < 2.0 * NEGLIGIBLE;
        let narrow = across < 1.0
            && !planes.iter().any(|&(normal, _, firm)| firm && normal.y > 0.0 && !vertical(normal));
        let prism = thin || narrow || planes.iter().all(|&(normal, ..)| vertical(normal) || level(normal));
        let mut faces = |upward: f32| {
            let start = self.faces.len() as u32;
            for &(normal, anchor, firm) in planes {
                if !prism && normal.y * upward > 0.0 && !vertical(normal) {
                    let gradient = -normal.xz() / normal.y;
                    self.faces.push(Face {
                        gradient,
                        anchor,
                        spread: gradient.abs().element_sum() / 2.0,
                        walkable: firm & (gradient.length_squared() <= self.gradient * self.gradient),
                    });
                }
            }
            start..self.faces.len() as u32
        };
        let (tops, bottoms) = (faces(1.0), faces(-1.0));
        let first_wire = self.wires.len() as u32;
        if !prism {
            self.wires
                .extend(wires.iter().map(|&[from, to]| [points[usize::from(from)], points[usize::from(to)]]));
        }
        self.list.push(Piece {
            bounds,
            role: surface.role,
            material: surface.material,
            label: surface.label,
            walkable: if prism {
                planes.iter().any(|&(normal, _, firm)| firm && normal.y > 0.9)
            } else {
                slice(&self.faces, &tops).iter().any(|face| face.walkable)
            },
            is_all_walkable: slice(&self.faces, &tops).iter().all(|face| face.walkable),
            footprint: first_corner..self.footprints.len() as u32,
            tops,
            bottoms,
            wires: first_wire..self.wires.len() as u32,
        });
    }
}
