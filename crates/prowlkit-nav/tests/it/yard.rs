//! Levels built in a convenient frame, then turned and shifted.

use prowlkit_nav::{Action, AgentProfile, NavMesh, Path, PathError, PathOptions, Rng};
use prowlkit_world::{Filter, Link, Quat, Region, Shape, Solid, SolidId, Units, Vec3, World};

pub type Span = (f32, f32);
pub const TALL: Span = (0.0, 20.0);

pub struct Yard {
    pub world: World,
    turn: Quat,
    origin: Vec3,
}

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The agent of the cases: it steps 2 and jumps 7.
pub fn agent() -> AgentProfile {
    AgentProfile { step: 2.0, jump_height: 7.0, ..AgentProfile::studs() }
}

pub fn walker() -> AgentProfile {
    AgentProfile { can_jump: false, ..AgentProfile::studs() }
}

pub fn costs(costs: &[(&str, f32)]) -> PathOptions {
    let mut options = PathOptions::default();
    costs.iter().for_each(|&(name, value)| options.costs.set(name, value).unwrap());
    options
}

pub fn moves(path: &Path) -> Vec<Action> {
    path.waypoints.iter().map(|waypoint| waypoint.action).filter(|&action| action != Action::Walk).collect()
}

impl Yard {
    pub fn new() -> Self {
        Self::turned(0.0, Vec3::ZERO)
    }

    pub fn turned(degrees: f32, origin: Vec3) -> Self {
        Self { world: World::new(Units::Studs), turn: Quat::from_rotation_y(degrees.to_radians()), origin }
    }

    pub fn anywhere(rng: &mut Rng) -> Self {
        Self::turned(rng.f32() * 360.0, v(rng.f32(), rng.f32(), rng.f32()) * 400.0 - 200.0)
    }

    pub fn at(&self, x: f32, y: f32, z: f32) -> Vec3 {
        self.turn * v(x, y, z) + self.origin
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.turn.inverse() * (point - self.origin)
    }

    pub fn solid(&self, name: &str, x: Span, y: Span, z: Span) -> Solid {
        let centre = self.at(x.0.midpoint(x.1), y.0.midpoint(y.1), z.0.midpoint(z.1));
        let size = v(x.1 - x.0, y.1 - y.0, z.1 - z.0);
        Solid::new(name, Shape::Block { size }).at(centre).rotated(self.turn)
    }

    pub fn add(&mut self, solid: Solid) -> SolidId {
        self.world.add_solid(solid).unwrap()
    }

    pub fn block(&mut self, name: &str, x: Span, y: Span, z: Span) -> SolidId {
        self.add(self.solid(name, x, y, z))
    }

    pub fn floor(&mut self, x: Span, z: Span) -> SolidId {
        self.block("Floor", x, (-1.0, 0.0), z)
    }

    pub fn region(&self, x: Span, y: Span, z: Span) -> Region {
        let solid = self.solid("Region", x, y, z);
        Region::new("Region", solid.shape).at(solid.position).rotated(self.turn)
    }

    pub fn zone(&mut self, label: &str, x: Span, z: Span) {
        self.world.add_region(self.region(x, (-1.0, 8.0), z).label(label)).unwrap();
    }

    pub fn link(&mut self, link: Link) {
        self.world.add_link(link).unwrap();
    }

    /// A wall along z at x = 0, from `z.0` to `z.1`, with gaps given as centre and width.
    pub fn wall_with_gaps(&mut self, z: Span, gaps: &[(f32, f32)]) {
        let mut from = z.0;
        for &(centre, width) in gaps {
            self.block("Wall", (-0.5, 0.5), TALL, (from, centre - width / 2.0));
            from = centre + width / 2.0;
        }
        self.block("Wall", (-0.5, 0.5), TALL, (from, z.1));
    }

    pub fn bake(&self, profile: &AgentProfile) -> NavMesh {
        NavMesh::bake(&self.world, profile).unwrap()
    }

    /// The path from 30 west of the origin to 30 east of it.
    pub fn across(&self, mesh: &NavMesh, options: &PathOptions) -> Result<Path, PathError> {
        mesh.find_path(self.at(-30.0, 3.0, 0.0), self.at(30.0, 0.0, 0.0), options)
    }

    /// Points every quarter stud along the walked parts of a path, in the yard's own frame.
    pub fn trail(&self, path: &Path) -> Vec<Vec3> {
        let legs = path.waypoints.windows(2).filter(|pair| pair[1].action == Action::Walk);
        legs.flat_map(|pair| {
            let (a, b) = (self.local(pair[0].position), self.local(pair[1].position));
            let count = (a.distance(b) * 4.0).ceil().max(1.0);
            (0..=count as usize).map(move |index| a.lerp(b, index as f32 / count))
        })
        .collect()
    }

    /// The least distance from the path, at chest height, to anything.
    pub fn clearance(&self, path: &Path) -> f32 {
        let not_floor = |_: SolidId, solid: &Solid| solid.name != "Floor";
        let walls = Filter::COLLIDING.matching(&not_floor);
        let distance = |point: Vec3| {
            let hit = self.world.closest_point(self.at(point.x, point.y + 3.0, point.z), 6.0, walls);
            hit.map_or(6.0, |hit| hit.distance)
        };
        self.trail(path).into_iter().map(distance).fold(f32::MAX, f32::min)
    }

    /// Where along z the path passes x = 0.
    pub fn crosses_at(&self, path: &Path) -> f32 {
        self.trail(path).into_iter().min_by(|a, b| a.x.abs().total_cmp(&b.x.abs())).unwrap().z
    }

    /// A floor of the given half-width with crates, posts and patches of mud on it.
    pub fn cluttered(rng: &mut Rng, half: f32, count: usize) -> Self {
        let mut yard = Self::anywhere(rng);
        yard.floor((-half, half), (-half, half));
        for _ in 0..count {
            yard.add(yard.clutter(rng, half));
        }
        yard
    }

    pub fn clutter(&self, rng: &mut Rng, half: f32) -> Solid {
        let (x, z) = ((rng.f32() * 2.0 - 1.0) * half * 0.9, (rng.f32() * 2.0 - 1.0) * half * 0.9);
        let (top, material) = [(0.2, "Mud"), (4.0, "Wood"), (20.0, "Slate"), (20.0, "Slate")][rng.usize(..4)];
        let solid = self.solid(
            "Clutter",
            (x, x + 1.0 + rng.f32() * 20.0),
            (0.0, top),
            (z, z + 1.0 + rng.f32() * 8.0),
        );
        solid.material(material).rotated(Quat::from_rotation_y(rng.f32() * 3.2))
    }
}
