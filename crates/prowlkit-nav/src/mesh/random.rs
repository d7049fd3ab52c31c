//! Picks points on the floor, evenly by area.

use std::ops::Range;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::NavMesh;
use crate::flat::{self, edges, lift, side};

/// How many points of a disc are tried before giving up on it.
const ATTEMPTS: usize = 16;

impl NavMesh {
    /// Any walkable point. `None` if there is no floor at all.
    pub fn random_point(&self, rng: &mut Rng) -> Option<Vec3> {
        self.random_among(0..self.survey().members.len(), rng)
    }

    /// A point that can be reached from `from`, and from which there is a way back.
    pub fn random_reachable(&self, from: Vec3, rng: &mut Rng) -> Option<Vec3> {
        let group = self.group_of(self.nearest(from)?.polygon);
        self.random_among(self.survey().members_of(group), rng)
    }

    /// As [`random_reachable`](Self::random_reachable), within `radius` of `from`. A floor at about the
    /// same height is preferred.
    pub fn random_near(&self, from: Vec3, radius: f32, rng: &mut Rng) -> Option<Vec3> {
        let start = self.nearest(from)?;
        let (group, centre) = (self.group_of(start.polygon), start.position);
        let mut attempt = || {
            let offset = std::iter::repeat_with(|| Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0)
                .find(|offset| offset.length_squared() <= 1.0)?;
            let point = lift(centre.xz() + offset * radius, centre.y);
            let spot = self.nearest_where(point, 0.0, radius.max(self.profile.height), |other| {
                self.group_of(other) == group
            })?;
            ((spot.position.y - centre.y).abs() <= radius).then_some(spot.position)
        };
        // On a narrow floor the disc is mostly air, so walk toward it instead.
        (0..ATTEMPTS).find_map(|_| attempt()).or_else(|| {
            let heading = (Vec2::new(rng.f32(), rng.f32()) - 0.5).normalize_or_zero();
            Some(self.slide(start, centre + lift(heading * radius, 0.0)).position)
        })
    }

    /// A point on the largest floor whose parts can all be reached from each other.
    ///
    /// Of floors of much the same size the most intricate is taken, so that a bare lid over the level is not.
    pub fn largest_floor(&self) -> Option<Vec3> {
        *self.survey().largest_floor.get_or_init(|| self.find_largest_floor())
    }

    fn find_largest_floor(&self) -> Option<Vec3> {
        let survey = self.survey();
        let area =
            |members: &Range<usize>| survey.area_before(members.end) - survey.area_before(members.start);
        let polygons = |members: &Range<usize>| {
            survey.members[members.clone()]
                .iter()
                .flat_map(|&(patch, _)| &self.network.patches[patch].polygons)
        };
        let floors = survey.groups().map(|group| survey.members_of(group));
        let largest = floors.clone().map(|members| area(&members)).fold(0.0, f64::max);
        let floor = floors
            .filter(|members| area(members) >= largest / 2.0)
            .max_by_key(|members| polygons(members).count())?;
        let polygons = polygons(&floor);
        let polygons = polygons.filter_map(|&(id, _)| self.polygon(id));
        Some(polygons.max_by(|a, b| a.area().total_cmp(&b.area()))?.centre())
    }

    fn random_among(&self, members: Range<usize>, rng: &mut Rng) -> Option<Vec3> {
        let survey = self.survey();
        let (low, high) = (survey.area_before(members.start), survey.area_before(members.end));
        let patch = &self.network.patches[pick(&survey.members[members], low + rng.f64() * (high - low))?];
        let shape = &self.network.shapes[pick(&patch.polygons, rng.f32() * patch.area)?];

        let (apex, mut left) = (shape.corners[0].xz(), rng.f32() * flat::area(&shape.corners) * 2.0);
        let mut fan =
            edges(&shape.corners).map(|(a, b)| (a.xz(), b.xz())).skip(1).take(shape.corners.len() - 2);
        let first = fan.next()?;
        let (a, b) = fan.fold(first, |(a, b), next| {
            left -= side(apex, a, b);
            if left > 0.0 { next } else { (a, b) }
        });
        Some(shape.on_floor(apex.lerp(a.lerp(b, rng.f32()), rng.f32().sqrt())))
    }
}

/// The item at which a running total passes `wanted`.
fn pick<T: PartialOrd>(totals: &[(u32, T)], wanted: T) -> Option<u32> {
    totals.get(totals.partition_point(|(_, total)| *total < wanted)).or(totals.last()).map(|&(item, _)| item)
}
