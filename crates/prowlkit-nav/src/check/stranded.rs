//! Floors that cannot be reached, floors that cannot be left, and spawn points that are cut off.

use super::ranking::{Candidate, Subject};
use super::{FindingKind, Place, Review};
use crate::explain::{FloorId, Point, Side};
use crate::{Action, Polygon, Reason, ReasonKind};

/// A ceiling this many agents high or lower makes a floor a room.
const ROOM_HEIGHT: f32 = 6.0;
/// What a floor under the open sky counts for beside a room: most are roofs, which nobody is meant to reach.
const OUTDOOR_WEIGHT: f32 = 0.1;
/// The distance from reachable floor, in studs, at which a floor counts for half.
const HALF_WEIGHT_DISTANCE: f32 = 30.0;

/// Floors that all lead to each other.
struct District {
    floors: Side,
    heart: Place,
    area: f32,
}

/// A finding that still needs its reason.
struct Suspect<'a> {
    kind: FindingKind,
    trip: (&'a Side, prowlkit_world::Vec3, Place),
    district: &'a District,
    weight: f32,
    remark: String,
}

/// The findings, and the kind and area of those too slight to explain.
pub(super) fn review(review: &Review) -> (Vec<Candidate>, Vec<(FindingKind, f32)>) {
    let floors = &review.floors;
    let district = |side: Side| {
        Some(District { heart: floors.heart(&side)?.into(), area: floors.area(&side), floors: side })
    };
    let mut districts: Vec<_> = floors.districts().filter_map(district).collect();
    districts.retain(|district| !floors.network[district.heart.floor].is_forbidden);
    districts.sort_by(|a, b| b.area.total_cmp(&a.area));
    let (reached, unreached): (Vec<_>, Vec<_>) =
        districts.iter().partition(|district| review.reached.has(district.heart.floor));

    let camps = camps(review, &reached);
    let mut suspects = cut_off_spawns(&camps);
    let mut passed_over = Vec::new();
    let traps = reached.iter().filter_map(|district| trap(review, district)).collect();
    let unreachable = unreached.iter().map(|district| unreachable(review, district)).collect();
    for mut of_kind in [traps, unreachable] as [Vec<Suspect>; 2] {
        of_kind.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let is_roomy = |suspect: &Suspect| suspect.district.area >= review.survey.agent.radius.powi(2);
        let mut room = review.shortlist();
        for suspect in of_kind {
            if room > 0 && is_roomy(&suspect) {
                suspects.push(suspect);
                room -= 1;
            } else {
                passed_over.push((suspect.kind, suspect.district.area));
            }
        }
    }
    let reasons = review.explain(&suspects.iter().map(|suspect| suspect.trip).collect::<Vec<_>>());
    let candidates =
        suspects.into_iter().zip(reasons).map(|(suspect, reason)| suspect.candidate(review, reason));
    (candidates.collect(), passed_over)
}

impl Suspect<'_> {
    fn candidate(self, review: &Review, reason: Reason) -> Candidate {
        // A near miss is likelier a mistake than a wall or a height is.
        let nearness = match reason.kind {
            ReasonKind::TooHigh | ReasonKind::Blocked | ReasonKind::NeedsJump => 1.0,
            ReasonKind::Disconnected => 0.3,
            _ => 4.0,
        };
        let (part, position) = review.survey.footing(self.district.heart.position);
        let subject = Some(Subject { part, position, remark: self.remark });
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
    let polygons = district.floors.iter().flat_map(|floor| &floors.network[floor].polygons);
    let covered = polygons
        .filter(|polygon| survey.ceiling(polygon.centre(), ROOM_HEIGHT * survey.agent.height).is_some());
    let indoors: f32 = covered.map(Polygon::area).sum();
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
        remark: if indoors > district.area / 2.0 { ", indoors" } else { "" }.into(),
    }
}
