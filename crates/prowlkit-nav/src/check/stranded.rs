//! Floors that cannot be reached, floors that cannot be left, and spawn points that are cut off.

use prowlkit_world::Vec3;

use super::district::{self, District};
use super::ranking::Candidate;
use super::{FindingKind, MARGIN, Place, Review};
use crate::explain::{Divide, FloorId, Point, Side};
use crate::{Action, Reason, ReasonKind};

/// What a floor under the open sky counts for beside a room: most are roofs, which nobody is meant to reach.
const OUTDOOR_WEIGHT: f32 = 0.1;
/// The distance from reachable floor, in studs, at which a floor counts for half.
const HALF_WEIGHT_DISTANCE: f32 = 30.0;
/// The fewest polygons of a district that could be the real level beyond a lobby.
const SMALLEST_ARENA: usize = 100;

/// A finding that still needs its reason.
struct Suspect<'a> {
    kind: FindingKind,
    trip: (&'a Side, Vec3, Place),
    district: &'a District,
    weight: f32,
    remark: String,
}

/// Many places spawn their players in a lobby, and move them by script. So if most of the level's
/// detail is out of reach, this says so once and moves the review there.
pub(super) fn leave_lobby(review: &mut Review, districts: &[District]) -> Option<Candidate> {
    let (arena, lobby) = (district::main(districts)?, review.floors.polygons(&review.reached).count());
    if !review.options.starts.is_empty() || arena.polygons <= SMALLEST_ARENA.max(2 * lobby) {
        return None;
    }
    let mut reason = review.explain(&[review.trip_to(arena.heart)]).pop()?;
    reason.message += ". The other findings are for an agent that is put there";
    review.starts = vec![arena.heart];
    review.reached = review.reached.union(&review.floors.reached_from([arena.heart.floor]));
    let subject = arena.subject(review.survey, ", the main part of the level".into());
    Some(Candidate { kind: FindingKind::Unreachable, reason, area: arena.area, weight: f32::MAX, subject })
}

/// The findings, and the kind and area of those too slight to explain.
pub(super) fn review(review: &Review, districts: &[District]) -> (Vec<Candidate>, Vec<(FindingKind, f32)>) {
    let (reached, unreached): (Vec<_>, Vec<_>) =
        districts.iter().partition(|district| review.reached.has(district.heart.floor));
    let camps = camps(review, &reached);
    let mut suspects = cut_off_spawns(&camps);
    let mut passed_over = Vec::new();
    let traps: Vec<_> = reached.iter().filter_map(|district| trap(review, district)).collect();
    for mut of_kind in [traps, unreached.iter().map(|district| unreachable(review, district)).collect()] {
        of_kind.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let rest = of_kind.split_off(review.shortlist().min(of_kind.len()));
        passed_over.extend(rest.iter().map(|suspect| (suspect.kind, suspect.district.area)));
        suspects.extend(of_kind);
    }
    let mut reasons = review.explain(&suspects.iter().map(|suspect| suspect.trip).collect::<Vec<_>>());
    follow_chains(review, &mut suspects, &mut reasons);
    let candidates =
        suspects.into_iter().zip(reasons).map(|(suspect, reason)| suspect.candidate(review, reason));
    (candidates.collect(), passed_over)
}

/// A floor that is far from all reachable ones may be the next stage of a course. It is then set
/// against the stage before, so that each jump that fails is told.
fn follow_chains(review: &Review, suspects: &mut [Suspect], reasons: &mut [Reason]) {
    let floors = &review.floors;
    loop {
        let is_remote = |suspect: &Suspect, reason: &Reason| {
            suspect.kind == FindingKind::Unreachable && reason.kind == ReasonKind::Disconnected
        };
        let explained =
            suspects.iter().zip(&*reasons).filter(|(suspect, reason)| !is_remote(suspect, reason));
        let near = review
            .reached
            .union(&floors.reached_from(explained.map(|(suspect, _)| suspect.district.heart.floor)));
        let remote = suspects
            .iter()
            .zip(&*reasons)
            .enumerate()
            .filter(|(_, (suspect, reason))| is_remote(suspect, reason));
        let steps = remote.filter(|(_, (suspect, _))| !near.has(suspect.district.heart.floor)).map(
            |(index, (suspect, _))| {
                let (_, start, goal) = suspect.trip;
                (index, Divide::new(floors, &near, start, &suspect.district.floors, goal.position, MARGIN))
            },
        );
        let nearest = steps.min_by(|a, b| a.1.width().total_cmp(&b.1.width()));
        match nearest.map(|(index, divide)| (index, divide.at_its_narrowest(review.survey))) {
            Some((index, reason)) if reason.kind != ReasonKind::Disconnected => {
                suspects[index].remark += ", past another floor that cannot be reached";
                reasons[index] = reason;
            }
            _ => return,
        }
    }
}

