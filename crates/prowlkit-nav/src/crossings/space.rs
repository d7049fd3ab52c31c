//! The solids around one tile, and whether a body can move among them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::{Aabb, Name, World};
use smallvec::SmallVec;

use crate::NavMesh;
use crate::bake::{Frame, Piece, Pieces, Role, TileKey};
use crate::buckets::Buckets;
use crate::flat::{Clip, edges};

/// Feet this many cells inside a floor still only touch it.
const GRAZE: f32 = 0.1;
/// How much nearer than its radius the agent may pass a wall, in cells: as near as the floor can come.
const WALL_SLACK: f32 = 0.48;

pub(super) struct Space {
    pieces: Pieces,
    buckets: Buckets,
    frame: Frame,
    /// The furthest that a crossing goes sideways, in world units.
    pub reach: f32,
    /// The agent, in cells.
    radius: f32,
    jump_height: f32,
    height: f32,
    step: f32,
}

/// The pieces that one move might meet.
pub(super) struct Nearby<'a> {
    space: &'a Space,
    pieces: SmallVec<[&'a Piece; 32]>,
}

impl Space {
    /// The furthest that a crossing goes sideways, in world units.
    pub fn reach(mesh: &NavMesh) -> f32 {
        let profile = &mesh.profile;
        let furthest = profile.jump_reach(-profile.drop).filter(|_| profile.can_jump).unwrap_or(0.0);
        furthest.max(3.0 * profile.radius).min(mesh.grid.tile_size() * 0.6)
    }

    /// All that a body may touch on a crossing of this tile.
    pub fn extent(mesh: &NavMesh, key: TileKey) -> Aabb {
        mesh.grid.tile_bounds(key, Self::reach(mesh) + mesh.profile.radius)
    }

    /// Holds what the body may touch while its feet are over `ground`.
    pub fn new(mesh: &NavMesh, world: &World, key: TileKey, ground: Aabb) -> Self {
        let (grid, profile) = (&mesh.grid, &mesh.profile);
        let (area, frame, reach) = (Self::extent(mesh, key), grid.frame(key), Self::reach(mesh));
        let touched = ground.grown(Vec3::splat(profile.radius + grid.cell).with_y(f32::INFINITY));
        let mut pieces = Pieces::default();
        pieces.gather(world, &area.intersection(touched), grid, frame);
        let bounds = pieces.list.iter().map(|piece| piece.bounds).collect();
        let corner = frame.to_cells(area.min.with_y(0.0)).xz();
        let buckets = Buckets::new(corner, (area.max.x - area.min.x) / grid.cell, bounds);
        Self {
            pieces,
            buckets,
            frame,
            reach,
            radius: grid.radius,
            jump_height: profile.jump_height / grid.cell,
            height: grid.height,
            step: grid.step,
        }
    }

