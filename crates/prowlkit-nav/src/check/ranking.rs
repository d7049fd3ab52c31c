//! Turns every finding into the few that are worth reading: one per cause, the weightiest first.

use std::collections::BTreeMap;

use prowlkit_world::{SolidId, Vec3};

use super::district::smallest_room;
use super::{Finding, FindingKind, Omitted};
use crate::explain::{Area, Point, Survey, part_name};
use crate::{Reason, ReasonKind};

/// Causes of one sort that are nearer than this, in studs, are one obstacle.
const SAME_PLACE: f32 = 6.0;

/// Copies of one mistake measure the same to within this, in studs.
const SAME_SIZE: f32 = 0.25;
/// Roofs, treetops and the like get at most one place in this many.
const PERCH_SHARE: usize = 3;

/// A finding before it is ranked.
pub(super) struct Candidate {
    pub kind: FindingKind,
    pub reason: Reason,
    pub area: f32,
    /// How much it matters, beside others of its kind.
    pub weight: f32,
    pub subject: Option<Subject>,
}

/// The floor that a finding is about.
pub(super) struct Subject {
    pub part: Option<SolidId>,
    pub position: Vec3,
    /// Words to follow its place, such as " indoors".
    pub remark: String,
}

impl Candidate {
    /// Whether it is only the top of something, out in the open.
    fn is_perch(&self, survey: Survey) -> bool {
        self.kind == FindingKind::Unreachable
            && (matches!(self.reason.kind, ReasonKind::TooHigh | ReasonKind::Disconnected)
                || self.area < smallest_room(survey))
            && self.subject.as_ref().is_some_and(|subject| subject.remark.is_empty())
    }

    /// A finding whose reason says it all.
    pub fn plain(kind: FindingKind, reason: Reason) -> Self {
        Self { kind, reason, area: 0.0, weight: 1.0, subject: None }
    }
}

/// A candidate, with the others that it stands for.
struct Entry {
    lead: Candidate,
    /// The floor behind the lead's own obstacle.
    area: f32,
    weight: f32,
    similar: usize,
    similar_area: f32,
}

/// The findings to show and a count of the rest. `passed_over` has the kind and area of those too
/// slight to have been explained.
pub(super) fn rank(
    survey: Survey,
    mut candidates: Vec<Candidate>,
    mut passed_over: Vec<(FindingKind, f32)>,
    most: usize,
) -> (Vec<Finding>, Vec<Omitted>) {
    candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut entries = fold_alike(survey, merge_by_obstacle(survey, candidates));
    entries.sort_by(|a, b| a.lead.kind.cmp(&b.lead.kind).then(b.weight.total_cmp(&a.weight)));
    let mut findings = Vec::new();
    for of_kind in entries.chunk_by(|a, b| a.lead.kind == b.lead.kind) {
        let (mut room, mut room_for_perches) = (most, most.div_ceil(PERCH_SHARE));
        let (shown, rest): (Vec<_>, Vec<_>) = of_kind.iter().partition(|entry| {
            let perches = usize::from(entry.lead.is_perch(survey));
            let is_shown = room > 0 && room_for_perches >= perches;
            if is_shown {
                (room, room_for_perches) = (room - 1, room_for_perches - perches);
            }
            is_shown
        });
        findings.extend(shown.iter().map(|entry| entry.finding(survey)));
        for entry in rest {
            passed_over.push((entry.lead.kind, entry.area + entry.similar_area));
            passed_over.extend(std::iter::repeat_n((entry.lead.kind, 0.0), entry.similar));
        }
    }
    let mut omitted = BTreeMap::new();
    for (kind, area) in passed_over {
        let total =
            omitted.entry(kind).or_insert(Omitted { kind, count: 0, area: 0.0, units: survey.agent.units });
        total.count += 1;
        total.area += area;
    }
    (findings, omitted.into_values().collect())
}

/// Floors behind one obstacle are one finding.
fn merge_by_obstacle(survey: Survey, candidates: Vec<Candidate>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for candidate in candidates {
        let shares_obstacle = |entry: &&mut Entry| {
            let (a, b) = (&entry.lead.reason, &candidate.reason);
            (entry.lead.kind, a.kind) == (candidate.kind, b.kind)
                && candidate.subject.is_some()
                && a.position.distance(b.position) < survey.studs(SAME_PLACE)
        };
        let (area, weight) = (candidate.area, candidate.weight);
        match entries.iter_mut().find(shares_obstacle) {
            Some(entry) => (entry.area, entry.weight) = (entry.area + area, entry.weight + weight),
            None => entries.push(Entry { lead: candidate, area, weight, similar: 0, similar_area: 0.0 }),
        }
    }
    entries.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    entries
}

/// Copies of one mistake, such as every house's door, are told once.
fn fold_alike(survey: Survey, entries: Vec<Entry>) -> Vec<Entry> {
    let likeness = |entry: &Entry| {
        let Candidate { kind, reason, subject, .. } = &entry.lead;
        let mut parts: Vec<_> = reason.solids.iter().map(|&id| part_name(survey.world, Some(id))).collect();
        parts.sort();
        let size = reason
            .measured
            .filter(|_| !entry.lead.is_perch(survey))
            .map(|size| (size / survey.studs(SAME_SIZE)).round());
        Some((*kind, reason.kind, parts, size, subject.as_ref()?.remark.clone()))
    };
    let mut folded: Vec<(_, Entry)> = Vec::new();
    for entry in entries {
        let key = likeness(&entry);
        match folded.iter_mut().find(|(other, _)| key.is_some() && *other == key) {
            Some((_, first)) => {
                first.similar += 1;
                first.similar_area += entry.area;
            }
            None => folded.push((key, entry)),
        }
    }
    folded.into_iter().map(|(_, entry)| entry).collect()
}

impl Entry {
    fn finding(&self, survey: Survey) -> Finding {
        let Candidate { kind, reason, subject, .. } = &self.lead;
        let area = |area| Area(area, survey.agent.units);
        let mut message =
            subject.as_ref().map_or(reason.message.clone(), |Subject { part, position, remark }| {
                let floor = format!(
                    "{} on {} at {}{remark}",
                    area(self.area),
                    part_name(survey.world, *part),
                    Point(*position)
                );
                match kind {
                    FindingKind::TightFit => format!("{reason}. It leads to {floor}"),
                    _ => format!("{floor}: {reason}"),
                }
            });
        if self.similar > 0 {
            message += &format!(" (and {} more like it, {})", self.similar, area(self.similar_area));
        }
        Finding {
            kind: *kind,
            cause: reason.kind,
            message,
            position: reason.position,
            area: self.area + self.similar_area,
            similar: self.similar,
            solids: reason.solids.clone(),
        }
    }
}
