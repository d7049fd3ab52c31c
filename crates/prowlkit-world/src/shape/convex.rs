//! Distances and sweeps between convex pieces, which every shape breaks into.

use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::PointQuery;
use parry3d::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d::shape::{SupportMap, Triangle};

use super::{Hull, Impact, Ray, SKIN};
use crate::Aabb;

#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    /// By its half sides.
    Block(Vec3),
    Ball(f32),
    Cylinder {
        radius: f32,
        half_length: f32,
    },
    /// With its scale.
    Hull(&'a Hull, Vec3),
    Triangle([Vec3; 3]),
}

/// A placed convex shape.
#[derive(Clone, Copy)]
pub(crate) struct Convex<'a> {
    pub core: Core<'a>,
    pub position: Vec3,
    pub rotation: Quat,
}

/// The space between two pieces.
struct Gap {
    /// Negative where a ball sinks in.
    width: f32,
    /// The nearest point of the second piece, and the way from there to the first.
    point: Vec3,
    normal: Vec3,
}

impl Convex<'_> {
    pub(crate) fn triangle(corners: [Vec3; 3]) -> Self {
        Self { core: Core::Triangle(corners), position: Vec3::ZERO, rotation: Quat::IDENTITY }
    }

    pub(crate) fn overlaps(&self, other: &Convex) -> bool {
        self.gap(other).is_none_or(|gap| gap.width <= 0.0)
    }

    pub(crate) fn any_point(&self) -> Vec3 {
        self.position + self.rotation * self.core.local_support_point(Vec3::Y)
    }

    pub(crate) fn closest_point(&self, point: Vec3) -> Vec3 {
        let probe = Convex { core: Core::Ball(0.0), position: point, rotation: Quat::IDENTITY };
        probe.gap(self).filter(|gap| gap.width > 0.0).map_or(point, |gap| gap.point)
    }

    /// Moves along the ray's direction until it touches `other`, and gives the point of contact.
    /// `None` also if they overlap from the start.
    pub(crate) fn sweep(&self, ray: &Ray, other: &Convex) -> Option<(Impact, Vec3)> {
        let direction = Vec3::from(ray.direction);
        let mut gap = self.gap(other).filter(|gap| gap.width >= -SKIN)?;
        let mut distance = 0.0;
        // Each step goes up to the plane that parts the two, so it never passes the contact.
        for _ in 0..32 {
            let closing = -gap.normal.dot(direction);
            if closing <= 1e-5 {
                return None;
            }
            let step = gap.width.max(0.0) / closing;
            let moved = |distance: f32| Convex { position: self.position + direction * distance, ..*self };
            let short = distance + (gap.width - 4.0 * SKIN) / closing;
            if distance + step > ray.reach {
                return None;
            }
            // Stopping just short keeps a gap, and only a gap has a normal. Where rounding
            // hides so small a gap, half the step will do.
            let mut stops = [short, distance.midpoint(short)].into_iter().filter(|_| gap.width > 8.0 * SKIN);
            match stops.find_map(|stop| Some((stop, moved(stop).gap(other)?))) {
                Some(nearer) => (distance, gap) = nearer,
                None => {
                    // At a glancing angle the last step is long, and would leave the contact behind.
                    distance += step.min(gap.width.max(0.0) * 4.0);
                    break;
                }
            }
        }
        Some((Impact { distance, normal: gap.normal.into() }, gap.point))
    }

    /// The same piece as far as `area` can tell. A huge block is cut down, to keep precision.
    pub(crate) fn near(&self, area: &Aabb) -> Self {
        let Core::Block(half) = self.core else { return *self };
        let seen = area.seen_from(self.position, self.rotation).grown(Vec3::ONE);
        let part = seen.intersection(Aabb::new(-half, half));
        if part.is_empty() {
            return *self;
        }
        let position = self.position + self.rotation * part.centre();
        Self { core: Core::Block(part.size() * 0.5), position, ..*self }
    }

    /// A ball is handled as a point with a margin.
    fn margin(&self) -> f32 {
        if let Core::Ball(radius) = self.core { radius } else { 0.0 }
    }

    /// `None` if the two overlap even without their margins.
    fn gap(&self, other: &Convex) -> Option<Gap> {
        let undo = other.rotation.conjugate();
        let pose = Pose::from_parts(undo * (self.position - other.position), undo * self.rotation);
        let centre = pose.translation;
        let from_centre = |near: Vec3| {
            Some(Gap { width: centre.distance(near), point: near, normal: (centre - near).try_normalize()? })
        };
        let Gap { width, point, normal } = match (self.core, other.core) {
            (Core::Ball(_), Core::Block(half)) => from_centre(centre.max(-half).min(half))?,
            (Core::Ball(_), Core::Ball(_)) => from_centre(Vec3::ZERO)?,
            (Core::Ball(_), Core::Triangle([a, b, c])) => {
                from_centre(Triangle::new(a, b, c).project_local_point(centre, true).point)?
            }
            _ => gap_between(&other.core, &self.core, &pose)?,
        };
        Some(Gap {
            width: width - self.margin() - other.margin(),
            point: other.position + other.rotation * (point + normal * other.margin()),
            normal: other.rotation * normal,
        })
    }
}

/// In the frame of `fixed`. The width is never too large. `None` if the cores overlap.
fn gap_between(fixed: &Core, posed: &Core, pose: &Pose) -> Option<Gap> {
    let mut best: Option<(f32, Gap)> = None;
    // Now and then GJK stalls on a flat simplex and names the wrong points. The plane across its
    // normal then leaves less room than lies between them, and another start does better.
    for start in [pose.translation.normalize_or(Vec3::X), Vec3::Y, Vec3::NEG_X, Vec3::Z] {
        let mut simplex = VoronoiSimplex::new();
        simplex.reset(CsoPoint::from_shapes(pose, fixed, posed, start));
        let GJKResult::ClosestPoints(a, b, normal) =
            gjk::closest_points(pose, fixed, posed, f32::MAX, true, &mut simplex)
        else {
            break;
        };
        let room = -CsoPoint::from_shapes(pose, fixed, posed, normal).point.dot(normal);
        let doubt = (a.distance(b) - room).abs();
        if best.as_ref().is_none_or(|&(least, _)| doubt < least) {
            best = Some((doubt, Gap { width: room, point: a, normal }));
        }
        if doubt <= 4.0 * SKIN + room * 0.01 {
            break;
        }
    }
    best.map(|(_, found)| found)
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let farthest = |points: &[Vec3], direction: Vec3| {
            let reaches = points.iter().map(|&point| (point.dot(direction), point));
            reaches.fold((f32::MIN, Vec3::ZERO), |best, next| if next.0 > best.0 { next } else { best }).1
        };
        match *self {
            Self::Block(half) => half.copysign(direction),
            Self::Ball(_) => Vec3::ZERO,
            Self::Cylinder { radius, half_length } => {
                (direction.with_x(0.0).normalize_or_zero() * radius).with_x(half_length.copysign(direction.x))
            }
            Self::Hull(hull, scale) => farthest(hull.points(), direction * scale) * scale,
            Self::Triangle(corners) => farthest(&corners, direction),
        }
    }
}
