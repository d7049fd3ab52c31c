//! Failures that come from costs, closures and links rather than from the shape of the level.

use prowlkit_world::Vec3;

use super::{Divide, Floors, Point, Reason, ReasonKind, Survey};
use crate::{Closures, Costs, NavMesh, Path, PathOptions};

/// Stands in for infinity, so that a path crosses as little as it can of what is forbidden.
const LAST_RESORT: f32 = 1000.0;
/// How near a floor a link's loose end must be for the link to be meant for it, in studs.
const MEANT_FOR: f32 = 16.0;

/// The closure or the infinite cost that bars the way, if the ends are joined without them.
pub(crate) fn barred(mesh: &NavMesh, from: Vec3, to: Vec3, options: &PathOptions) -> Option<Reason> {
    let search = |costs: Costs| {
        let lenient = PathOptions { costs, snap_distance: options.snap_distance, ..PathOptions::default() };
        mesh.find_path(from, to, &lenient).ok()
    };
    if !options.closures.is_empty()
        && let Some(path) = search(options.costs.clone())
    {
        return closed(&path, &options.closures);
    }
    let forbidden: Vec<_> =
        options.costs.iter().filter(|(_, cost)| cost.is_infinite()).map(|(name, _)| name).collect();
    let lifting = |names: &[_]| {
        let mut costs = options.costs.clone();
        names.iter().try_for_each(|&name| costs.set(Clone::clone(name), LAST_RESORT)).ok()?;
        search(costs)
    };
    let alone = forbidden.iter().find_map(|name| Some((*name, lifting(&[*name])?)));
    let (name, path) = alone.or_else(|| {
        let path = (forbidden.len() > 1).then(|| lifting(&forbidden))??;
        let met = path
            .waypoints
            .iter()
            .find_map(|waypoint| forbidden.iter().find(|name| ***name == waypoint.label));
        Some((*met.or(forbidden.first())?, path))
    })?;
    let position =
        path.waypoints.windows(2).find(|leg| leg[1].label == *name).map_or(to, |leg| leg[0].position);
    let message = format!("{name} is forbidden, and the way there crosses it at {}", Point(position));
    Some(Reason::new(ReasonKind::Forbidden, position, message))
}

/// The closure that lies nearest a step with its label.
fn closed(path: &Path, closures: &Closures) -> Option<Reason> {
    let steps = closures.iter().flat_map(|closure| {
        let labelled = path.waypoints.windows(2).filter(|leg| leg[1].label == closure.label).flatten();
        labelled.map(move |waypoint| (waypoint.position.distance(closure.position), closure))
    });
    let closure =
        steps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, closure)| closure).or(closures.iter().next())?;
    let message = format!("{} at {} is closed for now", closure.label, Point(closure.position));
    Some(Reason::new(ReasonKind::Closed, closure.position, message))
}

/// A link that would join the two sides if it led the other way, or if it ended on the floor.
pub(super) fn faulty_link(survey: Survey, floors: &Floors, divide: &Divide) -> Option<Reason> {
    let backwards = floors.links().find(|link| divide.near.has(link.ends[1]) && divide.far.has(link.ends[0]));
    if let Some(link) = backwards {
        let [from, to] = link.points.map(Point);
        let message = format!("the link {} is one-way: it leads from {from} to {to}", link.label);
        return Some(Reason::new(ReasonKind::OneWay, link.points[1], message));
    }
    floors.mesh.loose_links().iter().find_map(|link| {
        let directions = [[link.start, link.end], [link.end, link.start]];
        let is_meant = directions[..1 + usize::from(link.two_way)].iter().any(|&[from, to]| {
            let is_by = |side, point| floors.nearest(side, point).distance(point) < survey.studs(MEANT_FOR);
            is_by(divide.near, from) && is_by(divide.far, to)
        });
        is_meant.then(|| loose_end(survey, floors.mesh, link))
    })
}

/// Why a link joins nothing.
pub(crate) fn loose_end(survey: Survey, mesh: &NavMesh, link: &prowlkit_world::Link) -> Reason {
    let stray = |point: Vec3| mesh.nearest(point).map_or(f32::INFINITY, |spot| spot.position.distance(point));
    let (end, point) =
        if stray(link.start) > stray(link.end) { ("start", link.start) } else { ("end", link.end) };
    super::ends::off_floor(survey, &format!("the {end} of the link {}", link.label), point)
}
