//! Measures gaps, ceilings, slopes and ledges on the world's own solids.
//!
//! The navmesh only says where to look, so a margin is exact however coarse the cells are.

use glam::Vec3Swizzles;
use prowlkit_world::{Column, Contact, Filter, Hit, Solid, Vec3, World};

use super::obstacle::{Form, Obstacle, Part};
use crate::{Action, AgentProfile, Waypoint};

/// Lifts a probe off the surface that it starts from, in studs.
const HAIR: f32 = 0.05;
/// Walls face each other when the cosine between their normals is below this.
const FACING: f32 = -0.5;
/// Steps in which the edge of a floor is looked for.
const EDGE_SAMPLES: u8 = 64;

/// Whether a solid's name, model or tags call it a door or a gate, rather than what is built around one.
pub(super) fn is_door(solid: &Solid) -> bool {
    solid.tags.iter().chain(&solid.model).chain([&solid.name]).any(|name| {
        let name = name.to_lowercase();
        let name = name.trim_end_matches(|letter: char| !letter.is_alphabetic() || letter == 's');
        ["door", "gate"].iter().any(|word| name.ends_with(word))
            && !name.ends_with("indoor")
            && !name.ends_with("outdoor")
    })
}

/// The world, and the agent whose limits matter.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub world: &'a World,
    pub agent: &'a AgentProfile,
}

impl<'a> Survey<'a> {
    pub(crate) fn studs(self, count: f32) -> f32 {
        count * self.agent.units.stud()
    }

