//! Finds what divides two sets of floors, by asking which slightly different agent would get across.

use std::borrow::Cow;

use prowlkit_world::{Aabb, Vec3, World};

use super::obstacle::Obstacle;
use super::survey::is_door;
use super::{FloorId, Floors, Reason, ReasonKind, Side, Survey, rules};
use crate::{Action, AgentProfile, NavMesh, PathOptions, Waypoint};

/// Ground to bake around a divide when there is only one to explain, in studs.
pub(super) const WIDE_MARGIN: f32 = 80.0;
/// The most of a side that is baked again, in studs along X and Z. This keeps huge terrain quick.
const WIDEST_WINDOW: f32 = 320.0;
/// Distance between the points at which a path is measured, in studs.
const SAMPLE_SPACING: f32 = 0.2;

/// Floors that the agent gets to, and floors that it should get to from there but cannot.
pub(crate) struct Divide<'a> {
    pub(super) near: &'a Side,
    pub(super) far: &'a Side,
    /// The start and the goal.
    ends: [Vec3; 2],
    /// Where the two sides come nearest.
    closest: [Vec3; 2],
    window: Aabb,
}

impl<'a> Divide<'a> {
    /// An opening is looked for all round the smaller side, and `margin` studs beyond.
    pub fn new(floors: &Floors, near: &'a Side, start: Vec3, far: &'a Side, goal: Vec3, margin: f32) -> Self {
        let (smaller, mut to) = match floors.area(near) < floors.area(far) {
            true => (near, floors.nearest(far, start)),
            false => (far, goal),
        };
        let mut from = start;
        for _ in 0..2 {
            from = floors.nearest(near, to);
            to = floors.nearest(far, from);
        }
        let stud = floors.mesh.profile().units.stud();
        let limit = Aabb::around(
            if std::ptr::eq(smaller, near) { from } else { to },
            Vec3::splat(WIDEST_WINDOW / 2.0 * stud),
        );
        let core = floors.bounds(smaller).union(Aabb::from_points([from, to])).intersection(limit);
        Self {
            near,
            far,
            ends: [start, goal],
            closest: [from, to],
            window: core.grown(Vec3::splat(margin * stud)),
        }
    }

    /// The distance between the sides.
    pub fn width(&self) -> f32 {
        self.closest[0].distance(self.closest[1])
    }

    /// What lies between the sides where they come nearest.
    pub fn at_its_narrowest(&self, survey: Survey) -> Reason {
        survey.between(self.closest[0], self.closest[1]).describe(survey)
    }

    /// Where an agent with another navmesh gets over the divide.
    fn crossing(&self, floors: &Floors, other: &NavMesh) -> Option<Vec<Waypoint>> {
        let ([start, goal], [from, to]) = (self.ends, self.closest);
        let is_on_other = |point| {
            other
                .nearest(point)
                .is_some_and(|spot| (spot.position.y - point.y).abs() < other.profile().height)
        };
        // The window may cut off the ends, or the long way round between them.
        let pairs = [[from, goal], [start, goal], [start, to], [from, to]];
        let mut usable = pairs.into_iter().filter(|ends| ends.iter().all(|&end| is_on_other(end)));
        usable.find_map(|ends| stretch_beyond(floors, |floor| self.near.has(floor), other, ends))
    }
}

/// The stretch of a path on `other` from the last of `floors` that `is_behind`, to the next of them.
pub(crate) fn stretch_beyond(
    floors: &Floors,
    is_behind: impl Fn(FloorId) -> bool,
    other: &NavMesh,
    [from, to]: [Vec3; 2],
) -> Option<Vec<Waypoint>> {
    let spacing = Some(SAMPLE_SPACING * other.profile().units.stud());
    let mut route =
        other.find_path(from, to, &PathOptions { spacing, ..PathOptions::default() }).ok()?.waypoints;
    let under = |waypoint: &Waypoint| floors.under(waypoint.position);
    route.drain(..route.iter().rposition(|waypoint| under(waypoint).is_some_and(&is_behind)).unwrap_or(0));
    let landing = route.iter().skip(1).position(|waypoint| under(waypoint).is_some());
    route.truncate(landing.map_or(usize::MAX, |index| index + 2));
    Some(route)
}

/// One way in which an agent could differ, or its world. A number scales the measure that it changes.
#[derive(Clone, Copy)]
enum Remedy {
    Jumping,
    Climbing,
    Thinner(f32),
    Shorter(f32),
    OpenDoors,
    Steeper,
    Higher(f32),
    Further,
}

