//! Why a point is on no floor that the agent can stand on.

use prowlkit_world::{Filter, Vec3};

use super::{Figure, Point, Reason, ReasonKind, Survey, part_name};

/// How far to look for the ground around a stray point, in studs.
const SEARCH: f32 = 10_000.0;

/// `end` is what to call the point, such as "the goal".
pub(crate) fn off_floor(survey: Survey, end: &str, point: Vec3) -> Reason {
    if let Some(reason) = inside_solid(survey, end, point) {
        return reason;
    }
    let (world, place) = (survey.world, Point(point));
    let stray = |what: String| Reason::new(ReasonKind::OffFloor, point, format!("{end} at {place} {what}"));
    let Some(floor) = survey.ground(point).or_else(|| world.floor_below(point, survey.studs(SEARCH))) else {
        return match world.closest_point(point, survey.studs(SEARCH), Filter::COLLIDING) {
            Some(hit) => {
                let (part, distance) = (part_name(world, hit.solid), Figure(hit.distance));
                stray(format!("has no floor under it; the nearest thing is {part}, {distance} away"))
                    .blaming(hit.solid)
            }
            None => stray("is far from everything in the level".into()),
        };
    };
    let (part, height) = (part_name(world, floor.solid), point.y - floor.position.y);
    if height > survey.agent.height {
        return stray(format!("is in the air, {} above {part}", Figure(height))).blaming(floor.solid);
    }
    let under = [floor.position];
    let obstacle =
        survey.steepest(&under).or_else(|| survey.lowest(&under)).or_else(|| survey.squeeze(&under));
    match obstacle.or_else(|| survey.nearest_wall(&under)).map(|obstacle| obstacle.describe(survey)) {
        Some(reason) => Reason { message: format!("nobody can stand at {end}: {reason}"), ..reason },
        None => stray(format!("is on {part}, which is too small to stand on")).blaming(floor.solid),
    }
}

/// Names the solid that a point is within. A point on a floor is not within it.
pub(super) fn inside_solid(survey: Survey, end: &str, point: Vec3) -> Option<Reason> {
    let lifted = point + Vec3::Y * survey.studs(0.25);
    let is_underground = survey
        .world
        .terrain()
        .map(|terrain| terrain.voxel_at(lifted))
        .is_some_and(|voxel| voxel.material != 0 && voxel.fill == u8::MAX);
    let hit = survey.world.closest_point(lifted, survey.studs(0.01), Filter::COLLIDING.terrain(false));
    let part = hit.map(|hit| hit.solid).or(is_underground.then_some(None))?;
    let message = format!("{end} is inside {} at {}", part_name(survey.world, part), Point(point));
    Some(Reason::new(ReasonKind::InsideSolid, point, message).blaming(part))
}
