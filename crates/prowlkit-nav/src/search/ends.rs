//! Settles where a search starts and ends, and refuses one that cannot succeed.

use glam::{Vec3, Vec3Swizzles};

use super::prices::Prices;
use crate::flat::is_sane;
use crate::{NavMesh, PathError, PathOptions, Spot};

#[derive(Clone, Debug)]
pub(super) struct Ends {
    /// Where the agent stands, if that is forbidden. It walks straight from there to `start`.
    pub trapped_at: Option<Spot>,
    pub start: Spot,
    pub goal: Spot,
    /// Why `goal` is only as near as the agent can get to what was asked for.
    pub shortfall: Option<PathError>,
}

impl Ends {
    pub fn new(
        mesh: &NavMesh,
        from: Vec3,
        to: Vec3,
        options: &PathOptions,
        prices: &Prices,
    ) -> Result<Self, PathError> {
        let out_of_range =
            |point: &Vec3| !is_sane(*point) || options.max_height.is_some_and(|most| point.y.abs() > most);
        if let Some(position) = [from, to].into_iter().find(out_of_range) {
            return Err(PathError::OutOfRange { position });
        }
        if let Some(limit) = options.max_distance.filter(|&limit| from.distance(to) > limit) {
            return Err(PathError::TooFar { distance: from.distance(to), limit });
        }
        let reach = mesh.snap_distance(options);
        let snap = |position: Vec3, off_mesh: PathError| {
            mesh.nearest_within(position, reach).ok_or_else(|| {
                if mesh.is_loaded(position) { off_mesh } else { PathError::Unloaded { position } }
            })
        };
        let allowed = |polygon| prices.of_polygon(&mesh.network, polygon).is_finite();
        let stands = snap(from, PathError::StartOffMesh { start: from, reach })?;
        let goal = snap(to, PathError::GoalOffMesh { goal: to, reach }).and_then(|goal| {
            match mesh.connects(stands.polygon, goal.polygon) {
                true if allowed(goal.polygon) => Ok(goal),
                true => Err(PathError::Forbidden),
                false => Err(PathError::Disconnected),
            }
        });
        if let (Err(error), false) = (&goal, options.partial) {
            return Err(error.clone());
        }

        let trapped_at = (!allowed(stands.polygon)).then_some(stands);
        let start = match trapped_at {
            None => stands,
            Some(_) => way_out(mesh, stands, allowed).ok_or(PathError::Forbidden)?,
        };
        Ok(match goal {
            Ok(goal) => Self { trapped_at, start, goal, shortfall: None },
            Err(error) => {
                let reachable = mesh.reachable_from(start.polygon);
                let goal = nearest_anywhere(mesh, to, start.position.distance(to), |polygon| {
                    reachable(polygon) && allowed(polygon)
                });
                Self { trapped_at, start, goal: goal.unwrap_or(start), shortfall: Some(error) }
            }
        })
    }

    /// How far sideways the goal is from what was asked for.
    pub fn goal_moved(&self, asked: Vec3) -> f32 {
        self.goal.position.xz().distance(asked.xz())
    }
}

/// The nearest allowed floor that can be walked straight to from forbidden ground.
fn way_out(mesh: &NavMesh, from: Spot, allowed: impl Fn(u32) -> bool) -> Option<Spot> {
    let in_sight = |polygon: u32| {
        let nearest = || mesh.polygon(polygon).map(|view| mesh.spot(polygon, view.nearest(from.position)));
        allowed(polygon) && nearest().is_some_and(|spot| mesh.leads_straight(from, spot, |_| true))
    };
    nearest_anywhere(mesh, from.position, 4.0 * mesh.grid.tile_size(), in_sight)
}

/// The nearest accepted floor no further off than `furthest`, looking near before far.
fn nearest_anywhere(
    mesh: &NavMesh,
    point: Vec3,
    furthest: f32,
    accept: impl Fn(u32) -> bool,
) -> Option<Spot> {
    let mut reach = mesh.grid.tile_size() / 8.0;
    loop {
        let found = mesh.nearest_where(point, reach, 2.0 * reach, &accept);
        if reach > furthest
            || !reach.is_finite()
            || found.is_some_and(|spot| spot.position.distance(point) <= reach)
        {
            return found;
        }
        reach *= 3.0;
    }
}