impl Suspect<'_> {
    fn candidate(self, review: &Review, reason: Reason) -> Candidate {
        // A near miss is likelier a mistake than a wall or a height is.
        let nearness = match reason.kind {
            ReasonKind::TooHigh | ReasonKind::Blocked | ReasonKind::NeedsJump => 1.0,
            ReasonKind::Disconnected => 0.3,
            _ => 4.0,
        };
        let subject = self.district.subject(review.survey, self.remark);
        Candidate {
            kind: self.kind,
            reason,
            area: self.district.area,
            weight: self.weight * nearness,
            subject,
        }
    }
}

/// The districts that have a start, each with one of its starts and all that it reaches. The one
/// that reaches most comes first.
fn camps<'a>(review: &Review, reached: &[&'a District]) -> Vec<(&'a District, Place, Side)> {
    let camp = |&district: &&'a District| {
        let start = *review.starts.iter().find(|start| district.floors.has(start.floor))?;
        Some((district, start, review.floors.reached_from([start.floor])))
    };
    let mut camps: Vec<_> = reached.iter().filter_map(camp).collect();
    camps.sort_by(|a, b| review.floors.area(&b.2).total_cmp(&review.floors.area(&a.2)));
    camps
}

/// Starts from which no floor of the main start's can be reached.
fn cut_off_spawns<'a>(camps: &'a [(&'a District, Place, Side)]) -> Vec<Suspect<'a>> {
    let Some(((_, main_start, main), others)) = camps.split_first() else { return Vec::new() };
    let apart = others.iter().filter(|(.., reach)| !reach.iter().any(|floor| main.has(floor)));
    let suspect = |(district, start, reach): &'a (&'a District, Place, Side)| Suspect {
        kind: FindingKind::Spawn,
        trip: (reach, start.position, *main_start),
        district,
        weight: 1.0,
        remark: format!(", whose spawn point is cut off from the one at {}", Point(main_start.position)),
    };
    apart.map(suspect).collect()
}

/// A district with no start, that has a way in and none out.
fn trap<'a>(review: &Review, district: &'a District) -> Option<Suspect<'a>> {
    let (floors, inside) = (&review.floors, &district.floors);
    if review.starts.iter().any(|start| inside.has(start.floor))
        || floors.ways_out_of(inside).next().is_some()
    {
        return None;
    }
    let entries = floors.ways_into(inside).filter(|way| review.reached.has(way.ends[0]));
    let entry = entries
        .min_by(|a, b| a.points[0].distance(a.points[1]).total_cmp(&b.points[0].distance(b.points[1])))?;
    let remark = match entry.action {
        Action::Custom => format!(", entered by the link {}", entry.label),
        _ => ", entered from above".into(),
    };
    let trip = (inside, entry.points[1], Place { floor: entry.ends[0], position: entry.points[0] });
    Some(Suspect { kind: FindingKind::Trap, trip, district, weight: district.area, remark })
}

fn unreachable<'a>(review: &'a Review, district: &'a District) -> Suspect<'a> {
    let Review { survey, floors, .. } = review;
    let indoors = district.indoor_area(*survey, floors);
    let is_room = indoors > (district.area / 2.0).max(district::smallest_room(*survey));
    let bounds = floors.bounds(&district.floors);
    let gap = |floor: FloorId| {
        let other = floors.network[floor].bounds;
        (bounds.min - other.max).max(other.min - bounds.max).max_element().max(0.0)
    };
    let distance = review.reached.iter().map(gap).fold(f32::INFINITY, f32::min);
    Suspect {
        kind: FindingKind::Unreachable,
        trip: review.trip_to(district.heart),
        district,
        weight: (indoors + OUTDOOR_WEIGHT * (district.area - indoors))
            / (1.0 + distance / survey.studs(HALF_WEIGHT_DISTANCE)),
        remark: if is_room { ", indoors" } else { "" }.into(),
    }
}