    /// The pieces that the body could touch with its feet anywhere in `feet`.
    pub fn around(&self, feet: Aabb) -> Nearby<'_> {
        let area = Aabb {
            min: self.frame.to_cells(feet.min) - Vec3::new(self.radius, -GRAZE, self.radius),
            max: self.frame.to_cells(feet.max) + Vec3::new(self.radius, self.height, self.radius),
        };
        let mut pieces = SmallVec::new();
        self.buckets.for_each_in(&area, |index, _| pieces.push(&self.pieces.list[index]));
        Nearby { space: self, pieces }
    }

    /// Whether one upright wall bars the line from `a` to `b` at every height of the feet up to `top`.
    pub fn is_walled(&self, a: Vec3, b: Vec3, top: f32) -> bool {
        let (a, b, top) = (self.frame.to_cells(a), self.frame.to_cells(b), top / self.frame.cell);
        let radius = self.radius / 2.0;
        // Only a box that spans both heights touches this one, which may be upside down.
        let area =
            Aabb { min: (a.min(b) - radius).with_y(top), max: (a.max(b) + radius).with_y(a.y + self.height) };
        let mut is_walled = false;
        self.buckets.for_each_in(&area, |index, _| {
            let piece = &self.pieces.list[index];
            is_walled = is_walled
                || (piece.is_prism() && piece.role.is_solid() && self.meets(piece, a, b, radius, 0.0));
        });
        is_walled
    }

    /// The bounds of every truss, in world space, lowest first.
    pub fn trusses(&self) -> impl Iterator<Item = Aabb> {
        let trusses = self.pieces.list.iter().filter(|piece| piece.role == Role::Truss);
        trusses.map(|piece| Aabb {
            min: self.frame.to_world(piece.bounds.min),
            max: self.frame.to_world(piece.bounds.max),
        })
    }

    /// Whether the body touches a piece as its feet go from `a` to `b`, in cells. What reaches less than
    /// `lift` above the feet is stepped over.
    fn meets(&self, piece: &Piece, a: Vec3, b: Vec3, radius: f32, lift: f32) -> bool {
        let (travel, mut inside) = (b - a, Clip { from: 0.0, to: 1.0 });
        let low = piece.bounds.min - Vec3::new(radius, self.height, radius);
        let high = piece.bounds.max + Vec3::new(radius, -lift, radius);
        if (a.max(b).cmple(low) | a.min(b).cmpge(high)).any() {
            return false;
        }
        for axis in 0..3 {
            inside.keep(a[axis] - low[axis], travel[axis]);
            inside.keep(high[axis] - a[axis], -travel[axis]);
        }
        for (from, to) in edges(self.pieces.footprint(piece)) {
            let inward = (to - from).perp();
            inside.keep((a.xz() - from).dot(inward) + radius * inward.length(), travel.xz().dot(inward));
        }
        let climb = |gradient: Vec2| travel.y - gradient.dot(travel.xz());
        for face in self.pieces.tops(piece) {
            // Feet follow the floor under the body's centre; a steeper face is met by its side.
            let spread = if face.walkable { 0.0 } else { radius * face.gradient.length() };
            inside.keep(face.height(a.xz()) + spread - lift - a.y, -climb(face.gradient));
        }
        for face in self.pieces.bottoms(piece) {
            let spread = radius * face.gradient.length();
            inside.keep(a.y + self.height + spread - face.height(a.xz()), climb(face.gradient));
        }
        !inside.is_empty()
    }
}

impl Nearby<'_> {
    fn first_met(&self, track: &[Vec3], wanted: impl Fn(&Piece) -> bool) -> Option<&Piece> {
        let space = self.space;
        let track: SmallVec<[Vec3; 10]> = track.iter().map(|&point| space.frame.to_cells(point)).collect();
        // Setting off and landing, the body steps over what it would step over on foot.
        let lift = |leg: usize| if leg == 0 || leg + 2 == track.len() { space.step } else { GRAZE };
        let meets = |piece: &Piece| {
            {
                // The body brushes past what it can jump onto, but a jump is no way through a narrow gap.
                let is_wall =
                    piece.bounds.max.y > track[0].y + space.jump_height + GRAZE && piece.role == Role::Solid;
                let radius = if is_wall { space.radius - WALL_SLACK } else { space.radius / 2.0 };
                track
                    .windows(2)
                    .enumerate()
                    .any(|(leg, ends)| space.meets(piece, ends[0], ends[1], radius, lift(leg)))
            }
        };
        self.pieces.iter().copied().find(|piece| wanted(piece) && meets(piece))
    }

    /// Whether the body's feet can follow a track.
    pub fn is_clear(&self, track: &[Vec3]) -> bool {
        self.first_met(track, |piece| piece.role.is_solid()).is_none()
    }

    /// As [`is_clear`](Self::is_clear), for a body that holds on to trusses.
    pub fn is_clear_climbing(&self, track: &[Vec3]) -> bool {
        self.first_met(track, |piece| piece.role.is_solid() && piece.role != Role::Truss).is_none()
    }

    /// The label of a region that a track passes through.
    pub fn region(&self, track: &[Vec3]) -> Option<Name> {
        let piece = self.first_met(track, |piece| piece.role == Role::Label)?;
        self.space.pieces.name(piece.label).cloned()
    }

    /// The highest that the feet can rise above the line from `a` to `b`, which is level, before the head
    /// meets something.
    pub fn headroom(&self, a: Vec3, b: Vec3, most: f32) -> f32 {
        let space = self.space;
        let (a, b) = (space.frame.to_cells(a), space.frame.to_cells(b));
        let mut rise = most / space.frame.cell;
        for piece in self.pieces.iter().filter(|piece| piece.role.is_solid()) {
            let room = piece.bounds.min.y - space.height - a.y - GRAZE;
            let level =
                |point: Vec3| point.with_y(piece.bounds.max.y.min(piece.bounds.min.y + space.height) - 1.0);
            if room > -GRAZE
                && room < rise
                && space.meets(piece, level(a), level(b), space.radius - WALL_SLACK, 0.0)
            {
                rise = room.max(0.0);
            }
        }
        rise * space.frame.cell
    }
}