    /// The real surface at a point of the navmesh, which may lie a little above or below it.
    pub(crate) fn ground(self, point: Vec3) -> Option<Hit<'a>> {
        let leeway = self.agent.step.clamp(self.studs(0.5), self.studs(2.0));
        self.world.floor_below(point + Vec3::Y * leeway, 2.0 * leeway)
    }

    /// The part under a point of the navmesh, and the point moved onto it.
    pub(crate) fn footing(self, point: Vec3) -> (Part, Vec3) {
        let nearby = || self.world.closest_point(point, self.studs(2.0), Filter::COLLIDING);
        self.ground(point).or_else(nearby).map_or((None, point), |hit| (hit.solid, hit.position))
    }

    /// Whatever is over a point of the navmesh, up to `height`.
    pub(crate) fn ceiling(self, point: Vec3, height: f32) -> Option<(Part, f32)> {
        let (_, floor) = self.footing(point);
        let hit = self.world.ceiling_above(floor + Vec3::Y * self.studs(HAIR), height)?;
        Some((hit.solid, hit.position.y - floor.y))
    }

    /// The lowest ceiling over the points, if the agent does not fit under it.
    pub(crate) fn lowest(self, points: &[Vec3]) -> Option<Obstacle> {
        let ceilings =
            points.iter().filter_map(|&point| Some((point, self.ceiling(point, self.agent.height)?)));
        let (position, (part, headroom)) = ceilings.min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))?;
        Some(Obstacle { position, form: Form::Ceiling { part, headroom } })
    }

    /// The narrowest gap between facing walls along the points, if the agent does not fit through it.
    pub(super) fn squeeze(self, points: &[Vec3]) -> Option<Obstacle> {
        self.narrowest(points, 2.0 * self.agent.radius + self.agent.precision)
    }

    /// The narrowest gap between facing walls along the points, if it is less than `reach` wide.
    pub(crate) fn narrowest(self, points: &[Vec3], reach: f32) -> Option<Obstacle> {
        let mut best = (reach, None);
        for &point in points {
            let walls = self.walls_within(point, reach);
            let touch = |wall: &Contact| point - wall.normal * (reach - wall.depth);
            for (index, a) in walls.iter().enumerate() {
                for b in walls[index + 1..].iter().filter(|b| a.normal.dot(b.normal) < FACING) {
                    let width = touch(a).distance(touch(b));
                    if width < best.0 {
                        let form = Form::Squeeze { walls: [a.solid, b.solid], width };
                        best = (width, Some(Obstacle { position: touch(a).midpoint(touch(b)), form }));
                    }
                }
            }
        }
        best.1
    }

    /// The wall that comes nearest the points, if it is within the agent's radius.
    pub(super) fn nearest_wall(self, points: &[Vec3]) -> Option<Obstacle> {
        let walls = |point: Vec3| {
            self.walls_within(point, self.agent.radius).into_iter().map(move |wall| (point, wall))
        };
        let (position, wall) =
            points.iter().copied().flat_map(walls).max_by(|a, b| a.1.depth.total_cmp(&b.1.depth))?;
        Some(Obstacle { position, form: Form::Shelf { wall: wall.solid } })
    }

    /// What the agent would brush against if it were this wide. Floor that it could walk up is no wall.
    fn walls_within(self, point: Vec3, radius: f32) -> Vec<Contact> {
        let (_, floor) = self.footing(point);
        let column = self.body(floor, radius);
        let mut walls = Vec::new();
        self.world.for_each_contact(&column, |wall| {
            let distance = radius - wall.depth;
            let behind = column.base - wall.normal * (distance + self.studs(HAIR));
            let top = self.world.floor_below(behind + Vec3::Y * self.agent.step, self.agent.step);
            let is_floor = top.is_some_and(|top| self.is_walked_up(floor, top.position));
            if distance >= 0.0 && !is_floor {
                walls.push(wall);
            }
        });
        walls
    }

    /// Whether something lies half-way up to `top`, as on stairs or a ramp.
    fn is_walked_up(self, floor: Vec3, top: Vec3) -> bool {
        let before = top + (floor - top).with_y(0.0).clamp_length_max(self.agent.precision);
        self.world.floor_below(before + Vec3::Y * self.studs(HAIR), self.agent.step).is_some()
    }

    /// The door that the points go most squarely through.
    pub(super) fn door(self, points: &[Vec3]) -> Option<Obstacle> {
        let mut deepest = (0.0, None);
        for &position in points {
            self.world.for_each_contact(
                &self.body(position, self.agent.radius),
                |Contact { solid: part, depth, .. }| {
                    if depth > deepest.0 && part.and_then(|id| self.world.solid(id)).is_some_and(is_door) {
                        deepest = (depth, Some(Obstacle { position, form: Form::Door { part } }));
                    }
                },
            );
        }
        deepest.1
    }

    /// The part of the agent that meets walls, at this radius.
    fn body(self, feet: Vec3, radius: f32) -> Column {
        let lift = self.agent.step.min(0.9 * self.agent.height) + self.studs(HAIR);
        Column { base: feet + Vec3::Y * lift, height: self.agent.height - lift, radius }
    }

    /// The steepest ground along the points, if the agent cannot walk it.
    pub(super) fn steepest(self, points: &[Vec3]) -> Option<Obstacle> {
        let slopes = points.iter().filter_map(|&point| self.ground(point));
        let hit = slopes.min_by(|a, b| a.normal.y.abs().total_cmp(&b.normal.y.abs()))?;
        let degrees = hit.normal.y.abs().min(1.0).acos().to_degrees();
        let form = Form::Slope { part: hit.solid, degrees };
        (degrees > self.agent.slope).then_some(Obstacle { position: hit.position, form })
    }

    /// The first step of `route` that is not walked, measured.
    pub(super) fn first_leap(self, route: &[Waypoint]) -> Option<Obstacle> {
        route.windows(2).find_map(|leg| match leg[1].action {
            Action::Jump | Action::Drop => Some(self.leap(leg[0].position, leg[1].position)),
            Action::Climb => self.truss_near(leg[0].position),
            Action::Walk | Action::Custom => None,
        })
    }

    fn truss_near(self, point: Vec3) -> Option<Obstacle> {
        let filter = Filter::ALL.terrain(false).matching(&|_, solid| solid.climbable);
        let hit = self.world.closest_point(point, 2.0 * self.agent.radius + self.studs(8.0), filter)?;
        Some(Obstacle { position: hit.position, form: Form::Truss { part: hit.solid } })
    }

    /// What a jump between two floors would have to clear.
    fn leap(self, from: Vec3, to: Vec3) -> Obstacle {
        let ((near, start), (far, end)) = (self.edge(from, to), self.edge(to, from));
        let rise = end.y - start.y;
        let (up, down) = self.limits();
        if rise > up {
            return Obstacle { position: end, form: Form::Rise { part: far, height: rise } };
        }
        if -rise > down {
            return Obstacle { position: start, form: Form::Fall { part: near, depth: -rise } };
        }
        if let Some(hit) = self.hurdle(from, to) {
            let top = hit
                .solid
                .and_then(|id| self.world.solid(id))
                .map_or(hit.position.y, |solid| solid.bounds().max.y);
            return Obstacle {
                position: hit.position,
                form: Form::Rise { part: hit.solid, height: top - start.y },
            };
        }
        // The jump may be aslant, and the banks nearer than that.
        let onto = |part: Part, point| {
            part.and_then(|id| self.world.solid(id)).map(|solid| solid.closest_point(point))
        };
        let far_edge = onto(far, start).filter(|_| near != far).unwrap_or(end);
        let near_edge = onto(near, far_edge).filter(|_| near != far).unwrap_or(start);
        let width = near_edge.xz().distance(far_edge.xz());
        if width < self.agent.precision && rise > 0.0 {
            return Obstacle { position: end, form: Form::Rise { part: far, height: rise } };
        }
        Obstacle { position: near_edge, form: Form::Chasm { banks: [near, far], width, rise } }
    }

    /// What lies between the two points where two floors come nearest, when no other agent got across.
    pub(super) fn between(self, from: Vec3, to: Vec3) -> Obstacle {
        let ((near, start), (far, end)) = (self.footing(from), self.footing(to));
        let (across, rise) = (start.xz().distance(end.xz()), end.y - start.y);
        let wall = self.hurdle(from, to).filter(|_| rise <= self.limits().0);
        if let Some(hit) = wall {
            Obstacle { position: hit.position, form: Form::Wall { part: hit.solid } }
        } else if across <= 4.0 * self.agent.radius + self.studs(24.0) {
            self.leap(from, to)
        } else {
            Obstacle { position: start, form: Form::Distance { banks: [near, far], across, rise } }
        }
    }

    /// The highest rise and the deepest fall that the agent takes.
    fn limits(self) -> (f32, f32) {
        let &AgentProfile { can_jump, jump_height, drop, step, .. } = self.agent;
        if can_jump { (jump_height.max(step), drop.max(step)) } else { (step, step) }
    }

    /// The first thing met on the way over from one floor to another, and down to it.
    fn hurdle(self, from: Vec3, to: Vec3) -> Option<Hit<'a>> {
        let level = from.y.max(to.y) + self.agent.height / 2.0;
        let corners = [from.with_y(level), to.with_y(level), to + Vec3::Y * self.agent.height / 2.0];
        corners.windows(2).find_map(|leg| self.world.raycast(leg[0], leg[1] - leg[0], Filter::COLLIDING))
    }

    /// The last of the floor at `from`, going toward `toward`.
    fn edge(self, from: Vec3, toward: Vec3) -> (Part, Vec3) {
        let along = |index| from.lerp(toward.with_y(from.y), f32::from(index) / f32::from(EDGE_SAMPLES));
        let last = (0..EDGE_SAMPLES).map_while(|index| self.ground(along(index))).last();
        last.map_or_else(|| self.footing(from), |hit| (hit.solid, hit.position))
    }
}
