//! Passages that only just fit: those where a slightly larger agent is stopped.

use super::ranking::{Candidate, Subject};
use super::{FindingKind, MARGIN, Review};
use crate::explain::{Divide, Floors, Side, Survey, points_along};
use crate::{AgentProfile, NavMesh};

/// A passage is tight if it has less than this to spare, in studs: at each side, or overhead.
const SPARE: f32 = 0.5;

pub(super) fn review(review: &Review) -> Vec<Candidate> {
    let Survey { world, agent } = review.survey;
    let spare = review.survey.studs(SPARE);
    let larger = AgentProfile { radius: agent.radius + spare, height: agent.height + spare, ..agent.clone() };
    let Ok(mesh) = NavMesh::bake(world, &larger) else { return Vec::new() };
    let floors = Floors::new(&mesh, &review.options.path);
    let starts = review.starts.iter().filter_map(|start| floors.snap(start.position, &review.options.path));
    let reached = floors.reached_from(starts.map(|(floor, _)| floor));

    let is_lost = |side: &Side| {
        let (floor, heart) = floors.heart(side)?;
        let was_reached = review.floors.under(heart).is_some_and(|floor| review.reached.has(floor));
        (was_reached && !reached.has(floor)).then(|| (floors.area(side), floor, heart))
    };
    let mut lost: Vec<_> = floors.districts().filter_map(|side| is_lost(&side)).collect();
    lost.sort_by(|a, b| b.0.total_cmp(&a.0));
    lost.truncate(review.shortlist());

    let candidate = |(area, floor, heart)| {
        let (far, start) = (floors.leading_to([floor]), review.starts_toward(heart)[0]);
        let route = Divide::new(&floors, &reached, start, &far, heart, MARGIN)
            .crossing(&floors, review.floors.mesh)?;
        let gauge = Survey { world, agent: &larger };
        let points = points_along(gauge, &route);
        let gap = gauge.narrowest(&points, 2.0 * larger.radius);
        let reason = gap.or_else(|| gauge.lowest(&points))?.describe(review.survey);
        let (part, position) = gauge.footing(heart);
        let subject = Some(Subject { part, position, remark: String::new() });
        Some(Candidate { kind: FindingKind::TightFit, reason, area, weight: area, subject })
    };
    lost.into_iter().filter(|&(area, ..)| area >= agent.radius.powi(2)).filter_map(candidate).collect()
}
