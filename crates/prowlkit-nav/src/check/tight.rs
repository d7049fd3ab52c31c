//! Passages that only just fit: those where a slightly larger agent is stopped.

use super::district::{self, District};
use super::ranking::Candidate;
use super::{FindingKind, Review};
use crate::explain::{Floors, Survey, points_along, stretch_beyond};
use crate::{AgentProfile, NavMesh};

/// A passage is tight if it has less than this to spare, in studs: at each side, or overhead.
const SPARE: f32 = 0.5;

pub(super) fn review(review: &Review) -> Vec<Candidate> {
    let (Survey { world, agent }, options) = (review.survey, &review.options.path);
    let spare = review.survey.studs(SPARE);
    // The bake may let an agent come a little nearer a wall than its radius.
    let radius = agent.radius + spare + agent.precision / 2.0;
    let larger = AgentProfile { radius, height: agent.height + spare, ..agent.clone() };
    let Ok(mesh) = NavMesh::bake(world, &larger) else { return Vec::new() };
    let floors = Floors::new(&mesh, options);
    let starts = review.starts.iter().filter_map(|start| floors.snap(start.position, options));
    let reached = floors.reached_from(starts.map(|(floor, _)| floor));

    let is_lost = |District { heart, .. }: &District| {
        !reached.has(heart.floor)
            && review.floors.under(heart.position).is_some_and(|floor| review.reached.has(floor))
    };
    let gauge = Survey { world, agent: &larger };
    let candidate = |district: District| {
        let (goal, is_outside) = (district.heart.position, |floor| !district.floors.has(floor));
        let mut starts = review.starts_toward(goal).into_iter();
        let entrance = starts
            .find_map(|start| stretch_beyond(&floors, is_outside, review.floors.mesh, [start, goal]))?;
        let points = points_along(gauge, &entrance);
        let gap = gauge.narrowest(&points, 2.0 * (agent.radius + spare));
        let reason = gap.or_else(|| gauge.lowest(&points))?.describe(review.survey);
        let (area, subject) = (district.area, district.subject(gauge, String::new()));
        Some(Candidate { kind: FindingKind::TightFit, reason, area, weight: area, subject })
    };
    district::all(&floors)
        .into_iter()
        .filter(is_lost)
        .take(review.shortlist())
        .filter_map(candidate)
        .collect()
}