/// The smallest changes come first, so that the nearest miss is the one reported.
const REMEDIES: [Remedy; 11] = [
    Remedy::Jumping,
    Remedy::Climbing,
    Remedy::Thinner(0.6),
    Remedy::Shorter(0.55),
    Remedy::OpenDoors,
    Remedy::Steeper,
    Remedy::Higher(1.5),
    Remedy::Further,
    Remedy::Thinner(0.4),
    Remedy::Shorter(0.3),
    Remedy::Higher(3.0),
];

impl Remedy {
    /// The changed world and agent, unless the change could make no difference.
    fn apply<'a>(self, Survey { world, agent }: Survey<'a>) -> Option<(Cow<'a, World>, AgentProfile)> {
        let (mut changed, mut other) = (Cow::Borrowed(world), agent.clone());
        match self {
            Self::OpenDoors => {
                for (id, _) in world.solids().filter(|(_, solid)| solid.collides && is_door(solid)) {
                    changed.to_mut().remove_solid(id);
                }
            }
            Self::Jumping => other.can_jump = true,
            Self::Climbing => other.can_climb |= world.solids().any(|(_, solid)| solid.climbable),
            Self::Thinner(scale) => other.radius *= scale,
            Self::Shorter(scale) => other.height *= scale,
            Self::Steeper => other.slope = agent.slope.max(agent.slope.midpoint(100.0).min(80.0)),
            Self::Higher(scale) if agent.can_jump => {
                other.jump_height *= scale;
                other.drop *= scale;
                // A higher jump lasts longer, and must not carry further for that.
                other.speed /= scale.sqrt();
            }
            Self::Further if agent.can_jump => other.speed *= 2.0,
            Self::Higher(_) | Self::Further => {}
        }
        (other != *agent || matches!(changed, Cow::Owned(_))).then_some((changed, other))
    }

    /// What the changed agent got past on `route`.
    fn measure(self, survey: Survey, route: &[Waypoint]) -> Option<Obstacle> {
        let points = points_along(survey, route);
        match self {
            Self::Thinner(_) => survey.squeeze(&points).or_else(|| survey.nearest_wall(&points)),
            Self::Shorter(_) => survey.lowest(&points),
            Self::OpenDoors => survey.door(&points),
            Self::Steeper => survey.steepest(&points),
            Self::Jumping | Self::Climbing | Self::Higher(_) | Self::Further => survey.first_leap(route),
        }
    }

    fn explain(self, survey: Survey, route: &[Waypoint]) -> Option<Reason> {
        let reason = self.measure(survey, route)?.describe(survey);
        Some(match self {
            Self::Jumping => Reason {
                kind: ReasonKind::NeedsJump,
                message: format!("reachable if it could jump: {reason}"),
                ..reason
            },
            _ => reason,
        })
    }
}

/// The points of a route, with more along its jumps, level with their higher ends.
pub(crate) fn points_along(survey: Survey, route: &[Waypoint]) -> Vec<Vec3> {
    let mut points: Vec<_> = route.iter().map(|waypoint| waypoint.position).collect();
    for leg in route.windows(2).filter(|leg| matches!(leg[1].action, Action::Jump | Action::Drop)) {
        let (from, to) = (leg[0].position, leg[1].position);
        let count = (from.distance(to) / survey.studs(SAMPLE_SPACING)) as u16;
        points.extend(
            (1..count)
                .map(|index| from.lerp(to, f32::from(index) / f32::from(count)).with_y(from.y.max(to.y))),
        );
    }
    points
}

/// A reason for each divide. They share the bakes, each of which covers only what is still unexplained.
pub(crate) fn diagnose(survey: Survey, floors: &Floors, divides: &[Divide]) -> Vec<Reason> {
    let mut reasons: Vec<_> =
        divides.iter().map(|divide| rules::faulty_link(survey, floors, divide)).collect();
    for remedy in REMEDIES {
        let open: Vec<_> = divides.iter().zip(&mut reasons).filter(|(_, reason)| reason.is_none()).collect();
        if open.is_empty() {
            break;
        }
        let Some((world, agent)) = remedy.apply(survey) else { continue };
        let Ok(mut mesh) = NavMesh::on_demand(&world, &agent) else { continue };
        mesh.bake_within_all(&world, &open.iter().map(|(divide, _)| divide.window).collect::<Vec<_>>());
        for (divide, reason) in open {
            *reason = divide.crossing(floors, &mesh).and_then(|route| remedy.explain(survey, &route));
        }
    }
    let or_measured = |(reason, divide): (Option<Reason>, &Divide)| {
        reason.unwrap_or_else(|| divide.at_its_narrowest(survey))
    };
    reasons.into_iter().zip(divides).map(or_measured).collect()
}
